"""Text to terms: Japanese and Latin script, mixed freely.

A text is normalised (`normalize`), cut into words (`tokens`, with `japanese` and `english`), tagged
(`tagging`), and matched against patterns of tags (`grammar`). `stream` runs those steps, for `analysis` on
one text and for `counting` on a batch. `words` defines the keys by which terms are compared.
"""

# Raise this when any text would give other terms, or other descriptions in `hierarchy`. An index built with
# a lower number is rebuilt.
ANALYZER_VERSION = 3
