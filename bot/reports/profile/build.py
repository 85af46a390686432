"""Build the profile: what a person or a group made, dated by when it was written."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import TypeVar

from pydantic import BaseModel, Field

from bot.periods import Period
from bot.reports.activity import ActivityMonth, activity
from bot.reports.items.work_items import Item, load_items
from bot.reports.narratives import month_narrative
from bot.reports.profile.achievements import Achievement, achievements_of
from bot.reports.profile.breakdowns import (
    areas_in,
    in_language,
    languages_in,
    skills_in,
    with_skill,
)
from bot.reports.profile.citations import Cited, SupportingItems, supporting_items
from bot.reports.profile.network import Network, network_of
from bot.reports.profile.projects import Project, notable_changes, project_notes, project_of
from bot.reports.profile.quality import Metric, quality_of
from bot.reports.profile.scopes import Scope, ScopeKind, person_scope, repo_scope, team_scope
from bot.reports.profile.sole_areas import SoleArea, sole_areas
from bot.reports.profile.summary import reviews_by, summary_of
from bot.reports.projects.routine_counts import RoutineCount, routine_counts
from bot.reports.reader import Reader
from bot.reports.render.linked_text import Narrated
from bot.reports.render.streaming import Element, Listed
from bot.reports.work import ItemCommits, Totals, Work
from bot.store.narratives import items_with_notes
from bot.store.people import Person

_MAX_AREAS = 8

Source = TypeVar("Source")


class Month(Narrated):
    month: str
    totals: Totals
    # Newest first.
    items: Listed[Item]
    # Other people's items that the subject co-authored.
    coauthored: Listed[Item]


class SkillUsage(SupportingItems):
    """A language or a skill, with the work that shows it."""

    name: str
    commits: int


class AreaCount(BaseModel):
    name: str
    items: int


class RepoCard(BaseModel):
    name: str
    url: str | None
    # The months of the first and last commit, written or co-authored.
    first_month: str
    last_month: str
    totals: Totals
    languages: list[str]
    skills: list[str]
    areas: list[AreaCount]


class Profile(Narrated):
    name: str
    kind: ScopeKind
    period: str
    # The one repository that it was limited to.
    repo: str | None
    totals: Totals
    # Sentences about what the numbers leave out.
    notes: list[str]
    # What mattered most comes first.
    projects: Listed[Project]
    # What left no commit. A profile of one repository has none.
    achievements: list[Achievement]
    # The most notable of the items that are in no project.
    notable_features: list[Item]
    notable_fixes: list[Item]
    routine: list[RoutineCount]
    # Oldest first, with the empty months.
    activity: list[ActivityMonth]
    # Newest first, without the empty months.
    months: Listed[Month]
    highlights: Listed[Item]
    # The items that have a note, newest first. JSON has them in `months`.
    noted: Listed[Item] = Field(default=(), exclude=True)
    repos: list[RepoCard]
    languages: list[SkillUsage]
    skills: list[SkillUsage]
    # What a person reviewed, newest first.
    reviews: list[Cited]
    network: Network
    # For a group: what only one of its people knows.
    sole_areas: list[SoleArea]
    # None for an audience that may not see it.
    quality: list[Metric] | None


def person_profile(
    reader: Reader, person: Person, period: Period, repo: str | None = None
) -> Profile:
    return profile_of(reader, person_scope(reader, person, period, repo), repo)


def repo_profile(reader: Reader, name: str, period: Period) -> Profile:
    return profile_of(reader, repo_scope(reader, name, period), None)


def team_profile(reader: Reader, name: str, period: Period, repo: str | None = None) -> Profile:
    return profile_of(reader, team_scope(reader, name, period, repo), repo)


def by_repo(reader: Reader, work: Work) -> dict[int, Work]:
    """Return the work in each repository, the one with most commits first."""
    parts = work.split(attrgetter("repo_id"))
    order = sorted(parts, key=lambda each: (-len(parts[each].commits), reader.repos[each].name))
    return {repo_id: parts[repo_id] for repo_id in order}


def repo_card(reader: Reader, repo_id: int, work: Work) -> RepoCard:
    repo, areas = reader.repos[repo_id], list(areas_in(work).items())[:_MAX_AREAS]
    months = work.active_months or sorted(work.by_month)
    return RepoCard(
        name=repo.name,
        url=repo.web_url or None,
        first_month=months[0],
        last_month=months[-1],
        totals=work.totals,
        languages=list(languages_in(work)),
        skills=list(skills_in(work)),
        areas=[AreaCount(name=name, items=count) for name, count in areas],
    )


def coauthored_item_ids(work: Work) -> list[int]:
    """Return the co-authored items, newest first, except those that hold a commit of the work."""
    own = {credit.item_id for credit in work.commits} if work.coauthored else set()
    helped = dict.fromkeys(credit.item_id for credit in reversed(work.coauthored))
    return [item_id for item_id in helped if item_id not in own]


def profile_of(reader: Reader, scope: Scope, repo: str | None) -> Profile:
    work, noted_ids = scope.work, items_with_notes(reader.store)
    projects = scope.sorted_work(reader).projects
    return Profile(
        name=scope.name,
        kind=scope.kind,
        period=scope.period.label,
        repo=reader.repo_named(repo).name if repo else None,
        narrative=summary_of(reader, scope),
        totals=work.totals,
        notes=[*scope.notes, *project_notes(reader, scope)],
        projects=_built(scope, partial(project_of, reader, scope), projects),
        achievements=achievements_of(reader, scope.person, scope.period)
        if scope.person and not repo
        else [],
        notable_features=notable_changes(reader, scope, "feature"),
        notable_fixes=notable_changes(reader, scope, "bug"),
        routine=routine_counts(scope.sorted_work(reader)),
        activity=activity({month: part.totals for month, part in work.by_month.items()}),
        months=_built(scope, partial(_month, reader, scope), list(work.by_month.values())),
        highlights=_items(
            reader, scope, (item for item in reversed(work.item_commits) if item[-1].highlight)
        ),
        noted=_items(
            reader,
            scope,
            (item for item in reversed(work.item_commits) if item[0].item_id in noted_ids),
        ),
        repos=[repo_card(reader, repo_id, part) for repo_id, part in by_repo(reader, work).items()],
        languages=[
            _skill_usage(reader, scope, name, in_language(work, name))
            for name in languages_in(work)
        ],
        skills=[
            _skill_usage(reader, scope, name, with_skill(work, name)) for name in skills_in(work)
        ],
        reviews=reviews_by(reader, scope),
        network=network_of(reader, scope),
        sole_areas=[] if scope.person else sole_areas(reader, scope),
        quality=quality_of(reader, scope),
    )


def _built(
    scope: Scope, build: Callable[[Source], Element], sources: Sequence[Source]
) -> Sequence[Element]:
    """Return what `build` makes of each source. A lazy scope builds only those that are read."""
    return scope.on_demand(range(len(sources)), lambda read: [build(sources[n]) for n in read])


def _month(reader: Reader, scope: Scope, work: Work) -> Month:
    month = work.month
    return Month(
        month=month,
        narrative=month_narrative(reader, scope.name, month, work, scope.sorted_work(reader)),
        totals=work.totals,
        items=_items(reader, scope, reversed(work.item_commits)),
        coauthored=scope.listed(coauthored_item_ids(work), partial(load_items, reader)),
    )


def _items(reader: Reader, scope: Scope, item_commits: Iterable[ItemCommits]) -> Sequence[Item]:
    load = partial(load_items, reader, identity_ids=scope.work.identity_ids)
    return scope.listed((item[-1].item_id for item in item_commits), load)


def _skill_usage(reader: Reader, scope: Scope, name: str, work: Work) -> SkillUsage:
    return SkillUsage(
        name=name, commits=len(work.commits), **dict(supporting_items(reader, scope, work))
    )
