"""Send requests to one GitHub server, one at a time and within its limits."""

import re
import time
from collections.abc import Mapping
from threading import Lock
from typing import Generic, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

import httpx
from pydantic import BaseModel, ValidationError

from bot.core.tls import system_tls_context
from bot.sources.forges.errors import ForgeError, NotFound, Overloaded
from bot.sources.forges.github import queries
from bot.sources.forges.github.response_models import GraphQLError, GraphQLResponse
from bot.sources.forges.rate_limits import RateLimiter, RateLimiterClock
from bot.sources.http_replies import quotable, server_time

Data = TypeVar("Data", bound=BaseModel)

_ATTEMPTS_WHILE_LIMITED = 3
_RATE_LIMITED = re.compile(r"rate.limit|abuse detection", re.I)
_OVERLOADED = re.compile(
    r"RESOURCE_LIMITS|MAX_NODE_LIMIT|timeout|timed ?out|in time|something went wrong", re.I
)


class BadCursor(ForgeError):
    """GitHub no longer accepts a cursor that it gave."""


class Reply(NamedTuple, Generic[Data]):
    data: Data
    # Why parts of `data` are null.
    problems: list[GraphQLError]
    server_time: float


class GitHub:
    """A client for one server and token. Share it between threads, since limits are per token.

    `url` is the server's web address. A wait of up to a minute is slept, and a longer one raises
    `Paused`. Pass `limited_until` as `paused_until` to honour it after a restart.
    """

    def __init__(
        self,
        token: str | None,
        url: str = "https://github.com",
        *,
        timeout: float = 30,
        paused_until: float = 0,
        clock: RateLimiterClock = time,
    ) -> None:
        self.token_given = bool(token := (token or "").strip())
        if not re.fullmatch(r"[!-~]*", token):
            raise ForgeError("The GitHub token holds a space or an odd character: copy it again.")
        self._token = token
        self._rest_url, self._graphql_url = api_urls(url)
        self._clock = clock
        self.rate_limiter = RateLimiter("GitHub", "x-ratelimit", paused_until, clock)
        self._lock = Lock()
        self._token_refused = False
        self._lacking_fields: set[str] = set()
        headers = {"User-Agent": "contribot", "Accept": "application/vnd.github+json"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        self._http = httpx.Client(headers=headers, timeout=timeout, verify=system_tls_context())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    @property
    def limited_until(self) -> float:
        """Return when the rate limit ends, which is known from the last request that it allows."""
        return self.rate_limiter.limited_until()

    def query(self, text: str, variables: Mapping[str, object], model: type[Data]) -> Reply[Data]:
        """Run a GraphQL query. Errors that spoil only part of the data come back with it."""
        if not self.token_given:
            raise ForgeError("GitHub shows pull requests only to a token: set one.")
        for name in self._lacking_fields:
            text = text.replace(queries.NEWER_FIELDS[name], "")
        body = {"query": text, "variables": variables}
        response, envelope = self._send(
            self._http.build_request("POST", self._graphql_url, json=body), queries.MAX_COST
        )
        problems = envelope.errors or []
        if any(problem.type == "INVALID_CURSOR_ARGUMENTS" for problem in problems):
            raise BadCursor("GitHub lost its place in a list: sync again.")
        if envelope.data is None and problems:
            if lacking := {
                name
                for name, field in queries.NEWER_FIELDS.items()
                if field in text and any(name in problem.message for problem in problems)
            }:
                self._lacking_fields |= lacking
                return self.query(text, variables, model)
            raise ForgeError(f"GitHub refused a query ({problems[0].message}).")
        sent_at = server_time(response.headers, self._clock.time())
        try:
            return Reply(model.model_validate(envelope.data), problems, sent_at)
        except ValidationError:
            raise self.unreadable() from None

    def get(self, path: str, parameters: Mapping[str, str | int]) -> httpx.Response:
        """Read from the REST API."""
        request = self._http.build_request("GET", self._rest_url + path, params=parameters)
        return self._send(request, cost=1)[0]

    def unreadable(self) -> ForgeError:
        return ForgeError(f"{self._rest_url} did not answer as GitHub does: check the address.")

    def _send(self, request: httpx.Request, cost: int) -> tuple[httpx.Response, GraphQLResponse]:
        with self._lock:
            for _ in range(_ATTEMPTS_WHILE_LIMITED):
                # GitHub locks out a client that keeps sending a bad token.
                if self._token_refused:
                    raise self._unauthorised()
                self.rate_limiter.wait()
                try:
                    response = self._http.send(request)
                except httpx.HTTPError as error:
                    self.rate_limiter.record_failure({})
                    detail = quotable(str(error), self._token) or type(error).__name__
                    raise Overloaded(
                        f"{request.url.host} did not answer ({detail}): "
                        "check the network and sync again."
                    ) from None
                sent_at = server_time(response.headers, self._clock.time())
                spent = self.rate_limiter.record_budget(response.headers, sent_at, cost)
                envelope = self._parse_body(response)
                if not _is_rate_limited(response, envelope):
                    self._check(response, envelope)
                    return response, envelope
                self.rate_limiter.record_refusal(response.headers, spent)
            raise self.rate_limiter.paused()

    def _parse_body(self, response: httpx.Response) -> GraphQLResponse:
        try:
            envelope = GraphQLResponse.model_validate(response.json())
        except ValueError:
            return GraphQLResponse()
        envelope.message = quotable(envelope.message, self._token)
        for problem in envelope.errors or ():
            problem.message = quotable(problem.message, self._token)
        return envelope

    def _check(self, response: httpx.Response, envelope: GraphQLResponse) -> None:
        status = response.status_code
        # A reply that ran out of time is sometimes cut short under status 200.
        starts = (b"", b"{") if response.request.method == "POST" else (b"",)
        cut_short = response.content[:1] in starts and not (envelope.data or envelope.errors)
        if (
            status >= 500
            or (status == 200 and cut_short)
            or any(_OVERLOADED.search(f"{p.type} {p.message}") for p in _transient_errors(envelope))
        ):
            self.rate_limiter.record_failure(response.headers)
            raise Overloaded(f"GitHub failed or ran out of time (HTTP {status}): sync again later.")
        self.rate_limiter.record_success()
        if status == 401:
            self._token_refused = True
            raise self._unauthorised()
        if status == 404 and response.request.method == "GET":
            raise NotFound("GitHub has no such page.")
        if status == 404 or response.is_redirect:
            raise self.unreadable()
        if status != 200:
            raise ForgeError(f"GitHub refused a request ({envelope.message or status}).")

    def _unauthorised(self) -> ForgeError:
        if self.token_given:
            return ForgeError("GitHub refused the token: check that it is current.")
        return ForgeError("This GitHub server answers only to a token: set one.")


def api_urls(url: str) -> tuple[str, str]:
    """Return the REST and GraphQL addresses of the server with this web address."""
    try:
        parts = urlsplit(url.strip().lower())
        usable = parts.scheme in ("https", "http") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in url:
        raise ForgeError("Give GitHub's address as https://host, without a user or a token.")
    host = parts.netloc.removeprefix("www.").removeprefix("api.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host}", f"https://api.{host}/graphql"
    origin = f"{parts.scheme}://{parts.netloc}"
    return f"{origin}/api/v3", f"{origin}/api/graphql"


def _transient_errors(envelope: GraphQLResponse) -> list[GraphQLError]:
    """Return the errors that are not permanent.

    Permanent ones quote a repository's name, which could look like a rate limit or a timeout.
    """
    return [problem for problem in envelope.errors or () if not problem.is_permanent]


def _is_rate_limited(response: httpx.Response, envelope: GraphQLResponse) -> bool:
    if response.status_code == 403 and "retry-after" in response.headers:
        return True
    texts = [envelope.message, *(f"{p.type} {p.message}" for p in _transient_errors(envelope))]
    return response.status_code == 429 or any(map(_RATE_LIMITED.search, texts))
