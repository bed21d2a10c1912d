"""How a method becomes a tool."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from atlas import AtlasError


class StrictServer(MCPServer):
    """The SDK drops an argument that it does not know, and the assistant then trusts a limit that was never applied."""

    async def list_tools(self) -> list[Tool]:
        closed = {"additionalProperties": False}
        return [
            tool.model_copy(update={"input_schema": tool.input_schema | closed}) for tool in await super().list_tools()
        ]

    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        for known in (tool.input_schema["properties"] for tool in await self.list_tools() if tool.name == name):
            if unknown := sorted(arguments.keys() - known):
                raise ToolError(f"{name} has no argument {', '.join(unknown)}. It takes: {', '.join(known) or 'none'}.")
        return await super().call_tool(name, arguments, *rest, **options)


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
