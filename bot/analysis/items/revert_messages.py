"""Read from one message whether it reverts or re-lands something, and what."""

import re
from typing import NamedTuple

from bot.analysis.kinds.prefixes import REVERT_AS_NOUN

MIN_SHA_LENGTH = 7

# "Roll back failed transactions" is no revert, so those words need a quotation or a commit.
_UNDO = (
    rf"revert(?!{REVERT_AS_NOUN})(?:s|ed|ing)?"
    r'|(?:back(?:ed)?[ -]?out|roll[ -]?back)(?=\s(?:"|commit|changeset))'
)
_REDO = r"re-?(?:appl(?:y|ied)|land(?:ed|ing)?|commit)|un-?revert"
_WRAPPER = re.compile(
    rf"""(?: (?:\[[^\]]{{1,30}}\]|[\w./()-]{{1,30}}:)\s*(?=\w+\s"))?  # core: Revert "..."
        \[? (?:(?P<undo>{_UNDO})|{_REDO}) (?:\^(?P<times>\d))? (?:\([\w./-]+\))?
        (?:\]\s*|!?:\s*|\s+of\s+|\s+)""",
    re.IGNORECASE | re.VERBOSE,
)
_HINT = re.compile(r"re(?:vert|-?(?:appl|land|commit))|back")
_RELAND_SUFFIX = re.compile(r" [(\[]re-?land[)\]]$", re.IGNORECASE)
_PULL_SUFFIXES = re.compile(r"(?: ?\([#!]\d+\))+$")
_QUOTES = {'"': '"', "'": "'", "“": "”", "`": "`"}
_SHA = r"[0-9a-f]{7,64}\b"
_SHAS = rf"(?:commits?:?\s+|changeset\s+)?(?P<shas>{_SHA}(?:(?:,?\s+and\s+|,\s*){_SHA})*)"
_NAMED_IN_BODY = re.compile(
    rf"(?:^[ \t*-]*(?:this\s+(?:commit\s+|change\s+|patch\s+)?)?|\.\s+this\s+)"
    rf"(?:reverts?:?|re-?lands?:?|re-?applies|is\s+a\s+re-?land\s+of)\s+{_SHAS}",
    re.IGNORECASE | re.MULTILINE,
)
_NAMED_IN_SUBJECT = re.compile(_SHAS)
_PARTLY = re.compile(
    r"\bpart(?:ial(?:ly)?|ly)[ -]revert|\brevert\w* (?:a )?(?:parts?|some|most|half) of\b"
    r"|\breverts? commit \w+,? \(?(?:partially|partly|in part)\b",
    re.IGNORECASE,
)
_MAX_SUBJECT_LENGTH = 500
_MAX_BODY_LENGTH = 20_000


class UnwrappedSubject(NamedTuple):
    subject: str
    # One for each wrapper, outermost first: True for a revert and False for a re-land.
    wrappers: tuple[bool, ...]

    @property
    def undoes(self) -> bool:
        """Return whether the wrappers, taken together, remove the innermost change."""
        return sum(self.wrappers) % 2 == 1


def unwrap(subject: str) -> UnwrappedSubject:
    text = _without_pulls(" ".join(subject[:_MAX_SUBJECT_LENGTH].split()))
    wrappers: list[bool] = []
    if text.endswith((")", "]")) and (suffix := _RELAND_SUFFIX.search(text)):
        text = text[: suffix.start()]
        wrappers.append(False)
    while wrapper := _WRAPPER.match(text):
        wrappers += [bool(wrapper["undo"])] * int(wrapper["times"] or 1)
        text = _without_pulls(_unquoted(text[wrapper.end() :]))
    return UnwrappedSubject(text, tuple(wrappers))


def revert_key(subject: str) -> str:
    """Return the normalised subject that a commit shares with its reverts and re-lands."""
    return unwrap(subject).subject.casefold().rstrip(". ")


def revert_targets(subject: str, body: str) -> tuple[str, ...] | None:
    """Return the SHAs that a revert or declared re-land names, or None for other commits.

    A partial revert counts as an ordinary commit, since the original still stands.
    """
    body = body[:_MAX_BODY_LENGTH].lower()
    may_name = "revert" in body or "land" in body or "applies" in body
    if not may_name and not _HINT.search(subject[:_MAX_SUBJECT_LENGTH].lower()):
        return None
    inner, wrappers = unwrap(subject)
    named = [match["shas"] for match in _NAMED_IN_BODY.finditer(body)]
    if not wrappers and not named:
        return None
    if _PARTLY.search(subject[:_MAX_SUBJECT_LENGTH]) or _PARTLY.search(body):
        return None
    if wrappers and not named and (match := _NAMED_IN_SUBJECT.match(inner)):
        named.append(match["shas"])
    return tuple(dict.fromkeys(re.findall(_SHA, " ".join(named))))


def _without_pulls(text: str) -> str:
    return _PULL_SUFFIXES.sub("", text) if text.endswith(")") else text


def _unquoted(text: str) -> str:
    closing = _QUOTES.get(text[:1])
    if closing is None:
        return text
    end = text.rfind(closing)
    return text[1:end] if end > 0 else text[1:]
