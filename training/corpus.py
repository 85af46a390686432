"""Read labelled commits from the pinned repositories."""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from bot.analysis.kinds import Change
from bot.analysis.kinds.changelog_entries import added_entry, entry_kind
from bot.analysis.kinds.prefixes import is_revert, read_type
from bot.core.errors import ContribotError
from bot.core.records import FileChange, Kind

HERE = Path(__file__).parent
# Of a repository's newest commits, take a sample: counting lines is what takes the time.
NEWEST = 8000
SAMPLE = 3000

_BOT = re.compile(r"\bbot\b|\[bot\]|renovate|dependabot|greenkeeper|github.actions|weblate", re.I)
_FRAGMENT_FOLDERS = ("changelog.d", "changelog", "news", "newsfragments", "CHANGES")


class Repository(NamedTuple):
    repository: str
    commit: str
    # Where its labels come from: "prefix", "fragment" or "model".
    labels: str
    # "train" or "held-out".
    use: str


class Sample(NamedTuple):
    source: Repository
    sha: str
    kind: Kind
    # As it was written, with any prefix, but without the changelog fragment that labelled it.
    change: Change


def repositories() -> list[Repository]:
    with (HERE / "repositories.csv").open(encoding="utf-8", newline="") as lines:
        return [Repository(**row) for row in csv.DictReader(lines)]


def load(clones: Path, cache: Path) -> list[Sample]:
    """Return every labelled commit. A repository that is not in `clones` is cloned there."""
    cache.mkdir(parents=True, exist_ok=True)
    samples = []
    for source in repositories():
        saved = cache / f"{source.commit}.json"
        if not saved.exists():
            print(f"Reading {source.repository}", file=sys.stderr)
            rows = list(_labelled(source, _clone(source, clones)))
            saved.write_text(json.dumps(rows), encoding="utf-8")
        for sha, kind, message, files in json.loads(saved.read_text(encoding="utf-8")):
            change = Change(message, [FileChange(*file) for file in files])
            samples.append(Sample(source, sha, kind, change))
    return samples


def messages(clone: Path, commit: str, *paths: str) -> dict[str, str]:
    """Return the newest messages that people wrote, by SHA, without merges and reverts."""
    log = _git(
        clone, "log", "-z", "--no-merges", f"-{NEWEST}", "--format=%H%an%n%B", commit, *paths
    )
    found = {}
    for record in log.split("\0")[:-1]:
        author, _, message = record[40:].partition("\n")
        if not _BOT.search(author) and not is_revert(message):
            found[record[:40]] = message.strip()
    return found


def changed_files(clone: Path, shas: Sequence[str]) -> dict[str, list[FileChange]]:
    """Return each commit's files by SHA, leaving out commits whose files the clone lacks."""
    found: dict[str, list[FileChange]] = {}
    start = 0
    while start < len(shas):
        batch = shas[start : start + 250]
        options = ("--stdin", "--always", "--root", "-r", "-z", "-M", "-l200", "--numstat")
        # Files this large are generated, and comparing them would take most of the time.
        command = ["git", "-C", str(clone), "-c", "core.bigFileThreshold=400k", "diff-tree"]
        result = subprocess.run(
            [*command, *options], input="\n".join([*batch, ""]).encode(), capture_output=True
        )
        read = _parse_numstat(result.stdout.decode(errors="replace"))
        if result.returncode:
            read = {sha: files for sha, files in read.items() if files}
            last = max((batch.index(sha) for sha in read), default=-1)
            start += last + 2
        else:
            start += len(batch)
        found |= read
    return found


def _parse_numstat(output: str) -> dict[str, list[FileChange]]:
    found: dict[str, list[FileChange]] = {}
    files: list[FileChange] = []
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        if "\t" not in field:
            files = found[field] = []
            continue
        added, deleted, path = field.split("\t", 2)
        if not path:
            _, path = next(fields), next(fields)
        files.append(FileChange(path, int(added.strip("-") or 0), int(deleted.strip("-") or 0)))
    return found


def _labelled(source: Repository, clone: Path) -> Iterator[tuple[str, Kind, str, list[FileChange]]]:
    kinds: dict[str, Kind] = {}
    if source.labels == "fragment":
        folders = [*_FRAGMENT_FOLDERS, "docs/changelog"]
        written = messages(clone, source.commit, "--", *folders)
        chosen = list(written)
    else:
        written = messages(clone, source.commit)
        if source.labels == "model":
            kinds = _model_labels(source.repository)
        else:
            kinds = {
                sha: p.kind for sha, text in written.items() if (p := read_type(text)) and p.kind
            }
        chosen = list(kinds)
    # The lowest SHAs are a random sample that needs no seed.
    for sha, files in changed_files(clone, sorted(chosen)[:SAMPLE]).items():
        kind = kinds.get(sha)
        if source.labels == "fragment":
            kind = entry[0] if (entry := added_entry(files)) else None
            files = [file for file in files if not entry_kind(file.path)]
        if kind and files:
            yield sha, kind, written[sha], files


def _model_labels(repository: str) -> dict[str, Kind]:
    with (HERE / "model_labelled.csv").open(encoding="utf-8", newline="") as lines:
        return {
            sha: cast(Kind, kind) for name, sha, kind in csv.reader(lines) if name == repository
        }


def _clone(source: Repository, clones: Path) -> Path:
    folder = clones / source.repository.replace("/", "+")
    if not folder.exists():
        clones.mkdir(parents=True, exist_ok=True)
        _git(clones, "clone", "--bare", f"https://github.com/{source.repository}", folder.name)
    return folder / "repo" if (folder / "repo").is_dir() else folder


def _git(folder: Path, *arguments: str) -> str:
    result = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True)
    if result.returncode:
        problem = result.stderr.decode(errors="replace").strip()
        raise ContribotError(f"git {arguments[0]} failed in {folder}: {problem}")
    return result.stdout.decode(errors="replace")
