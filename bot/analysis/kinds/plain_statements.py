"""Overrule the model where it contradicts what a subject or its files plainly say.

The model adds up evidence, so a long description or an odd word can outweigh the subject. Authors
also write `fix:` for removals and for new options, which teaches it to call those bugs.
"""

import re

from bot.analysis.kinds.checks import fixes_a_check, mentions_a_check
from bot.analysis.kinds.features import Features
from bot.analysis.kinds.message_features import MessageFeatures
from bot.analysis.kinds.records import Verdict
from bot.analysis.kinds.synonyms import UPKEEP_GROUPS
from bot.analysis.kinds.type_words import by_word

_FAULT = re.compile(r"\b(?:bug|crash|deadlock|leak|regression|segfault)(?=e?s?\b)", re.IGNORECASE)
_INTERFACE = re.compile(
    r"\b(?:api|argument|command|endpoint|feature|flag|option|param(?:eter)?|setting|support)s?\b"
    r"|(?<!\S)--\w",
    re.IGNORECASE,
)
_PLAIN_VERBS = by_word(
    feature="implement implemented implements introduce introduced introduces support supports",
    bug="",
    upkeep="refactor refactored refactors rename renamed renames simplified simplifies simplify",
)
_REPAIR_GROUPS = frozenset(("fix", "mend", "fault"))
# With these, "Remove the flag when the job ends" describes behaviour.
_BEHAVIOUR_GROUPS = _REPAIR_GROUPS | {"denial", "edge", "right", "when"}
_CHECKING_ROLES = frozenset(("tests", "CI"))
_MIN_LARGE_ADDITION = 200
_SURE = 0.85
_UNSURE = 0.7


def corrected(verdict: Verdict, features: Features) -> Verdict:
    message, diff = features.message, features.diff
    may_change_product = diff.source_files or not diff.has_files
    if verdict.kind != "upkeep" and diff.changes_only(_CHECKING_ROLES):
        return Verdict("upkeep", _UNSURE, "keyword", f"it is {diff.phrase()}")
    if verdict.kind == "bug":
        if word := _removal_word(message):
            return Verdict("upkeep", _UNSURE, "keyword", f'the subject says "{word}"')
        verb = message.words[0] if message.words else ""
        if (kind := _PLAIN_VERBS.get(verb)) and _BEHAVIOUR_GROUPS.isdisjoint(message.groups):
            return Verdict(kind, _UNSURE, "keyword", f'the subject says "{verb}"')
        if mentions_a_check(message.statement) and not _FAULT.search(message.statement):
            if fixes_a_check(message.statement):
                reason = "the subject speaks of fixing tests, CI or a linter's findings"
                return Verdict("upkeep", _UNSURE, "keyword", reason)
            verdict = _unsure(verdict)
        is_large = diff.added >= max(_MIN_LARGE_ADDITION, 3 * diff.deleted)
        if is_large and "fix" not in message.groups:
            is_addition = message.verb_group == "add" or (
                message.verb_group != "guard" and _INTERFACE.search(message.statement)
            )
            if is_addition and _REPAIR_GROUPS.isdisjoint(message.groups):
                reason = "it is mostly new code, and its subject names no fault"
                return Verdict("feature", _UNSURE, "keyword", reason)
            return _unsure(verdict)
    elif (
        message.verb_group == "fix"
        and may_change_product
        and UPKEEP_GROUPS.isdisjoint(message.groups)
        and (fault := _FAULT.search(message.statement))
    ):
        return Verdict("bug", _SURE, "keyword", f"the subject speaks of a fixed {fault[0].lower()}")
    return _unsure(verdict) if may_change_product and not message.is_english else verdict


def _removal_word(message: MessageFeatures) -> str:
    """Return the word by which a subject deprecates something or removes an option, or ""."""
    if "drop" not in message.groups or not _REPAIR_GROUPS.isdisjoint(message.groups):
        return ""
    first, last = message.words[:1], message.words[-1:]
    if word := next((word for word in first + last if word.startswith("deprecat")), ""):
        return word
    removes = message.verb_group == "drop" and _BEHAVIOUR_GROUPS.isdisjoint(message.groups)
    return first[0] if removes and _INTERFACE.search(message.statement) else ""


def _unsure(verdict: Verdict) -> Verdict:
    return verdict._replace(confidence=min(verdict.confidence, _UNSURE))
