"""Each reader streams records with named fields, and `articles.py` makes them into documents."""
