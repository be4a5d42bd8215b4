"""The index on disk. Nothing outside this package knows LMDB."""

# Raise this when a table or a codec changes, and migrate from the stored text.
FORMAT_VERSION = 1
