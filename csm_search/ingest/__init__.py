"""From documents to commits: analysis on all cores, and rebuilding from the stored text."""
