"""The transcript's schema. Append to the list; never edit a step that has been released."""

MIGRATIONS = [
    [
        """CREATE TABLE conversations (
            owner TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL, PRIMARY KEY (owner, id)
        )""",
        """CREATE TABLE turns (
            position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL,
            conversation TEXT NOT NULL, created TEXT NOT NULL, mode TEXT NOT NULL, body TEXT NOT NULL,
            FOREIGN KEY (owner, conversation) REFERENCES conversations ON DELETE CASCADE
        )""",
        "CREATE INDEX turns_by_conversation ON turns (owner, conversation)",
        """CREATE TABLE turn_editions (
            turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, owner TEXT NOT NULL,
            corpus TEXT NOT NULL, edition TEXT NOT NULL, PRIMARY KEY (turn, corpus)
        )""",
        # Accents are folded before the text gets here, because SQLite would fold ñ as well.
        """CREATE VIRTUAL TABLE turn_words USING fts5(
            words, owner UNINDEXED, tokenize = 'unicode61 remove_diacritics 0'
        )""",
        """CREATE TRIGGER forget_words AFTER DELETE ON turns BEGIN
            DELETE FROM turn_words WHERE rowid = old.position;
        END""",
    ],
]
