"""Related terms: the Complementary Similarity Measure (CSM) over the stored postings.

Start at `related`. It reads the query (`query`), takes the documents most about it (`focus`), finds the
terms in those (`cooccurrence`), weighs the evidence for each (`confidence`), and drops fragments and
repeats (`choosing`). The measure itself is in `csm`, and docs/formulas.md has every formula.
"""
