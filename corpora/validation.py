"""Says what is wrong in a file that a person wrote: a manifest, a mode or the sign-in settings."""

from pydantic import ValidationError


def faults(error: ValidationError) -> str:
    """Each field with its fault, and never its value, which may be a secret."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" if fault["loc"] else str(fault["ctx"]["error"])
        for fault in error.errors()
    )
