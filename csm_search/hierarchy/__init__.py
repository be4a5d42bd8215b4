"""Broader and narrower terms.

`reading` turns articles and glossaries into descriptions, and `lexicon` reads those back. `links` gathers
the is-a links that they and `compounds` state, `taxonomy` walks them, and `queries` shows them. `classifying`
asks one of the `models` about a pair: the `default` one or the `paper`'s. `training` fits those.
"""
