"""Notes: saving without duplicates, replacing with a history, archiving and forgetting."""

from collections.abc import Sequence
from datetime import timedelta

from atlas.encoders import Floats
from atlas.errors import AtlasError
from atlas.messages import say
from atlas.notebook.records import Kind, Note, Origin, State
from atlas.notebook.sameness import fingerprint, is_duplicate
from atlas.notebook.store import MINE, Rows, Store
from atlas.notebook.words import stored_keys
from atlas.turn import new_id
from ingest import canonical

NOTE_CHARACTERS = 300
INSTRUCTION_CHARACTERS = 160
MAX_INSTRUCTIONS = 4

_COLUMNS = ", ".join(Note.model_fields)


class Draft:
    """A text that may be a note. It is embedded here, so that the write lock is never held meanwhile."""

    def __init__(self, store: Store, text: str, origin: Origin) -> None:
        self.text = canonical(text)
        if not any(map(str.isalnum, self.text)):
            raise AtlasError(say("mistake.empty_note"))
        if len(self.text) > NOTE_CHARACTERS:
            raise AtlasError(say("mistake.long_note", count=len(self.text), most=NOTE_CHARACTERS))
        self.origin = origin
        self.fingerprint = fingerprint(self.text)
        self.keys = stored_keys(self.text)
        self.vector: Floats = store.embed([self.text])[0]


class Notes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def listed(self, state: State | None) -> list[Note]:
        """Instructions first, then the newest."""
        rows = self._store.query(
            f"""SELECT {_COLUMNS} FROM notes WHERE {MINE} AND state = coalesce(:state, state)
            ORDER BY kind = 'fact', coalesce(retired, created) DESC, rowid DESC""",
            state=state,
        )
        return [Note(**row) for row in rows]

    def instructions(self) -> list[Note]:
        query = (
            f"SELECT {_COLUMNS} FROM notes WHERE {MINE} AND kind = 'instruction' AND state = 'active' ORDER BY rowid"
        )
        return [Note(**row) for row in self._store.query(query)]

    def save(self, rows: Rows, draft: Draft, kind: Kind) -> tuple[str, bool]:
        """The id of the note that now says it, and whether that note was there before."""
        same = _same_as(rows, draft)
        if kind == "instruction" and not (same and same.kind == kind and same.state == "active"):
            _require_room_for_instruction(rows, same.text if same else draft.text)
        if same:
            self._activate(rows, same, kind if same.state == "archived" or kind == "instruction" else same.kind)
            return same.id, True
        note_id, now = new_id(), self._store.clock()
        rows.insert("notes", id=note_id, kind=kind, created=now, used=now, embedder=self._store.embedder, **vars(draft))
        return note_id, False

    def replace(self, note_id: str, draft: Draft) -> tuple[str, bool]:
        with self._store.changing() as rows:
            old = _note(rows, note_id)
            if old.state == "replaced":
                raise AtlasError(say("mistake.note_replaced", id=note_id, successor=old.successor))
            if old.state == "archived":
                raise AtlasError(say("mistake.note_archived", id=note_id))
            if old.text == draft.text:
                return old.id, True
            rows.update("notes", old.id, state="replaced", retired=self._store.clock())
            successor, duplicate = self.save(rows, draft, old.kind)
            rows.update("notes", old.id, successor=successor)
            if old.summary and not duplicate:
                rows.update("notes", successor, summary=old.summary, keywords=old.keywords, stale=True)
        return successor, duplicate

    def restore(self, note_id: str) -> Note:
        with self._store.changing() as rows:
            note = _note(rows, note_id)
            if note.state != "archived":
                raise AtlasError(
                    f"Note {note_id} is {note.state}, and only an archived note can be restored. "
                    "See those with: atlas notebook list --archived"
                )
            if note.kind == "instruction":
                _require_room_for_instruction(rows, note.text)
            self._activate(rows, note, note.kind)
            return _note(rows, note_id)

    def forget(self, rows: Rows, note_id: str) -> bool:
        """With its earlier wordings and merged copies, which would otherwise still tell what it said."""
        # A stale summary was written of an earlier wording, which may be the one forgotten.
        rows.run(
            f"""WITH RECURSIVE later(id) AS (
                SELECT :id UNION SELECT successor FROM notes JOIN later USING (id) WHERE {MINE}
            ) UPDATE notes SET summary = NULL, keywords = '[]', stale = FALSE WHERE {MINE} AND stale AND id IN later""",
            id=note_id,
        )
        deleted = rows.run(
            f"""WITH RECURSIVE earlier(id) AS (
                SELECT :id UNION SELECT notes.id FROM notes JOIN earlier ON successor = earlier.id WHERE {MINE}
            ) DELETE FROM notes WHERE {MINE} AND id IN earlier RETURNING id""",
            id=note_id,
        )
        return bool(deleted)

    def mark_used(self, notes: Sequence[Note]) -> None:
        """To the nearest day, which spares most recalls a write to disk."""
        now = self._store.clock()
        if due := [note.id for note in notes if now - note.used >= timedelta(days=1)]:
            # The unary plus keeps SQLite on the primary key, and off a scan of the whole notebook.
            query = f"UPDATE notes SET used = :now WHERE +{MINE} AND id IN (SELECT value FROM json_each(:ids))"
            self._store.query(query, now=now, ids=due)

    def _activate(self, rows: Rows, note: Note, kind: Kind) -> None:
        rows.update("notes", note.id, state="active", kind=kind, used=self._store.clock(), retired=None, successor=None)


def unknown_entry(entry_id: str) -> AtlasError:
    return AtlasError(say("mistake.entry", id=entry_id))


def _note(rows: Rows, note_id: str) -> Note:
    found = rows.run(f"SELECT {_COLUMNS} FROM notes WHERE {MINE} AND id = :id", id=note_id)
    if not found:
        raise unknown_entry(note_id)
    return Note(**found[0])


def _same_as(rows: Rows, draft: Draft) -> Note | None:
    """An archived note counts too, and a merged one stands for the note that it was merged into."""
    found = rows.run(
        f"""SELECT id, text, successor FROM notes WHERE {MINE} AND fingerprint = :fingerprint AND state != 'replaced'
        ORDER BY state = 'archived'""",
        fingerprint=draft.fingerprint,
    )
    candidates = (_note(rows, row["successor"] or row["id"]) for row in found if is_duplicate(row["text"], draft.text))
    return next((note for note in candidates if note.state != "replaced"), None)


def _require_room_for_instruction(rows: Rows, text: str) -> None:
    if len(text) > INSTRUCTION_CHARACTERS:
        raise AtlasError(say("mistake.long_instruction", count=len(text), most=INSTRUCTION_CHARACTERS))
    held = rows.run(f"SELECT id FROM notes WHERE {MINE} AND kind = 'instruction' AND state = 'active'")
    if len(held) >= MAX_INSTRUCTIONS:
        raise AtlasError(say("mistake.many_instructions", most=MAX_INSTRUCTIONS))
