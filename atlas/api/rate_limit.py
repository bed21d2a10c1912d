"""Keeps one member of a group from taking the whole machine, or the whole model budget."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta

from atlas.database import LOCAL_OWNER
from atlas.errors import AtlasError
from atlas.messages import say

SIGNED_IN_LIMIT = 30
_MINUTE = timedelta(minutes=1)


class RateLimit:
    """With no `limit` set, only those who sign in have one: a person's own scripts may ask at any speed."""

    def __init__(self, limit: int | None, clock: Callable[[], datetime]) -> None:
        self._limit = limit
        self._clock = clock
        self._asked: dict[str, list[datetime]] = {}
        self._counting = threading.Lock()

    def count_question(self, owner: str) -> None:
        limit = self._limit or (None if owner == LOCAL_OWNER else SIGNED_IN_LIMIT)
        if limit is None:
            return
        with self._counting:
            now = self._clock()
            recent = [moment for moment in self._asked.get(owner, ()) if now - moment < _MINUTE]
            if len(recent) >= limit:
                wait = (recent[0] + _MINUTE - now).seconds + 1
                raise AtlasError(say("mistake.rate_limit", limit=limit, wait=wait))
            self._asked[owner] = [*recent, now]
