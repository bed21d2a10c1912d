"""The dossiers' schema. Append to the list; never edit a step that has been released."""

FILE_NAME = "dossiers.sqlite"
MIGRATIONS = [
    [
        # `folded` is the name with letter case aside.
        """CREATE TABLE dossiers (
            id INTEGER PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, folded TEXT NOT NULL,
            UNIQUE (owner, folded)
        )""",
        """CREATE TABLE entries (
            id TEXT PRIMARY KEY, dossier INTEGER NOT NULL REFERENCES dossiers ON DELETE CASCADE,
            position INTEGER NOT NULL, corpus TEXT NOT NULL, edition TEXT NOT NULL, body TEXT NOT NULL,
            crc32 INTEGER NOT NULL
        )""",
        "CREATE INDEX entries_by_dossier ON entries (dossier, position)",
    ],
    # A second copy of each name, against which the doctor finds damage.
    ["CREATE INDEX dossiers_by_name ON dossiers (name)"],
]
