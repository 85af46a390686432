"""Weigh a team's rules, explicit signals and the model, in that order."""

from collections.abc import Iterable, Sequence
from itertools import starmap

from bot.analysis.kinds import multi_commit
from bot.analysis.kinds.features import Features
from bot.analysis.kinds.keywords import keyword_verdict
from bot.analysis.kinds.model import Model
from bot.analysis.kinds.plain_statements import corrected
from bot.analysis.kinds.prefixes import is_revert
from bot.analysis.kinds.records import Change, Item, TeamRule, Verdict
from bot.analysis.kinds.rules import CompiledRule
from bot.analysis.kinds.signals import explicit_signal
from bot.analysis.kinds.team_learning import read_adaptation
from bot.analysis.version import version_with
from bot.core.records import FileChange, FileContent


class Classifier:
    """Gives a commit or work item its kind. The model is loaded only when first needed."""

    def __init__(self, rules: Sequence[TeamRule] = (), adaptation: bytes | None = None) -> None:
        self._rules = [CompiledRule(rule) for rule in rules]
        self._model = Model(read_adaptation(adaptation) if adaptation else {})
        self.version = version_with([tuple(rule) for rule in rules], adaptation or b"")

    def classify(self, change: Change) -> Verdict:
        signal = self._signal(
            change.subject, change.files, change.contents, change.branch, change.labels
        )
        return self._verdicts([signal or change])[0]

    def classify_items(
        self, works: Iterable[tuple[str, Sequence[Change], str, Sequence[str]] | Item]
    ) -> list[Verdict]:
        """Return a verdict for each (title, commits oldest first, branch, labels)."""
        return self._verdicts(list(starmap(self._read_item, works)))

    def _read_item(
        self,
        title: str,
        commits: Sequence[Change],
        branch: str,
        labels: Sequence[str],
        among_areas: bool = False,
    ) -> Verdict | Change:
        """Return the verdict of an item's signals or, without any, the change to classify."""
        files: list[FileChange] = []
        contents: list[FileContent] = []
        for commit in commits:
            files += commit.files
            contents += commit.contents
            branch = branch or commit.branch
            labels = [*labels, *commit.labels]
        subjects = [commit.subject for commit in commits]
        if title not in subjects:
            title = Change(title).subject
        # A title that was taken from a commit says no more than that commit does.
        own_title = "" if title in subjects and not is_revert(title) else title

        if len(commits) == 1:
            subject = subjects[0]
            verdict = self._signal(subject, files, contents, branch, labels, among_areas)
            # The usual title of a squash, which is its subject without the number, adds nothing.
            if not self._rules and subject.startswith(f"{title} (#"):
                return verdict or commits[0]
            if own_title and not (verdict and verdict.source == "rule"):
                titled = self._signal(own_title, files, contents, branch, labels, among_areas)
                if titled and (verdict is None or titled.source in ("rule", "prefix")):
                    return titled
            vague = own_title and multi_commit.is_follow_up(subject)
            return verdict or (multi_commit.squashed(title, commits) if vague else commits[0])

        main = multi_commit.substantial(commits)
        whole = self._signal(own_title, files, contents, branch, labels, among_areas)
        if whole and whole.source not in ("branch", "changelog"):
            return whole
        signals = [
            self._signal(commit.subject, commit.files, commit.contents, branch, labels, among_areas)
            for commit in main
        ]
        signals = [None if signal == whole else signal for signal in signals]
        declared = multi_commit.declared_kind(main, signals)
        # An entry describes the whole item, so only its commits' own `feat:` or `fix:` outranks it.
        is_stated = declared and declared.source == "prefix" and declared.kind != "upkeep"
        if whole and whole.source == "changelog" and not is_stated:
            return whole
        return declared or whole or multi_commit.squashed(title, commits)

    def _signal(
        self,
        subject: str,
        files: Sequence[FileChange],
        contents: Sequence[FileContent],
        branch: str,
        labels: Sequence[str],
        among_areas: bool = False,
    ) -> Verdict | None:
        for rule in self._rules:
            if rule.matches(subject, files, branch, labels):
                return rule.verdict
        return explicit_signal(subject, files, branch, labels, among_areas, contents)

    def _verdicts(self, changes_or_verdicts: Sequence[Verdict | Change]) -> list[Verdict]:
        read = [
            each if isinstance(each, Verdict) else keyword_verdict(each.subject) or each
            for each in changes_or_verdicts
        ]
        seen = [each if isinstance(each, Verdict) else Features(each) for each in read]
        return [
            each if isinstance(each, Verdict) else corrected(self._model.verdict(each), each)
            for each in seen
        ]
