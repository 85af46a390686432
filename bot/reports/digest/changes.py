"""Sort a digest's items into breaking changes, security fixes and the other changes."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from bot.analysis import alerts
from bot.analysis.projects.ranking import MIN_NOTABLE, interest_of
from bot.analysis.projects.records import Candidate
from bot.analysis.projects.routine import is_chore
from bot.analysis.projects.titles import read_title
from bot.core.errors import ContribotError
from bot.reports.digest.contents import Contents, build_contents
from bot.reports.digest.releases import commits_of_release
from bot.reports.items.work_items import Item
from bot.reports.privacy import WITHHELD
from bot.reports.projects.finding import candidate_of
from bot.reports.releases.listing import Release
from bot.reports.work import ItemCommits, Work
from bot.store import narratives
from bot.store.alerts import ItemTexts, item_texts

_KIND_ORDER = {"feature": 0, "bug": 1, "upkeep": 2}
_MAX_RELEASE_COMMITS = 5_000
_FEATURES_PER_FIX = 3
_HEADINGS = ("Features", "Fixes", "Upkeep", "Documentation, tests and routine work")


class SecurityFix(Item):
    # Such as CVE-2025-1234.
    advisories: list[str]


class Changes:
    """The items that may be described and were not reverted, the most notable first."""

    def __init__(self, contents: Contents, works: Iterable[Work]) -> None:
        self._contents, self._reader = contents, contents.reader
        self._noted_ids = narratives.items_with_notes(self._reader.store)
        by_item: dict[int, ItemCommits] = {}
        for work in works:
            for commits in work.item_commits:
                if not commits[-1].withheld and commits[-1].fate != "reverted":
                    by_item.setdefault(commits[-1].item_id, []).extend(commits)
        self._all = sorted(by_item.values(), key=self._order)

    @cached_property
    def breaking(self) -> list[ItemCommits]:
        return [each for each in self._all if alerts.is_breaking(*self._texts[each[-1].item_id])]

    @cached_property
    def security(self) -> list[ItemCommits]:
        return [
            each for each in self._all if alerts.is_security_fix(*self._texts[each[-1].item_id])
        ]

    @property
    def highlighted(self) -> list[ItemCommits]:
        return [each for each in self.others if each[-1].highlight]

    @cached_property
    def others(self) -> list[ItemCommits]:
        """Return what is neither breaking nor a security fix."""
        told = {each[-1].item_id for each in (*self.breaking, *self.security)}
        return [each for each in self._all if each[-1].item_id not in told]

    def notable(self, besides: Collection[int]) -> list[ItemCommits]:
        """Return the other changes without highlights and these items, and chores only if alone."""
        left = [
            each
            for each in self.others
            if not each[-1].highlight and each[-1].item_id not in besides
        ]
        notable = [
            each
            for each in left
            if self._group(each) < _KIND_ORDER["upkeep"] or each[-1].item_id in self._noted_ids
        ]
        if not notable and len(left) == len(self._all):
            return left
        turns: Counter[int] = Counter()
        numbered = []
        for each in notable:
            group = self._group(each)
            turns[group] += _FEATURES_PER_FIX if group else 1
            numbered.append((each[-1].item_id not in self._noted_ids, turns[group], group, each))
        return [each for *_, each in sorted(numbered, key=lambda each: each[:3])]

    @cached_property
    def with_headings(self) -> list[tuple[str, ItemCommits]]:
        """Return every item once, after the heading that it is listed under."""
        by_kind = sorted(self.others, key=self._group)
        headed = [
            *(("Breaking changes", each) for each in self.breaking),
            *(("Security fixes", each) for each in self.security),
            *(("Highlights", each) for each in self.highlighted),
            *((_HEADINGS[self._group(each)], each) for each in by_kind),
        ]
        first: dict[int, tuple[str, ItemCommits]] = {}
        for heading, commits in headed:
            first.setdefault(commits[-1].item_id, (heading, commits))
        return list(first.values())

    def security_fix(self, commits: ItemCommits, item: Item) -> SecurityFix:
        titles, bodies, _ = self._texts[commits[-1].item_id]
        return SecurityFix(**dict(item), advisories=alerts.advisories_in([*titles, *bodies]))

    @cached_property
    def _texts(self) -> dict[int, ItemTexts]:
        pairs = [(credit.item_id, credit.commit_id) for each in self._all for credit in each]
        return item_texts(self._reader.store, pairs, alerts.BODY_CLUES)

    def _order(self, commits: ItemCommits) -> tuple[bool, bool, float, int, str]:
        item = candidate_of(commits)
        is_noted = item.id in self._noted_ids
        return not item.highlight, not is_noted, -interest_of(item), -item.written_at, item.title

    def _group(self, commits: ItemCommits) -> int:
        last = commits[-1]
        if is_chore(last.title, last.kind, last.area):
            return len(_KIND_ORDER)
        return _KIND_ORDER[last.kind]


def count_breaking(contents: Contents, release: Release) -> int | None:
    """Return how many breaking changes a release brought, or None if it is too large to read."""
    reader = contents.reader
    seen = commits_of_release(reader, release.name, [reader.repo_named(release.repo).id])
    if len(seen) > _MAX_RELEASE_COMMITS:
        return None
    try:
        brought = build_contents(reader, contents.context.model_copy(deep=True), seen)
    except ContribotError:  # A posted digest outlasts its team.
        return None
    return len(Changes(brought, brought.works().values()).breaking)


def other_subjects(item: Item) -> list[str]:
    """Return what an item's commits did besides what its title says, without chores and tweaks."""
    commits = (
        Candidate(0, each.subject, "feature", "", 0, 1, each.lines, False)
        for each in item.evidence
        if each.subject != WITHHELD
    )
    statements = (
        read_title(each.title).statement
        for each in sorted(commits, key=interest_of, reverse=True)
        if interest_of(each) >= MIN_NOTABLE and not read_title(each.title).likely_chore
    )
    own = read_title(item.title).statement.lower()
    return [each for each in dict.fromkeys(statements) if each.lower() != own]
