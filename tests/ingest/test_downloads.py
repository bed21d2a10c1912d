import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corpora import Archive
from ingest import IngestError
from ingest.downloads import download
from tests.cases import zipped
from tests.model_server import serving

BOOK = zipped({"a.htm": "texto " * 500})


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/whole")
        if self.path != "/unmeasured":
            self.send_header("Content-Length", len(BOOK))
        self.end_headers()
        self.wfile.write(BOOK if self.path in {"/whole", "/moved"} else BOOK[:50])

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def archive():
    server = serving(ThreadingHTTPServer(("127.0.0.1", 0), Host))
    known = {"reader": "urantia", "members": "", "sha256": hashlib.sha256(BOOK).hexdigest()}
    yield lambda name: Archive(url=f"http://127.0.0.1:{server.server_port}/{name}", **known)
    server.shutdown()


def test_a_download_follows_a_redirect_into_an_accented_folder(archive, tmp_path):
    assert download(archive("moved"), tmp_path / "Begoña", lambda *_: None).read_bytes() == BOOK


@pytest.mark.parametrize("name", ["measured", "unmeasured"])
def test_a_download_cut_short_says_so_and_is_not_kept(archive, tmp_path, name):
    with pytest.raises(IngestError, match=r"cut short.*Try again"):
        download(archive(name), tmp_path, lambda *_: None)
    assert {path.suffix for path in tmp_path.iterdir()} <= {".lock"}
