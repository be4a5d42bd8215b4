"""Related terms: the Complementary Similarity Measure over the stored postings."""
