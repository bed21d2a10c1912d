"""The notebook's schema. Append to the list; never edit a step that has been released."""

TABLES = ("notebooks", "notes", "episodes", "consolidated", "facts", "patterns", "reviewed")

MIGRATIONS = [
    [
        # Conversations count from `learning_since`, and those before `read_from` have all been consolidated.
        """CREATE TABLE notebooks (
            owner TEXT NOT NULL, notebook TEXT NOT NULL, learns INTEGER NOT NULL, enabled_since TEXT,
            learning_since TEXT, read_from TEXT, last_dream TEXT, revision INTEGER, PRIMARY KEY (owner, notebook)
        )""",
        # `successor` is the note that replaced this one, or that it was merged into.
        """CREATE TABLE notes (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, notebook TEXT NOT NULL, text TEXT NOT NULL, kind TEXT NOT NULL,
            state TEXT NOT NULL DEFAULT 'active', origin TEXT NOT NULL, created TEXT NOT NULL, used TEXT NOT NULL,
            retired TEXT, successor TEXT, summary TEXT, keywords TEXT NOT NULL DEFAULT '[]',
            stale INTEGER NOT NULL DEFAULT 0, fingerprint TEXT NOT NULL, keys TEXT NOT NULL, embedder TEXT, vector BLOB
        )""",
        "CREATE INDEX notes_by_kind ON notes (owner, notebook, kind, state)",
        "CREATE INDEX notes_by_fingerprint ON notes (owner, notebook, fingerprint)",
        """CREATE TABLE episodes (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, notebook TEXT NOT NULL, conversation TEXT NOT NULL,
            started TEXT NOT NULL, ended TEXT NOT NULL, summary TEXT NOT NULL, outcome TEXT NOT NULL,
            sentiment TEXT NOT NULL, intents TEXT NOT NULL, questions TEXT NOT NULL, model TEXT,
            text TEXT NOT NULL, keys TEXT NOT NULL, embedded TEXT, embedder TEXT, vector BLOB
        )""",
        "CREATE INDEX episodes_by_date ON episodes (owner, notebook, ended)",
        # Kept apart from the episodes, so that a forgotten episode is not made again.
        """CREATE TABLE consolidated (
            owner TEXT NOT NULL, notebook TEXT NOT NULL, conversation TEXT NOT NULL, until TEXT NOT NULL,
            PRIMARY KEY (owner, notebook, conversation)
        )""",
        # `faded` is the moment up to which the monthly loss of confidence has been applied.
        """CREATE TABLE facts (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, notebook TEXT NOT NULL, type TEXT NOT NULL, key TEXT NOT NULL,
            value TEXT NOT NULL, confidence REAL NOT NULL, mentions INTEGER NOT NULL, mentioned TEXT NOT NULL,
            faded TEXT NOT NULL, fingerprint TEXT NOT NULL, text TEXT NOT NULL, keys TEXT NOT NULL,
            embedder TEXT, vector BLOB, UNIQUE (owner, notebook, key, fingerprint)
        )""",
        """CREATE TABLE patterns (
            id TEXT PRIMARY KEY, owner TEXT NOT NULL, notebook TEXT NOT NULL, corpus TEXT NOT NULL, kind TEXT NOT NULL,
            question TEXT NOT NULL, episodes INTEGER NOT NULL, created TEXT NOT NULL,
            state TEXT NOT NULL DEFAULT 'pending'
        )""",
        """CREATE TABLE reviewed (
            owner TEXT NOT NULL, notebook TEXT NOT NULL, corpus TEXT NOT NULL, until TEXT NOT NULL,
            PRIMARY KEY (owner, notebook, corpus)
        )""",
    ],
    [
        # No query needs these. Each is a second copy of a table's columns, which SQLite's integrity check compares
        # with the first, so that one changed letter is found.
        """CREATE INDEX notebooks_copy ON notebooks (
            revision, learns, enabled_since, learning_since, read_from, last_dream
        )""",
        """CREATE INDEX notes_copy ON notes (
            text, origin, created, used, retired, successor, summary, keywords, stale, keys, embedder
        )""",
        """CREATE INDEX episodes_copy ON episodes (
            summary, conversation, started, outcome, sentiment, intents, questions, model,
            text, keys, embedded, embedder
        )""",
        "CREATE INDEX consolidated_copy ON consolidated (until)",
        "CREATE INDEX facts_copy ON facts (value, type, confidence, mentions, mentioned, faded, text, keys, embedder)",
        "CREATE INDEX patterns_copy ON patterns (question, owner, notebook, corpus, kind, episodes, created, state)",
        "CREATE INDEX reviewed_copy ON reviewed (until)",
    ],
]
