"""Who may use a shared Atlas. The same file names the OpenID Connect provider that they sign in with."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, HttpUrl, SecretStr, StringConstraints, ValidationError

from atlas.errors import AtlasError
from atlas.network import is_loopback
from corpora.validation import faults

SIGN_IN_FILE = "sign-in.toml"
CALLBACK = "/oauth2callback"

# An address, or `@example.org` for everyone at that domain.
Member = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[^@\s]*@[^@\s]+$")]


class _Provider(BaseModel, frozen=True):
    redirect_uri: Annotated[str, StringConstraints(pattern=rf"^https?://[^/?#]+(/[\w.~-]+)*{CALLBACK}$")]
    cookie_secret: SecretStr = Field(min_length=32)
    client_id: str
    client_secret: SecretStr
    server_metadata_url: HttpUrl
    client_kwargs: dict[str, Any] = {}


class Group(BaseModel, frozen=True, extra="forbid"):
    """Administrators are members too, and they alone change corpora."""

    format: Literal[1] = 1
    administrators: list[Member] = Field(min_length=1)
    members: list[Member] = []
    auth: _Provider

    @property
    def address(self) -> str:
        return self.auth.redirect_uri.removesuffix(CALLBACK)

    @property
    def public_host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @property
    def base_path(self) -> str:
        """Such as `/atlas`; empty at the root of its host."""
        return urlsplit(self.address).path

    @property
    def origin(self) -> str:
        """As a browser writes it: in lower case, and without the usual port."""
        origin = self.address.removesuffix(self.base_path).lower()
        return origin.removesuffix(":443" if origin.startswith("https") else ":80")

    def admits(self, email: str, *, by_domain: bool = True) -> bool:
        return _is_listed(email, self.members + self.administrators, by_domain=by_domain)

    def is_administrator(self, email: str, *, by_domain: bool = True) -> bool:
        return _is_listed(email, self.administrators, by_domain=by_domain)


def read_group(path: Path) -> Group:
    """Messages name fields and never values, which may be secrets."""
    try:
        return Group.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise AtlasError(f"{path} cannot be read as a TOML file in UTF-8 with no byte-order mark: {error}.") from None
    except ValidationError as error:
        raise AtlasError(f"{path} does not set up sign-in. Correct {faults(error)}.") from None


def require_privacy(host: str | None, group: Group | None) -> None:
    """Without sign-in, whoever reaches the app reads the transcript."""
    if not is_loopback(host or "") and group is None:
        raise AtlasError(
            f"Atlas will not listen on {host or 'every address'} without sign-in, since anyone could read the "
            f"transcript. Use a loopback address, or write {SIGN_IN_FILE} in ATLAS_HOME, as docs/deployment.md shows."
        )


def _is_listed(email: str, listed: list[str], *, by_domain: bool) -> bool:
    name, _, domain = email.rpartition("@")
    return bool(name) and (email in listed or (by_domain and f"@{domain}" in listed))
