"""BM25 search and query expansion."""
