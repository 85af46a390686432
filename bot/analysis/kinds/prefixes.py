"""Parse what comes before a subject's statement: types, areas, emoji and ticket numbers.

This is the only parser of prefixes. Kinds, grouping and titles all read its labels.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from bot.analysis.kinds.records import MAX_SUBJECT
from bot.analysis.kinds.type_words import EMOJI_KINDS, POSSIBLE_AREAS, kind_of_type
from bot.core.records import Kind

_MAX_LABELS = 5
_TICKET = r"(?:(?!UTF|SHA|ISO|CVE|RFC|PEP)[A-Z][A-Z0-9]+-\d+|(?:gh-|\#)\d+)"
_LABEL = re.compile(
    rf"""(?P<emoji>:[a-z0-9_]+:|[\u2190-\u2bff\U0001f300-\U0001faff])[\ufe0f\u200d\s]*
    |(?P<reference>[*-]\s+
        |[\[(]?{_TICKET}[\])]?(?:[:,：]\s*|\s+(?:[|-]\s+)?|(?=[^\x00-\x7f]))
        |\[(?i:fix(?:e[sd])?|closes?)\ [\w/-]*\#\d+\]\s*
        |(?i:fix(?:e[sd])?|closes?|(?:fix\ )?issue)\ \#\d+(?:\ ?[:-]\ +|\ (?=[A-Z]|[^\x00-\x7f])))
    |[\[【](?P<tag>[^\]】]{{1,30}})[\]】](?:[:：]|\ ?-\ )?\s*
    |\((?P<aside>[^\W\d_]+)\)[\s:-]*
    |(?P<name>[\w./*+{{}}-]{{1,60}}+(?:(?:,\ ?[\w./*{{}}-]{{1,40}}+){{1,8}}|\ [\w.-]{{2,15}}+)?)
        (?:\ ?[(\[（](?P<scope>[^)\]）]{{0,60}})[)\]）])?[!！]?(?P<colon>\ ?:(?!:)|：)\s*
    |(?P<capitals>[A-Z]{{3,11}})\ +(?:-\ +)?(?=[^\d\s])""",
    re.VERBOSE,
)
# After "revert", these make it the name of something in the product: "Revert button for drafts".
REVERT_AS_NOUN = (
    r"\s+(?:(?:to\s+\w+|changes|all)\s+)?(?:action|button|command|confirmation|dialog|endpoint"
    r"|feature|flag|functionality|icon|link|menu|modal|operation|option|page|support|tool)s?"
    r"(?:\W*$|\s+(?:\(\#|(?:for|in|on|with|is|now|should|does\w*|fails|crashes|not)\b))"
)
_REVERT = re.compile(rf"revert(?!{REVERT_AS_NOUN})(?:s|ed|ing)?(?:\([^)]*\))?!?[:\s]", re.I)

Form = Literal["name", "emoji", "reference"]


class Label(NamedTuple):
    """One part of a prefix: `fix(parser):`, `[core]`, `✨` or `PAY-12`."""

    form: Form
    name: str
    # "parser" in `fix(parser):`.
    scope: str
    # Only a type has one.
    kind: Kind | None
    # Where it stands in the subject, with the space after it.
    start: int
    end: int

    @property
    def may_be_area(self) -> bool:
        """Return whether this type could as well name a part of the product."""
        return not self.scope and self.name.lower() in POSSIBLE_AREAS


def is_revert(subject: str) -> bool:
    return _REVERT.match(subject) is not None


@lru_cache(maxsize=8192)
def read_labels(subject: str) -> tuple[Label, ...]:
    """Return the labels that a subject starts with, in order."""
    labels: list[Label] = []
    start = 0
    while len(labels) < _MAX_LABELS and (match := _LABEL.match(subject, start, MAX_SUBJECT)):
        if (label := _label(match)) is None:
            break
        labels.append(label)
        start = label.end
    return tuple(labels)


def read_type(subject: str) -> Label | None:
    """Return the label that declares the subject's kind. A word outranks an emoji."""
    emoji = None
    follows_area = False
    for label in read_labels(subject):
        if label.form == "emoji":
            emoji = emoji or (label if label.kind else None)
        # In `cli: build: add a flag`, the second is a part of the first.
        elif label.kind and not (follows_area and label.may_be_area):
            return label
        elif label.form == "name" and subject[label.start] not in "[【":
            follows_area = True
    return emoji


def statement_start(subject: str) -> int:
    """Return where the subject's labels end, or 0 if it has nothing else."""
    labels = read_labels(subject)
    return labels[-1].end if labels and labels[-1].end < len(subject) else 0


def strip_signal(subject: str) -> str:
    """Return the subject without its type and emoji, or whole if it has nothing else."""
    subject = subject.strip()
    if (declared := read_type(subject)) is None:
        return subject
    kept = [
        subject[label.start : label.end]
        for label in read_labels(subject)
        if label.start < declared.start and label.form != "emoji"
    ]
    return "".join([*kept, subject[declared.end :]]).strip() or subject


def _label(match: re.Match[str]) -> Label | None:
    start, end = match.span()
    if emoji := match["emoji"]:
        return Label("emoji", emoji, "", EMOJI_KINDS.get(emoji), start, end)
    if match["reference"]:
        return Label("reference", match["reference"].strip("[(*-,:：|)] "), "", None, start, end)
    if tag := match["tag"]:
        # `[BUGFIX beta]` has a type and a channel.
        first = tag.partition(" ")[0]
        is_qualified = first.isupper() or tag.count(" ") == 1
        kind = kind_of_type(tag) or (kind_of_type(first) if is_qualified else None)
        return Label("name", tag, "", kind, start, end)
    name, scope = match["name"] or match["aside"] or match["capitals"], match["scope"] or ""
    kind = kind_of_type(name, scope)
    # Only a type may do without a colon and a space: `http://` and "HTML export" have no label.
    is_plain = match["colon"] == "：" or (match["colon"] == ":" and match.end("colon") < end)
    return Label("name", name, scope, kind, start, end) if kind or is_plain else None
