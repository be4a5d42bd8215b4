"""From text to descriptions: what a headword is said to be."""
