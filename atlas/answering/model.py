"""Streams a reply from Claude, or from a local server that speaks the same API."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from atlas.messages import Localized, say

_STATUS_CAUSES = {401: "key", 403: "key", 404: "not_found", 429: "rate_limit", 529: "overloaded"}
_STOP_CAUSES = {"refusal": "refusal", "max_tokens": "too_long", "model_context_window_exceeded": "too_long"}
_COMPLETE = {"end_turn", "stop_sequence"}


@dataclass(frozen=True, slots=True)
class Endpoint:
    model: str
    api_key: str | None = field(repr=False)
    base_url: str | None
    timeout: float
    prompt_tokens: int


class Reply:
    """One call. Read `lines()` to its end; the other attributes are then final."""

    def __init__(self, endpoint: Endpoint, body: dict[str, Any]) -> None:
        self._endpoint = endpoint
        self._body = body
        self._stop_reason: str | None = None
        self.text = ""
        self.unfinished_line = ""
        self.failure: Localized | None = None
        self.tokens: dict[str, int] = {}

    def lines(self) -> Iterator[str]:
        """Each line as it completes. A line that a failure cut short is not yielded."""
        pending = ""
        for piece in self._pieces():
            # A lone surrogate could be neither stored nor printed.
            readable = piece.encode(errors="replace").decode()
            self.text += readable
            *complete, pending = (pending + readable).replace("\r", "\n").split("\n")
            yield from complete
        if not self.failure and self._stop_reason not in _COMPLETE:
            self.failure = say(f"failure.{_STOP_CAUSES.get(self._stop_reason or '', 'cut')}")
        if not self.failure and not self.text.strip():
            self.failure = say("failure.empty")
        if self.failure:
            self.unfinished_line = pending.strip()
        else:
            yield pending

    def _pieces(self) -> Iterator[str]:
        # A second to import, which a turn with no model should not pay.
        import anthropic
        import httpx2

        endpoint = self._endpoint
        try:
            with (
                anthropic.Anthropic(
                    # With no key of its own the client would send one found on disk to a local server.
                    api_key=endpoint.api_key or "none",
                    base_url=endpoint.base_url or "https://api.anthropic.com",
                    timeout=endpoint.timeout,
                    # A retry obeys Retry-After without limit, while a person waits.
                    max_retries=0,
                ) as client,
                client.messages.create(**self._body) as events,
            ):
                for event in events:
                    yield self._read(event)
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            self.failure = say("failure.timeout", seconds=f"{endpoint.timeout:g}")
        except anthropic.APIStatusError as error:
            detail = error.message.replace(endpoint.api_key, "[key]") if endpoint.api_key else error.message
            cause = _STATUS_CAUSES.get(error.status_code, "server")
            self.failure = say(f"failure.{cause}", status=error.status_code, model=endpoint.model, detail=detail[:300])
        except (anthropic.APIConnectionError, httpx2.InvalidURL, UnicodeError):
            self.failure = say("failure.cut" if self.text else "failure.unreachable")
        except (httpx2.HTTPError, anthropic.APIError, ValueError, AttributeError, TypeError):
            # The SDK does not validate events, so a broken stream can fail in any of these ways.
            self.failure = say("failure.cut")

    def _read(self, event: Any) -> str:
        if event.type == "message_start" and (usage := event.message.usage):
            # Local servers leave cached tokens out of the input count.
            self.tokens["input"] = (usage.input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        elif event.type == "message_delta":
            self._stop_reason = event.delta.stop_reason
            if event.usage:
                self.tokens["output"] = event.usage.output_tokens or 0
        elif event.type == "content_block_start" and event.content_block.type == "text":
            return str(event.content_block.text or "")
        elif event.type == "content_block_delta" and event.delta.type == "text_delta":
            return str(event.delta.text)
        return ""
