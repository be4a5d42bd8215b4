"""Related terms in the search box of a MkDocs site."""
