"""Load the work that a profile is about: a person's, a repository's or a team's, in a period."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

from bot.core.errors import ContribotError
from bot.periods import Period
from bot.reports.people.teams import (
    definition_of,
    roster,
    team_filter,
    team_named,
    team_notes,
    team_repo_ids,
)
from bot.reports.projects.finding import SortedWork, sort_work
from bot.reports.reader import Reader
from bot.reports.render.streaming import Element, Lazy
from bot.reports.work import (
    Work,
    agent_ids,
    automation_ids,
    automation_notes,
    build_work,
    work_of_people,
)
from bot.store import people
from bot.store.compact_credits import compact_credits
from bot.store.credits import Credit, credits_by_batch, credits_by_identity, has_more_commits_than
from bot.store.people import Person

ScopeKind = Literal["person", "repo", "team"]
# A group's commits are all held in memory while its screen is drawn, and other answers wait.
MAX_GROUP_COMMITS = 100_000
# A profile with more commits loads its items and SHAs lazily, as it is written out.
MAX_HELD_COMMITS = 10_000


class TooManyCommitsError(ContribotError):
    """A group has more commits in the period than an answer in Slack may read."""


@dataclass
class Scope:
    kind: ScopeKind
    name: str
    period: Period
    # The repositories that were looked in.
    repo_ids: list[int]
    work: Work
    person: Person | None = None
    # A group's co-authors of its own commits, who add nothing to its totals.
    coauthor_credits: Sequence[Credit] = ()
    # Sentences about what the numbers leave out.
    notes: list[str] = field(default_factory=list)
    # For a caller that shows part of the profile, once, while its reader is open.
    is_lazy: bool = False
    _sorted_work: SortedWork | None = None

    def sorted_work(self, reader: Reader) -> SortedWork:
        """Return the work sorted into projects. It is worked out once."""
        if self._sorted_work is None:
            self._sorted_work = sort_work(reader, self.work)
        return self._sorted_work

    def listed(
        self, ids: Iterable[int], load: Callable[[Sequence[int]], list[Element]]
    ) -> Sequence[Element]:
        """Load the elements with these ids: lazily if the scope has many commits, else at once."""
        if len(self.work.commits) > MAX_HELD_COMMITS:
            return Lazy(ids, load)
        return self.on_demand(ids, load)

    def on_demand(
        self, ids: Iterable[int], load: Callable[[Sequence[int]], list[Element]]
    ) -> Sequence[Element]:
        """Load the elements with these ids: lazily if the scope is lazy, else at once."""
        return Lazy(ids, load) if self.is_lazy else load(list(ids))


def person_scope(reader: Reader, person: Person, period: Period, repo: str | None) -> Scope:
    repo_ids = reader.repo_ids(repo)
    work = work_of_people(reader, [person.id], period, repo_ids)
    return Scope("person", person.name, period, repo_ids, work, person)


def repo_scope(reader: Reader, name: str, period: Period) -> Scope:
    repo = reader.repo_named(name)
    rows = _credits_of_group(reader, period, [repo.id])
    return _group_scope(reader, "repo", repo.name, period, [repo.id], rows)


def team_scope(reader: Reader, name: str, period: Period, repo: str | None = None) -> Scope:
    name, repo_ids = team_named(reader, name), reader.repo_ids(repo)
    team = definition_of(reader, name)
    if team.paths or team.repos:
        repo_ids = sorted(set(repo_ids).intersection(team_repo_ids(reader, name)))
        rows = _credits_of_group(reader, period, repo_ids, keep=team_filter(reader, name))
        scope = _group_scope(reader, "team", name, period, repo_ids, rows)
    else:
        members = roster(reader, name).identity_ids
        rows = _credits_of_group(reader, period, repo_ids, members)
        scope = _group_scope(reader, "team", name, period, repo_ids, rows, members)
    scope.notes += team_notes(reader, name)
    return scope


def _credits_of_group(
    reader: Reader,
    period: Period,
    repo_ids: list[int],
    identity_ids: set[int] | None = None,
    keep: Callable[[list[Credit]], list[Credit]] = list,
) -> list[Credit]:
    store, bounds = reader.store, period.bounds(reader.zone)
    is_over_limit = has_more_commits_than(store, MAX_GROUP_COMMITS, repo_ids, bounds, identity_ids)
    if is_over_limit and not reader.audience.is_terminal:
        raise TooManyCommitsError(
            f"That profile ({period.label}) means reading more than {MAX_GROUP_COMMITS:,} "
            "commits, which is the limit in Slack: choose a shorter period."
        )
    if identity_ids is None:
        parts = map(keep, credits_by_batch(store, repo_ids, *bounds))
    else:
        parts = map(keep, credits_by_identity(store, identity_ids, repo_ids, *bounds))
    return compact_credits(store, parts) if is_over_limit else list(chain.from_iterable(parts))


def _group_scope(
    reader: Reader,
    kind: ScopeKind,
    name: str,
    period: Period,
    repo_ids: list[int],
    rows: list[Credit],
    identity_ids: set[int] | None = None,
) -> Scope:
    bots, (_, end) = automation_ids(reader), period.bounds(reader.zone)
    work = build_work(reader, [r for r in rows if r.identity_id not in bots], period, identity_ids)
    own = {credit.commit_id for credit in work.commits}
    work.coauthored = [
        credit
        for credit in work.coauthored
        if credit.commit_id not in own and credit.helped_id not in bots
    ]
    coauthor_credits = [row for row in rows if row.helped_id is not None and row.commit_id in own]
    scope = Scope(kind, name, period, repo_ids, work, coauthor_credits=coauthor_credits)
    by_bots = sum(r.identity_id in bots and not r.helped_id and r.authored_at < end for r in rows)
    agents = agent_ids(reader)
    by_agents = sum(credit.identity_id in agents for credit in work.commits) if agents else 0
    scope.notes += automation_notes(by_agents, by_bots)
    return scope


def repo_names_of(reader: Reader, scope: Scope) -> list[str]:
    """Return the visible repositories that a profile can be narrowed to, in alphabetical order."""
    repo_ids = people.repos_of(reader.store, scope.person.id) if scope.person else reader.repos
    names = (reader.repos[each].name for each in repo_ids if each in reader.repos)
    return sorted(names, key=str.casefold)
