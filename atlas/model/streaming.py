"""One call through the SDK, which can be abandoned at any moment. Importing this takes a second.

It is asynchronous because only a task can be cancelled while it waits on a socket.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from threading import Event
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import anthropic
import httpx2

from atlas.messages import Localized, say
from atlas.model.model import Model
from atlas.model.reply import POLL_SECONDS, Receive
from atlas.network import is_this_computer

_HOSTED = "https://api.anthropic.com"
_MOST_BYTES = 8_000_000
# By the error's type, which an error in mid-stream has too, or else by the status.
_CAUSES = {
    **dict.fromkeys(("authentication_error", 401), "key"),
    **dict.fromkeys(("billing_error", 402), "spending"),
    **dict.fromkeys(("permission_error", 403), "permission"),
    **dict.fromkeys(("not_found_error", 404), "not_found"),
    **dict.fromkeys(("rate_limit_error", 429), "rate_limit"),
    **dict.fromkeys(("overloaded_error", 503, 529), "overloaded"),
}
# A cap comes as a 429, which waiting does not mend, or as a 400 with no code.
_SPENDING = re.compile(r"spend(?:ing)?[_ ](?:limit|cap)|usage limit|credit balance", re.IGNORECASE)


class _TooLargeError(Exception):
    pass


class _LimitedStream(httpx2.AsyncByteStream):
    """Below the SDK, which would gather one endless line, or the endless body of an error, in memory."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > _MOST_BYTES:
                raise _TooLargeError
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def call(
    model: Model, request: dict[str, Any], deadline: float, receive: Receive, abandoned: Event
) -> Localized | None:
    """Passes each event to `receive`, and returns what went wrong, if anything did."""

    async def watched() -> Localized | None:
        task = asyncio.create_task(_call(model, request, deadline, receive))
        while not (task.done() or abandoned.is_set()):
            await asyncio.wait([task], timeout=POLL_SECONDS)
        task.cancel()
        with suppress(asyncio.CancelledError):
            return await task
        return None

    return asyncio.run(watched())


async def _call(model: Model, request: dict[str, Any], deadline: float, receive: Receive) -> Localized | None:
    try:
        client = _client(model)
    except (ValueError, httpx2.InvalidURL):
        return _unreachable(model)
    has_begun = False
    # The SDK has no argument for a temperature.
    named = {key: value for key, value in request.items() if key != "temperature"}
    try:
        async with client, asyncio.timeout(deadline) as whole, asyncio.timeout(model.timeout) as silence:
            # The SDK drops pings, so a stream of nothing else counts as silence.
            async for event in await client.messages.create(**named, extra_body=request):
                has_begun = True
                silence.reschedule(asyncio.get_running_loop().time() + model.timeout)
                receive(event)
    except TimeoutError:
        cause, seconds = ("deadline", deadline) if whole.expired() else ("timeout", model.timeout)
        return say(f"failure.{cause}", seconds=f"{seconds:g}")
    except anthropic.APIStatusError as error:
        return _refused(error, model)
    except Exception as error:  # The SDK does not validate events, so a broken stream can fail in any way.
        if _TooLargeError in (type(error), type(error.__cause__)):
            return say("failure.too_large")
        is_unreachable = isinstance(error, anthropic.APIConnectionError | httpx2.InvalidURL | UnicodeError)
        return _unreachable(model) if is_unreachable and not has_begun else say("failure.cut")
    return None


def _client(model: Model) -> anthropic.AsyncAnthropic:
    async def limit(response: httpx2.Response) -> None:
        response.stream = _LimitedStream(response.stream)

    transport = httpx2.AsyncHTTPTransport(proxy=_proxy(model))
    return anthropic.AsyncAnthropic(
        # With no key of its own the client would send one found on disk to a local server.
        api_key=model.api_key or "none",
        base_url=model.base_url or _HOSTED,
        timeout=None,
        # A retry obeys Retry-After without limit, while a person waits.
        max_retries=0,
        http_client=anthropic.DefaultAsyncHttpxClient(transport=transport, event_hooks={"response": [limit]}),
    )


def _refused(error: anthropic.APIStatusError, model: Model) -> Localized:
    detail = str(error.api_message or error.message)
    detail = detail.replace(model.api_key, "[key]") if model.api_key else detail
    cause = _CAUSES.get(str(error.type)) or _CAUSES.get(error.status_code, "server")
    if _SPENDING.search(f"{error.error_code} {detail}"):
        cause = "spending"
    return say(f"failure.{cause}", status=error.status_code, model=model.name, detail=detail[:300])


def _unreachable(model: Model) -> Localized:
    with suppress(ValueError):  # The address itself may be what is wrong.
        if proxy := _proxy(model):
            return say("failure.proxy", proxy=re.sub("//.*@", "//", proxy))
    return say("failure.unreachable")


def _proxy(model: Model) -> str | None:
    """The one that the environment names for its address. A server on this computer never has one."""
    parts, proxies = urlsplit(address := model.base_url or _HOSTED), getproxies()
    if is_this_computer(address) or proxy_bypass(parts.netloc):
        return None
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
