"""Bytes to documents, descriptions, terms and judgments. Start at `reading.py`.

pages/    files that are read whole and cut at headings: HTML, Markdown, reStructuredText, PDF
records/  files of many documents, which stream: JSON, tables, TREC, WordPress, Whoosh
sites/    what a site generator's settings say of a page: whether it is published, and where
lists/    files that give no documents: terms, glossaries, rules, topics, judgments
"""
