"""Read issues and milestones by their numbers, and find out which have changed."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import AwareDatetime, RootModel

from bot.core.english import count_of
from bot.core.tickets import Ticket
from bot.core.trackers import TicketChanges
from bot.sources.forges.errors import ForgeError
from bot.sources.forges.github import queries
from bot.sources.forges.github.client import GitHub
from bot.sources.forges.github.response_models import IssueNumber, Named, Paged, ResponseModel
from bot.sources.git.parsing import MAX_NAME, MAX_SUBJECT, clean_text

_KEY = re.compile(r"([\w-]+/[\w.-]+)([#%])(\d{1,9})", re.ASCII)
# A change can take a moment to be listed.
_OVERLAP_SECONDS = 10
_CURE = "give the token read access to issues"


class _Numbered(ResponseModel):
    number: int


class _Updated(ResponseModel):
    updated_at: AwareDatetime


class _IssueOrMilestone(ResponseModel):
    title: str
    url: str
    closed: bool
    description: str | None = None
    issue_type: Named | None = None
    parent: IssueNumber | None = None
    milestone: _Numbered | None = None


class _Changed(ResponseModel):
    database_id: int
    issues: Paged[_Numbered]
    milestones: Paged[_Updated] | None = None


_Found = RootModel[dict[str, dict[str, _IssueOrMilestone | None] | None]]
_ChangedByAlias = RootModel[dict[str, _Changed | None]]


class _Position(NamedTuple):
    repository_id: int
    # Every change before this time has been seen.
    seen_until: int


class GitHubIssues:
    """The `Tracker` for the issues and milestones of some repositories, named as `owner/repo`."""

    name = "GitHub"

    def __init__(
        self, github: GitHub, repositories: Collection[str], *, with_descriptions: bool = False
    ) -> None:
        self._github = github
        self._with_descriptions = with_descriptions
        self._paths = {path.lower() for path in repositories if _KEY.fullmatch(f"{path}#1")}
        self._withheld: set[str] = set()

    def covers(self, key: str) -> bool:
        match = _KEY.fullmatch(key)
        return match is not None and match[1] in self._paths

    def changes(self, stored: Collection[str], state: str | None) -> TicketChanges:
        """Return what changed. If nothing did, it costs one request for a hundred repositories."""
        saved = json.loads(state or "{}")
        positions = {path: _Position(*saved[path]) for path in self._paths & saved.keys()}
        stored_in: dict[str, list[str]] = defaultdict(list)
        for key in stored:
            stored_in[_parts(key)[0]].append(key)
        changed: list[str] = []
        for paths in _batches(sorted(self._paths)):
            asked = [
                (path, _since(positions.get(path) if path in stored_in else None)) for path in paths
            ]
            reply = self._github.query(queries.issue_changes(asked), {}, _ChangedByAlias)
            failed = {problem.path[0] for problem in reply.problems if problem.path}
            for index, path in enumerate(paths):
                found = reply.data.root.get(f"r{index}")
                if found is None or f"r{index}" in failed:
                    self._withheld.add(path)
                    continue
                if path in stored_in:
                    changed += self._changed_in(path, found, positions.get(path), stored_in[path])
                seen_until = int(reply.server_time) - _OVERLAP_SECONDS
                positions[path] = _Position(found.database_id, seen_until)
        withheld = count_of(len(self._withheld), "repository", "repositories")
        warning = f"GitHub would not show the issues of {withheld}: {_CURE}."
        return TicketChanges(changed, json.dumps(positions), warning if self._withheld else "")

    def _changed_in(
        self, path: str, found: _Changed, position: _Position | None, stored: list[str]
    ) -> list[str]:
        if position is None or position.repository_id != found.database_id:
            return stored
        changed = []
        milestones = found.milestones.present() if found.milestones else ()
        if any(each.updated_at.timestamp() >= position.seen_until for each in milestones):
            changed += [key for key in stored if "%" in key]
        # Past this many pages, it is cheaper to read them all again.
        pages_left = len(stored) // queries.TICKETS_PER_QUERY
        page: _Changed | None = found
        while page:
            changed += [f"{path}#{issue.number}" for issue in page.issues.present()]
            if not (cursor := page.issues.page_info.next):
                return changed
            if not pages_left:
                break
            pages_left -= 1
            text = queries.issue_changes([(path, _since(position))])
            page = self._github.query(text, {"after": cursor}, _ChangedByAlias).data.root.get("r0")
        return stored

    def read(self, keys: Sequence[str]) -> Iterator[list[Ticket]]:
        for batch in _batches([key for key in keys if _parts(key)[0] not in self._withheld]):
            asked: dict[str, list[tuple[str, int]]] = defaultdict(list)
            for path, mark, number in map(_parts, batch):
                asked[path].append(("issue" if mark == "#" else "milestone", number))
            text = queries.tickets(asked, with_descriptions=self._with_descriptions)
            reply = self._github.query(text, {}, _Found)
            # A pull request's number is not found either. After any other error, ask again later.
            failed = {
                tuple(problem.path or ())
                for problem in reply.problems
                if problem.type != "NOT_FOUND"
            }
            tickets = []
            for index, (path, fields) in enumerate(asked.items()):
                found = reply.data.root.get(f"r{index}")
                for field, number in fields:
                    alias = f"{field}{number}"
                    key = f"{path}{'#' if field == 'issue' else '%'}{number}"
                    if found and (node := found.get(alias)):
                        tickets.append(_ticket(key, path, node))
                    elif found and not any(each[:2] == (f"r{index}", alias) for each in failed):
                        tickets.append(Ticket(key))
            yield tickets


def check_issue_access(github: GitHub, repository: str) -> None:
    """Raise `ForgeError` unless the token can list the repository's issues."""
    if GitHubIssues(github, [repository]).changes((), None).warning:
        raise ForgeError(f"GitHub would not show its issues: {_CURE}.")


def _ticket(key: str, path: str, node: _IssueOrMilestone) -> Ticket:
    type_name = "Milestone" if "%" in key else node.issue_type.name if node.issue_type else ""
    return Ticket(
        key,
        clean_text(node.title, MAX_SUBJECT),
        node.url,
        clean_text(type_name, MAX_NAME),
        node.closed,
        node.parent.key if node.parent else "",
        f"{path}%{node.milestone.number}" if node.milestone else "",
        node.description or "",
    )


def _parts(key: str) -> tuple[str, str, int]:
    path, mark, number = re.split("([#%])", key)
    return path, mark, int(number)


def _since(position: _Position | None) -> str | None:
    return f"{datetime.fromtimestamp(position.seen_until, UTC):%FT%TZ}" if position else None


def _batches(items: Sequence[str]) -> Iterator[Sequence[str]]:
    size = queries.TICKETS_PER_QUERY
    return (items[start : start + size] for start in range(0, len(items), size))
