"""The server that `atlas app` runs: Streamlit, behind what it lacks."""

import json
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from atlas.group import read_group
from atlas.web.sign_in.protocol import USER_HEADERS

# Streamlit reads the .streamlit/config.toml beside this script, which holds the theme.
_SCRIPT = Path(__file__).parent / "script" / "atlas_app.py"


def serve(host: str, port: int, sign_in: Path | None, *, opening: str | None = None) -> None:
    """Until Ctrl-C. `sign_in` is the group's file, and `opening` an address for the default browser."""
    hosts = ["127.0.0.1", "localhost", host]
    # These outrank any Streamlit settings in the environment. Unless headless, it writes to the user's own folders.
    config: dict[str, object] = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "server.enableAgentApi": False,
        "browser.gatherUsageStats": False,
    }
    middleware = []
    if sign_in:
        from atlas.web.sign_in.gate import Gate  # One person's app needs none of its libraries.

        group = read_group(sign_in)
        hosts.append(group.public_host)
        middleware.append(Middleware(Gate, sign_in))
        config |= {
            "browser.serverAddress": group.public_host,
            "server.baseUrlPath": group.base_path.strip("/"),
            "server.trustedUserHeaders": json.dumps(USER_HEADERS),
        }

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        if opening:
            threading.Thread(target=webbrowser.open, args=[opening], daemon=True).start()
        yield

    sys.argv = [str(_SCRIPT)]
    app = st.App(_SCRIPT, lifespan=lifespan, middleware=[Middleware(_OwnPagesOnly, hosts), *middleware])
    with suppress(KeyboardInterrupt):
        app.run(config=config | {"server.allowedHosts": list(dict.fromkeys(hosts))})


class _OwnPagesOnly:
    """Refuses a connection from another site's page. Streamlit would first ask the internet for its own address."""

    def __init__(self, app: ASGIApp, hosts: list[str]) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        origin = Headers(scope=scope).get("origin") if scope["type"] == "websocket" else None
        if origin is None or urlsplit(origin).hostname in self._hosts:
            await self._app(scope, receive, send)
        else:
            await send({"type": "websocket.close", "code": 1008})
