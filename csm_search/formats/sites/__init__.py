"""A subclass of `Site` for each site generator. `places.py` finds the site that a file belongs to."""
