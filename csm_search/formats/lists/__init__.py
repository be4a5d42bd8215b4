"""Files that give no documents: terms, glossaries, rules, topics and judgments."""
