"""A repository on this machine: its default branch, its graph, its commits and its settings."""

import os
import re
import sys
import tempfile
from collections import deque
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from itertools import islice
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO

from bot.core.errors import ContribotError
from bot.core.records import Commit, Landing, ReadCommit
from bot.core.text_files import decode_text
from bot.sources.git.blobs import parse_blobs
from bot.sources.git.branches import Branches, Head
from bot.sources.git.landing import Graph
from bot.sources.git.location import locate
from bot.sources.git.parsing import (
    FORMAT,
    MAX_SUBJECT,
    clean_line,
    clean_mailmap,
    decode,
    parse_commits,
    write_reversed,
)
from bot.sources.git.process import GitFailedError, run_git
from bot.sources.git.tags import TAG_FORMAT, TAGS, GitTag, parse_tags

# Each git process starts with a cold cache, so large batches cost less; the first and the last
# are small, so that no core waits.
_MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 250, 6_000
# Each takes about 100 MB.
_MAX_PROCESSES = 4
# From this many commits the sync needs more memory itself, so git gets half its usual cache.
_MIN_LONG_HISTORY = 150_000
_SMALL_CACHE = ["-c", "core.deltaBaseCacheLimit=48m"]
_FETCH_SECONDS = 600
_LISTED_SHA = re.compile(r"^[ \t]*([0-9a-f]{7,64})\b", re.MULTILINE)

# Plumbing reads none of the user's diff settings; the rest are stated to be sure.
_DIFF_TREE = ["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--encoding=UTF-8"]
_WITH_LINES = ["--raw", "--numstat", "-M", "-l1000", "--diff-algorithm=myers", "--no-textconv"]
_WITH_PATHS = ["--name-status", "--no-renames"]


class GitRepository:
    def __init__(self, path: Path, *, must_be_root: bool = False) -> None:
        """Open the repository that `path` is or, unless `must_be_root`, lies in."""
        location = locate(path, must_be_root=must_be_root)
        self.root, self._git_dir, self._common_dir, self.is_bare = location

    @cached_property
    def origin_url(self) -> str:
        """Return the URL of the `origin` remote, which may contain a credential."""
        return self._output_or_empty("config", "--get", "remote.origin.url")

    @cached_property
    def shallow_edge(self) -> frozenset[str]:
        """Return the commits whose parents a shallow clone lacks."""
        listing = self._common_dir / "shallow"
        return frozenset(listing.read_text().split() if listing.exists() else ())

    def head(self, branch: str = "") -> str:
        """Return the tip of `branch`, or of the default branch, whatever is checked out."""
        return self.head_with_notice(branch).sha

    def head_with_notice(self, branch: str = "") -> Head:
        try:
            branches = Branches(self.root, self._run)
            head = branches.named(branch) if branch else branches.default(self.is_bare)
            return head._replace(tags_hash=branches.tags_hash)
        except GitFailedError as failure:
            raise ContribotError(
                f"git cannot read a branch of {self.root} ({failure}): run `git fsck` there, or "
                "clone it again."
            ) from None

    def tags(self) -> list[GitTag]:
        return list(parse_tags(self._run(["for-each-ref", f"--format={TAG_FORMAT}", TAGS])))

    def commits_outside(self, tips: Collection[str], head: str) -> Iterator[Commit]:
        """Yield the commits that lead to `tips` and not to `head`, without their files."""
        if not tips:
            return
        log = ["log", "--stdin", "-z", "--encoding=UTF-8", f"--format={FORMAT}"]
        with tempfile.TemporaryFile() as output:
            self._run(log, stdin="\n".join([*tips, f"^{head}", ""]).encode(), output=output)
            output.seek(0)
            yield from (read.commit for read in parse_commits(output))

    def has_commit(self, sha: str) -> bool:
        return self._output_or_empty("cat-file", "-t", sha) == "commit"

    def graph(self, head: str, known: str = "") -> Graph:
        """Return the history of `head`, without that of `known`."""
        listing = ["rev-list", "--topo-order", "--timestamp", "--parents", *_range(head, known)]
        with tempfile.TemporaryFile() as output:
            self._run(listing, output=output)
            # Mapped, so that a million lines cost no memory that the system cannot take back.
            has_lines = os.fstat(output.fileno()).st_size
            lines = mmap(output.fileno(), 0, access=ACCESS_READ) if has_lines else b""
        # In a shallow clone, every commit at the edge looks like the root of another history.
        return Graph(lines, None if self.shallow_edge else self._subtree_folder)

    def landings(self) -> Iterator[Landing]:
        """Return every commit of the default branch, oldest first."""
        return self.graph(self.head()).landings()

    def read_commits(
        self, shas: Iterable[str], at_most: int = sys.maxsize
    ) -> Generator[ReadCommit, None, None]:
        """Yield the commits in the order given. Git reads ahead on every core meanwhile.

        `at_most` is their number, if known, so that the cores finish together.
        """
        started: deque[tuple[list[str], Future[tuple[IO[bytes], bool]]]] = deque()
        processes = min(os.cpu_count() or 1, _MAX_PROCESSES)
        batches = _batches(shas, at_most, 2 * processes)
        config = _SMALL_CACHE if at_most >= _MIN_LONG_HISTORY else []
        pool = ThreadPoolExecutor(processes)
        try:
            while True:
                for batch in islice(batches, 2 * processes - len(started)):
                    started.append((batch, pool.submit(self._diff_batch, batch, config)))
                if not started:
                    return
                batch, future = started.popleft()
                for read in self._parse_batch(batch, *future.result()):
                    if read.commit.sha in self.shallow_edge:
                        # It seems to add the whole tree, and what it really changed is unknown.
                        read = ReadCommit(read.commit._replace(files=()), "shallow")
                    yield read
        finally:
            pool.shutdown(cancel_futures=True)
            for _, future in started:
                if not future.cancelled() and not future.exception():
                    future.result()[0].close()

    def read_blobs(self, ids: Sequence[str], max_bytes: int = sys.maxsize) -> Iterator[bytes]:
        """Yield the first bytes of each blob, all from one process. An unreadable one is empty."""
        while ids:
            with tempfile.TemporaryFile() as output:
                with suppress(GitFailedError):
                    listing = "\n".join([*ids, ""]).encode()
                    self._run(["cat-file", "--batch", "--buffer"], stdin=listing, output=output)
                output.seek(0)
                done = 0
                for content in parse_blobs(output, max_bytes):
                    done += 1
                    yield content
            # Git stops at a damaged blob.
            if not done:
                yield b""
            ids = ids[done or 1 :]

    def ignored_commits(self, head: str) -> set[str]:
        """Return the SHAs in `.git-blame-ignore-revs`, with abbreviated ones written out."""
        listed = set(_LISTED_SHA.findall(self._file(f"{head}:.git-blame-ignore-revs").lower()))
        whole = {sha for sha in listed if len(sha) == len(head)}
        if short := listed - whole:
            names = "\n".join([*short, ""]).encode()
            found = self._run(["cat-file", "--batch-check=%(objectname)"], stdin=names)
            whole.update(line for line in decode(found).splitlines() if " " not in line)
        return whole

    def mailmap(self, head: str) -> str:
        """Return the text of `.mailmap`. As in git, the work tree's file is preferred."""
        edited = self.root / ".mailmap"
        if not self.is_bare and edited.is_file() and not edited.is_symlink():
            return clean_mailmap(decode_text(edited.read_bytes()))
        return clean_mailmap(self._file(f"{head}:.mailmap"))

    def attributes(self, head: str) -> dict[str, str]:
        """Return the text of each `.gitattributes`, by its folder."""
        paths = self._run(["ls-tree", "-r", "-z", "--name-only", head]).split(b"\0")
        found = [path for path in paths if (b"/" + path).endswith(b"/.gitattributes")]
        return {
            decode(path).rpartition("/")[0]: self._file(f"{head}:{os.fsdecode(path)}")
            for path in found
        }

    def attributes_differ(self, head: str, known: str) -> bool:
        """Return whether any `.gitattributes` differs between two commits.

        This is much quicker than listing a large tree.
        """
        compare = ["diff-tree", "-r", "--name-only", known, head, "--", ":(glob)**/.gitattributes"]
        try:
            return not known or bool(self._run(compare))
        except GitFailedError:  # The old head has been pruned.
            return True

    def fetch_missing_files(self, head: str, known: str = "") -> None:
        """Fill a partial clone in bulk, where a diff would download files one at a time."""
        promisors = self._output_or_empty(
            "config", "--get-regexp", r"^remote\..*\.promisor$", "true"
        )
        if not promisors:
            return
        remote = promisors.split()[0].removeprefix("remote.").removesuffix(".promisor")
        listing = ["rev-list", "--objects", "--quiet", "--missing=print", *_range(head, known)]
        fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags"]
        fetch += ["--no-write-fetch-head", "--filter=blob:none", "--stdin", "--", remote]
        try:
            for _ in ("trees", "files"):
                if missing := self._run(listing).replace(b"?", b""):
                    self._run(fetch, stdin=missing, timeout=_FETCH_SECONDS)
        except GitFailedError:
            raise ContribotError(
                f"{self.root} is a partial clone and its files could not be downloaded: "
                "check that `git fetch` works there, or sync a full clone."
            ) from None

    def _subtree_folder(self, merge: str, side: str) -> str:
        """Return the folder of a merge that holds exactly the files of `side`, or ""."""
        try:
            tree = self._run(["rev-parse", f"{side}^{{tree}}"]).strip()
            folders = self._run(["ls-tree", "-r", "-d", "-z", merge])
        except GitFailedError:
            return ""
        path = folders.partition(b" tree " + tree + b"\t")[2].partition(b"\0")[0]
        return clean_line(path, MAX_SUBJECT)

    def _diff_batch(self, shas: Sequence[str], config: Sequence[str]) -> tuple[IO[bytes], bool]:
        """Return what `_diff` does with lines, in a twentieth less time.

        Git stores an old version of a file as a change to a newer one, so it goes newest first.
        """
        backwards, finished = self._diff(shas[::-1], _WITH_LINES, config)
        with backwards:
            if not finished or not os.fstat(backwards.fileno()).st_size:
                return self._diff(shas, _WITH_LINES, config)
            output = tempfile.TemporaryFile()  # noqa: SIM115 - the reader closes it
            write_reversed(backwards, shas, output)
        output.seek(0)
        return output, True

    def _diff(
        self, shas: Sequence[str], detail: Sequence[str], config: Sequence[str] = ()
    ) -> tuple[IO[bytes], bool]:
        """Return the output of `git diff-tree`, and whether git finished.

        The output is in a file, so that git never blocks on a full pipe.
        """
        output = tempfile.TemporaryFile()  # noqa: SIM115 - the reader closes it
        finished = True
        try:
            command = [*config, *_DIFF_TREE, f"--format={FORMAT}", *detail]
            # The caller's work on each commit runs on one core, so it must not wait for one.
            self._run(
                command, stdin="\n".join([*shas, ""]).encode(), output=output, background=True
            )
        except GitFailedError:
            finished = False
        except BaseException:
            output.close()
            raise
        output.seek(0)
        return output, finished

    def _parse_batch(
        self, shas: list[str], output: IO[bytes], finished: bool
    ) -> Iterator[ReadCommit]:
        """Parse a batch. Where git gave up, read the commit at fault alone and go on."""
        while True:
            done = 0
            # Held back, since the last commit before a failure may lack some of its files.
            held: list[ReadCommit] = []
            with output:
                for sha, read in zip(shas, parse_commits(output), strict=False):
                    if read.commit.sha != sha:
                        break
                    yield from held
                    held = [read]
                    done += 1
            if finished and done == len(shas):
                yield from held
                return
            suspects = shas[max(done - 1, 0) : done + 1]
            yield from map(self._read_alone, suspects)
            if not (shas := shas[done + 1 :]):
                return
            output, finished = self._diff(shas, _WITH_LINES)

    def _read_alone(self, sha: str) -> ReadCommit:
        for detail in (_WITH_LINES, _WITH_PATHS):
            output, finished = self._diff([sha], detail)
            with output:
                if finished and (read := next(parse_commits(output), None)):
                    return read if detail is _WITH_LINES else read._replace(gap="unreadable")
        with tempfile.TemporaryFile() as output:
            self._run(
                ["log", "-1", "-z", "--encoding=UTF-8", f"--format={FORMAT}", sha], output=output
            )
            output.seek(0)
            return next(parse_commits(output))._replace(gap="unreadable")

    def _file(self, name: str) -> str:
        try:
            return decode_text(self._run(["cat-file", "blob", name]))
        except GitFailedError:
            return ""

    def _output_or_empty(self, *arguments: str) -> str:
        try:
            return decode(self._run(arguments)).strip()
        except GitFailedError:
            return ""

    def _run(
        self,
        arguments: Sequence[str],
        *,
        stdin: bytes = b"",
        output: IO[bytes] | None = None,
        timeout: float | None = None,
        background: bool = False,
    ) -> bytes:
        # Treated as bare, so that the files checked out today cannot change an old commit's diff.
        bare = ["--git-dir=.", "--bare", "-c", "core.bare=true", *arguments]
        return run_git(
            self._git_dir, bare, stdin=stdin, output=output, timeout=timeout, background=background
        )


def _batches(shas: Iterable[str], left: int, at_once: int) -> Iterator[list[str]]:
    remaining, size = iter(shas), _MIN_BATCH_SIZE
    while batch := list(islice(remaining, size)):
        yield batch
        left -= len(batch)
        size = max(_MIN_BATCH_SIZE, min(size * 2, left // at_once, _MAX_BATCH_SIZE))


def _range(head: str, known: str) -> list[str]:
    return [head, f"^{known}", "--"] if known else [head, "--"]
