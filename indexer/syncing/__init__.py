"""`add`, `sync` and `remove`. `runs.py` starts a pass, and `updating.py` takes it through these steps:

scanning.py    which files are there (walking.py), unless a folder looks renamed or emptied (refusals.py)
reading.py     read the files that have changed
shared_ids.py  decide between files that give the same id, and remove unpublished records
bad_rows.py    remove what has left a file that could be read only in part
report.py      tell the user
"""
