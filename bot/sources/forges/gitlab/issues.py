"""Read issues, epics and milestones by their numbers, and find out which have changed.

They come from the REST API, which has epics in every version that has them at all.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

from bot.core.english import count_of
from bot.core.tickets import Ticket
from bot.core.trackers import TicketChanges
from bot.sources.forges.errors import NotFound
from bot.sources.forges.gitlab import queries
from bot.sources.forges.gitlab.client import MAX_PAGE_SIZE, TOKEN_CURE, Forbidden, GitLab, rest_id
from bot.sources.forges.gitlab.projects import last_changes
from bot.sources.forges.gitlab.response_models import RestTicket, last_change
from bot.sources.forges.gitlab.ticket_keys import key_of_page, make_key, parse_key
from bot.sources.git.parsing import MAX_NAME, MAX_SUBJECT, clean_text

# A change can take a moment to be listed.
_OVERLAP_SECONDS = 10
# GitLab has no type for a bug or a feature, so teams use labels.
_TYPE_LABEL = re.compile(r"(?:type|kind) ?::? ?(.+)|(bug|feature|enhancement)", re.IGNORECASE)
_COLLECTIONS = {"#": "issues", "%": "milestones", "&": "epics"}


class GitLabIssues:
    """The `Tracker` for some projects' issues, and for their own and their groups' plans."""

    name = "GitLab"

    def __init__(self, gitlab: GitLab, project_ids: Mapping[str, int | None]) -> None:
        self._gitlab = gitlab
        self._projects = {path.lower(): number for path, number in project_ids.items()}
        self._groups = {group for path in self._projects for group in _groups_above(path)}
        self._withheld: set[str] = set()

    def covers(self, key: str) -> bool:
        if (parts := parse_key(self._gitlab.url, key)) is None:
            return False
        if parts.path in self._projects:
            return parts.mark != "&"
        return parts.path in self._groups and parts.mark != "#"

    def changes(self, stored: Collection[str], state: str | None) -> TicketChanges:
        """Return what changed.

        If nothing did, it costs one request for a hundred projects, and one for each top-level
        group that has a stored epic.
        """
        # By a project's number or a top-level group's path: all earlier changes have been seen.
        before: dict[str, int] = json.loads(state or "{}")
        after: dict[str, int] = {}
        stored_in = self._by_container(stored)
        numbers = [number for number in self._projects.values() if number]
        projects = last_changes(self._gitlab, queries.LAST_ISSUES, numbers)
        changed: set[str] = set()
        for path, number in self._projects.items():
            project = projects.get(number or 0)
            if project is None or project.issues is None:
                self._withheld.add(path)
                continue
            since = before.get(str(number), 0)
            newest = (last_change(project.issues), last_change(project.milestones))
            if newest[0] >= since:
                changed.update(self._changed_in(path, "#", since, stored_in[path, "#"].values()))
            if newest[1] >= since:
                for container in (path, *_groups_above(path)):
                    changed.update(stored_in[container, "%"].values())
            after[str(number)] = max(since, min(int(max(newest)) + 1, self._settled))
        epics: dict[str, list[str]] = defaultdict(list)
        for (path, mark), keys in stored_in.items():
            if mark == "&":
                epics[path.partition("/")[0]] += keys.values()
        for group in {path.partition("/")[0] for path in self._projects}:
            after[group] = self._settled
            changed.update(self._changed_in(group, "&", before.get(group, 0), epics[group]))
        withheld = count_of(len(self._withheld), "project")
        warning = f"GitLab would not show the issues of {withheld}: {TOKEN_CURE}."
        return TicketChanges(changed, json.dumps(after), warning if self._withheld else "")

    def read(self, keys: Sequence[str]) -> Iterator[list[Ticket]]:
        for (path, mark), by_iid in self._by_container(keys).items():
            if path in self._withheld:
                continue
            # Epics cannot be listed by number.
            iids, size = list(by_iid), 1 if mark == "&" else MAX_PAGE_SIZE
            for start in range(0, len(iids), size):
                batch = iids[start : start + size]
                found = self._read_batch(path, mark, batch)
                yield [self._ticket(by_iid[iid], mark, found.get(iid)) for iid in batch]

    @property
    def _settled(self) -> int:
        return int(self._gitlab.server_time) - _OVERLAP_SECONDS

    def _by_container(self, keys: Collection[str]) -> dict[tuple[str, str], dict[int, str]]:
        """Return the keys by their project or group and their mark, and then by number."""
        found: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        for key in keys:
            if parts := parse_key(self._gitlab.url, key):
                found[parts.path, parts.mark][parts.iid] = key
        return found

    def _collection(self, path: str, mark: str) -> str:
        container = "projects" if path in self._projects else "groups"
        return f"{container}/{rest_id(path)}/{_COLLECTIONS[mark]}"

    def _changed_in(
        self, path: str, mark: str, since: int, stored: Collection[str]
    ) -> Collection[str]:
        if not (since and stored):
            return stored
        parameters = {"updated_after": f"{datetime.fromtimestamp(since, UTC):%FT%TZ}"}
        # Past this many, it is cheaper to read the stored ones again.
        limit = len(stored) + MAX_PAGE_SIZE
        with suppress(NotFound, Forbidden):
            listed = self._gitlab.get_all(self._collection(path, mark), parameters, RestTicket)
            if len(found := list(islice(listed, limit))) < limit:
                url = self._gitlab.url
                if mark == "#":
                    return [make_key(url, path, mark, each.iid) for each in found]
                return [key_of_page(url, each.web_url, mark) for each in found]
        return stored

    def _read_batch(self, path: str, mark: str, iids: list[int]) -> dict[int, RestTicket]:
        collection = self._collection(path, mark)
        # Issues may be turned off, and a group's plans closed to a member of one project.
        with suppress(NotFound, Forbidden):
            if mark == "&":
                return {iids[0]: self._gitlab.get(f"{collection}/{iids[0]}", RestTicket)}
            listed = self._gitlab.get_all(collection, {"iids[]": iids}, RestTicket)
            return {each.iid: each for each in listed}
        return {}

    def _ticket(self, key: str, mark: str, found: RestTicket | None) -> Ticket:
        if found is None or found.confidential:
            return Ticket(key)
        url = self._gitlab.url
        return Ticket(
            key,
            clean_text(found.title, MAX_SUBJECT),
            found.web_url,
            clean_text(_type_of(mark, found), MAX_NAME),
            found.state == "closed",
            key_of_page(url, found.epic.url, "&") if found.epic else "",
            key_of_page(url, found.milestone.web_url, "%") if found.milestone else "",
            found.description or "",
        )


def _type_of(mark: str, found: RestTicket) -> str:
    if mark != "#":
        return "Epic" if mark == "&" else "Milestone"
    labelled = (match[1] or match[2] for match in map(_TYPE_LABEL.fullmatch, found.labels) if match)
    return next(labelled, found.issue_type).replace("_", " ").capitalize()


def _groups_above(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:length]) for length in range(1, len(steps))]
