"""Read the kind from the text that a commit adds to a changelog, or from its changeset.

Only signs that agree with authors' own prefixes nine times in ten are read. A changeset's `patch`
or `minor`, an "Improvements" heading and a bullet that starts with "Add" do not.
"""

import re
from collections.abc import Iterator, Sequence

from bot.analysis.commits.paths import role_of
from bot.analysis.kinds.prefixes import read_type, statement_start
from bot.analysis.kinds.records import MAX_SUBJECT
from bot.analysis.kinds.type_words import by_word
from bot.analysis.patterns import word_set
from bot.core.records import FileChange, Kind

# The newest entries are at the top.
CHANGELOG_BYTES = 8_192
# More lines than this are the notes of a release.
_MAX_LINES = 12

_HEADING_KINDS = by_word(
    feature="added features feature", bug="fixed fixes fix bugfixes bugfix", upkeep=""
)
_HEADING_QUALIFIERS = word_set("new bug bugs")
# An author who had a heading for fixes and chose one of these did not mean a fix.
_NEUTRAL_HEADINGS = word_set("changed other misc miscellaneous")
_HEADING = re.compile(r"#+ |\*\*[^*]+\*\*:?$|\w[\w ]+:$")
_UNDERLINE = re.compile(r"([-=~^*+])\1{2,}")
_VERSION = re.compile(r"\d\.\d")
_HEADING_WORD = re.compile(r":\w+:|([^\W\d_]+)")
_BULLET = re.compile(r" {0,2}[-*+] +")
# The first word, after any links, scopes and names of packages.
_FIRST_WORD = re.compile(r"(?:\[[^\]]*\]|\([^)]*\)|`[^`]*`|\W)*+(\w+)")
_FIX_WORDS = by_word(feature="", bug="fix fixes fixed", upkeep="")
_CHANGESET_WORDS = _FIX_WORDS | by_word(feature="add adds added", bug="", upkeep="")
_CHANGESET_PATH = re.compile(r"(?:^|/)\.changeset/[^/]+\.md$")


def may_add_entry(file: FileChange, is_new: bool) -> bool:
    """Return whether this is a new changeset, or a few more lines in a changelog."""
    if file.deleted or not file.added:
        return False
    if is_new:
        return _CHANGESET_PATH.search(file.path) is not None
    lowered = file.path.lower()
    return (
        file.added <= _MAX_LINES
        # Nearly every path is dismissed by these checks, which are quicker than finding its role.
        and ("change" in lowered or "news" in lowered or "history" in lowered or "notes" in lowered)
        and role_of(file.path) == "changelog"
        and not _CHANGESET_PATH.search(file.path)
    )


def changeset_kind(text: str) -> Kind | None:
    """Return the kind that the summary after a changeset's list of packages starts with."""
    before, *parts = re.split(r"(?m)^---\s*$", text, maxsplit=2)
    if before.strip() or len(parts) < 2:
        return None
    return _stated_kind(parts[1].strip().partition("\n")[0], _CHANGESET_WORDS)


def inserted_kind(old: str, new: str, added: int) -> Kind | None:
    """Return the kind of the entries in `added` lines, if they are in one place and all agree.

    `old` and `new` are the starts of a changelog's two versions.
    """
    # The last line of each may be cut short.
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    pairs = enumerate(zip(before, after, strict=False))
    start = next((n for n, (was, now) in pairs if was != now), len(before))
    end = start + added
    if end > len(after) or after[end:] != before[start : start + len(after) - end]:
        return None
    lines = [line[:MAX_SUBJECT].rstrip() for line in after[:end]]
    if any(_is_heading(lines, n) and _VERSION.search(lines[n]) for n in range(start, end)):
        return None
    kinds = set(_entry_kinds(lines, start))
    return kinds.pop() if len(kinds) == 1 else None


def _entry_kinds(lines: Sequence[str], start: int) -> Iterator[Kind | None]:
    heading = next((lines[n] for n in reversed(range(start)) if _is_heading(lines, n)), "")
    for n in range(start, len(lines)):
        if bullet := _BULLET.match(lines[n]):
            yield _entry_kind(heading, lines[n][bullet.end() :])
        elif _is_heading(lines, n):
            heading = lines[n]


def _is_heading(lines: Sequence[str], n: int) -> bool:
    is_underlined = n + 1 < len(lines) and _UNDERLINE.fullmatch(lines[n + 1])
    return bool(_HEADING.match(lines[n]) or (is_underlined and lines[n]))


def _entry_kind(heading: str, entry: str) -> Kind | None:
    words = set(_HEADING_WORD.findall(heading.lower())) - _HEADING_QUALIFIERS - {""}
    stated = _stated_kind(entry, _FIX_WORDS)
    kinds = {_HEADING_KINDS.get(word) for word in words}
    if not any(kinds):
        return stated if _NEUTRAL_HEADINGS.isdisjoint(words) else None
    # "Fixes and improvements" has a word of no kind, and so gives none.
    if stated:
        kinds.add(stated)
    return kinds.pop() if len(kinds) == 1 else None


def _stated_kind(entry: str, first_words: dict[str, Kind]) -> Kind | None:
    declared = read_type(entry[:MAX_SUBJECT])
    if declared and not declared.may_be_area:
        return declared.kind
    word = _FIRST_WORD.match(entry, statement_start(entry[:MAX_SUBJECT]))
    return first_words.get(word[1].lower()) if word else None
