"""One call through the SDK, which can be abandoned at any moment. Importing this takes a second.

It is asynchronous because only a task can be cancelled while it waits on a socket.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from threading import Event
from typing import Any

import anthropic
import httpx2

from atlas.answering.controls import POLL_SECONDS
from atlas.answering.endpoint import Endpoint
from atlas.messages import Localized, say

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
    endpoint: Endpoint, body: dict[str, Any], deadline: float, receive: Callable[[Any], None], abandoned: Event
) -> Localized | None:
    """Passes each event to `receive`, and returns what went wrong, if anything did."""

    async def watched() -> Localized | None:
        task = asyncio.create_task(_call(endpoint, body, deadline, receive))
        while not (task.done() or abandoned.is_set()):
            await asyncio.wait([task], timeout=POLL_SECONDS)
        task.cancel()
        with suppress(asyncio.CancelledError):
            return await task
        return None

    return asyncio.run(watched())


async def _call(
    endpoint: Endpoint, body: dict[str, Any], deadline: float, receive: Callable[[Any], None]
) -> Localized | None:
    try:
        client = _client(endpoint)
    except (ValueError, httpx2.InvalidURL):
        return _unreachable(endpoint)
    has_begun = False
    try:
        async with client, asyncio.timeout(deadline) as whole, asyncio.timeout(endpoint.timeout) as silence:
            # The SDK drops pings, so a stream of nothing else counts as silence.
            async for event in await client.messages.create(**body):
                has_begun = True
                silence.reschedule(asyncio.get_running_loop().time() + endpoint.timeout)
                receive(event)
    except TimeoutError:
        cause, seconds = ("deadline", deadline) if whole.expired() else ("timeout", endpoint.timeout)
        return say(f"failure.{cause}", seconds=f"{seconds:g}")
    except anthropic.APIStatusError as error:
        return _refused(error, endpoint)
    except Exception as error:  # The SDK does not validate events, so a broken stream can fail in any way.
        if _TooLargeError in (type(error), type(error.__cause__)):
            return say("failure.too_large")
        is_unreachable = isinstance(error, anthropic.APIConnectionError | httpx2.InvalidURL | UnicodeError)
        return _unreachable(endpoint) if is_unreachable and not has_begun else say("failure.cut")
    return None


def _client(endpoint: Endpoint) -> anthropic.AsyncAnthropic:
    async def limit(response: httpx2.Response) -> None:
        response.stream = _LimitedStream(response.stream)

    transport = httpx2.AsyncHTTPTransport(proxy=endpoint.proxy)
    return anthropic.AsyncAnthropic(
        # With no key of its own the client would send one found on disk to a local server.
        api_key=endpoint.api_key or "none",
        base_url=endpoint.address,
        timeout=None,
        # A retry obeys Retry-After without limit, while a person waits.
        max_retries=0,
        http_client=anthropic.DefaultAsyncHttpxClient(transport=transport, event_hooks={"response": [limit]}),
    )


def _refused(error: anthropic.APIStatusError, endpoint: Endpoint) -> Localized:
    detail = str(error.api_message or error.message)
    detail = detail.replace(endpoint.api_key, "[key]") if endpoint.api_key else detail
    cause = _CAUSES.get(str(error.type)) or _CAUSES.get(error.status_code, "server")
    if _SPENDING.search(f"{error.error_code} {detail}"):
        cause = "spending"
    return say(f"failure.{cause}", status=error.status_code, model=endpoint.model, detail=detail[:300])


def _unreachable(endpoint: Endpoint) -> Localized:
    with suppress(ValueError):  # The address itself may be what is wrong.
        if proxy := endpoint.proxy:
            return say("failure.proxy", proxy=re.sub("//.*@", "//", proxy))
    return say("failure.unreachable")
