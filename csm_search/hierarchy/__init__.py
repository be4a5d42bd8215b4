"""Broader and narrower terms, from descriptions of headwords."""
