"""`add`, `sync` and `remove`. `runs.py` starts a pass, and `updating.py` takes it through these steps:

surveying.py  which files are there now (walking.py), and whether that can be believed (doubts.py)
feeding.py    read the files that have changed
claims.py     decide between files that give the same id, and withdraw unpublished records
bad_rows.py   remove what has left a file that could be read only in part
report.py     tell the user
"""
