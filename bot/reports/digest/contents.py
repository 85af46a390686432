"""Select a digest's work from what landed, or read it back from the ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from pydantic import AliasChoices, BaseModel, Field

from bot.analysis.kinds import UNSURE_BELOW
from bot.core.errors import ContribotError
from bot.periods import Period, ReportingPeriod
from bot.reports.digest.releases import ReleaseKey, commits_of_release, releases_cut_in
from bot.reports.items.work_items import Item, items_of
from bot.reports.people.reviews import ReviewGiven, reviews_given
from bot.reports.people.teams import team_filter, team_named
from bot.reports.privacy import WITHHELD
from bot.reports.reader import Reader
from bot.reports.subscribed_repos import covered_repos
from bot.reports.work import (
    ItemCommits,
    Totals,
    Work,
    build_work,
    without_bot_coauthors,
    without_bots,
)
from bot.schedule import Subscription
from bot.store import digest_commits, narratives, people
from bot.store.credits import Credit, credits_landed_in, credits_of_items, shas_of
from bot.store.deliveries import Delivery
from bot.store.digest_commits import LandedCommit
from bot.store.posted_credits import posted_credits
from bot.store.repos import all_repos

_TREND_PERIODS = 6


class StaleRepo(BaseModel):
    repo_id: int
    synced_at: int | None
    failed: bool


class DigestContext(BaseModel):
    """What a digest says besides its work.

    It is stored in the ledger, so new fields need defaults.
    """

    repo_ids: list[int]
    team: str
    # The keys of the earlier periods that it covers because they got no digest, and last its own.
    periods: list[str] = Field(validation_alias=AliasChoices("periods", "months"))
    is_over: bool
    # The totals of the periods before its own, by key, oldest first.
    earlier: dict[str, Totals]
    stale: list[StaleRepo]
    # The identity keys of first-time contributors.
    newcomers: list[str] = []
    # The pull requests whose reviews were known, as repository id and number or SHA.
    reviewed_pulls: list[tuple[int, int | str]] = []
    # The period's commits that were left out because bots made them.
    bot_commits: int = 0
    # The key of the period before this digest that a pause left without one.
    skipped: str = ""
    # The releases that it announces. None in a digest that an older format posted.
    releases: list[ReleaseKey] | None = None
    # When the newest of a language model's cached texts was written.
    model_texts_until: int = 0

    @property
    def period(self) -> ReportingPeriod:
        return ReportingPeriod.from_key(self.periods[-1])


@dataclass
class Contents:
    """The commits of one digest, and the context that it is written in."""

    reader: Reader
    context: DigestContext
    credits: list[Credit]
    # By commit id.
    landed: dict[int, LandedCommit]
    # For a digest that an older format posted: the credits behind its totals, by landing month.
    posted: dict[str, list[Credit]] = field(default_factory=dict)

    @cached_property
    def period(self) -> ReportingPeriod:
        return self.context.period

    @cached_property
    def by_person(self) -> dict[int, list[Credit]]:
        identity_ids = {credit.identity_id for credit in self.credits}
        person_ids = people.person_ids_of(self.reader.store, identity_ids)
        found = defaultdict(list)
        for credit in self.credits:
            found[person_ids[credit.identity_id]].append(credit)
        return dict(found)

    @property
    def spans_repos(self) -> bool:
        """Return whether the digest covers several repositories, so that items must name theirs."""
        return len(self.context.repo_ids) > 1

    def works(self, person_id: int | None = None) -> dict[str, Work]:
        """Return everyone's work or one person's in parts.

        The period's own is first, under its key. Work carried over follows, by landing month.
        """
        rows = self.credits if person_id is None else self.by_person[person_id]
        identity_ids = None if person_id is None else {credit.identity_id for credit in rows}
        own = self.period.key
        months: dict[str, list[Credit]] = {own: []}
        for credit in rows:
            landed = self.landed[credit.commit_id]
            months.setdefault(landed.month if landed.is_carried else own, []).append(credit)
        if person_id is None:
            months = {month: [] for month in self.posted} | months
        works = {
            month: build_work(self.reader, months[month], Period(), identity_ids)
            for month in [own, *sorted(months.keys() - {own}, reverse=True)]
        }
        for month in works.keys() & self.posted:
            works[month].totals = self._posted_totals(month, person_id)
        return works

    def _posted_totals(self, month: str, person_id: int | None) -> Totals:
        own = None if person_id is None else people.identities_of(self.reader.store, [person_id])
        rows = (row for row in self.posted[month] if own is None or row.identity_id in own)
        return build_work(self.reader, rows, Period(), own).totals

    def items(self, work: Work, item_commits: Sequence[ItemCommits]) -> list[Item]:
        """Load items with the kind and fate that they had when the digest was made.

        Tags and other decisions that people have made since then still apply.
        """
        loaded = []
        for commits, item in zip(
            item_commits, items_of(self.reader, work, item_commits), strict=True
        ):
            posted = self.landed[commits[-1].commit_id]
            changes = {"fate": posted.fate, "reverted": posted.fate == "reverted", "related": []}
            item = item.model_copy(update=changes | {"landed_month": posted.month})
            self._remove_other_periods(item)
            _remove_withheld_text(self.reader, item)
            if item.kind_source != "tag":
                if (item.kind, item.kind_source) != (commits[-1].kind, posted.kind_source):
                    item.kind_reason = "it had that kind when the digest was posted"
                item.kind, item.kind_source = commits[-1].kind, posted.kind_source
                item.confidence = round(posted.confidence, 3)
                item.unsure = posted.confidence < UNSURE_BELOW
            loaded.append(item)
        return loaded

    def _remove_other_periods(self, item: Item) -> None:
        """Leave an item that landed over several periods with the commits of this one."""
        own = [commit for commit in item.evidence if commit.sha in self._shas]
        if 0 < len(own) < len(item.evidence):
            item.evidence, item.commits = own, [commit.sha for commit in own]
            item.lines = sum(commit.lines for commit in own)

    @cached_property
    def _shas(self) -> set[str]:
        return set(shas_of(self.reader.store, list(self.landed)))


def preview(
    reader: Reader, period: ReportingPeriod | str, scope: Subscription, now: float
) -> Contents:
    """Select all the work that landed in the period, or that of a key, posted or not."""
    period = ReportingPeriod.from_key(period) if isinstance(period, str) else period
    context = build_context(reader, period, scope, now)
    if period.release:
        seen = commits_of_release(reader, period.release, context.repo_ids)
        return build_contents(reader, context, seen)
    parts = product(context.repo_ids, period.month_parts(reader.zone))
    return build_contents(reader, context, digest_commits.unreported(reader.store, parts))


def as_posted(
    reader: Reader, delivery: Delivery, person_ids: Collection[int] | None = None
) -> Contents:
    """Read a posted digest's contents from the ledger: only `person_ids`' commits, if given."""
    store, reader = reader.store, copy(reader)
    # A language model's text that arrived later would change a digest that people have read.
    context = DigestContext.model_validate_json(delivery.encoded_context)
    reader.model_texts_until = context.model_texts_until
    if person_ids is None and not reader.repos.keys() >= set(context.repo_ids):
        # The stored counts include a repository that has since been removed or restricted.
        context.earlier, context.bot_commits = {}, 0
        with suppress(ContribotError):  # A posted digest outlasts its team.
            context.earlier = _earlier_totals(
                reader, context.period, context.repo_ids, context.team
            )
    identity_ids = None if person_ids is None else people.identities_of(store, person_ids)
    held = digest_commits.covered_commits(store, delivery.id, identity_ids)
    # An item that now holds commits posted under several kinds gets its first commit's kind.
    as_classified = {each.item_id: each for each in reversed(held)}
    landed = {each.commit_id: each for each in held}
    tagged = digest_commits.tagged_items(store, as_classified)
    credits = [
        credit._replace(
            kind=credit.kind if credit.item_id in tagged else as_classified[credit.item_id].kind,
            fate=as_classified[credit.item_id].fate,
        )
        # The ledger says whose commits were counted, even if they are now known to be a bot's.
        for credit in without_bot_coauthors(reader, _credits(reader, landed.values()))
    ]
    posted = {
        month: without_bot_coauthors(reader, (row for row in rows if row.repo_id in reader.repos))
        for month, rows in posted_credits(store, delivery.id, identity_ids).items()
    }
    credits = _mark_undescribable(reader, credits)
    return Contents(reader, context, credits, landed, posted)


def person_ids_by_keys(reader: Reader, keys: Iterable[str]) -> set[int]:
    return set(filter(None, (people.person_id_by_key(reader.store, key) for key in keys)))


def pull_key(reader: Reader, review: ReviewGiven) -> tuple[int, int | str]:
    """Return a review's pull request as repository id and number. The id survives a rename."""
    repo_id = next(repo.id for repo in reader.repos.values() if repo.name == review.repo)
    return repo_id, review.number


def build_contents(
    reader: Reader, context: DigestContext, seen: Sequence[LandedCommit]
) -> Contents:
    """Return the digest of any set of commits, such as a period's or a release's."""
    in_scope = _in_scope(reader, context.team, _credits(reader, seen))
    credits = without_bots(reader, in_scope)
    landed = {each.commit_id: each for each in seen}
    left_out = {each.commit_id for each in in_scope} - {each.commit_id for each in credits}
    context.bot_commits = sum(not landed[commit_id].is_carried for commit_id in left_out)
    contents = Contents(reader, context, _mark_undescribable(reader, credits), landed)
    start = contents.period.month_parts(reader.zone)[0]
    followed = [repo.id for repo in all_repos(reader.store)]
    for person in reader.people(contents.by_person).values():
        theirs = (landed[credit.commit_id] for credit in contents.by_person[person.id])
        carried = [each.commit_id for each in theirs if each.is_carried]
        first = digest_commits.first_landing(reader.store, carried) if carried else start
        if not person.is_bot and not digest_commits.landed_before(
            reader.store, person.id, followed, first
        ):
            context.newcomers.append(person.key)
    return contents


def credits_in(
    reader: Reader, period: ReportingPeriod, repo_ids: Collection[int], team: str
) -> list[Credit]:
    """Return the credits of all that landed in a period, within a digest's scope."""
    visible, parts = reader.repos.keys() & repo_ids, period.month_parts(reader.zone)
    landed = [row for part in parts for row in credits_landed_in(reader.store, visible, *part)]
    return _in_scope(reader, team, without_bots(reader, landed))


def _credits(reader: Reader, landed: Collection[LandedCommit]) -> list[Credit]:
    commit_ids = {each.commit_id for each in landed}
    rows = credits_of_items(reader.store, {each.item_id for each in landed})
    return [row for row in rows if row.commit_id in commit_ids and row.repo_id in reader.repos]


def _in_scope(reader: Reader, team: str, credits: Sequence[Credit]) -> list[Credit]:
    """Return the credits of the team's commits, or of all commits if there is no team.

    A commit is the team's if a member wrote or co-authored it, and all its credits come with it.
    """
    chosen = team_filter(reader, team)(list(credits)) if team else credits
    kept = {credit.commit_id for credit in chosen}
    return [credit for credit in credits if credit.commit_id in kept]


def _mark_undescribable(reader: Reader, rows: list[Credit]) -> list[Credit]:
    """Mark each item that the digest may not describe as withheld."""
    by_item = defaultdict(list)
    for row in rows:
        by_item[row.item_id].append(row)
    describable = {commits[0].item_id for commits in reader.privacy.describable(by_item.values())}
    return [row if row.item_id in describable else row._replace(withheld=True) for row in rows]


def _remove_withheld_text(reader: Reader, item: Item) -> None:
    """Remove each of an item's texts, besides its title, that gives another item's title away."""
    privacy = reader.privacy
    if privacy.gives_away_title(item.note):
        item.note = ""
    if privacy.gives_away_title(item.kind_reason):
        item.kind_reason = "of text that is withheld"
    for commit in item.evidence:
        if privacy.gives_away_title(commit.subject):
            commit.subject = WITHHELD


def build_context(
    reader: Reader, period: ReportingPeriod, scope: Subscription, now: float
) -> DigestContext:
    """Return the context of a period's digest. For a release, `earlier` is left empty."""
    repos = covered_repos(reader, scope)
    repo_ids, team = [repo.id for repo in repos], scope.team and team_named(reader, scope.team)
    _, end = period.bounds(reader.zone)
    reviewed = {pull_key(reader, review) for review in reviews_given(reader, period, repo_ids)}
    return DigestContext(
        repo_ids=repo_ids,
        team=team,
        periods=[period.key],
        is_over=now >= end or bool(period.release),
        earlier=_earlier_totals(reader, period, repo_ids, team),
        stale=[
            StaleRepo(repo_id=repo.id, synced_at=repo.synced_at, failed=bool(repo.error))
            for repo in repos
            if not period.release
            and (repo.error or repo.synced_at is None or repo.synced_at < end <= now)
        ],
        reviewed_pulls=sorted(reviewed, key=str),
        model_texts_until=narratives.latest_reply(reader.store),
        releases=releases_cut_in(reader, period, repo_ids),
    )


def _earlier_totals(
    reader: Reader, period: ReportingPeriod, repo_ids: Collection[int], team: str
) -> dict[str, Totals]:
    return {
        each.key: build_work(reader, credits_in(reader, each, repo_ids, team), Period()).totals
        for each in period.preceding(_TREND_PERIODS - 1)
    }
