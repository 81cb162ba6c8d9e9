import gzip
import hashlib
import random
import socket
import threading
import time
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from aggmap.datasets import sources
from aggmap.datasets.download import download
from aggmap.datasets.sources import RemoteFile, remote_files
from aggmap.errors import InputError
from aggmap.spec.dataset import DatasetSpec

PLAIN = random.Random(0).randbytes(600_000)
CONTENT = gzip.compress(PLAIN, mtime=0)
SHA256 = hashlib.sha256(CONTENT).hexdigest()
NAME = "set/file.gz"


@dataclass
class Reply:
    """``cut`` is how much of the body is sent, and ``most`` the longest range that is served."""

    status: int = 200
    body: bytes = field(default=CONTENT, repr=False)
    headers: dict = field(default_factory=dict)
    cut: int | None = None
    etag: str | None = '"1"'
    ranges: bool = True
    most: int | None = None


WHOLE, PAGE = Reply(), Reply(body=b"<html>Please log in</html>")


def refusal(status, retry_after=None):
    return Reply(status, b"", {"Retry-After": retry_after} if retry_after else {})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.replies.pop(0)
        status, body, headers = reply.status, reply.body, dict(reply.headers)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.asked.append((self.path, start))
        if start and reply.ranges and status == 200:
            body = body[start:][: reply.most]
            span = f"{start}-{start + len(body) - 1}" if body else "*"
            headers["Content-Range"] = f"bytes {span}/{len(reply.body)}"
            status = 206 if body else 416
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "ETag": reply.etag, **headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: reply.cut])

    def log_message(self, *args):
        pass


class Server(HTTPServer):
    def handle_error(self, *args):
        """The client hangs up on a body that it has no use for."""


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that were asked for. None is made."""
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("AGGMAP_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(("127.0.0.1", 0), Handler) as server:
        server.root = f"http://127.0.0.1:{server.server_port}/"
        server.url, server.asked = server.root + "file.gz", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "downloads" / NAME


@pytest.fixture
def get(server, target):
    """Download from a server that gives just these replies, and return the only file left."""

    def get(*replies, remote=None):
        server.replies, server.asked = list(replies), []
        download(NAME, remote or RemoteFile([server.url]), target)
        assert not server.replies
        assert list(target.parent.iterdir()) == [target]
        return target.read_bytes()

    return get


@pytest.fixture
def fail(get, server):
    """As ``get``, but return the error's message."""

    def fail(*replies, remote=None):
        with pytest.raises(InputError) as error:
            get(*replies, remote=remote)
        assert not server.replies
        return str(error.value)

    return fail


@pytest.mark.parametrize("sha256", [SHA256, None], ids=["pinned", "unpinned"])
@pytest.mark.parametrize("failures", [[], [refusal(503), Reply(cut=50)], [PAGE]])
def test_it_retries_until_the_file_is_whole(get, server, capsys, sha256, failures):
    assert get(*failures, WHOLE, remote=RemoteFile([server.url], sha256)) == CONTENT
    assert "100%" in capsys.readouterr().err


def test_a_redirect_is_followed_also_when_resuming(get, server):
    moved = Reply(302, b"", {"Location": "/store"})
    assert get(moved, Reply(cut=300_000), moved, WHOLE) == CONTENT
    assert server.asked[-1][0] == "/store" and server.asked[-1][1] > 200_000


def test_retry_after_is_honoured_in_seconds_and_as_a_date(get, waits, capsys):
    date = formatdate(time.time() + 900, usegmt=True)
    assert get(refusal(429, "75"), refusal(503, date), refusal(429, "soon"), WHOLE) == CONTENT
    assert waits == [75, pytest.approx(900, abs=60), 16]
    assert "Waiting 75 s, as the server answered 429 (too many" in capsys.readouterr().err


def test_a_busy_server_is_waited_for_over_minutes(fail, waits):
    message = fail(*[refusal(429)] * 9)
    assert waits == [8, 16, 32, 64, 120, 120, 120]
    assert "too many requests" in message and "Try again later" in message
    assert "offline" not in message


def test_a_wait_of_hours_is_refused(fail, waits):
    assert "Retry-After: 86400" in fail(refusal(429, "86400"))
    assert not waits


def test_without_a_connection_it_gives_up_in_seconds(fail, waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        message = fail(remote=RemoteFile([f"http://127.0.0.1:{unheard.getsockname()[1]}/"]))
    assert "no connection" in message and "If this machine is offline" in message
    assert sum(waits) < 10


@pytest.mark.parametrize("status", [202, 404, 429])
def test_the_next_address_is_tried_without_a_wait(get, server, waits, status):
    remote = RemoteFile([server.root + "old", server.url], SHA256)
    assert get(refusal(status, "60"), WHOLE, remote=remote) == CONTENT
    assert ([path for path, _ in server.asked], waits) == (["/old", "/file.gz"], [])


def test_a_busy_address_is_returned_to_and_a_wrong_one_is_not(get, server, waits):
    remote = RemoteFile([server.root + name for name in ("busy", "gone", "lost")])
    busy = refusal(429, "60")
    assert get(busy, refusal(404), refusal(404), busy, WHOLE, remote=remote) == CONTENT
    assert [path for path, _ in server.asked] == ["/busy", "/gone", "/lost", "/busy", "/busy"]
    assert waits == [60]


def test_a_transfer_is_resumed_for_as_long_as_it_advances(get, server):
    assert get(*[Reply(cut=100_000)] * 3, *[Reply(most=70_000)] * 2, WHOLE) == CONTENT
    starts = [start for _, start in server.asked]
    assert starts == sorted(set(starts)) and starts[-1] > 300_000


@pytest.fixture
def interrupted(fail):
    """An earlier run has left about half of the file."""
    assert "the next run resumes" in fail(Reply(cut=300_000), *[Reply(cut=0)] * 3)


def test_the_next_run_resumes(interrupted, fail, get, server):
    fail(refusal(404))
    assert get(WHOLE) == CONTENT
    assert server.asked[0][1] > 200_000


@pytest.mark.parametrize("plain", [PLAIN[::-1], b"short"], ids=["as long", "shorter"])
def test_a_file_that_has_changed_is_not_joined_to_the_old_start(interrupted, get, server, plain):
    changed = Reply(body=gzip.compress(plain), etag='"2"')
    assert get(changed, changed) == changed.body
    assert server.asked[1][1] == 0


def test_a_server_without_ranges_starts_again(interrupted, get):
    assert get(Reply(ranges=False)) == CONTENT


def test_a_damaged_start_is_dropped(interrupted, get, target):
    (partial,) = target.parent.iterdir()
    partial.write_bytes(bytes(partial.stat().st_size))
    assert get(WHOLE, WHOLE) == CONTENT


def test_a_run_that_was_killed_with_all_bytes_in_hand(interrupted, get, server, target):
    (partial,) = target.parent.iterdir()
    partial.write_bytes(CONTENT)
    assert get(WHOLE) == CONTENT
    assert server.asked == [("/file.gz", len(CONTENT) - 1)]


def test_a_file_of_unknown_version_is_not_resumed(get, server):
    assert get(Reply(cut=300_000, etag=None), Reply(etag=None)) == CONTENT
    assert [start for _, start in server.asked] == [0, 0]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("table.csv.gz", CONTENT), ("tables.tgz", CONTENT), ("table.csv", PLAIN)],
    ids=["gz", "tgz", "csv"],
)
def test_content_encoding_is_undone_except_for_an_archive(server, tmp_path, name, expected):
    encoded = {"Content-Encoding": "gzip"}
    server.replies = [Reply(headers=encoded, cut=300_000), Reply(headers=encoded)]
    download(name, RemoteFile([server.url]), tmp_path / name)
    assert (tmp_path / name).read_bytes() == expected


@pytest.mark.parametrize(
    ("replies", "sha256", "why"),
    [
        pytest.param([PAGE] * 2, SHA256, f"not {SHA256}", id="another file"),
        ([PAGE] * 2, None, "not a whole gzip"),
        ([Reply(cut=50, etag=None)] * 3, None, "broke off"),
        ([refusal(404)], None, "file has moved"),
        ([refusal(403)], None, "answered 403"),
        ([refusal(202)], None, "figshare turns away"),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_put_where(
    fail, server, target, replies, sha256, why
):
    message = fail(*replies, remote=RemoteFile([server.url], sha256))
    for part in (why, server.url, f"FOLDER/{NAME}", "AGGMAP_MIRROR=FOLDER"):
        assert part in message
    assert ("offline" in message) == (why == "broke off")
    assert not list(target.parent.iterdir())


@pytest.fixture
def firehose(server, monkeypatch):
    monkeypatch.setattr(sources, "_FIREHOSE", server.root + "{cohort}/")
    (remote,) = remote_files(DatasetSpec(firehose=["UVM"])).values()
    return remote


def test_firehose_is_held_to_its_published_md5(get, fail, server, firehose):
    md5 = Reply(body=f"{hashlib.md5(CONTENT).hexdigest()}  archive.tar.gz\n".encode())
    other = Reply(body=gzip.compress(b"a whole archive, but another"))
    assert "not the published" in fail(other, md5, other, md5, remote=firehose)
    assert get(WHOLE, md5, remote=firehose) == CONTENT
    assert server.asked[1][0] == server.asked[0][0] + ".md5"


@pytest.mark.parametrize("md5", [refusal(404), PAGE, Reply(cut=5)])
def test_firehose_needs_no_md5(get, firehose, capsys, md5):
    assert get(WHOLE, md5, remote=firehose) == CONTENT
    assert "No checksum at" in capsys.readouterr().err


def geo_listing(*accessions):
    link = '<a href="{0}_series_matrix.txt.gz">{0}_series_matrix.txt.gz</a>\n'
    return Reply(body="".join(map(link.format, accessions)).encode())


@pytest.mark.parametrize(
    ("accession", "listing", "advice"),
    [
        (
            "GSE781",
            geo_listing("GSE781-GPL96", "GSE781-GPL97"),
            "several platforms. Set `geo` to one of 'GSE781-GPL96', 'GSE781-GPL97'.",
        ),
        ("GSE10245-GPL570", geo_listing("GSE10245"), "Set `geo` to 'GSE10245'."),
        ("GSE781", refusal(404), "Check the accession"),
    ],
)
def test_a_missing_geo_matrix_names_those_that_exist(
    fail, server, monkeypatch, accession, listing, advice
):
    monkeypatch.setattr(sources, "_GEO", server.root + "{series}/matrix/")
    (remote,) = remote_files(DatasetSpec(geo=accession)).values()
    message = fail(refusal(404), listing, remote=remote)
    assert advice in message and "offline" not in message
    assert server.asked[1][0].endswith("/matrix/")


def test_the_mirror_is_checked_and_used_without_a_request(get, fail, server, tmp_path, monkeypatch):
    monkeypatch.setenv("AGGMAP_MIRROR", str(tmp_path))
    remote, copy = RemoteFile([server.url], SHA256), tmp_path / NAME
    assert f"save it as {copy} and" in fail(refusal(404), remote=remote)

    copy.parent.mkdir()
    copy.write_bytes(CONTENT[:-1])
    assert f"{copy} has SHA-256" in fail(remote=remote)
    assert not list((tmp_path / "downloads/set").iterdir())

    copy.write_bytes(CONTENT)
    assert get(remote=remote) == CONTENT


def test_a_kept_file_is_used_if_whole_and_replaced_if_damaged(get, server, target):
    remote = RemoteFile([server.url], SHA256)
    target.parent.mkdir(parents=True)
    target.write_bytes(CONTENT[:-1])
    assert get(WHOLE, remote=remote) == CONTENT
    assert get(remote=remote) == CONTENT
