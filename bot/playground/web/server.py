"""Serve the chat page on loopback, and refuse requests from other sites."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from bot.core.errors import ContribotError
from bot.playground.loopback import HttpRequest, HttpResponse, LoopbackServer, json_response
from bot.playground.web.startup import UNEXPECTED_ERROR, Startup

logger = logging.getLogger(__name__)

_STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# Any port is allowed, so that a tunnel works. Checking the name is what stops DNS rebinding.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class PageServer:
    """Serves the page and the startup's progress at once, and a workspace when it has one."""

    def __init__(self, port: int, startup: Startup) -> None:
        self.startup = startup
        self._workspace: Callable[[HttpRequest], HttpResponse] | None = None
        self._files = {f"/{file.name}": file for file in _STATIC.iterdir() if file.suffix in _TYPES}
        self._files["/"] = self._files["/index.html"]
        try:
            self._server = LoopbackServer(self._answer, port)
        except (OSError, OverflowError) as error:
            raise ContribotError(
                f"Port {port} cannot be used ({error}). Choose another."
            ) from error

    @property
    def url(self) -> str:
        return f"{self._server.url}/"

    def show_workspace(self, answer: Callable[[HttpRequest], HttpResponse]) -> None:
        self._workspace = answer
        self.startup.finish()

    def stop(self) -> None:
        self._server.stop()

    def _answer(self, request: HttpRequest) -> HttpResponse:
        try:
            if not _from_the_page(request):
                response = failure(403, f"The playground answers only its own page, {self.url}")
            else:
                response = self._route(request)
        except ValidationError:
            response = failure(400, "The request is malformed. Reload the page.")
        except ContribotError as error:
            response = failure(409, str(error))
        except Exception:
            logger.exception("The playground could not answer %s", request.path)
            response = failure(500, UNEXPECTED_ERROR)
        return replace(response, headers={**_HEADERS, **response.headers})

    def _route(self, request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and (static := self._files.get(request.path)):
            return HttpResponse(200, static.read_bytes(), f"{_TYPES[static.suffix]}; charset=utf-8")
        if (request.method, request.path) == ("GET", "/progress"):
            return json_response(self.startup.report())
        # A script may take an open port to mean that the playground is ready.
        self.startup.wait()
        if self._workspace is None:
            return failure(503, "The playground could not start. The terminal says why.")
        return self._workspace(request)


def _from_the_page(request: HttpRequest) -> bool:
    headers = request.headers
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host) or headers.get("origin") not in (None, f"http://{host}"):
        return False
    if request.method == "POST":
        # Another site cannot send JSON without a CORS preflight, which this server never approves.
        return headers.get("content-type", "").startswith("application/json")
    followed_a_link = request.path == "/" and headers.get("sec-fetch-dest") == "document"
    return followed_a_link or headers.get("sec-fetch-site") in (None, "none", "same-origin")


def failure(status: int, sentence: str) -> HttpResponse:
    return json_response({"error": sentence}, status)
