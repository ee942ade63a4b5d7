"""Reading and fetching the Federalist, with an invented book and a server on this machine."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import federalist
from federalist import Paper

END = "*** END OF THE PROJECT GUTENBERG EBOOK ***\nA licence."


def paper(heading, byline, body):
    return (
        f"{heading}\n\nA Title\n\n{byline}\n\nTo the People of the State of New York:\n\n{body}\n\n"
    )


BOOK = "".join(paper(f"FEDERALIST No. {n}", "JAY", "Words.") for n in range(1, 86)).encode()


def test_parse():
    book = (
        "Contents\nFEDERALIST No. 1\nFEDERALIST No. 2\n\n"
        + paper("FEDERALIST. No. 1", "HAMILTON", "Upon oats.\nAnd hay. PUBLIUS.\n1 A footnote.")
        + paper("FEDERALIST No. 18", "HAMILTON AND MADISON", "Both.\n\nPUBLIUS.")
        + paper("THE FEDERALIST.\nNo. XIX.", "MADISON, with HAMILTON", "Both again.")
        + paper("FEDERALIST No. 49", "HAMILTON OR MADISON", "Either.")
        + paper("FEDERALIST No. 58", "MADISON", "Claimed twice.")
        + paper("FEDERALIST No. 70", "HAMILTON", "One version.")
        + paper("FEDERALIST No. 70", "HAMILTON", "Another version.")
        + paper("THE FEDERALIST.\nNo. LXIV.", "JAY", "Unsigned.")
        + END
    )
    assert federalist.parse(book.replace("\n", "\r\n")) == [
        Paper(1, "Hamilton", "Upon oats.\nAnd hay."),
        Paper(18, "joint", "Both."),
        Paper(19, "joint", "Both again."),
        Paper(49, "disputed", "Either."),
        Paper(58, "disputed", "Claimed twice."),
        Paper(64, "Jay", "Unsigned."),
        Paper(70, "Hamilton", "One version."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_read(tmp_path, encoding):
    path = tmp_path / "book.txt"
    path.write_text(paper("FEDERALIST No. 10", "MADISON", "It’s so."), encoding)
    assert federalist.read(str(path)) == [Paper(10, "Madison", "It’s so.")]


@pytest.mark.parametrize("data", [b"", b"<html>Another book</html>", bytes(range(256))])
def test_read_another_file(tmp_path, data):
    (tmp_path / "book.txt").write_bytes(data)
    with pytest.raises(ValueError, match="holds no Federalist papers"):
        federalist.read(tmp_path / "book.txt")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/silent":
            self.rfile.read()  # until the client hangs up
            return
        body = {"/page": b"<html>Sign in</html>", "/half": BOOK[:4000]}.get(self.path, BOOK)
        self.send_response(404 if self.path == "/missing" else 200)
        if self.path != "/unmeasured":
            self.send_header("Content-Length", str(len(body) + (self.path == "/cut")))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("page", ["book", "unmeasured"])
def test_download(site, tmp_path, page):
    federalist.download(tmp_path / "book.txt", f"{site}/{page}")
    assert (tmp_path / "book.txt").read_bytes() == BOOK


@pytest.mark.parametrize("page", ["missing", "page", "half", "cut", "silent"])
def test_a_failed_download_leaves_nothing(site, tmp_path, page):
    timeout = 0.1 if page == "silent" else 30
    with pytest.raises(OSError, match="with a browser"):
        federalist.download(tmp_path / "book.txt", f"{site}/{page}", timeout)
    assert list(tmp_path.iterdir()) == []


def test_download_has_a_size_limit(site, tmp_path, monkeypatch):
    monkeypatch.setattr(federalist, "LARGEST_BYTES", len(BOOK) - 1)
    with pytest.raises(OSError, match="in full"):
        federalist.download(tmp_path / "book.txt", f"{site}/unmeasured")


def test_download_overwrites_nothing(site, tmp_path):
    (tmp_path / "book.txt").write_text("mine")
    with pytest.raises(FileExistsError):
        federalist.download(tmp_path / "book.txt", f"{site}/book")
    assert (tmp_path / "book.txt").read_text() == "mine"
