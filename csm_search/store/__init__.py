"""The index on disk. Nothing outside this package knows LMDB."""

# Raise this when a release changes a table or a codec, and add a reader of the last format: see format_1.py.
FORMAT_VERSION = 2
