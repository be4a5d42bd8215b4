"""The whole vocabulary with its relations, written out for static sites, thesaurus tools and spreadsheets."""
