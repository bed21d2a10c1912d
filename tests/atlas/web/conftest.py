import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from atlas import Atlas

expect.set_options(timeout=45_000)


@pytest.fixture(scope="package")
def served(samples_home, model_server, tmp_path_factory):
    """One running `atlas app`: its address, and an Atlas on the same home."""
    home = tmp_path_factory.mktemp("served")
    shutil.copytree(samples_home / "corpora", home / "corpora")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {**os.environ, "ATLAS_HOME": str(home), "ANTHROPIC_BASE_URL": model_server.url}
    with subprocess.Popen([sys.executable, "-m", "atlas", "app", "--port", str(port)], env=environment) as process:
        try:
            wait_for(port, process)
            yield f"http://127.0.0.1:{port}", Atlas(home)
        finally:
            process.kill()


def wait_for(port, process):
    for _ in range(600):
        assert process.poll() is None, "the app exited"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    pytest.fail("the app did not start")


@pytest.fixture(scope="package")
def browser():
    installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def page(browser, served, model):
    """A fresh session on an empty transcript. It may request nothing from anywhere but the app."""
    address, atlas = served
    for conversation in atlas.transcript.conversations():
        atlas.transcript.delete(conversation.id)
    context = browser.new_context(base_url=address, locale="en-GB", viewport={"width": 1280, "height": 900})
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    page = context.new_page()
    yield page
    expect(page.get_by_test_id("stException")).to_have_count(0)
    context.close()
    assert [url for url in requested if not url.startswith((address, "data:", "blob:"))] == []
