"""Text to terms: Japanese and Latin script, mixed freely."""

# Raise this when any text would give other terms, or other descriptions in `hierarchy`. An index built with
# a lower number is rebuilt.
ANALYZER_VERSION = 3
