"""Reaching a Chroma server. Chroma's client has no setting for a time limit or for a proxy."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import getproxies

import httpx

from atlas.errors import AtlasError
from atlas.jobs import Job, Result
from atlas.messages import say
from atlas.network import is_this_computer

_GREETING_SECONDS, _REPLY_SECONDS = 5, 30
_environment = threading.Lock()


def greet(server: str) -> None:
    """Raise soon if it is down, or accepts a connection and says nothing."""
    with _as_down(server):
        address = f"{server.rstrip('/')}/api/v2/heartbeat"
        httpx.get(address, timeout=_GREETING_SECONDS, trust_env=not is_this_computer(server)).raise_for_status()


def in_time(server: str | None, request: Callable[[], Result]) -> Result:
    """A request to a server is a job, which is abandoned if the server stalls."""
    if not server:
        return request()
    reply = Job(lambda _: request())
    with _as_down(server):
        if not reply.has_ended(within=_REPLY_SECONDS):
            raise TimeoutError
        return reply.result()


@contextmanager
def bypassing_proxy(server: str) -> Iterator[None]:
    """A client made in this block reaches a server on this computer directly. It reads the variable only once."""
    if not is_this_computer(server):
        yield
        return
    with _environment:
        before = os.environ.get("no_proxy")
        os.environ["no_proxy"] = f"{urlsplit(server).hostname},{getproxies().get('no', '')}"
        try:
            yield
        finally:
            del os.environ["no_proxy"]
            os.environ.update({} if before is None else {"no_proxy": before})


@contextmanager
def _as_down(server: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Chroma raises a bare Exception for any reply that is not its own, such as a proxy's 502.
        if not (isinstance(error, httpx.HTTPError | httpx.InvalidURL | TimeoutError) or type(error) is Exception):
            raise
        raise AtlasError(say("fault.server_down", server=server, cause=type(error).__name__)) from error
