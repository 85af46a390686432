"""Build the digest: what landed in a period, and who made it. It ranks nobody."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from bot.analysis.people import sort_key
from bot.core.errors import ContribotError
from bot.periods import ReportingPeriod
from bot.reports.digest.changes import Changes, count_breaking
from bot.reports.digest.contents import Contents, person_ids_by_keys, pull_key
from bot.reports.digest.highlights import highlighted_then_largest, highlights_of
from bot.reports.digest.jumps import explain_jump
from bot.reports.digest.models import Carried, Digest, PersonMonth, Reviewer
from bot.reports.digest.notices import notices_of
from bot.reports.digest.opening import nothing_landed, summary_of, with_lead
from bot.reports.digest.projects import DigestProject, ProjectFinder
from bot.reports.digest.releases import stored_releases
from bot.reports.items.work_items import Item
from bot.reports.narratives import narrative
from bot.reports.people.namesakes import distinct_names
from bot.reports.people.reviews import ReviewGiven, reviews_given
from bot.reports.people.teams import roster, team_notes
from bot.reports.releases.listing import Release, by_importance, folded_releases
from bot.reports.render.linked_text import Prose
from bot.reports.work import ItemCommits, Work, agent_ids, automation_notes
from bot.store.people import Person

# Only the most important releases have their breaking changes counted, since that reads their work.
_MAX_RELEASES_READ = 2


class DigestWriter:
    """A builder of the whole digest or of one part, since Slack draws each message alone."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._reader = contents.reader
        self._context = contents.context
        self._period = contents.period

    @cached_property
    def people(self) -> list[Person]:
        """Return the contributors who may be named in alphabetical order, then AI agents.

        A team that has members leaves out everyone else.
        """
        named = self._reader.alphabetical(self._members)
        return sorted(named, key=lambda person: person.id in self._agents)

    def whole(self, highlights: int = 12) -> Digest:
        digest = self.overview(highlights, all_projects=True)
        for each in self.people:
            (digest.agents if each.id in self._agents else digest.people).append(self.person(each))
        return digest

    def overview(self, highlights: int, *, all_projects: bool = False) -> Digest:
        """Return the digest with empty `people` and `agents` lists."""
        works, repos = dict(self._works), self._reader.repos
        work = works.pop(self._period.key)
        found, security = self._finder.sorted_work.projects, self._changes.security
        projects = self.projects(slice(None if all_projects else highlights))
        carried = {credit.item_id for each in works.values() for credit in each.commits}
        before = list(self._context.earlier.values())[-1:]
        reviews = Counter((each.reviewer_name, each.reviewer) for each in self._reviews)
        by_agents = sum(credit.identity_id in self._agent_ids for credit in work.commits)
        return Digest(
            month=self._period.month,
            period=self._period.key,
            narrative=self._narrative(work),
            repos=sorted(repos[each].name for each in self._context.repo_ids if each in repos),
            team=self._context.team,
            notices=notices_of(self._contents),
            totals=work.totals,
            contributors=len(self._contents.by_person) - len(self._agents),
            trend=self._context.earlier | {self._period.key: work.totals},
            jump=explain_jump(self._contents, work, before[0]) if before else "",
            releases=self._releases,
            breaking=self._items(self._changes.breaking),
            security=list(map(self._changes.security_fix, security, self._items(security))),
            highlights=self._items(self._changes.highlighted),
            projects=projects,
            more_projects=len(found) - len(projects),
            changes=self._items(
                self._changes.notable(self._finder.told_ids | carried)[:highlights]
            ),
            shipped=highlights_of(self._contents, work, "feature", highlights),
            fixed=highlights_of(self._contents, work, "bug", highlights),
            first_time_contributors=[
                self._names[p.id] for p in self.people if p.id in self._newcomers
            ],
            reviewers=[
                Reviewer(
                    name=self._names.get(person_id or 0, name), reviews=reviews[name, person_id]
                )
                for name, person_id in sorted(reviews, key=lambda each: sort_key(each[0]))
            ],
            carried=[Carried(month=each, totals=works[each].totals) for each in sorted(works)],
            people=[],
            agents=[],
            notes=automation_notes(by_agents, self._context.bot_commits) + self._team_notes,
            bot_commits=self._context.bot_commits,
        )

    @property
    def change_count(self) -> int:
        return len(self._changes.with_headings)

    def changes(self, shown: slice) -> list[tuple[str, list[Item]]]:
        """Return some of all the changes, under headings such as "Features"."""
        return [
            (heading, self._items([commits for _, commits in group]))
            for heading, group in groupby(self._changes.with_headings[shown], itemgetter(0))
        ]

    def projects(self, shown: slice) -> list[DigestProject]:
        return list(map(self._finder.project, self._finder.sorted_work.projects[shown]))

    def person(self, person: Person, shown: slice = slice(None)) -> PersonMonth:
        works = self._contents.works(person.id)
        work = works[self._period.key]
        item_commits = [
            commits
            for part in works.values()
            for commits in sorted(part.item_commits, key=highlighted_then_largest)
            if not commits[-1].withheld
        ]
        # Someone whose work was all carried over gets the narrative of their latest month.
        key, narrated = next(
            each for each in works.items() if each[1].commits or each[1].coauthored
        )
        own_items = sum(not commits[-1].withheld for commits in work.item_commits)
        return PersonMonth(
            name=self._names.get(person.id, person.name),
            narrative=narrative(
                self._reader,
                "month",
                person.name,
                ReportingPeriod.from_key(key),
                narrated,
                with_repo=self._contents.spans_repos,
            ),
            totals=work.totals,
            is_first_time=person.id in self._newcomers,
            reviews=sum(each.reviewer == person.id for each in self._reviews),
            items=self._contents.items(work, item_commits[shown]),
            carried_items=sum(n >= own_items for n in range(len(item_commits))[shown]),
            listable=len(item_commits),
        )

    @cached_property
    def _works(self) -> dict[str, Work]:
        return self._contents.works()

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._contents, self._works.values())

    @cached_property
    def _finder(self) -> ProjectFinder:
        return ProjectFinder(self._contents, self._works[self._period.key])

    @cached_property
    def _releases(self) -> list[Release]:
        """Return the releases. A team hears only of the repositories in which it has work."""
        keys = self._context.releases or []
        if self._context.team and not self._period.release:
            worked_in = {credit.repo_id for credit in self._contents.credits}
            keys = [key for key in keys if key[0] in worked_in]
        found = folded_releases(self._reader, stored_releases(self._reader, keys))
        for release in by_importance(() if self._period.release else found)[:_MAX_RELEASES_READ]:
            release.breaking = count_breaking(self._contents, release)
        return found

    @cached_property
    def _members(self) -> Collection[int]:
        by_person = self._contents.by_person
        try:
            team = roster(self._reader, self._context.team) if self._context.team else None
        except ContribotError:  # A posted digest outlasts its team.
            team = None
        if team is None or not (team.identity_ids or team.unmatched):
            return by_person.keys()
        return {each for each in by_person if by_person[each][0].identity_id in team.identity_ids}

    def _items(self, item_commits: Sequence[ItemCommits]) -> list[Item]:
        return self._contents.items(self._works[self._period.key], item_commits)

    @cached_property
    def _agent_ids(self) -> set[int]:
        return agent_ids(self._reader)

    @cached_property
    def _agents(self) -> set[int]:
        by_person = self._contents.by_person.items()
        return {each for each, credits in by_person if credits[0].identity_id in self._agent_ids}

    @cached_property
    def _names(self) -> dict[int, str]:
        reviewers = {each.reviewer for each in self._reviews if each.reviewer}
        return distinct_names([*self.people, *self._reader.people(reviewers).values()])

    @cached_property
    def _newcomers(self) -> Collection[int]:
        return person_ids_by_keys(self._reader, self._context.newcomers)

    @cached_property
    def _reviews(self) -> list[ReviewGiven]:
        if not (known := set(self._context.reviewed_pulls)):
            return []
        who = self._members if self._context.team else None
        given = reviews_given(self._reader, self._period, self._context.repo_ids, who)
        return [each for each in given if pull_key(self._reader, each) in known]

    def _narrative(self, work: Work) -> Prose:
        if work.commits:
            summary = summary_of(self._contents, work, self._finder.sorted_work)
        else:
            summary = nothing_landed(self._contents, is_known=not self._team_notes)
        alerts = len(self._changes.breaking), len(self._changes.security)
        return with_lead(self._contents, summary, self._releases, *alerts)

    @cached_property
    def _team_notes(self) -> list[str]:
        try:
            return team_notes(self._reader, self._context.team) if self._context.team else []
        except ContribotError:  # A posted digest outlasts its team.
            return []
