"""The records that grouping takes and returns."""

from typing import Literal, NamedTuple

from bot.core.records import Commit

GroupedBy = Literal["pull request", "branch", "ticket", "subject", "commit", "decision"]


class WorkItem(NamedTuple):
    """One piece of work that landed in one month."""

    title: str
    # Never empty, never merges, in landing order.
    commits: tuple[Commit, ...]
    # The merges that landed it as a pull request or topic branch.
    merges: tuple[Commit, ...] = ()
    pull_number: int | None = None
    ticket: str = ""
    branch: str = ""
    labels: tuple[str, ...] = ()
    grouped_by: GroupedBy = "commit"
    # The tickets that its pull request closes or states.
    pull_tickets: tuple[str, ...] = ()
    # The types of all the tickets that it names, where a tracker has given them.
    ticket_types: tuple[str, ...] = ()
    # Whether it has a prefix such as `build:`, in a month whose prefixes mostly name areas.
    among_areas: bool = False


class Regrouping(NamedTuple):
    """A decision to join the items that hold these commits, or to split the commits off."""

    action: Literal["join", "split"]
    shas: frozenset[str]


class Reversal(NamedTuple):
    """A commit or merge that was reverted, and what became of it."""

    original: str
    reverts: tuple[str, ...]
    relands: tuple[str, ...]
    stands_reverted: bool
