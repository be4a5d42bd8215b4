"""Each reader makes a page into a run of blocks, and `sections.py` cuts that into documents."""
