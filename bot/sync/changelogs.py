"""Read the kinds of the entries that commits add to changelogs and changesets."""

from collections.abc import Iterator, Mapping

from bot.analysis.kinds.changelog_text import (
    CHANGELOG_BYTES,
    changeset_kind,
    inserted_kind,
    may_add_entry,
)
from bot.core.records import FileContent
from bot.sources.git import GitRepository
from bot.sources.git.blobs import DiffFiles, has_new_path

# Git writes whole files to a temporary file, and a changelog can have a megabyte.
_CHANGES_PER_PROCESS = 100


def read_entries(
    git: GitRepository, diffs: Mapping[int, DiffFiles]
) -> Iterator[tuple[int, FileContent]]:
    """Yield each entry that states a kind, with its commit's key in `diffs`."""
    changes = [
        (index, file, files.blobs(position))
        for index, files in diffs.items()
        for position, file in enumerate(files)
        if not file.deleted and may_add_entry(file, has_new_path(files.raw_lines[position]))
    ]
    for start in range(0, len(changes), _CHANGES_PER_PROCESS):
        some = changes[start : start + _CHANGES_PER_PROCESS]
        # One change's new version is often the next one's old version.
        ids = list(dict.fromkeys(blob for _, _, blobs in some for blob in blobs if blob))
        heads = dict(zip(ids, git.read_blobs(ids, CHANGELOG_BYTES), strict=False))
        for index, file, blobs in some:
            old, new = (heads.get(blob, b"").decode("utf-8-sig", "replace") for blob in blobs)
            if kind := inserted_kind(old, new, file.added) if blobs.old else changeset_kind(new):
                yield index, FileContent(file.path, entry_kind=kind)
