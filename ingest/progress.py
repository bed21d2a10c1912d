"""How long work reports on itself."""

from collections.abc import Callable

# Told the stage, how much of it is done, and its size (0 when unknown).
Progress = Callable[[str, int, int], None]


def ignore(*_: object) -> None:
    """What is told of work that nobody watches."""
