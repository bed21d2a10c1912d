"""Turns as HTML and Markdown. Corpus, user and model text is escaped here and nowhere else."""
