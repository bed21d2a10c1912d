"""`atlas mcp`: the corpora, and at most one notebook, as tools for an assistant."""

from atlas.mcp_server.server import build_server

__all__ = ["build_server"]
