"""How a method becomes a tool."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from atlas import AtlasError


def add_tool(server: MCPServer, tool: Callable[..., Any], *, read_only: bool = True, destructive: bool = False) -> None:
    """Its name, docstring and annotations are what the assistant sees."""

    @wraps(tool)
    def explaining(**arguments: object) -> Any:
        try:
            return tool(**arguments)
        except AtlasError as error:
            # The SDK hides the message of any other exception.
            raise ToolError(str(error)) from error

    hints = ToolAnnotations(read_only_hint=read_only, destructive_hint=destructive, open_world_hint=False)
    server.add_tool(explaining, annotations=hints)
