"""Where the model is, and the form of a request to it."""

import ipaddress
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

# Recent models think before they write, and pay for it out of `max_tokens`. What is not used is not charged.
_THINKING_TOKENS = 12_000
# These think by default, and can be told to keep it short. Some earlier ones refuse the setting.
_TAKES_EFFORT = re.compile(r"claude-[a-z]+-(?:[5-9]|[1-9]\d)\b")
_TIMEOUTS_IN_A_CALL = 5


@dataclass(frozen=True, slots=True)
class Endpoint:
    """`timeout` is the seconds for which the model may send nothing."""

    model: str
    api_key: str | None = field(repr=False)
    base_url: str | None
    timeout: float
    prompt_tokens: int

    @property
    def address(self) -> str:
        return self.base_url or "https://api.anthropic.com"

    @property
    def deadline(self) -> float:
        """The seconds that a whole call may take."""
        return _TIMEOUTS_IN_A_CALL * self.timeout

    @property
    def proxy(self) -> str | None:
        """The one that the environment names for this address. A server on this computer never has one."""
        parts, proxies = urlsplit(self.address), getproxies()
        if _is_loopback(parts.hostname or "") or proxy_bypass(parts.netloc):
            return None
        proxy = proxies.get(parts.scheme) or proxies.get("all")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    def body(self, system: str, content: str, reply_tokens: int) -> dict[str, Any]:
        return {
            "model": self.model,
            "max_tokens": reply_tokens + _THINKING_TOKENS,
            **({"output_config": {"effort": "low"}} if _TAKES_EFFORT.search(self.model) else {}),
            "system": system,
            "messages": [{"role": "user", "content": content}],
            "stream": True,
        }


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
