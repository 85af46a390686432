"""Analyse work items: read their commits, and give each an area, a kind and quality facts."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from bot.analysis.commits.commit_features import CommitFeatureReader, CommitFeatures
from bot.analysis.items import WorkItem
from bot.analysis.items.quality_facts import QualityFacts, quality_facts_of
from bot.analysis.kinds import Change, Classifier, Verdict
from bot.analysis.kinds.records import Item
from bot.analysis.kinds.signals import REVERT_VERDICT, ticket_signal
from bot.analysis.version import version_with
from bot.core.fingerprints import short_hash
from bot.core.records import Commit


class AnalysedItem(NamedTuple):
    work: WorkItem
    # One for each of the item's commits.
    features: Sequence[CommitFeatures]
    area: str
    verdict: Verdict
    signature: int
    quality_facts: QualityFacts


class ItemAnalyser:
    def __init__(self, reader: CommitFeatureReader, classifier: Classifier) -> None:
        self._reader = reader
        self._classifier = classifier

    @cached_property
    def version(self) -> str:
        """Return a key of the analysis version, settings and learned weights in use."""
        return version_with(self._reader.version, self._classifier.version)

    def analyse(
        self, works: Sequence[WorkItem], ignored: Collection[str] = ()
    ) -> list[AnalysedItem]:
        """Return the analysis of each item, in order. `ignored` has the SHAs that count no lines.

        Each step runs for all items before the next begins, so that its tables stay in the cache.
        """
        features = [self._features(work.commits, ignored) for work in works]
        verdicts = self._classifier.classify_items(map(_as_item, works))
        verdicts = list(map(_unless_plain_revert, works, verdicts))
        verdicts = list(map(_unless_ticket_type, works, verdicts))
        quality_facts = list(map(quality_facts_of, works, features))
        areas, signatures = list(map(_main_area, features)), list(map(signature_of, works))
        return list(map(AnalysedItem, works, features, areas, verdicts, signatures, quality_facts))

    def _features(
        self, commits: Sequence[Commit], ignored: Collection[str]
    ) -> list[CommitFeatures]:
        reader = self._reader
        features = [
            reader.read_ignored(each.files)
            if each.sha in ignored
            else reader.read(each.subject, each.files, each.contents)
            for each in commits
        ]
        if len(commits) == 1:
            return features
        pairs = list(zip(commits, features, strict=True))
        coders = {commit.author for commit, read in pairs if read.has_code}
        return [
            reader.as_accompanying(read) if commit.author in coders and not read.has_code else read
            for commit, read in pairs
        ]


def as_change(commit: Commit) -> Change:
    message = f"{commit.subject}\n\n{commit.body}" if commit.body else commit.subject
    return Change(message, commit.files, contents=commit.contents)


def _as_item(work: WorkItem) -> Item:
    commits = list(map(as_change, work.commits))
    return Item(work.title, commits, work.branch, work.labels + work.ticket_types, work.among_areas)


def signature_of(work: WorkItem) -> int:
    """Return a hash of an item. Under one version, equal signatures mean an equal analysis."""
    parts = [f"{work.title}\0{work.branch}\0{work.grouped_by} {work.pull_number} {work.ticket}"]
    parts += work.labels + work.pull_tickets + work.ticket_types
    parts += ["among areas"] * work.among_areas
    parts += [commit.sha for commit in work.commits + work.merges]
    return short_hash("\0".join(parts))


def _unless_plain_revert(work: WorkItem, verdict: Verdict) -> Verdict:
    """Return the verdict of any revert in place of a guess, if the item only undoes other work."""
    if verdict.source in ("model", "keyword") and all(commit.undoes for commit in work.commits):
        return REVERT_VERDICT
    return verdict


def _unless_ticket_type(work: WorkItem, verdict: Verdict) -> Verdict:
    """Return the verdict of the item's tickets, unless a rule gave one or the item is a revert."""
    if not work.ticket_types or verdict.source == "rule" or verdict == REVERT_VERDICT:
        return verdict
    if all(commit.undoes for commit in work.commits):
        return REVERT_VERDICT
    return ticket_signal(work.ticket_types) or verdict


def _main_area(features: Sequence[CommitFeatures]) -> str:
    """Return the area with the most changed code or, without code, the most changed lines."""
    if len(features) == 1:
        return features[0].area
    weights: dict[str, int] = {}
    for each in [each for each in features if each.has_code] or features:
        if each.area:
            weights[each.area] = weights.get(each.area, 0) + (each.lines or 1)
    return max(weights, key=weights.__getitem__, default="")
