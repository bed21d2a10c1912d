import shutil
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from atlas import Atlas
from tests.browsing import PATIENCE, chromium
from tests.cases import BOTH
from tests.processes import free_port, listening

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def served(samples_home, model_server, tmp_path_factory):
    """One running `atlas app`: its address, and an Atlas on the same home."""
    home, port = tmp_path_factory.mktemp("served"), free_port()
    shutil.copytree(samples_home / "corpora", home / "corpora")
    command = [sys.executable, "-m", "atlas", "app", "--port", port]
    with listening(command, port, ATLAS_HOME=str(home), ANTHROPIC_BASE_URL=model_server.url, ATLAS_MODEL_TIMEOUT="300"):
        yield f"http://127.0.0.1:{port}", Atlas(home)


@pytest.fixture(scope="package")
def browser():
    # A page lives for seconds, so optimising its scripts and collecting their garbage cost more than they save.
    scripts = "--js-flags=--max-opt=1 --min-semi-space-size=64 --initial-old-space-size=256"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=["--disable-gpu", scripts])


@pytest.fixture
def page(browser, served, model):
    """A fresh session on the samples and an empty transcript. It may request nothing from anywhere but the app."""
    address, atlas = served
    for conversation in atlas.transcript.conversations():
        atlas.transcript.delete(conversation.id)
    for name in set(atlas.library.names()) - set(BOTH):
        atlas.remove(name)
    for dossier in atlas.dossiers():
        atlas.dossier(dossier.name).delete()
    context = browser.new_context(
        base_url=address,
        locale="en-GB",
        viewport={"width": 1280, "height": 900},
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(PATIENCE)
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    page = context.new_page()
    yield page
    expect(page.get_by_test_id("stException")).to_have_count(0)
    context.close()
    assert [url for url in requested if not url.startswith((address, "data:", "blob:"))] == []
