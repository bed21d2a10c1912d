import gc
import os
import socket
import sys
import threading

import chromadb
import pytest

from atlas import Atlas, AtlasError
from atlas.library import chroma_server as reaching

BOOK = "Los manzanos se podan en febrero.\n\nEl faro se enciende al anochecer."


def test_collections_move_to_the_server_and_back_and_leave_nothing_behind(tmp_path, chroma_server, write, monkeypatch):
    server = chromadb.HttpClient(chroma_server, settings=chromadb.Settings(anonymized_telemetry=False))
    before, path = server.count_collections(), write("libro.txt", BOOK)
    Atlas(tmp_path).ingest("libro", [path], language="es")
    found = Atlas(tmp_path).search("faro", ["libro"])

    monkeypatch.setenv("ATLAS_CHROMA_URL", chroma_server)
    on_server = Atlas(tmp_path)
    assert on_server.ingest("libro", [path], language="es").changed
    assert (server.count_collections(), list(tmp_path.rglob("chroma.sqlite3"))) == (before + 1, [])
    assert [fragment.ref for fragment in on_server.search("faro", ["libro"])] == [fragment.ref for fragment in found]

    monkeypatch.delenv("ATLAS_CHROMA_URL")
    with pytest.raises(AtlasError, match=r"on a Chroma server\. Set ATLAS_CHROMA_URL"):
        Atlas(tmp_path).search("faro", ["libro"])
    on_server.remove("libro")
    assert server.count_collections() == before


@pytest.mark.parametrize("accepts_connections", [False, True])
def test_a_server_that_is_down_or_silent_gets_a_message(
    tmp_path, chroma_server, write, monkeypatch, accepts_connections
):
    monkeypatch.setenv("ATLAS_CHROMA_URL", chroma_server)
    Atlas(tmp_path).ingest("libro", [write("libro.txt", BOOK)], language="es")
    monkeypatch.setattr(reaching, "_GREETING_SECONDS", 0.2)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if accepts_connections:
            dead.listen()
        monkeypatch.setenv("ATLAS_CHROMA_URL", f"http://127.0.0.1:{dead.getsockname()[1]}")
        atlas = Atlas(tmp_path)
        for work in [
            lambda: atlas.ask("faro", ["libro"]),
            lambda: atlas.ingest("otro", [write("b.txt", "Otro.")], language="es"),
        ]:
            with pytest.raises(AtlasError, match=r"Chroma server at .* does not answer"):
                work()
        assert not next(finding for finding in atlas.doctor(repair=True) if finding.subject == "chroma").ok
    monkeypatch.setenv("ATLAS_CHROMA_URL", chroma_server)
    assert Atlas(tmp_path).ask("¿Cuándo se enciende el faro?", ["libro"]).notices == []


def test_a_proxy_does_not_capture_a_server_on_this_computer(tmp_path, chroma_server, write, monkeypatch):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{dead.getsockname()[1]}")
        monkeypatch.setenv("ATLAS_CHROMA_URL", chroma_server)
        atlas = Atlas(tmp_path)
        atlas.ingest("libro", [write("libro.txt", BOOK)], language="es")
        assert "vector" in atlas.search("faro", ["libro"], rerank=False)[0].scores
        atlas.remove("libro")
    assert "no_proxy" not in os.environ


def test_collecting_a_dropped_library_during_a_request_does_not_stall_it(home, chroma_server, write, monkeypatch):
    monkeypatch.setenv("ATLAS_CHROMA_URL", chroma_server)
    Atlas(home).ingest("libro", [write("libro.txt", BOOK)], language="es")
    dropped = [Atlas(home)]
    dropped[0].search("faro", ["libro"], rerank=False)

    def collect(*_):
        sys.setprofile(None)
        threading.setprofile(None)
        dropped.clear()
        gc.collect()

    # The first request to open the collection runs in the next thread that Atlas starts.
    vectors = Atlas(home).library.published("libro").vectors
    threading.setprofile(collect)
    assert (vectors.count(), dropped) == (2, [])


def test_a_request_that_stalls_is_given_up(monkeypatch):
    monkeypatch.setattr(reaching, "_REPLY_SECONDS", 0.05)
    never = threading.Event()
    with pytest.raises(AtlasError, match="does not answer"):
        reaching.in_time("http://127.0.0.1:8000", never.wait)
    never.set()
