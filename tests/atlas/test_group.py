from datetime import UTC, datetime, timedelta

import pytest

from atlas import Atlas, AtlasError
from atlas.group import read_group

SIGN_IN = """administrators = ["Ana@example.org"]
members = ["@circle.example"]
[auth]
redirect_uri = "https://atlas.example.org/oauth2callback"
cookie_secret = "0123456789012345678901234567890123456789"
client_id = "atlas"
client_secret = "kumquat"
server_metadata_url = "https://id.example.org/.well-known/openid-configuration"
"""


def test_members_are_listed_by_address_or_by_domain(write):
    group = read_group(write("sign-in.toml", SIGN_IN))
    emails = [
        "ana@example.org",
        "luis@circle.example",
        "luis@example.org",
        "x@not-circle.example",
        "@circle.example",
        "",
    ]
    assert list(filter(group.admits, emails)) == emails[:2]
    assert list(filter(group.is_administrator, emails)) == emails[:1]


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("members", "member", "member: Extra"),
        ('["Ana@example.org"]', "[]", "administrators"),
        ("0123456789012345678901234567890123456789", "kumquat", "auth.cookie_secret"),
        ("/oauth2callback", "", "auth.redirect_uri"),
    ],
)
def test_a_mistake_names_its_field_and_no_secret(write, right, wrong, named):
    with pytest.raises(AtlasError, match=named) as raised:
        read_group(write("sign-in.toml", SIGN_IN.replace(right, wrong)))
    assert "kumquat" not in str(raised.value)


def test_each_person_has_their_own_questions_a_minute(home, monkeypatch):
    monkeypatch.setenv("ATLAS_QUESTIONS_PER_MINUTE", "2")
    now = [datetime(2030, 1, 1, tzinfo=UTC)]
    atlas = Atlas(home, clock=lambda: now[0])

    def ask(owner):
        return atlas.for_owner(owner).ask("¿Qué es un número primo?", ["sample-en"])

    for owner in ["ana", "ana", "luis"]:
        ask(owner)
    with pytest.raises(AtlasError, match="2 questions a minute"):
        ask("ana")
    now[0] += timedelta(minutes=1)
    ask("ana")
    assert len(atlas.for_owner("ana").transcript.conversations()) == 3
