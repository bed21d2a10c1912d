import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from atlas import Atlas
from tests.browsing import PATIENCE, ask, go_to, settle
from tests.identity_provider import IdentityProvider
from tests.model_server import serving
from tests.processes import free_port, listening

SECRET_QUESTION = "What is prayer, Zenobia?"


@pytest.fixture(scope="module")
def group(samples_home, tmp_path_factory):
    """`atlas app` behind a real OpenID Connect provider on loopback."""
    home, port = tmp_path_factory.mktemp("group"), free_port()
    shutil.copytree(samples_home / "corpora", home / "corpora")
    with serving(IdentityProvider()) as provider:
        (home / "sign-in.toml").write_text(f"""
            administrators = ["ana@example.org"]
            members = ["luis@example.org"]
            [auth]
            redirect_uri = "http://localhost:{port}/oauth2callback"
            cookie_secret = "{"s" * 32}"
            client_id = "atlas"
            client_secret = "secret"
            server_metadata_url = "{provider.url}/.well-known/openid-configuration"
        """)
        with listening([sys.executable, "-m", "atlas", "app", "--port", port], port, ATLAS_HOME=str(home)):
            yield f"http://localhost:{port}", Atlas(home)
        provider.shutdown()


@pytest.fixture
def signed_in(browser, group):
    contexts = []

    def sign_in(email, address="/"):
        contexts.append(browser.new_context(base_url=group[0], locale="en-GB"))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Email").fill(email)
        page.get_by_role("button", name="Authorize").click()
        expect(page.locator(".st-key-corner [data-testid=stPopover]")).to_be_visible()
        return page

    yield sign_in
    for context in contexts:
        context.close()


def test_work_is_private_and_only_administrators_change_corpora(signed_in, group):
    ana = signed_in("Ana@example.org")
    ask(ana, SECRET_QUESTION)
    (turn,) = group[1].for_owner("ana@example.org").transcript.all_turns()
    notebook = group[1].for_owner("ana@example.org").notebook()
    notebook.enable()
    notebook.remember("Zenobia leads the group.")
    go_to(ana, "Notebook")
    expect(ana.get_by_text("Zenobia leads the group.").first).to_be_visible()
    assert group[1].transcript.conversations() == []
    go_to(ana, "Library")
    expect(ana.get_by_role("button", name="Remove").first).to_be_visible()

    luis = signed_in("luis@example.org")
    for address, shown in {
        f"/?conversation={turn.conversation}": "Try one of these",
        f"/transcript?conversation={turn.conversation}": "You have no conversation at this address",
        f"/compare?turn={turn.id}": "There is no turn",
        f"/read?corpus={turn.corpora[0]}&ref={turn.cited()[0].refs[0]}": "Turns that cited it (0)",
        "/notebook": "This notebook is off",
        "/library": "Only administrators",
    }.items():
        luis.goto(address)
        expect(luis.get_by_text(shown)).to_be_visible()
        settle(luis)
        assert "Zenobia" not in luis.content()
    expect(luis.get_by_role("button", name=re.compile("Remove|Install|Add"))).to_have_count(0)


@pytest.mark.parametrize(
    ("email", "message"), [("eva@example.org", "is not a member"), ("unverified:ana@example.org", "has not verified")]
)
def test_someone_outside_the_group_sees_nothing(signed_in, email, message):
    page = signed_in(email)
    expect(page.get_by_text(message)).to_be_visible()
    expect(page.get_by_test_id("stChatInput")).to_have_count(0)
