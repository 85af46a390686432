"""What a subject says: its area, its words, and whether it stands on its own."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.items.references import without_squash_number
from bot.analysis.kinds.prefixes import Label, read_labels, read_type
from bot.analysis.patterns import word_set

_MAX_SUBJECT_LENGTH = 300
_MAX_AREA_LENGTH = 30
_STEM_LENGTH = 6
_WORD = re.compile(r"[^\W_]+")
_AUTOSQUASH = re.compile(r"(?:(?:fixup|squash|amend)! *)+")
_REVIEW = re.compile(
    r"\b(?:(?:address|appl|incorporat|respon[ds])\w* "
    r"(?:(?:to|the|some|more|all|few|a|code|pr|review\w*|remaining|further|@\S+|\S+'s) )*"
    r"(?:reviews?|feedback|suggestions?|nits?|comments?)(?:\W*$| (?:from|by|of|on|in|for|and)\b)"
    r"|^(?:fix\w* |resolv\w+ |implement\w* |more )?(?:code )?(?:review(?:er'?s?)?|pr|cr) "
    r"(?:comments|feedback|fixes|suggestions|changes)\W*$"
    r"|(?:per|after|from|based on|following|according to) (?:the )?(?:code |pr )?"
    r"(?:review|feedback)(?: comments| feedback)?\W*$"
    r"|(?:requested|suggested) changes\W*$|(?:previous|last|prior) commit\W*$)"
)
_RELEASE = re.compile(
    r"(?:chore(?:\(\w+\))?: )?(?:(?:prepar\w+ (?:for )?|new |weekly |prod\w* )?"
    r"(?:releas(?:e|ing)|version|deploy|sprint|changelog for)(?: version| candidate| to prod\w*)?"
    r"(?:$|:? ?v?\d)|v?\d+(?:\.\d+)+\S*(?: release)?$|bump(?:ed)? (?:the )?version)",
    re.IGNORECASE,
)
_UPGRADE = re.compile(r"\bbump|\bto \d+\.\d")

_FILLER = word_set("""
    a about after all also an and another any are as at be been before better but by can do does
    don for from has have if in instead into is it its just no not now of on one only or other out
    over per s should so some t than that the their them then there these this to too two up use
    used uses using via was we were when where which while will with without
    add added adding adds allow avoid change changed changes changing correct corrected create
    created delete deleted drop ensure fix fixed fixes fixing handle implement implemented improve
    improved improvement improvements made make makes modified modify move moved new refactor
    refactored remove removed removes removing rename renamed replace replaced support update
    updated updates updating bug bugs case cases code commit error errors feat feature file files
    function functions issue issues line lines method methods problem py chore work bump version
    applied apply close closed closes ran ref refs resolves see skip supports
""")
# A subject of these and filler alone says nothing without the commit before it.
_FOLLOW_UP_WORDS = word_set("""
    again black blank broken clean cleaned cleanup cleanups comment comments conflict conflicts
    cosmetic extra failing failure failures feedback few final fixup fixups flake8 fmt follow
    followup forgot forgotten format formatting gofmt import imports indent indentation last lint
    linter linting little merge minor misc missed missing mistake more mypy nit nits oops pep8 pr
    prettier progress quality rebase redundant review ruff rustfmt second small space spaces
    spelling stuff style suggestion suggestions temp tidy tmp trailing try tweak tweaks typo typos
    unnecessary unneeded unused white whitespace whitespaces wip wording
""")
# Work that usually goes with a change, but may well be done for its own sake.
_SUPPORTING_WORDS = word_set("""
    authors changelog ci coverage doc docs docstring docstrings doctest doctests documentation
    entry example examples mailmap md myself name news note notes readme regression rst test
    testcase testcases testing tests travis txt unit
""")
_NO_CONTENT = _FILLER | _FOLLOW_UP_WORDS | _SUPPORTING_WORDS
_BARE = word_set("a and another change changes fix fixed fixes improvements it made some update")
_ADDING = word_set("add added adds allow create implement implemented new support")
_AFTER_ADDING = word_set("blank forgotten missed missing more")
_REVIEW_WORDS = word_set("""
    comment comments commit cr feedback nit nits pr requested review reviewer reviewers reviews
    suggested suggestion suggestions
""")


class SubjectRole(IntEnum):
    """How far a subject describes work of its own. A higher role makes a better title."""

    REVIEW = 0
    FOLLOW_UP = 1
    SUPPORTING = 2
    STANDALONE = 3


class ParsedSubject(NamedTuple):
    role: SubjectRole
    # "parser" in "parser: ..." and "fix(parser): ...".
    area: str
    # The stems of the words that tell this work from other work.
    words: frozenset[str]
    tokens: tuple[str, ...]
    is_release: bool


@lru_cache(maxsize=4096)
def read_subject(subject: str) -> ParsedSubject:
    text = without_squash_number(subject)[:_MAX_SUBJECT_LENGTH]
    names_release = is_release(text)
    area = ""
    first = next(iter(read_labels(subject)), None)
    if first and first.end < len(text) and _is_one_name(first, subject):
        area = (first.scope or first.name).lower()
        area = "" if area in _NO_CONTENT else area
        text = text[first.end :]
    text = text.lower()
    tokens = tuple(_WORD.findall(text))
    words = [token for token in tokens if token not in _NO_CONTENT and not token.isdigit()]
    if not _REVIEW_WORDS.isdisjoint(tokens) and _REVIEW.search(text):
        role = SubjectRole.REVIEW
    else:
        role = SubjectRole.STANDALONE if words else _role_without_content(tokens)
    if role is SubjectRole.FOLLOW_UP and (area or (len(tokens) > 1 and _UPGRADE.search(text))):
        # "cmake: formatting" is a small change, but it says where. "Bump ruff" is no run of ruff.
        role = SubjectRole.SUPPORTING
    stems = frozenset([word[:_STEM_LENGTH].removesuffix("s") for word in words])
    return ParsedSubject(role, area, stems, tokens, names_release)


def _is_one_name(label: Label, subject: str) -> bool:
    """Return whether a label is one name. A list or phrase is compared word by word instead."""
    is_phrase = " " in label.name and not label.kind and subject[0] != "["
    is_list = "," in label.name or len(label.name) > _MAX_AREA_LENGTH
    return label.form != "emoji" and not is_phrase and not is_list


def _role_without_content(tokens: tuple[str, ...]) -> SubjectRole:
    if not _SUPPORTING_WORDS.isdisjoint(tokens):
        return SubjectRole.SUPPORTING
    if _FOLLOW_UP_WORDS.isdisjoint(tokens):
        # "Fix" is a follow-up. "Fix #12" and "Add feature" are vague, but work of their own.
        is_bare = len(tokens) <= 1 or _BARE.issuperset(tokens)
        return SubjectRole.FOLLOW_UP if is_bare else SubjectRole.SUPPORTING
    # "Add comments" and "Support imports" may well be features.
    is_addition = tokens[0] in _ADDING and _AFTER_ADDING.isdisjoint(tokens)
    return SubjectRole.STANDALONE if is_addition else SubjectRole.FOLLOW_UP


def states_own_work(subject: str, min_role: SubjectRole) -> bool:
    """Return whether the subject declares a kind, as `fix:` does, and describes its own work."""
    return read_type(subject) is not None and read_subject(subject).role >= min_role


def content_words(subject: str) -> frozenset[str]:
    return read_subject(subject).words


def autosquash_target(subject: str) -> str | None:
    """Return the subject or SHA that a `fixup!`, `squash!` or `amend!` commit names."""
    match = _AUTOSQUASH.match(subject)
    return subject[match.end() :] if match else None


def is_release(subject: str) -> bool:
    return bool(_RELEASE.match(subject))
