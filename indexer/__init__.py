"""The command line: walking folders, change detection and printing."""
