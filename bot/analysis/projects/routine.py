"""Recognise routine work, which is counted and not described."""

import re
from typing import Literal, cast

from bot.analysis.kinds.checks import LINT_FIX
from bot.analysis.kinds.prefixes import read_labels
from bot.analysis.projects.titles import chore_of_scope, read_title
from bot.core.records import Kind

Routine = Literal["release", "dependency", "tidying", "translation"]
Chore = Literal["documentation", "tests", "CI", "the build"]

_VERSION = r"v?\d+\.\d[\w.+-]*"
_PATTERNS: dict[Routine, str] = {
    "release": (
        rf"(?:(?:prepar\w+|start|bump\w*|releas\w+|version|for|to|the|set|cut|tag|this is"
        rf"|publish|update version):? )*{_VERSION}(?: release)?(?: \(#\d+\))?\.?$"
        rf"|(?:releas(?:e|ed|ing)|version) (?:[\w@/-]+[ @])?{_VERSION}"
        r"|(?=[\w@/-]++\.)[\w@/-]{1,60}[-@]v?\d+\.\d+\.\d[\w.+-]*$"
        r"|prepar\w+ (?:for )?(?:the |next )?(?:\S+ )?release\b|version packages"
        r"|(?:bump|increment)(?:ed)? (?:the )?version\b|version bump"
    ),
    "dependency": (
        r"bump(?:ed|s|ing)? |lock ?file maintenance|(?:auto-?)?roll \S+ from|pre-commit autoupdate"
        r"|go mod tidy|(?:update|upgrade|pin|unpin|refresh)[ds]? (?:all |the |dev |\S+ )?"
        r"(?:dependenc|deps\b|requirements\b|lock ?file|\S+\.lock\b)"
        r"|(?:update|upgrade)[ds]? (?:\S+ ){1,3}(?:from|to) (?:version )?"
        r"(?:[v<>=~^]*\d+\.|v\d|(?:the )?latest)"
        rf"|upgrade[ds]? (?:\S+ ){{1,2}}{_VERSION}(?:$|,| and | \()"
    ),
    "tidying": (
        r"(?:(?:fix|correct)\w* )?(?:(?:a|an|some|few|two|minor|small|more|docs?|comment) )*"
        r"(?:typos?|spelling|whitespace|lint(?:ing)?|flake8|pep8)\b(?! (?:rule|check|command))"
        r"|(?:fix|address|resolve|silence|appease)\w* (?:\S+ ){0,2}(?:mypy|pyright|pytype|clippy)\b"
        rf"|{LINT_FIX}"
        r"|(?:(?:run|ran|appl\w+) )?(?:gofmt|black|prettier|rustfmt|cargo fmt|cog)\b.{0,20}$"
    ),
    "translation": r"(?:updat|sync|import|pull)e?[ds]? (?:\S+ )?translations?\b|translated using ",
}
# For titles in lower case, which takes half as long as ignoring case.
_ROUTINE = re.compile("|".join(f"(?P<{name}>{text})" for name, text in _PATTERNS.items()))
_DEPENDENCY_LABELS = ("deps", "deps-dev", "dependencies")
_DEPENDENCY_FILES = re.compile(r"go\.(?:mod|sum|toolchain)\S*: (?:update|upgrade|pull|sync|tidy)")
# GitHub's editor proposes such a title.
_FILE_EDIT = re.compile(r"(?:update|create|delete)d? \S+\.[a-z]+", re.IGNORECASE)
_CHORES = ("documentation", "tests", "CI", "the build")


def routine_of(title: str) -> Routine | None:
    """Return the sort of routine work that the title states, if it states one."""
    text = title.lower()
    for label in read_labels(title):
        # Such a label may be a part of the statement, as in `release: 1.2`.
        if label.name.lower() in ("release", "version") and _ROUTINE.match(text):
            break
        text = title[label.end :].lower()
        is_about_dependencies = (label.scope or label.name).lower() in _DEPENDENCY_LABELS
        if is_about_dependencies and not text.startswith(("add", "remove", "drop", "replace")):
            return "dependency"
    if match := _ROUTINE.match(text):
        return cast(Routine, match.lastgroup)
    return "dependency" if _DEPENDENCY_FILES.match(title) else None


def chore_of(title: str, kind: Kind, area: str) -> Chore | None:
    """Return what an item changes instead of the product, by its prefix or an upkeep's area."""
    chore = read_title(title).declared_chore or (chore_of_scope(area) if kind == "upkeep" else "")
    return cast(Chore, chore) if chore in _CHORES else None


def is_chore(title: str, kind: Kind, area: str) -> bool:
    """Return whether an item is routine work, or changes something other than the product."""
    return bool(routine_of(title) or chore_of(title, kind, area))


def is_unexplained_edit(title: str, kind: Kind) -> bool:
    """Return whether an item is upkeep whose title only names a file: "Update README.md"."""
    return kind == "upkeep" and _FILE_EDIT.fullmatch(title) is not None
