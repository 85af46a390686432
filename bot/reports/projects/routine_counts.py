"""Count the routine work of a report."""

import re
from collections import defaultdict

from pydantic import BaseModel, computed_field

from bot.analysis.projects.titles import chore_of_scope
from bot.core.english import count_of
from bot.reports.projects.finding import SortedWork

_VERSION = re.compile(r"\d+\.\d[\w.+-]*\w|\d+\.\d")
# A commit that opens the next version releases nothing.
_NOT_RELEASED = re.compile(r"\bstart|\bnext\b|\bbegin|dev\d*\b|snapshot|\bback to", re.IGNORECASE)
# In the order in which they are told, each with its singular and its plural.
_NOUNS = {
    "release": ("release", "releases"),
    "dependency": ("dependency update", "dependency updates"),
    "documentation": ("change to documentation", "changes to documentation"),
    "tests": ("change to tests", "changes to tests"),
    "CI": ("change to CI", "changes to CI"),
    "the build": ("change to the build", "changes to the build"),
    "translation": ("translation update", "translation updates"),
    "tidying": ("typo or lint fix", "typo and lint fixes"),
}


class RoutineCount(BaseModel):
    # One of: release, dependency, documentation, tests, CI, the build, translation, tidying.
    sort: str
    # Of items, but for releases, of the versions that they name.
    count: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return count_of(self.count, *_NOUNS[self.sort])


def routine_counts(work: SortedWork) -> list[RoutineCount]:
    """Return the counts of routine items, and of chores that are in none of the main projects."""
    found = routine_item_ids(work)
    return [RoutineCount(sort=sort, count=len(found[sort])) for sort in _NOUNS if sort in found]


def routine_item_ids(work: SortedWork) -> dict[str, list[int]]:
    """Return the items that are counted, by sort. A release is its version's last item."""
    found: dict[str, list[int]] = defaultdict(list)
    releases = {}
    for sort, item in work.routine:
        if sort != "release":
            found[sort].append(item.id)
        elif not _NOT_RELEASED.search(item.title):
            version = _VERSION.search(item.title)
            repo_id = work.commits[item.id][-1].repo_id
            releases[repo_id, version[0] if version else item.id] = item.id
    if releases:
        found["release"] = list(releases.values())
    for item in work.outside_main_projects:
        if item.kind == "upkeep":
            found[chore_of_scope(item.area)].append(item.id)
    return dict(found)
