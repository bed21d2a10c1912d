"""Saved turns: a record for people, which retrieval and models never read."""

import json
import logging
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from atlas.database import LOCAL_OWNER, DamagedDatabaseError, empty_log, reading_rows, transaction, was_lost
from atlas.errors import AtlasError
from atlas.library import Quote
from atlas.library.library import folded_name
from atlas.messages import say
from atlas.transcript.migrations import MIGRATIONS, searchable
from atlas.turn import AskedQuestion, Turn
from ingest import canonical
from ingest.language import words

_TITLE_CHARACTERS = 200
_SHORTEST_START = 3
_READ_AT_A_TIME = 50

_FILTERS = """
    turns.owner = :owner
    AND (:mode IS NULL OR mode = :mode)
    AND (:corpus IS NULL OR position IN (SELECT turn FROM turn_editions WHERE corpus = :corpus))
"""
_HAS_WORDS = "position IN (SELECT rowid FROM turn_words WHERE turn_words MATCH :words)"
_SEARCH = f"{_FILTERS} AND {_HAS_WORDS}"
_CITING = """owner = :owner AND position IN (
    SELECT turn FROM turn_quotes
    WHERE corpus = :corpus AND edition = :edition AND document = :document AND start < :end AND stop > :start
)"""
# Left to itself, SQLite reads a page of the table for each turn, and the bodies make those pages many.
_LISTED = "turns INDEXED BY turns_in_order"
_CONVERSATIONS = f"""SELECT conversation,
    (SELECT title FROM conversations WHERE owner = :owner AND conversations.id = conversation),
    min(created), max(created), count(*) FROM {_LISTED}"""
_HAS_TITLE = "conversation IN (SELECT id FROM conversations WHERE owner = :owner AND has_words(title, :title))"

Record = TypeVar("Record", bound=BaseModel)

log = logging.getLogger(__name__)


class Conversation(BaseModel, frozen=True):
    """`turns` counts the turns that passed the filters that it was listed with."""

    id: str
    title: str
    created: datetime
    updated: datetime
    turns: int


class Match(BaseModel, frozen=True):
    """As much of a turn as a list of results shows."""

    id: str
    conversation: str
    created: datetime
    mode: str
    question: str


class Transcript:
    def __init__(self, path: Path, owner: str = LOCAL_OWNER) -> None:
        self._path = path
        self._owner = owner

    def check(self) -> None:
        """Raise now if a turn could not be saved, before a model is paid to write it."""
        self._rows("DELETE FROM conversations WHERE 0")

    def save(self, turn: Turn, *, continues: bool = False) -> bool:
        """Whether it was saved. One that `continues` a conversation is not, if that has been deleted meanwhile."""
        texts = [
            turn.question,
            *(part.text for part in turn.statements),
            *(f"{f.ref} {f.text}" for f in turn.fragments),
        ]
        body = turn.model_dump_json()
        with self._transaction() as database:
            opened = database.execute(
                "INSERT OR IGNORE INTO conversations VALUES (?, ?, ?)",
                (self._owner, turn.conversation, turn.question[:_TITLE_CHARACTERS]),
            )
            if continues and opened.rowcount:
                database.rollback()
                return False
            position = database.execute(
                "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (turn.id, self._owner, turn.conversation, turn.created.isoformat(), turn.mode, body),
            ).lastrowid
            database.execute("INSERT INTO turn_checksums VALUES (?, ?)", (position, zlib.crc32(body.encode())))
            database.executemany(
                "INSERT OR IGNORE INTO turn_quotes VALUES (?, ?, ?, ?, ?, ?)",
                [(position, q.corpus, q.edition, q.document, q.start, q.end) for q in turn.cited()],
            )
            database.executemany(
                "INSERT INTO turn_editions VALUES (?, ?, ?, ?)",
                [(position, self._owner, source.corpus, source.edition) for source in turn.receipt.editions],
            )
            database.execute(
                "INSERT INTO turn_words (rowid, words, owner) VALUES (?, ?, ?)",
                (position, searchable("\n".join(texts)), self._owner),
            )
        return True

    def conversations(
        self,
        text: str = "",
        *,
        corpus: str | None = None,
        mode: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Conversation]:
        """Most recent first. `text` is looked for in titles as well as in turns."""
        where, values = _about(text, corpus, mode)
        query = f"{_CONVERSATIONS} WHERE {where} GROUP BY conversation ORDER BY max(position) DESC"
        return self._records(Conversation, f"{query} {_limit(offset, limit)}", **values)

    def titled(
        self, text: str, *, corpus: str | None = None, mode: str | None = None, limit: int | None = None
    ) -> list[Conversation]:
        """Those whose title has all the words, most recent first."""
        query = f"{_CONVERSATIONS} WHERE {_FILTERS} AND {_HAS_TITLE} GROUP BY conversation ORDER BY max(position) DESC"
        return self._records(Conversation, f"{query} {_limit(0, limit)}", title=text, corpus=corpus, mode=mode)

    def count_conversations(self, text: str = "", *, corpus: str | None = None, mode: str | None = None) -> int:
        where, values = _about(text, corpus, mode)
        return int(self._rows(f"SELECT count(DISTINCT conversation) FROM {_LISTED} WHERE {where}", **values)[0][0])

    def conversation(self, conversation: str) -> Conversation | None:
        query = f"{_CONVERSATIONS} WHERE owner = :owner AND conversation = :id GROUP BY conversation"
        return next(iter(self._records(Conversation, query, id=conversation)), None)

    def search(
        self, text: str, *, corpus: str | None = None, mode: str | None = None, limit: int | None = None
    ) -> list[Turn]:
        """Turns whose question, answer or fragments have all the words, or words that start so. Most recent first.

        Each is read whole. To list many, use `matches` or `search_each`.
        """
        return list(self.search_each(text, corpus=corpus, mode=mode, limit=limit))

    def search_each(
        self, text: str, *, corpus: str | None = None, mode: str | None = None, limit: int | None = None
    ) -> Iterator[Turn]:
        """What `search` finds, with only a few turns in memory at a time."""
        query = f"SELECT position FROM {_LISTED} WHERE {_SEARCH} ORDER BY position DESC {_limit(0, limit)}"
        found = [position for (position,) in self._rows(query, words=_match(text), corpus=corpus, mode=mode)]
        for start in range(0, len(found), _READ_AT_A_TIME):
            listed = json.dumps(found[start : start + _READ_AT_A_TIME])
            yield from self._turns(
                "position IN (SELECT value FROM json_each(:listed)) ORDER BY position DESC", listed=listed
            )

    def matches(
        self, text: str, *, corpus: str | None = None, mode: str | None = None, offset: int = 0, limit: int = 50
    ) -> list[Match]:
        """One page of what `search` finds."""
        query = f"""SELECT id, conversation, created, mode,
            iif(json_valid(body), json_extract(body, '$.window[#-1]'), '')
        FROM turns WHERE {_page(_SEARCH, offset, limit)}"""
        return self._records(Match, query, words=_match(text), corpus=corpus, mode=mode)

    def count_matches(self, text: str, *, corpus: str | None = None, mode: str | None = None) -> int:
        return self._count(_SEARCH, words=_match(text), corpus=corpus, mode=mode)

    def turns(self, conversation: str) -> list[Turn]:
        """Oldest first; none if there is no such conversation."""
        return self._turns("owner = :owner AND conversation = :id ORDER BY position", id=conversation)

    def turn(self, turn_id: str) -> Turn:
        found = self._turns("owner = :owner AND id = :id", id=turn_id)
        if not found:
            raise AtlasError(say("mistake.turn", id=turn_id))
        return found[0]

    def find(self, any_id: str) -> list[Turn]:
        """A conversation's turns, or the one turn that has this id."""
        found = self.turns(any_id) or self._turns("owner = :owner AND id = :id", id=any_id)
        if not found:
            raise _unknown(any_id)
        return found

    def citing(self, quote: Quote, *, offset: int = 0, limit: int | None = None) -> list[Turn]:
        """Turns whose answer quotes any part of this text in this edition, most recent first."""
        return self._turns(_page(_CITING, offset, limit), **quote.location._asdict())

    def count_citing(self, quote: Quote) -> int:
        return self._count(_CITING, **quote.location._asdict())

    def all_turns(self) -> Iterator[Turn]:
        for conversation in reversed(self.conversations()):
            yield from self.turns(conversation.id)

    def ids(self) -> list[str]:
        """Of all the turns, oldest first."""
        return [turn for (turn,) in self._rows(f"SELECT id FROM {_LISTED} WHERE owner = :owner ORDER BY position")]

    def questions_since(self, moment: datetime) -> list[AskedQuestion]:
        """Oldest first, from the conversations that have a turn since then. No answer is read."""
        rows = self._rows(
            """SELECT conversation, created, json_extract(body, '$.window[#-1]'), json_extract(body, '$.status'),
                json_extract(body, '$.corpora'), json_extract(body, '$.silent')
            FROM turns WHERE owner = :owner AND json_valid(body) AND conversation IN
                (SELECT conversation FROM turns WHERE owner = :owner AND created >= :since)
            ORDER BY position""",
            since=moment.astimezone(UTC).isoformat(),
        )
        with reading_rows(self._path):
            return TypeAdapter(list[AskedQuestion]).validate_python(
                dict(zip(AskedQuestion.__match_args__, (*row, json.loads(corpora), json.loads(silent)), strict=True))
                for *row, corpora, silent in rows
            )

    def filter_values(self) -> tuple[list[str], list[str]]:
        """The corpora and the modes of saved turns, whether or not they are still installed."""
        corpora = self._rows("SELECT DISTINCT corpus FROM turn_editions WHERE owner = :owner ORDER BY 1")
        modes = self._rows("SELECT DISTINCT mode FROM turns WHERE owner = :owner ORDER BY 1")
        return [name for (name,) in corpora], [name for (name,) in modes]

    def owners(self) -> list[str]:
        return [owner for (owner,) in self._rows("SELECT DISTINCT owner FROM conversations ORDER BY 1")]

    def cited_editions(self, corpus: str) -> set[str]:
        """Over all owners, since corpora are shared, and over all spellings that may share the corpus's folder."""
        if was_lost(self._path):
            raise DamagedDatabaseError(self._path, say("damage.lost"))
        cited = self._rows("SELECT DISTINCT corpus, edition FROM turn_editions")
        with reading_rows(self._path):
            return {edition for name, edition in cited if folded_name(name) == folded_name(corpus)}

    def rename(self, conversation: str, title: str) -> None:
        title = canonical(title)
        if not 0 < len(title) <= _TITLE_CHARACTERS:
            raise AtlasError(say("mistake.title", most=_TITLE_CHARACTERS))
        query = "UPDATE conversations SET title = :title WHERE owner = :owner AND id = :id RETURNING id"
        if not self._rows(query, title=title, id=conversation):
            raise _unknown(conversation)

    def delete(self, conversation: str) -> None:
        if not self._rows("DELETE FROM conversations WHERE owner = :owner AND id = :id RETURNING id", id=conversation):
            raise _unknown(conversation)
        # Until it is merged, the search index still holds the deleted words.
        self._rows("INSERT INTO turn_words (turn_words) VALUES ('optimize')")
        empty_log(self._path, MIGRATIONS)

    def _turns(self, where: str, **values: object) -> list[Turn]:
        query = f"""SELECT id, conversation, CAST(body AS BLOB), crc32
        FROM turns LEFT JOIN turn_checksums ON turn = position WHERE {where}"""
        return [self._turn(*row) for row in self._rows(query, **values)]

    def _turn(self, turn_id: str, conversation: str, body: bytes, checksum: int | None) -> Turn:
        """One that changed and can still be read is returned, so that `verify` can say which quotes differ."""
        try:
            turn = Turn.model_validate_json(body)
        except ValidationError as error:
            cause = say("damage.turn", id=turn_id, conversation=conversation)
            raise DamagedDatabaseError(self._path, cause) from error
        if checksum != zlib.crc32(body):
            log.warning("Turn %s has changed since it was saved. Run: atlas doctor", turn_id)
        return turn

    def _count(self, where: str, **values: object) -> int:
        return int(self._rows(f"SELECT count(*) FROM {_LISTED} WHERE {where}", **values)[0][0])

    def _records(self, record: type[Record], query: str, **values: object) -> list[Record]:
        """The query gives the record's fields, in their order."""
        rows, fields = self._rows(query, **values), list(record.model_fields)
        with reading_rows(self._path):
            return [record.model_validate(dict(zip(fields, row, strict=True))) for row in rows]

    def _rows(self, query: str, **values: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, {"owner": self._owner, **values}).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with transaction(self._path, MIGRATIONS) as database:
            database.create_function("has_words", 2, _has_words, deterministic=True)
            yield database


def _page(where: str, offset: int, limit: int | None) -> str:
    """The turns are chosen first, so that only their bodies are read."""
    chosen = f"SELECT position FROM {_LISTED} WHERE {where} ORDER BY position DESC {_limit(offset, limit)}"
    return f"position IN ({chosen}) ORDER BY position DESC"


def _limit(offset: int, limit: int | None) -> str:
    return f"LIMIT {-1 if limit is None else max(0, int(limit))} OFFSET {int(offset)}"


def _about(text: str, corpus: str | None, mode: str | None) -> tuple[str, dict[str, object]]:
    """The condition on the turns of the conversations wanted, and its values."""
    where = f"{_FILTERS} AND ({_HAS_WORDS} OR {_HAS_TITLE})" if words(text) else _FILTERS
    return where, {"words": _match(text), "title": text, "corpus": corpus, "mode": mode}


def _sought(text: str) -> list[tuple[str, bool]]:
    """Each word, and whether it is long enough to be taken as the start of one."""
    return [(word, len(word) >= _SHORTEST_START) for word in searchable(canonical(text)).lower().split()]


def _match(text: str) -> str:
    """Each word in quotes, so that none is read as a search operator. With no words, it matches nothing."""
    return " ".join(f'"{word}"{"*" * is_start}' for word, is_start in _sought(text)) or '""'


def _has_words(title: str, text: str) -> bool:
    own = [word for word, _ in _sought(title)]
    return all(
        any(one.startswith(word) if is_start else one == word for one in own) for word, is_start in _sought(text)
    )


def _unknown(conversation: str) -> AtlasError:
    return AtlasError(say("mistake.conversation", id=conversation))
