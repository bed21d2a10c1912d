"""`atlas app`."""

import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from atlas.cli.terminal import report
from atlas.errors import AtlasError
from atlas.group import SIGN_IN_FILE, read_group, require_privacy
from atlas.settings import read_settings

commands = typer.Typer()

_LOOPBACK = "127.0.0.1"
# Streamlit reads the .streamlit/config.toml beside this script, which holds the theme.
_SCRIPT = Path(__file__).parents[1] / "web" / "script" / "atlas_app.py"


@commands.command()
def app(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    host: Annotated[str, typer.Option("--host", "--address", help="Any but loopback needs sign-in.")] = _LOOPBACK,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in the default browser.")] = False,
) -> None:
    """Serve the app to this computer, or with sign-in to a group."""
    sign_in = read_settings().home.expanduser().absolute() / SIGN_IN_FILE
    group = read_group(sign_in) if sign_in.exists() else None
    require_privacy(host, group)
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise AtlasError(
            f"Port {port} of {host} cannot be used ({error.strerror}). Choose another with --port."
        ) from error
    # As flags, because flags outrank any Streamlit settings in the environment.
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        f"--server.headless={not open_browser}",
        "--browser.gatherUsageStats=false",
    ]
    names = [_LOOPBACK, "localhost", host]
    if group:
        names.append(group.public_host)
        flags += [f"--secrets.files={sign_in}", f"--browser.serverAddress={group.public_host}"]
    sys.argv = [
        "streamlit",
        "run",
        str(_SCRIPT),
        *flags,
        *(f"--server.allowedHosts={name}" for name in dict.fromkeys(names)),
    ]
    report(f"Atlas is at {group.address if group else f'http://{host}:{port}'}. Ctrl-C stops it.")

    from streamlit.web import cli

    cli.main()
