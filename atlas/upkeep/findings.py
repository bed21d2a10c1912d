"""What the doctor says of one thing."""

from pydantic import BaseModel


class Finding(BaseModel, frozen=True):
    subject: str
    ok: bool
    detail: str
    fix: str | None = None


def finding(subject: str, detail: str, fix: str | None = None) -> Finding:
    """It is a fault if it needs a fix."""
    return Finding(subject=subject, ok=fix is None, detail=detail, fix=fix)
