"""What a digest holds, as templates, Slack and JSON get it."""

import re

from pydantic import BaseModel

from bot.analysis.projects.titles import without_type
from bot.core.english import count_of, listing
from bot.periods import ReportingPeriod, month_label
from bot.reports.digest.changes import SecurityFix
from bot.reports.digest.projects import DigestProject
from bot.reports.items.work_items import Item
from bot.reports.releases.listing import Release
from bot.reports.render.linked_text import Narrated
from bot.reports.work import Totals


class AreaItems(BaseModel):
    # Empty for work that spans a repository.
    name: str
    items: list[Item]


class Highlights(BaseModel):
    areas: list[AreaItems]
    # The number of items left out for lack of room, not counting reverted and withheld ones.
    more: int


class PersonMonth(Narrated):
    name: str
    totals: Totals
    is_first_time: bool
    reviews: int
    items: list[Item]
    # How many of `items` were carried over. They come last.
    carried_items: int = 0
    # The number of items, including those that `items` leaves out for lack of room.
    listable: int


class Carried(BaseModel):
    month: str
    totals: Totals


class Reviewer(BaseModel):
    name: str
    reviews: int


class Figure(BaseModel):
    noun: str
    value: int
    before: int


class Digest(Narrated):
    # The month of the period's last day.
    month: str
    # The period's key, such as 2025-03, 2025-W11 or 2025-Q1.
    period: str = ""
    repos: list[str]
    team: str
    # Sentences that say why work may be missing.
    notices: list[str]
    # Work carried over is not in these.
    totals: Totals
    # Includes co-authors and hidden people.
    contributors: int
    # By the periods' keys, oldest first, ending with the digest's own.
    trend: dict[str, Totals]
    # Why there are many more commits than in the period before, if the cause is mechanical.
    jump: str
    # Oldest first.
    releases: list[Release]
    # These three lists include work that was carried over. The most notable item is first.
    breaking: list[Item]
    security: list[SecurityFix]
    highlights: list[Item]
    projects: list[DigestProject]
    # The number of projects left out for lack of room.
    more_projects: int
    # The notable items that are in no project and in none of the lists above.
    changes: list[Item]
    # Features and fixes by area, whether or not another list has them.
    shipped: Highlights
    fixed: Highlights
    first_time_contributors: list[str]
    reviewers: list[Reviewer]
    carried: list[Carried]
    people: list[PersonMonth]
    # The AI agents with work that is credited to no person.
    agents: list[PersonMonth]
    # Sentences about those agents' commits, and about the bots' commits that are left out.
    notes: list[str]
    bot_commits: int

    @property
    def reporting_period(self) -> ReportingPeriod:
        return ReportingPeriod.from_key(self.period or self.month)

    @property
    def title(self) -> str:
        return f"{self.reporting_period.title} in review" + (f": {self.team}" if self.team else "")

    @property
    def scope(self) -> str:
        few = 0 < len(self.repos) <= 3
        return (
            listing(self.repos) if few else count_of(len(self.repos), "repository", "repositories")
        )

    @property
    def is_empty(self) -> bool:
        return not (self.totals.commits or self.carried or self.releases)

    @property
    def spans_repos(self) -> bool:
        return len(self.repos) > 1

    def reference(self, item: Item) -> str:
        """Return the text of an item's link, with its repository if the digest has several."""
        if not self.spans_repos:
            return item.label
        short = item.repo.rpartition("/")[2]
        is_shared = sum(each.rpartition("/")[2] == short for each in self.repos) > 1
        return f"{item.repo if is_shared else short}{'' if item.pull_number else '@'}{item.label}"

    def headline(self, item: Item) -> str:
        """Return an item's title for a list: without `feat:`, and with the part that it changes."""
        return as_headline(without_type(item.title))

    def shipped_in(self, item: Item) -> str:
        """Return "in v1.2", or "" if no release has the item or the digest is of that release."""
        return "" if item.release in ("", self.reporting_period.release) else f"in {item.release}"

    @property
    def month_before(self) -> str:
        """Return a name for the period that `figures` compares with, or "" if there is none."""
        if len(self.trend) < 2:
            return ""
        before = ReportingPeriod.from_key(list(self.trend)[-2])
        if self.reporting_period.cadence in ("month", "quarter"):
            return before.title.split()[0]
        return before.release or f"{self.reporting_period.noun} before"

    @property
    def short_before(self) -> str:
        """Return `month_before`, with a month's name cut to three letters."""
        return self.month_before[: 3 if self.reporting_period.cadence == "month" else None]

    @property
    def figures(self) -> list[Figure]:
        before = [Totals(), *self.trend.values()][-2]
        rows = (
            ("feature", "features", self.totals.features, before.features),
            ("fix", "fixes", self.totals.bugs, before.bugs),
            ("upkeep", "upkeep", self.totals.upkeep, before.upkeep),
            ("commit", "commits", self.totals.commits, before.commits),
        )
        return [
            Figure(noun=one if now == 1 else many, value=now, before=then)
            for one, many, now, then in rows
            if one != "upkeep" or now or then
        ]

    @property
    def carried_sentence(self) -> str:
        if not self.carried:
            return ""
        items = count_of(sum(each.totals.items for each in self.carried), "item")
        months = [month_label(each.month) for each in self.carried]
        when = listing(months) if len(months) <= 3 else f"{months[0]} to {months[-1]}"
        return f"{items} from {when} that no digest has shown yet, counted apart from the totals."


def as_headline(statement: str) -> str:
    """Return the statement with a capital letter, unless it starts with an identifier."""
    if re.match("[a-z]+ |fix:", statement):
        statement = statement[0].upper() + statement[1:]
    # It may become a link, in which code marks would show.
    return statement.replace("`", "")
