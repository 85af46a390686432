"""Turn the files of a change into the model's features."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bot.analysis.commits.paths import Role, role_of
from bot.analysis.kinds.feature_keys import key_of
from bot.core.records import FileChange

MAX_FILES = 24
MAX_NAMED_FILES = 3
MAX_PATH = 200

# Sizes are binary logarithms of counts.
_MAX_SIZE = 11
_MAX_PATH_WORDS = 4
_PATH_WORD = re.compile(r"[a-z][a-z0-9]+")
_NOUNS = {"changelog": "the changelog", "build": "the build", "other": "data or settings"}
_MAX_SMALL_CHANGE_LINES = 30


class DiffFeatures:
    """The features of a diff, by file role and size. Their names begin with a capital letter."""

    def __init__(self, files: Sequence[FileChange]) -> None:
        self._sampled = len(files) > MAX_FILES
        if self._sampled:
            # Spread over the list, which is sorted by folder.
            files = files[:: -(-len(files) // MAX_FILES)]
        # A `.txt` file that has no role could hold anything.
        if all(map(_tells_nothing, files)):
            files = ()
        self.has_files = bool(files)
        lines: dict[Role, int] = {}
        # Of source code alone.
        self.source_files = self.added = self.deleted = 0
        for path, plus, minus in files:
            role = role_of(path)
            lines[role] = lines.get(role, 0) + plus + minus
            if role == "source":
                self.source_files += 1
                self.added += abs(plus)
                self.deleted += abs(minus)
        self._lines = lines
        self._main_role = max(lines, key=lines.__getitem__) if lines else "other"
        self.path_keys: set[int] = set()
        for file in files[:MAX_NAMED_FILES]:
            self.path_keys.update(_path_keys(file.path[-MAX_PATH:]))

    def size_keys(self, verb_group: str, summary: str) -> tuple[int, ...]:
        """Return the features of the diff's sizes, alone and with what the subject says."""
        lines, added, deleted = self._lines, self.added, self.deleted
        if not lines:
            return ()
        has_source = self.source_files > 0
        keys = _role_keys(tuple(lines), self._main_role, summary)
        for role, count in lines.items():
            if role != "source":
                keys += (key_of("G", role, count.bit_length() // 2, has_source),)
        if not has_source:
            return keys
        direction = "new" if added >= 3 * deleted else "cut" if deleted > added else "mixed"
        size = min((added + deleted).bit_length(), _MAX_SIZE)
        return (
            *keys,
            *_line_keys(
                added.bit_length(), deleted.bit_length(), (added - deleted).bit_length(), direction
            ),
            *_spread_keys(
                size, direction, self.source_files.bit_length(), "tests" in lines, "docs" in lines
            ),
            key_of("V", verb_group, size // 2, direction),
        )

    def changes_only(self, roles: frozenset[str]) -> bool:
        return self.has_files and not self._sampled and roles.issuperset(self._lines)

    def phrase(self) -> str:
        """Return a short noun phrase that describes the diff."""
        if self._sampled:
            return "the many files it changes"
        if not self.source_files:
            role = self._main_role
            extent = "only" if len(self._lines) == 1 else "mostly"
            return f"a change {extent} to {_NOUNS.get(role, role)}"
        added, deleted = self.added, self.deleted
        tested = " with tests" if "tests" in self._lines else ""
        if added + deleted <= _MAX_SMALL_CHANGE_LINES:
            return f"a small change to code{tested}"
        if added >= 2 * deleted:
            return f"mostly new code{tested}"
        return "mostly removed code" if deleted >= 2 * added else f"reworked code{tested}"


def _tells_nothing(file: FileChange) -> bool:
    return file.path.endswith(".txt") and role_of(file.path) == "other"


@lru_cache(maxsize=4096)
def _role_keys(roles: tuple[Role, ...], main_role: Role, summary: str) -> tuple[int, ...]:
    has_source = "source" in roles
    return (
        key_of("S", *sorted(roles)),
        key_of("M", main_role, has_source),
        key_of("X", summary, main_role, has_source),
    )


@lru_cache(maxsize=4096)
def _line_keys(added: int, deleted: int, net: int, direction: str) -> tuple[int, ...]:
    added, deleted, net = (min(size, _MAX_SIZE) for size in (added, deleted, net))
    return key_of("A", added), key_of("D", deleted), key_of("N", net, direction)


@lru_cache(maxsize=4096)
def _spread_keys(size: int, direction: str, files: int, tests: bool, docs: bool) -> tuple[int, ...]:
    return key_of("L", size // 2, files), key_of("T", tests, docs, size // 2, direction)


@lru_cache(maxsize=30_000)
def _path_keys(path: str) -> tuple[int, ...]:
    folder, _, name = path.lower().rpartition("/")
    return _word_keys(folder) + _word_keys(name) + (key_of("F", name),)


@lru_cache(maxsize=20_000)
def _word_keys(text: str) -> tuple[int, ...]:
    return tuple([key_of("P", word) for word in _PATH_WORD.findall(text)[-_MAX_PATH_WORDS:]])
