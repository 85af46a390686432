"""Send requests to one GitLab server, within its limits."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import TypeVar
from urllib.parse import quote, urlsplit

import httpx
from pydantic import BaseModel

from bot.core.tls import system_tls_context
from bot.sources.forges.errors import ForgeError, NotFound, Overloaded
from bot.sources.forges.gitlab.response_models import Envelope
from bot.sources.forges.rate_limits import RateLimiter, RateLimiterClock
from bot.sources.http_replies import quotable, server_time

Model = TypeVar("Model", bound=BaseModel)
Parameters = Mapping[str, str | int | Sequence[int]]

TOKEN_CURE = "give the token the `read_api` scope and at least the Reporter role"
MAX_PAGE_SIZE = 100
_ATTEMPTS_WHILE_LIMITED = 3
_OVERLOADED = re.compile(r"time ?out|timed out|max complexity|internal server error", re.I)


class Forbidden(ForgeError):
    """The token's role or the server's licence does not allow the request."""


class GitLab:
    """A client for one server and token. `url` is its web address, which may end in a folder."""

    def __init__(
        self,
        token: str,
        url: str,
        *,
        timeout: float = 35,  # GitLab itself gives up on a query after 30 seconds.
        paused_until: float = 0,
        clock: RateLimiterClock = time,
    ) -> None:
        if "@" in url:
            raise ForgeError("Give `gitlab_url` as https://host, without a user or a token.")
        self.url = url.rstrip("/")
        self.host = urlsplit(url).hostname or ""
        self.rate_limiter = RateLimiter("GitLab", "ratelimit", paused_until, clock)
        # By the server's clock, when the last reply was sent.
        self.server_time = clock.time()
        self._token = token
        self._clock = clock
        self._refusal: ForgeError | None = None
        headers = {"User-Agent": "contribot"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        self._http = httpx.Client(headers=headers, timeout=timeout, verify=system_tls_context())

    def close(self) -> None:
        self._http.close()

    def query(self, text: str, variables: Mapping[str, object], model: type[Model]) -> Model:
        """Run a GraphQL query. What the token may not see is null, and is no error."""
        body = {"query": text, "variables": variables}
        try:
            response = self._send("POST", f"{self.url}/api/graphql", body=body)
            envelope = Envelope.model_validate_json(response.content)
            if not envelope.errors:
                self.rate_limiter.record_success()
                return model.model_validate(envelope.data)
        except (NotFound, ValueError):
            raise self._unreadable() from None
        message = quotable(envelope.errors[0].message, self._token)
        if _OVERLOADED.search(message):
            self.rate_limiter.record_failure({})
            raise Overloaded(f"GitLab could not finish a query ({message}): sync again later.")
        raise ForgeError(f"GitLab refused a query ({message}): it must be version 16.2 or later.")

    def get(self, path: str, model: type[Model]) -> Model:
        """Read one thing from the REST API."""
        try:
            return model.model_validate_json(self._get(path, {}).content)
        except ValueError:
            raise self._unreadable() from None

    def get_all(self, path: str, parameters: Parameters, model: type[Model]) -> Iterator[Model]:
        """Yield a list from the REST API, asking for each page as it is needed."""
        for page in count(1):
            response = self._get(path, {**parameters, "per_page": MAX_PAGE_SIZE, "page": page})
            try:
                found = [model.model_validate(each) for each in response.json()]
            except (ValueError, TypeError):
                raise self._unreadable() from None
            yield from found
            # Not the `Link` header's address, which could lead the token to another host.
            if not (found and response.headers.get("x-next-page")):
                return

    def _get(self, path: str, parameters: Parameters) -> httpx.Response:
        response = self._send("GET", f"{self.url}/api/v4/{path}", parameters)
        self.rate_limiter.record_success()
        return response

    def _send(
        self, method: str, url: str, parameters: Parameters | None = None, body: object = None
    ) -> httpx.Response:
        limiter = self.rate_limiter
        for _ in range(_ATTEMPTS_WHILE_LIMITED):
            if self._refusal:
                raise self._refusal
            limiter.wait()
            try:
                response = self._http.request(method, url, params=parameters, json=body)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                limiter.record_failure({})
                detail = quotable(str(error), self._token) or type(error).__name__
                raise Overloaded(
                    f"{self.host} did not answer ({detail}): check the network and sync again."
                ) from None
            self.server_time = server_time(response.headers, self._clock.time())
            spent = limiter.record_budget(response.headers, self.server_time, 1)
            if response.status_code != 429:
                self._check(response)
                return response
            limiter.record_refusal(response.headers, spent)
        raise limiter.paused()

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        if status >= 500:
            self.rate_limiter.record_failure(response.headers)
            raise Overloaded(f"GitLab failed or ran out of time (HTTP {status}): sync again later.")
        if status == 401:
            # It is not sent again, since GitLab bans an address that keeps failing to sign in.
            self._refusal = ForgeError(
                f"{self.host} refused the token: check that GITLAB_TOKEN is current and has the "
                "`read_api` scope."
                if self._token
                else f"{self.host} answers only to a token: set GITLAB_TOKEN."
            )
            raise self._refusal
        if status == 403:
            raise Forbidden(f"GitLab refused a request (HTTP 403): {TOKEN_CURE}.")
        if status == 404:
            raise NotFound("GitLab has no such page.")
        if status != 200:
            raise self._unreadable()

    def _unreadable(self) -> ForgeError:
        return ForgeError(f"{self.url} did not answer as GitLab does: check `gitlab_url`.")


def rest_id(path: str) -> str:
    """Return a project's or group's path as the REST API takes it, in place of its number."""
    return quote(path, safe="")
