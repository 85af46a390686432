"""Read issues and their projects from Linear, whose teams are what `tracker_projects` lists."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Generic, TypeVar

from pydantic import Field

from bot.core import clock
from bot.core.errors import ContribotError
from bot.core.tickets import Ticket, project_key
from bot.settings import Settings
from bot.sources.git.parsing import MAX_NAME, MAX_SUBJECT, clean_text
from bot.sources.trackers import linear_queries as queries
from bot.sources.trackers.http import Reply, ResponseModel, TrackerHttp
from bot.sources.trackers.listed_projects import ListedProjectsTracker, batches

Node = TypeVar("Node", bound=ResponseModel)

# What comes before a project's id in its key.
_PROJECT = "linear-project:"
# An issue's address ends in words of its title, and works without them.
_TITLE_IN_URL = re.compile(r"(/issue/[^/]+)/.*")


class _PageInfo(ResponseModel):
    has_next_page: bool
    end_cursor: str | None = None


class _Page(ResponseModel, Generic[Node]):
    nodes: list[Node]
    page_info: _PageInfo | None = None


class _Team(ResponseModel):
    key: str
    visibility: str


class _Label(ResponseModel):
    name: str


class _IssueKey(ResponseModel):
    identifier: str


class _ProjectKey(ResponseModel):
    id: str


class _Closable(ResponseModel):
    url: str
    description: str | None = None
    trashed: bool | None = None
    completed_at: str | None = None
    canceled_at: str | None = None

    @property
    def is_closed(self) -> bool:
        return bool(self.completed_at or self.canceled_at)


class _Issue(_IssueKey, _Closable):
    title: str
    parent: _IssueKey | None = None
    project: _ProjectKey | None = None
    labels: _Page[_Label]


class _Project(_ProjectKey, _Closable):
    name: str
    teams: _Page[_Team]


class _Error(ResponseModel):
    message: str = ""
    extensions: dict[str, Any] = Field(default_factory=dict)


class _Response(ResponseModel):
    data: dict[str, Any] | None = None
    errors: Sequence[_Error] = ()


class Linear(ListedProjectsTracker):
    name = "Linear"
    unreadable_cure = "check `tracker_projects`, and that these teams are not private"

    def __init__(self, settings: Settings, teams: Collection[str]) -> None:
        key, url = settings.linear_api_key.get_secret_value(), settings.linear_api_url
        super().__init__(TrackerHttp(self.name, url, "linear_api_url", key), url, teams)
        self._described = settings.reads_descriptions

    def covers(self, key: str) -> bool:
        return key.startswith(_PROJECT) or super().covers(key)

    def readable_projects(self) -> set[str]:
        # With no team listed, the one request still tries the key.
        return {
            team.key
            for batch in list(batches(self.projects)) or [()]
            for team in self._query(queries.TEAMS, _Team, keys=batch, first=len(batch) or 1).nodes
            if team.visibility == "public"
        }

    def changed_keys(self, projects: Sequence[str], seconds: int) -> Iterator[list[str]]:
        # A duration is counted back on Linear's clock, so ours may be wrong.
        variables = {"teams": projects, "since": f"-PT{seconds}S"}
        for issues in self._pages(queries.CHANGED_ISSUES, _IssueKey, variables):
            yield [issue.identifier for issue in issues]
        for changed in self._pages(queries.CHANGED_PROJECTS, _ProjectKey, variables):
            yield [_PROJECT + project.id for project in changed]

    def read_tickets(self, keys: Sequence[str]) -> Iterator[Sequence[Ticket]]:
        for team, of_team in groupby(sorted(keys), project_key):
            for batch in batches(list(of_team)):
                read = self._issues(team, batch) if team else self._projects(batch)
                found = {ticket.key: ticket for ticket in read}
                yield [found.get(key, Ticket(key)) for key in batch]

    def _issues(self, team: str, keys: Sequence[str]) -> Iterator[Ticket]:
        numbers = [int(key.rpartition("-")[2]) for key in keys]
        page = self._query(
            queries.ISSUES,
            _Issue,
            team=team,
            numbers=numbers,
            first=len(keys),
            described=self._described,
        )
        for issue in page.nodes:
            if issue.trashed:
                continue
            parent = issue.parent.identifier if issue.parent else ""
            project = _PROJECT + issue.project.id if issue.project else ""
            yield Ticket(
                issue.identifier,
                clean_text(issue.title, MAX_SUBJECT),
                _TITLE_IN_URL.sub(r"\1", issue.url),
                # Linear has no types. Its labels, such as Bug and Feature, do their work.
                "\n".join(sorted(clean_text(each.name, MAX_NAME) for each in issue.labels.nodes)),
                issue.is_closed,
                parent if self.covers(parent) else project,
                description=issue.description or "",
            )

    def _projects(self, keys: Sequence[str]) -> Iterator[Ticket]:
        ids = [key.removeprefix(_PROJECT) for key in keys]
        page = self._query(
            queries.PROJECTS, _Project, ids=ids, first=len(ids), described=self._described
        )
        for project in page.nodes:
            is_open_to_all = any(team.visibility == "public" for team in project.teams.nodes)
            if is_open_to_all and not project.trashed:
                title = clean_text(project.name, MAX_SUBJECT)
                yield Ticket(
                    _PROJECT + project.id,
                    title,
                    project.url,
                    "Epic",
                    project.is_closed,
                    description=project.description or "",
                )

    def _pages(
        self, text: str, node: type[Node], variables: Mapping[str, object]
    ) -> Iterator[list[Node]]:
        cursor = None
        while True:
            page = self._query(text, node, **variables, after=cursor)
            yield page.nodes
            if not (page.page_info and page.page_info.has_next_page):
                return
            cursor = page.page_info.end_cursor

    def _query(self, text: str, node: type[Node], **variables: object) -> _Page[Node]:
        """Run a query for one list, and return a page of it."""
        reply = self.http.send("", {"query": text, "variables": variables})
        response = _Response() if reply.status == 401 else self.http.parse(reply, _Response)
        kinds = {
            str(e.extensions.get(k)).lower() for e in response.errors for k in ("code", "type")
        }
        if "ratelimited" in kinds:
            raise self.http.paused(_seconds_until_reset(reply))
        if reply.status == 401 or "authentication error" in kinds:
            raise ContribotError("Linear refused the key: check that LINEAR_API_KEY is current.")
        if response.errors:
            message = self.http.quotable(response.errors[0].message)
            raise ContribotError(
                f"Linear refused a query ({message}): check that the key has read access."
            )
        try:
            (listed,) = (response.data or {}).values()
            return _Page[node].model_validate(listed)  # type: ignore[valid-type]
        except ValueError:
            raise self.http.unreadable() from None


def _seconds_until_reset(reply: Reply) -> float:
    """Return how long the limit that was reached lasts, or 0 if Linear does not say."""
    resets = [
        int(reset) / 1000 - clock.now().timestamp()
        for limit in ("requests", "endpoint-requests", "complexity")
        if reply.headers.get(f"x-ratelimit-{limit}-remaining") == "0"
        and (reset := reply.headers.get(f"x-ratelimit-{limit}-reset", "")).isdecimal()
    ]
    return max(resets, default=0)
