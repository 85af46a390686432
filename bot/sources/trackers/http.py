"""Send JSON requests to one tracker, and give up soon when it is slow, down or limited."""

import json
import time
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import httpx
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from bot.core import clock
from bot.core.errors import ContribotError
from bot.core.tls import system_tls_context
from bot.core.trackers import TrackerPaused
from bot.sources.http_replies import quotable

Data = TypeVar("Data", bound=BaseModel)

TIMEOUT_SECONDS = 15
# A longer wait for a rate limit is left to a later sync.
_MAX_SLEEP_SECONDS = 5
_DEFAULT_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 60, 86_400


class ResponseModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class TrackerHttp:
    """A client for one address. It follows no redirect, so its credentials go nowhere else."""

    def __init__(self, name: str, url: str, url_setting: str, authorization: str) -> None:
        self._name = name
        self._url = url.rstrip("/")
        self._url_setting = url_setting
        self._secret = authorization.split()[-1]
        headers = {
            "User-Agent": "contribot",
            "Accept": "application/json",
            "Authorization": authorization,
        }
        self._client = httpx.Client(
            headers=headers, timeout=TIMEOUT_SECONDS, verify=system_tls_context()
        )

    def close(self) -> None:
        self._client.close()

    def send(self, path: str, body: Mapping[str, object] | None = None) -> Reply:
        """GET the path, or POST the body to it. Raise unless the tracker itself gave an answer."""
        reply = self._send_once(path, body)
        if reply.status == 429 and _retry_after(reply) <= _MAX_SLEEP_SECONDS:
            time.sleep(_retry_after(reply))
            reply = self._send_once(path, body)
        if reply.status == 429 or (reply.status == 503 and "retry-after" in reply.headers):
            raise self.paused(_retry_after(reply))
        if reply.status >= 500:
            raise ContribotError(f"{self._name} failed (HTTP {reply.status}): sync again later.")
        if 300 <= reply.status < 400:
            raise self.unreadable()
        return reply

    def parse(self, reply: Reply, model: type[Data]) -> Data:
        try:
            return model.model_validate(json.loads(reply.body))
        except ValueError:
            raise self.unreadable() from None

    def paused(self, seconds: float) -> TrackerPaused:
        seconds = min(seconds if seconds > 0 else _DEFAULT_PAUSE_SECONDS, _MAX_PAUSE_SECONDS)
        return TrackerPaused(self._name, clock.now().timestamp() + seconds)

    def unreadable(self) -> ContribotError:
        return ContribotError(
            f"{self._url} did not answer as {self._name} does: check `{self._url_setting}`."
        )

    def quotable(self, text: str) -> str:
        """Return a server's message on one short line, without the credentials."""
        return quotable(text, self._secret)

    def _send_once(self, path: str, body: Mapping[str, object] | None) -> Reply:
        # The client's own timeout restarts with every byte that arrives.
        deadline = time.monotonic() + TIMEOUT_SECONDS
        method = "GET" if body is None else "POST"
        try:
            with self._client.stream(method, self._url + path, json=body) as response:
                chunks = []
                for chunk in response.iter_bytes():
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("timed out")
                    chunks.append(chunk)
                return Reply(response.status_code, response.headers, b"".join(chunks))
        except httpx.InvalidURL:
            raise self.unreadable() from None
        except httpx.HTTPError as error:
            detail = self.quotable(str(error)) or type(error).__name__
            raise ContribotError(
                f"{self._name} did not answer ({detail}): "
                f"check the network and `{self._url_setting}`, and sync again."
            ) from None


def _retry_after(reply: Reply) -> int:
    seconds = reply.headers.get("retry-after", "")
    return int(seconds) if seconds.isdecimal() else _DEFAULT_PAUSE_SECONDS
