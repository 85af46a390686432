from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import Queue
from threading import Thread

import pytest

from tests.release.samples import Sample


@pytest.fixture
def version():
    """The version whose record is checked, unless the test is parametrised by it."""
    return "0.1"


@pytest.fixture
def released(version, tmp_path):
    return Sample(tmp_path, version)


@pytest.fixture
def bot(version, released, slack, start_bot, monkeypatch):
    """The router of today's bot, which runs on that database and has read the list of members."""
    if version != "0.1":  # Later records also name this member and this group.
        slack.add_member("Cho Min-seo", "cho@home.test")
        slack.add_group("regulars", [slack.ada])
    monkeypatch.setattr("bot.slack.directory_copy._FIRST_READ_SECONDS", 60)
    return start_bot()


@pytest.fixture
def opener():
    """The response URL of the message that opened the modal. `answer()` waits for a post to it."""
    posts = Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            posts.put(body.decode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.answer = lambda: posts.get(timeout=10)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
