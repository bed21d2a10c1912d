"""Tells this computer from others."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_this_computer(address: str) -> bool:
    """A server there is never reached through a proxy."""
    host = urlsplit(address).hostname or ""
    return is_loopback(host) or host in {"0.0.0.0", "::"} or host.endswith(".localhost")
