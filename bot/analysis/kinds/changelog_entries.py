"""Find the changelog entry that a change adds, and read names such as `news/12.bugfix.rst`."""

import re
from collections.abc import Sequence

from bot.analysis.commits.paths import role_of
from bot.analysis.kinds.type_words import KIND_WORDS, by_word
from bot.core.records import FileChange, FileContent, Kind

_TYPES = KIND_WORDS | by_word(
    feature="added new",
    bug="security",
    upkeep="contrib deprecation internal misc packaging process removal trivial vendor",
)
# The type is the folder, the first word of the name, or its second part.
_ENTRY = re.compile(
    r"(?:^|/)(?:changelog(?:s|\.d)?|\.?changes|news|newsfragments)/(?:(?:unreleased|fragments)/)?"
    r"(?:([a-z]+)/[^/]+|(fix|new)_[^/]+|[^./]+\.([a-z]+)(?:\.[^/]*)?)$",
    re.IGNORECASE,
)
# A commit with more files than this, or than this many entries, is not one change.
_MAX_FILES = 200
_MAX_ENTRIES = 3


def entry_kind(path: str) -> Kind | None:
    """Return the kind that the path of a changelog entry names, or None for any other path."""
    if not (match := _ENTRY.search(path)) or role_of(path) not in ("changelog", "docs", "other"):
        return None
    return _TYPES.get((match[1] or match[2] or match[3]).lower())


def added_entry(files: Sequence[FileChange]) -> tuple[Kind, str] | None:
    """Return the kind and path of the entry that these files add, if all their entries agree."""
    if len(files) > _MAX_FILES:
        return None
    # Nearly every path is dismissed by these checks, which are quicker than a look-up.
    entries = [
        (kind, file)
        for file in files
        if ("hange" in file.path or "HANGE" in file.path or "news" in file.path)
        and (kind := entry_kind(file.path))
    ]
    if not 0 < len(entries) <= _MAX_ENTRIES:
        return None
    # A release deletes entries, and an edit of one says nothing about this change.
    if any(kind != entries[0][0] or file.deleted or not file.added for kind, file in entries):
        return None
    return entries[0][0], entries[0][1].path


def written_entry(
    files: Sequence[FileChange], contents: Sequence[FileContent]
) -> tuple[Kind, str] | None:
    """Return the kind and path of the entry whose text was read, if all such entries agree."""
    entries = [(each.entry_kind, each.path) for each in contents if each.entry_kind]
    if not 0 < len(entries) <= _MAX_ENTRIES or len(files) > _MAX_FILES:
        return None
    # An entry that comes without code describes some other change.
    has_code = any(role_of(file.path) == "source" for file in files)
    return entries[0] if has_code and len({kind for kind, _ in entries}) == 1 else None
