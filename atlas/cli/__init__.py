"""The command line: a thin face over the `Atlas` class."""

from atlas.cli.main import main

__all__ = ["main"]
