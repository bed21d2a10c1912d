import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from atlas import Atlas
from atlas.encoders.int8 import Int8Runtime
from ingest.corpus import read_corpus
from tests import processes
from tests.model_server import ModelServer, serving

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("ATLAS_TEST_DATA", ROOT.parent / "shared" / "data"))

# No test may reach a real model or a real home, whatever the developer's shell holds.
for variable in [name for name in os.environ if name.startswith(("ANTHROPIC_", "ATLAS_"))]:
    del os.environ[variable]
os.environ["ATLAS_TEST_DATA"] = str(DATA)  # The workers read it again.
os.environ["no_proxy"] = "127.0.0.1,localhost"

gc.set_threshold(100_000)  # As the command line does: the collector would look through every import again and again.

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share something slow to start, such as a browser or torch, go to the same worker."""
    for item in items:
        if (folder := item.path.parent.name) in {"web", "encoders", "mcp_server"}:
            item.add_marker(pytest.mark.xdist_group(folder))


@pytest.fixture(scope="session", autouse=True)
def outputs_computed_once():
    """Hundreds of tests put the same few questions to the samples. A real model still computes each input, once."""
    run, outputs = Int8Runtime._run_one, {}

    def remembering(runtime, encoding):
        key = (runtime, runtime.card.tokens_of(encoding).tobytes())
        if key not in outputs:
            outputs[key] = run(runtime, encoding)
        return outputs[key].copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Int8Runtime, "_run_one", remembering)
        yield


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("The real corpora are absent; point ATLAS_TEST_DATA at them.")
    return DATA


@pytest.fixture(scope="session")
def samples_home(tmp_path_factory):
    atlas = Atlas(tmp_path_factory.mktemp("samples"))
    atlas.ingest("sample-es")
    atlas.ingest("sample-en")
    return atlas.home


@pytest.fixture
def home(samples_home, tmp_path):
    """A home of the test's own, with both samples and an empty transcript."""
    shutil.copytree(samples_home / "corpora", tmp_path / "home" / "corpora")
    return tmp_path / "home"


@pytest.fixture
def atlas(home):
    return Atlas(home)


@pytest.fixture(scope="session")
def model_server():
    server = serving(ModelServer())
    yield server
    server.shutdown()


@pytest.fixture
def model(model_server, monkeypatch):
    model_server.reset()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model_server.url)
    yield model_server
    if model_server.gate:
        model_server.gate.set()
    model_server.endless = None


@pytest.fixture
def with_model(home, model):
    return Atlas(home)


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def read(tmp_path):
    """Reads files into documents without indexing them."""

    def read_paths(*paths, name="own", **options):
        return read_corpus(name, paths, downloads=tmp_path / "downloads", progress=lambda *_: None, **options)

    return read_paths


@pytest.fixture
def cli(home, tmp_path_factory):
    """Runs the real command in a process of its own. With `cold`, a new interpreter starts for it."""

    def run(*arguments, stdin="", cold=False, **environment):
        arguments, environment = list(map(str, arguments)), {"ATLAS_HOME": str(home), **environment}
        if cold:
            command, environment = [sys.executable, "-m", "atlas", *arguments], {**os.environ, **environment}
            return subprocess.run(
                command, env=environment, input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT
            )
        streams = tmp_path_factory.mktemp("streams")
        (streams / "stdin").write_text(stdin, encoding="utf-8")
        status = processes.finish(processes.start(processes.run_command, arguments, streams, **environment))
        printed = ((streams / name).read_bytes().decode() for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, status, *printed)

    return run


@pytest.fixture(scope="session")
def chroma_server(tmp_path_factory):
    port = processes.free_port()
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", tmp_path_factory.mktemp("chroma")]
    with processes.listening([*command, "--host", "127.0.0.1", "--port", port], port):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(params=["embedded", "server"])
def either_chroma(request, monkeypatch):
    """Runs a test twice. What it ingests the second time goes to a real `chroma run`."""
    if request.param == "server":
        monkeypatch.setenv("ATLAS_CHROMA_URL", request.getfixturevalue("chroma_server"))
