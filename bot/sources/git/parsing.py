"""Turn the output of `git diff-tree -z` into commits, in bounded memory."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from mmap import ACCESS_READ, mmap
from typing import IO

from bot.core.records import Commit, FileChange, Gap, Identity, ReadCommit, Rename
from bot.core.text_files import decode_text
from bot.sources.git.blobs import DiffFiles

FORMAT = "%x01%H%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%cn%x00%ce%x00%ai%x00%s%x00%b"
_FIELDS_AFTER_SHA = FORMAT.count("%x00")

MAX_SUBJECT = 1_000
MAX_BODY = 16_000
MAX_NAME = 200
MAX_FILES = 50_000
MAX_COAUTHORS = 100

_CHUNK = 1 << 18
_LATEST_TIME = 253_370_764_800  # The year 9999, past which `datetime` fails.
# Control characters would drive a terminal, and direction overrides would disguise text.
_CONTROLS = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
)
_ZONE = re.compile(rb"([-+])([01]\d)([0-5]\d)")
_MAILMAP_FIELD = re.compile(r"[^<>\n \t](?:[^<>\n]*[^<>\n \t])?")
_COAUTHOR = re.compile(
    r"^[ \t]*co-authored[- ]by[ \t]*:([^<>\n]{0,200})<([^<>\n]{0,200})>", re.I | re.M
)


def parse_commits(stream: IO[bytes]) -> Iterator[ReadCommit]:
    """Read `--raw --numstat` or `--name-status`. A commit cut off in its header is dropped."""
    fields = _fields(stream)
    commit: Commit | None = None
    files = DiffFiles()
    renames: list[Rename] = []
    gap: Gap = ""
    for field in fields:
        if field[:1] == b"\x01":
            if commit:
                yield ReadCommit(_with_renames(commit, renames), gap)
            files, renames, gap = DiffFiles(), [], ""
            commit = _header(field[1:], list(islice(fields, _FIELDS_AFTER_SHA)), files)
        elif field.startswith((b":", b"\n:")):
            # The paths come again with the lines. A rename has a score, and two paths.
            path = next(fields, b"")
            new_path = next(fields, b"") if field[-1:].isdigit() else b""
            if len(files.raw_lines) < MAX_FILES:
                files.raw_lines.append(field)
                if new_path:
                    renames.append(Rename(*(clean_line(p, MAX_SUBJECT) for p in (path, new_path))))
        elif change := _file_change(field, fields):
            if len(files) < MAX_FILES:
                files.append(change)
            else:
                gap = "cut"
    if commit:
        yield ReadCommit(_with_renames(commit, renames), gap)


def write_reversed(source: IO[bytes], shas: Iterable[str], target: IO[bytes]) -> None:
    """Copy git's output with its last commit first. `shas` are its commits in that new order."""
    with mmap(source.fileno(), 0, access=ACCESS_READ) as whole, memoryview(whole) as view:
        end = len(whole)
        for sha in shas:
            # No commit can hold its own SHA, so the last match before `end` is its start.
            if (start := whole.rfind(b"\x01%b\0" % sha.encode(), 0, end)) < 0:
                return
            target.write(view[start:end])
            end = start


def _with_renames(commit: Commit, renames: list[Rename]) -> Commit:
    return commit._replace(renames=tuple(renames)) if renames else commit


def coauthors_in(body: str, author: Identity) -> tuple[Identity, ...]:
    if "authored" not in body.lower():
        return ()
    named = (
        Identity(name.strip().strip('"'), email.strip()) for name, email in _COAUTHOR.findall(body)
    )
    others = (person for person in named if person != author and any(person))
    return tuple(dict.fromkeys(others))[:MAX_COAUTHORS]


def decode(raw: bytes) -> str:
    """Return git's output as text. Old history may be in an encoding that it does not declare."""
    # Nearly all of it is ASCII, and the library takes a hundred times as long over that.
    return raw.decode() if raw.isascii() else decode_text(raw)


def _fields(stream: IO[bytes]) -> Iterator[bytes]:
    unfinished = b""
    while chunk := stream.read(_CHUNK):
        *whole, unfinished = (unfinished + chunk).split(b"\0")
        yield from whole
        if len(unfinished) > _CHUNK:
            # Keep both ends of a huge message: its trailers are at the end.
            head = unfinished[: _CHUNK // 2].rstrip(bytes(range(0x80, 0x100))) or b" "
            tail = unfinished[-_CHUNK // 2 :].lstrip(bytes(range(0x80, 0xC0)))
            unfinished = head + tail


def _header(sha: bytes, fields: list[bytes], files: list[FileChange]) -> Commit | None:
    if len(fields) < _FIELDS_AFTER_SHA:
        return None
    parents, name, email, authored, committed = fields[:5]
    committer_name, committer_email, author_date, subject, raw_body = fields[5:]
    author = _identity(name, email)
    body = _CONTROLS.sub("", decode(raw_body)).strip()
    coauthors = coauthors_in(body, author)
    if len(body) > MAX_BODY:
        body = f"{body[: MAX_BODY // 2]}\n[…]\n{body[-MAX_BODY // 2 :]}"
    return Commit(
        sha.decode("ascii", "replace"),
        tuple(parents.decode("ascii", "replace").split()),
        author,
        parse_time(authored),
        parse_time(committed),
        clean_line(subject, MAX_SUBJECT),
        body,
        files,
        coauthors,
        _identity(committer_name, committer_email),
        _utc_offset(author_date[-5:]),
    )


@lru_cache(maxsize=1024)
def _identity(name: bytes, email: bytes) -> Identity:
    return Identity(clean_line(name, MAX_NAME), clean_line(email, MAX_NAME))


@lru_cache(maxsize=256)
def _utc_offset(zone: bytes) -> int | None:
    """Return the minutes east of UTC of a zone such as `-0330`, or None if it is malformed."""
    if not (match := _ZONE.fullmatch(zone)):
        return None
    minutes = int(match[2]) * 60 + int(match[3])
    return -minutes if match[1] == b"-" else minutes


def parse_time(raw: bytes) -> int:
    return min(int(raw[:20]), _LATEST_TIME) if raw.isdigit() else 0


def clean_line(raw: bytes, limit: int) -> str:
    return clean_text(decode(raw), limit)


def clean_mailmap(text: str) -> str:
    """Return a `.mailmap` whose names and addresses are cleaned as a commit's are."""
    return _MAILMAP_FIELD.sub(lambda field: clean_text(field[0], MAX_NAME), text)


def clean_text(text: str, limit: int) -> str:
    """Return the text as one line of at most `limit` characters, without control characters."""
    if not text.isprintable():
        text = _CONTROLS.sub("", text).replace("\t", " ").replace("\n", " ")
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _file_change(field: bytes, rest: Iterator[bytes]) -> FileChange | None:
    parts = field.lstrip(b"\n").split(b"\t", 2)
    if len(parts) == 3:
        added, deleted, path = parts
        if not path:  # A rename: the old path and the new one follow.
            next(rest, b"")
            path = next(rest, b"")
    elif parts[0].isalpha():  # A status letter, where lines could not be counted.
        added, deleted, path = b"-", b"-", next(rest, b"")
    else:
        return None
    if not path:
        return None
    if added.isdigit() and deleted.isdigit():
        return FileChange(clean_line(path, MAX_SUBJECT), int(added[:18]), int(deleted[:18]))
    return FileChange(clean_line(path, MAX_SUBJECT), 0, 0)
