"""`atlas app`."""

import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from atlas.cli.terminal import report
from atlas.errors import AtlasError
from atlas.settings import read_settings

commands = typer.Typer()

_LOOPBACK = "127.0.0.1"
# Streamlit reads the .streamlit/config.toml beside this script, which holds the theme.
_SCRIPT = Path(__file__).parents[1] / "web" / "script" / "atlas_app.py"


@commands.command()
def app(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in the default browser.")] = False,
) -> None:
    """Serve the app to this computer only."""
    from streamlit.web import cli

    read_settings()  # A wrong setting is better reported here than on the page.
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise AtlasError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from error
    # As flags, because flags outrank any Streamlit settings in the environment.
    flags = {
        "server.address": _LOOPBACK,
        "server.port": port,
        "server.headless": not open_browser,
        "browser.gatherUsageStats": False,
    }
    sys.argv = ["streamlit", "run", str(_SCRIPT), *(f"--{name}={value}" for name, value in flags.items())]
    report(f"Atlas is at http://{_LOOPBACK}:{port}. Ctrl-C stops it.")
    cli.main()
