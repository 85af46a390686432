"""Read the few changed files whose content can say more than their names.

Reading every version of every file would make a sync a quarter slower. A file is read when it is
added or renamed, when a change to it is large, and in every change after one that showed
something. None of this depends on where one sync ended and the next began.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.commits.exclusions import Exclusions
from bot.analysis.commits.generated import says_generated
from bot.analysis.commits.languages import HEAD_BYTES, is_binary, language_in
from bot.analysis.commits.notebooks import written_lines
from bot.core.records import FileContent, ReadCommit
from bot.sources.git import GitRepository
from bot.sources.git.blobs import Blobs, DiffFiles, has_new_path, is_executable, is_plain_rename
from bot.store import Store, file_contents
from bot.sync.changelogs import read_entries

_MIN_LARGE_CHANGE = 300
# Git writes whole files to a temporary file, so it is given only this many at once.
_FILES_PER_PROCESS, _NOTEBOOKS_PER_PROCESS = 2_000, 50
_NOTEBOOK, _HEADER = ".ipynb", ".h"
# A commit that changes one of these already has the language of its headers.
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".hpp", ".cu", ".m", ".mm")


class _Change(NamedTuple):
    # The commit's position in its batch.
    commit: int
    path: str
    blobs: Blobs
    needs_language: bool


class ContentReader:
    """Adds `contents` to the commits of one history, which it must be given oldest first."""

    def __init__(self, store: Store, git: GitRepository, continued_repo_id: int | None) -> None:
        """`continued_repo_id` is the repository whose published history these commits continue."""
        self._store = store
        self._git = git
        self._repo_id = continued_repo_id
        self._counts = lru_cache(maxsize=65_536)(Exclusions((), {}).counts)
        # The paths whose every change is read.
        self._watched: set[str] = set()

    def recall(self, shas: Iterable[str]) -> None:
        """Take note of commits of this history that are stored already."""
        self._watch(file_contents.in_commits(self._store, shas))

    def with_contents(self, batch: Sequence[ReadCommit]) -> list[ReadCommit]:
        diffs = {
            index: files
            for index, (commit, _) in enumerate(batch)
            if isinstance(files := commit.files, DiffFiles) and len(files.raw_lines) >= len(files)
        }
        if self._repo_id is not None:
            paths = {file.path for files in diffs.values() for file in files}
            self._watch(file_contents.at_paths(self._store, self._repo_id, paths))
        sampled, notebooks, others = self._sort(diffs)
        found = list(self._read_heads(sampled))

        # From which commit each path is watched, so that the size of a batch changes nothing.
        since = dict.fromkeys(self._watched, 0)
        for index, content in found:
            if _is_worth_watching(content):
                since.setdefault(content.path, index)
        self._watched.update(since)
        found += self._read_heads(
            _change(index, diffs[index], position)
            for index, position, path in others
            if path in since and since[path] <= index
        )
        found += self._read_notebooks(notebooks)
        # A file has one row, and the entries of a generated changelog are nobody's statement.
        taken = {(index, content.path) for index, content in found}
        found += [
            (index, content)
            for index, content in read_entries(self._git, diffs)
            if (index, content.path) not in taken
        ]

        contents: dict[int, list[FileContent]] = {}
        for index, content in found:
            contents.setdefault(index, []).append(content)
        read = list(batch)
        for index, of_commit in contents.items():
            commit, gap = read[index]
            read[index] = ReadCommit(commit._replace(contents=tuple(of_commit)), gap)
        return read

    def _sort(
        self, diffs: dict[int, DiffFiles]
    ) -> tuple[list[_Change], list[_Change], list[tuple[int, int, str]]]:
        """Return the changes that are always read, those to notebooks, and the others."""
        sampled, notebooks, others = [], [], []
        for index, files in diffs.items():
            for position, (path, added, deleted) in enumerate(files):
                raw_line = files.raw_lines[position]
                if not (added or deleted) and (not is_plain_rename(raw_line) or is_binary(path)):
                    continue
                if path.endswith(_NOTEBOOK):
                    notebooks.append(_change(index, files, position))
                elif (
                    has_new_path(raw_line)
                    or added + deleted >= _MIN_LARGE_CHANGE
                    or (path.endswith(_HEADER) and not files.has_ending(_C_SOURCES))
                    or ("." not in path[-5:] and is_executable(raw_line))
                ):
                    if self._counts(path):
                        sampled.append(_change(index, files, position))
                else:
                    others.append((index, position, path))
        return sampled, notebooks, others

    def _read_heads(self, wanted: Iterable[_Change]) -> Iterator[tuple[int, FileContent]]:
        changes = [each for each in wanted if any(each.blobs)]
        for start in range(0, len(changes), _FILES_PER_PROCESS):
            some = changes[start : start + _FILES_PER_PROCESS]
            ids = [each.blobs.new or each.blobs.old for each in some]
            for change, head in zip(some, self._git.read_blobs(ids, HEAD_BYTES), strict=False):
                if says_generated(change.path, head):
                    yield change.commit, FileContent(change.path, is_generated=True)
                elif change.needs_language and (
                    language := language_in(change.path.rpartition("/")[2], head)
                ):
                    yield change.commit, FileContent(change.path, language=language)

    def _read_notebooks(self, changes: Sequence[_Change]) -> Iterator[tuple[int, FileContent]]:
        for start in range(0, len(changes), _NOTEBOOKS_PER_PROCESS):
            some = changes[start : start + _NOTEBOOKS_PER_PROCESS]
            contents = self._git.read_blobs([blob for each in some for blob in each.blobs if blob])
            for change in some:
                old, new = (next(contents, b"") if blob else b"" for blob in change.blobs)
                if old != new and (lines := written_lines(old, new)) is not None:
                    yield change.commit, FileContent(change.path, written_lines=lines)

    def _watch(self, contents: Iterable[FileContent]) -> None:
        self._watched.update(each.path for each in contents if _is_worth_watching(each))


def _change(index: int, files: DiffFiles, position: int) -> _Change:
    path = files[position].path
    needs_language = not (path.endswith(_HEADER) and files.has_ending(_C_SOURCES))
    return _Change(index, path, files.blobs(position), needs_language)


def _is_worth_watching(content: FileContent) -> bool:
    return content.is_generated or bool(content.language and not content.path.endswith(_HEADER))
