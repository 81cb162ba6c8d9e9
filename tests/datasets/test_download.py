import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from aggmap.datasets import download as module
from aggmap.datasets.download import download
from aggmap.datasets.sources import RemoteFile
from aggmap.errors import InputError

CONTENT = gzip.compress(bytes(range(256)) * 40, mtime=0)  # its hash is part of test ids
SHA256 = hashlib.sha256(CONTENT).hexdigest()
NAME = "set/file.gz"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.replies.pop(0)
        body = {"page": b"<html>Please log in</html>", "cut": CONTENT[:50]}.get(reply, CONTENT)
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Length", str(len(CONTENT if reply == "cut" else body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("AGGMAP_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(module, "_PAUSES", (0, 0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/file.gz"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "downloads" / NAME


@pytest.mark.parametrize("sha256", [SHA256, None])
@pytest.mark.parametrize("failures", [[], [503, "cut"], ["page"]])
def test_it_retries_until_the_file_is_whole(server, target, capsys, sha256, failures):
    server.replies = [*failures, "whole"]
    download(NAME, RemoteFile([server.url], sha256), target)
    assert [path.read_bytes() for path in target.parent.iterdir()] == [CONTENT]
    assert "100%" in capsys.readouterr().err


def test_the_next_address_is_tried(server, target, monkeypatch):
    monkeypatch.setattr(module, "_PAUSES", (0,))
    server.replies = [404, "whole"]
    download(NAME, RemoteFile([server.url + "?old", server.url], SHA256), target)
    assert target.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "sha256", "why"),
    [
        ("page", SHA256, f"not {SHA256}"),
        ("page", None, "not a whole gzip"),
        ("cut", None, "broke off"),
        (404, SHA256, "answered 404"),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_put_where(server, target, reply, sha256, why):
    server.replies = [reply] * 3
    with pytest.raises(InputError) as error:
        download(NAME, RemoteFile([server.url], sha256), target)
    for part in (why, server.url, f"FOLDER/{NAME}", "AGGMAP_MIRROR=FOLDER"):
        assert part in str(error.value)
    assert not list(target.parent.iterdir())


def test_the_mirror_is_checked_and_used_without_a_request(server, target, tmp_path, monkeypatch):
    monkeypatch.setenv("AGGMAP_MIRROR", str(tmp_path))
    remote, copy = RemoteFile([server.url], SHA256), tmp_path / NAME
    server.replies = [500] * 3
    with pytest.raises(InputError, match=f"save it as {copy} and"):
        download(NAME, remote, target)

    server.replies = ["whole"]
    copy.parent.mkdir()
    copy.write_bytes(CONTENT[:-1])
    with pytest.raises(InputError, match=f"{copy} has SHA-256"):
        download(NAME, remote, target)
    assert not list(target.parent.iterdir())

    copy.write_bytes(CONTENT)
    download(NAME, remote, target)
    assert (target.read_bytes(), server.replies) == (CONTENT, ["whole"])


def test_a_kept_file_is_used_if_whole_and_replaced_if_damaged(server, target):
    remote = RemoteFile([server.url], SHA256)
    target.parent.mkdir(parents=True)
    target.write_bytes(CONTENT[:-1])
    server.replies = ["whole", "whole"]
    for _ in range(2):
        download(NAME, remote, target)
        assert (target.read_bytes(), server.replies) == (CONTENT, ["whole"])
