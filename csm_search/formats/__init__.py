"""Bytes to documents, descriptions and terms: a module per format."""
