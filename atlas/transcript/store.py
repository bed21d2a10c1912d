"""Saved turns: a record for people, which retrieval and models never read."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from atlas.database import LOCAL_OWNER, transaction
from atlas.errors import AtlasError
from atlas.library import Quote
from atlas.messages import say
from atlas.transcript.migrations import MIGRATIONS
from atlas.turn import AskedQuestion, Turn
from ingest import canonical
from ingest.language import fold_accents, words

_TITLE_CHARACTERS = 200

_FILTERS = """
    turns.owner = :owner
    AND (:mode IS NULL OR mode = :mode)
    AND (:corpus IS NULL OR position IN (SELECT turn FROM turn_editions WHERE corpus = :corpus))
"""
_HAS_WORDS = "position IN (SELECT rowid FROM turn_words WHERE turn_words MATCH :words)"


class Conversation(BaseModel, frozen=True):
    """`turns` counts the turns that passed the filters that it was listed with."""

    id: str
    title: str
    created: datetime
    updated: datetime
    turns: int


class Transcript:
    def __init__(self, path: Path, owner: str = LOCAL_OWNER) -> None:
        self._path = path
        self._owner = owner

    def check(self) -> None:
        """Raise now if a turn could not be saved, before a model is paid to write it."""
        self._rows("SELECT 1")

    def save(self, turn: Turn) -> None:
        texts = [
            turn.question,
            *(part.text for part in turn.statements),
            *(f"{f.ref} {f.text}" for f in turn.fragments),
        ]
        with self._transaction() as database:
            database.execute(
                "INSERT OR IGNORE INTO conversations VALUES (?, ?, ?)",
                (self._owner, turn.conversation, turn.question[:_TITLE_CHARACTERS]),
            )
            position = database.execute(
                "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (turn.id, self._owner, turn.conversation, turn.created.isoformat(), turn.mode, turn.model_dump_json()),
            ).lastrowid
            database.executemany(
                "INSERT INTO turn_editions VALUES (?, ?, ?, ?)",
                [(position, self._owner, source.corpus, source.edition) for source in turn.receipt.editions],
            )
            database.execute(
                "INSERT INTO turn_words (rowid, words, owner) VALUES (?, ?, ?)",
                (position, fold_accents("\n".join(texts)), self._owner),
            )

    def conversations(
        self, text: str = "", *, corpus: str | None = None, mode: str | None = None
    ) -> list[Conversation]:
        """Most recent first. `text` is looked for in titles as well as in turns."""
        matching = f"AND ({_HAS_WORDS} OR instr(folded(title), :title))" if words(text) else ""
        rows = self._rows(
            f"""SELECT conversations.id, title, min(created), max(created), count(*)
            FROM turns JOIN conversations ON conversations.id = conversation AND conversations.owner = turns.owner
            WHERE {_FILTERS} {matching} GROUP BY conversations.id ORDER BY max(position) DESC""",
            words=_match(text),
            title=fold_accents(canonical(text)),
            corpus=corpus,
            mode=mode,
        )
        return [Conversation(**dict(zip(Conversation.model_fields, row, strict=True))) for row in rows]

    def search(self, text: str, *, corpus: str | None = None, mode: str | None = None) -> list[Turn]:
        """Turns whose question, answer or fragments have all the words, most recent first."""
        if not words(text):
            return []
        where = f"{_FILTERS} AND {_HAS_WORDS} ORDER BY position DESC"
        return self._turns(where, words=_match(text), corpus=corpus, mode=mode)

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

    def citing(self, quote: Quote) -> list[Turn]:
        """Turns whose answer quotes any part of this text in this edition, most recent first."""
        candidates = self._turns(
            """owner = :owner
            AND position IN (SELECT turn FROM turn_editions WHERE corpus = :corpus AND edition = :edition)
            AND (json_array_length(body, '$.terms') OR EXISTS (
                SELECT 1 FROM json_each(body, '$.fragments') WHERE json_extract(value, '$.document') = :document
                AND json_extract(value, '$.start') < :end AND json_extract(value, '$.end') > :start
            )) ORDER BY position DESC""",
            **quote.model_dump(include={"corpus", "edition", "document", "start", "end"}),
        )
        return [turn for turn in candidates if any(map(quote.overlaps, turn.cited()))]

    def all_turns(self) -> Iterator[Turn]:
        for conversation in reversed(self.conversations()):
            yield from self.turns(conversation.id)

    def questions_since(self, moment: datetime) -> list[AskedQuestion]:
        """Oldest first, from the conversations that have a turn since then. No answer is read."""
        rows = self._rows(
            """SELECT conversation, created, json_extract(body, '$.window[#-1]'), json_extract(body, '$.status'),
                json_extract(body, '$.corpora'), json_extract(body, '$.silent')
            FROM turns WHERE owner = :owner AND conversation IN
                (SELECT conversation FROM turns WHERE owner = :owner AND created >= :since)
            ORDER BY position""",
            since=moment.astimezone(UTC).isoformat(),
        )
        return [
            AskedQuestion(
                conversation, datetime.fromisoformat(created), question, status, json.loads(corpora), json.loads(silent)
            )
            for conversation, created, question, status, corpora, silent in rows
        ]

    def filter_values(self) -> tuple[list[str], list[str]]:
        """The corpora and the modes of saved turns, whether or not they are still installed."""
        corpora = self._rows("SELECT DISTINCT corpus FROM turn_editions WHERE owner = :owner ORDER BY 1")
        modes = self._rows("SELECT DISTINCT mode FROM turns WHERE owner = :owner ORDER BY 1")
        return [name for (name,) in corpora], [name for (name,) in modes]

    def owners(self) -> list[str]:
        return [owner for (owner,) in self._rows("SELECT DISTINCT owner FROM conversations ORDER BY 1")]

    def cited_editions(self, corpus: str) -> set[str]:
        """Over all owners, since corpora are shared."""
        return {
            edition
            for (edition,) in self._rows("SELECT edition FROM turn_editions WHERE corpus = :corpus", corpus=corpus)
        }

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

    def _turns(self, where: str, **values: object) -> list[Turn]:
        return [
            Turn.model_validate_json(body) for (body,) in self._rows(f"SELECT body FROM turns WHERE {where}", **values)
        ]

    def _rows(self, query: str, **values: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, {"owner": self._owner, **values}).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with transaction(self._path, MIGRATIONS) as database:
            database.create_function("folded", 1, fold_accents, deterministic=True)
            yield database


def _match(text: str) -> str:
    """Each word in quotes, so that none is read as a search operator."""
    return " ".join(f'"{fold_accents(word)}"' for word in words(canonical(text)))


def _unknown(conversation: str) -> AtlasError:
    return AtlasError(say("mistake.conversation", id=conversation))
