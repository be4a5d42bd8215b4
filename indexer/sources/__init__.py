"""What an index remembers of its input: the paths that it was given, their options, and their files."""
