"""Count the five quality metrics, each beside the repositories' own rate. There is no score."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import cached_property
from itertools import compress

from pydantic import BaseModel, computed_field

from bot.analysis.items.quality_facts import cohesive_sets
from bot.core.english import percent
from bot.core.errors import ContribotError
from bot.periods import Period
from bot.reports.profile.citations import SupportingItems, supporting_items
from bot.reports.profile.scopes import Scope
from bot.reports.reader import Reader
from bot.reports.work import Work, automation_ids
from bot.store import quality
from bot.store.quality import REVIEWABLE_LINES, ItemFacts, QualityThresholds, WorkFilter

MIN_SAMPLE_SIZE = 10
_MIN_AGE_DAYS = 30
NO_FOCUS = "none in this period"


class Definition(BaseModel):
    key: str
    # The heading.
    name: str
    # What was counted, and how not to misread it.
    label: str
    caveat: str


DEFINITIONS = (
    Definition(
        key="correctness",
        name="Correctness",
        label="Items never reverted and not named by a later fix, among those that landed at "
        f"least {_MIN_AGE_DAYS} days ago",
        caveat="Most fixes do not name their cause, so this misses most bugs.",
    ),
    Definition(
        key="maintainability",
        name="Maintainability",
        label=f"Code changes that came with tests or docs and are at most {REVIEWABLE_LINES} lines",
        caveat="Not every change needs a test, and tests inside a source file are not seen.",
    ),
    Definition(
        key="architecture",
        name="Architecture",
        label="Code changes that stay within one component, or components that usually change "
        "together",
        caveat="Some work has to cut across components.",
    ),
    Definition(
        key="performance",
        name="Performance",
        label="Items that are performance work",
        caveat="This is a share of focus. It says nothing of how fast the code is.",
    ),
    Definition(
        key="ai",
        name="AI Usage",
        label="Commits that declare an AI tool, in a trailer or as their author",
        caveat="This is a lower bound: git shows only what was declared.",
    ),
)


class Rate(BaseModel):
    k: int
    n: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rate(self) -> float | None:
        """Return k / n, or None if the sample is too small for a percentage."""
        return self.k / self.n if self.n >= MIN_SAMPLE_SIZE else None

    @property
    def text(self) -> str:
        """Return `7 of 9` or `41 of 50 (82%)`. Rounding never gives 0% or 100%."""
        counts = f"{self.k:,} of {self.n:,}"
        if self.rate is None:
            return counts
        shown = percent(self.rate)
        if 0 < self.k < self.n:
            shown = {"0%": "under 1%", "100%": "over 99%"}.get(shown, shown)
        return f"{counts} ({shown})"


class Metric(Rate, Definition):
    # The same count for everyone in the same repositories and period. None for a repository.
    baseline: Rate | None
    # The work that meets the metric (the k), and the rest of the work judged (the n).
    counted: SupportingItems
    not_counted: SupportingItems

    @property
    def is_absent_focus(self) -> bool:
        return is_absent_focus(self.key, self)

    @property
    def text(self) -> str:
        return NO_FOCUS if self.is_absent_focus else super().text


def is_absent_focus(key: str, rate: Rate) -> bool:
    """Return whether the rate is a share of focus that is zero, which must not read as a score."""
    return key in ("performance", "ai") and rate.k == 0 < rate.n


def may_see_quality(reader: Reader, scope: Scope) -> bool:
    setting = reader.settings.quality
    if setting == "self" and not reader.audience.is_terminal:
        return scope.person is not None and reader.is_own(scope.person)
    return setting != "none"


def require_quality(reader: Reader, scope: Scope) -> None:
    if not may_see_quality(reader, scope):
        raise ContribotError(
            "Quality metrics are not shown to you here: ask an admin about the `quality` setting."
        )


def quality_of(reader: Reader, scope: Scope) -> list[Metric] | None:
    """Return the five metrics, or None for an audience that may not see them."""
    if not may_see_quality(reader, scope):
        return None
    counter = QualityCounter(reader, scope)
    return [
        Metric(
            **definition.model_dump(),
            k=rate.k,
            n=rate.n,
            baseline=counter.baseline(definition.key),
            counted=supporting_items(
                reader, scope, counter.work_for(definition.key, is_counted=True)
            ),
            not_counted=supporting_items(
                reader, scope, counter.work_for(definition.key, is_counted=False)
            ),
        )
        for definition in DEFINITIONS
        for rate in [counter.rate(definition.key)]
    ]


class QualityCounter:
    """A counter of each metric, for a scope and by the same rules for its repositories."""

    def __init__(self, reader: Reader, scope: Scope) -> None:
        self._reader, self._store, self._scope = reader, reader.store, scope
        self._work = scope.work
        self.repo_ids = sorted({credit.repo_id for credit in scope.work.commits})
        # For each item that a later fix names, that fix.
        self.fixes = quality.blamed_items(self._store, self.repo_ids)
        old_enough = Period(last=reader.today - timedelta(days=_MIN_AGE_DAYS))
        self._limits = QualityThresholds(old_enough.bounds(reader.zone)[1] - 1, self.fixes)
        # A rule returns None for an item that its metric does not apply to.
        self._rules: Mapping[str, Callable[[ItemFacts], bool | None]] = {
            "correctness": lambda item: not item.was_undone if item.is_old_enough else None,
            "maintainability": lambda item: (
                item.has_tests_or_docs and item.is_reviewable if item.components else None
            ),
            "architecture": lambda item: (
                item.components in self._cohesive[item.repo_id] if item.components else None
            ),
            "performance": lambda item: item.is_performance,
        }

    def rate(self, key: str) -> Rate:
        if key == "ai":
            commits, declared = self._work.commits, self._ai_entry_ids
            return Rate(k=sum(each.entry_id in declared for each in commits), n=len(commits))
        return self._rate(key, self._scope_counts)

    def work_for(self, key: str, *, is_counted: bool) -> Work:
        """Return the work that meets the metric (the k), or the rest of the work judged (the n)."""
        work = self._work
        if key == "ai":
            declared = self._ai_entry_ids
            return work.of_commits(lambda credit: (credit.entry_id in declared) == is_counted)
        wanted = {item for item in self._scope_counts if self._rules[key](item) == is_counted}
        matching = compress(work.item_commits, map(wanted.__contains__, self._item_facts))
        return work.of_items({commits[0].item_id for commits in matching})

    def baseline(self, key: str) -> Rate | None:
        if self._scope.kind == "repo":
            return None
        if key == "ai":
            k, n = quality.ai_commits_in(self._store, self._window)
            return Rate(k=k, n=n)
        return self._rate(key, self._baseline_counts)

    def _rate(self, key: str, counts: Mapping[ItemFacts, int]) -> Rate:
        verdicts: Counter[bool | None] = Counter()
        for item, count in counts.items():
            verdicts[self._rules[key](item)] += count
        return Rate(k=verdicts[True], n=verdicts[True] + verdicts[False])

    @cached_property
    def _item_facts(self) -> list[ItemFacts]:
        """Return the facts of each item, in the order of `Work.item_commits`."""
        item_ids = [item[0].item_id for item in self._work.item_commits]
        return quality.facts_of_items(self._store, item_ids, self._limits)

    @cached_property
    def _scope_counts(self) -> Counter[ItemFacts]:
        return Counter(self._item_facts)

    @cached_property
    def _ai_entry_ids(self) -> set[int]:
        return quality.ai_entry_ids(self._store, self.repo_ids)

    @cached_property
    def _baseline_counts(self) -> dict[ItemFacts, int]:
        return quality.facts_in(self._store, self._window, self._limits)

    @cached_property
    def _window(self) -> WorkFilter:
        period, left_out = self._scope.period, automation_ids(self._reader)
        start, end = period.bounds(self._reader.zone)
        return WorkFilter(self.repo_ids, start, end, left_out, is_all_time=period == Period())

    @cached_property
    def _cohesive(self) -> dict[int, set[str]]:
        """Return each repository's sets of components that usually change together."""
        counts = quality.component_sets(self._store, self.repo_ids)
        return {repo_id: _cohesive_among(counts[repo_id]) for repo_id in self.repo_ids}


def _cohesive_among(counts: Mapping[str, int]) -> set[str]:
    decoded = {encoded: tuple(json.loads(encoded)) for encoded in counts}
    cohesive = cohesive_sets({decoded[encoded]: count for encoded, count in counts.items()})
    return {encoded for encoded, parts in decoded.items() if parts in cohesive}
