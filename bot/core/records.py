"""The typed records that sources yield and analysis reads. Times are Unix seconds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal["feature", "bug", "upkeep"]
KINDS: tuple[Kind, ...] = ("feature", "bug", "upkeep")


class Identity(NamedTuple):
    """A name and an address as a commit spells them, before any `.mailmap`."""

    name: str
    email: str


class FileChange(NamedTuple):
    """One file of a commit. A rename has its new path; a binary file has no lines."""

    path: str
    added: int
    deleted: int


class Rename(NamedTuple):
    old_path: str
    new_path: str


class FileContent(NamedTuple):
    """What the content of one of a commit's files shows, and its name does not."""

    path: str
    # Its first lines say that a program wrote it.
    is_generated: bool = False
    language: str = ""
    # Of a notebook: the lines added and deleted in its cells, without their output.
    written_lines: int | None = None
    # Of a changelog or changeset: the kind of the entry that the commit adds.
    entry_kind: Kind | None = None

    @property
    def is_output(self) -> bool:
        """Return whether a program wrote all that the commit changed in the file."""
        return self.is_generated or self.written_lines == 0


class Commit(NamedTuple):
    sha: str
    parents: tuple[str, ...]
    author: Identity
    authored_at: int
    committed_at: int
    subject: str
    body: str
    files: Sequence[FileChange] = ()
    coauthors: Sequence[Identity] = ()
    # None if an older format stored the commit, and no sync has read it again yet.
    committer: Identity | None = None
    # The author's time zone, in minutes east of UTC, if known.
    utc_offset: int | None = None
    # Set during analysis: the AI agent that git names as author. `author` is then who is credited.
    agent: Identity | None = None
    contents: Sequence[FileContent] = ()
    # The commits that a revert in plain words was found to undo.
    undoes: tuple[str, ...] = ()
    renames: Sequence[Rename] = ()

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


# Why a commit's files are not all known.
Gap = Literal["", "shallow", "unreadable", "cut"]


class ReadCommit(NamedTuple):
    commit: Commit
    gap: Gap = ""


class Landing(NamedTuple):
    """When, and through which merge, a commit reached the default branch."""

    sha: str
    # The committer date of the first-parent commit that brought it in.
    landed_at: int
    # The innermost merge that brought it in, which lands with it. None on the first-parent line.
    via: str | None
    # For a commit of another repository's history, the folder that it was put in, or "" if none is
    # known. The other fields then say how it landed in that repository.
    imported_to: str | None = None


class Tip(NamedTuple):
    """A branch and its newest commit."""

    branch: str
    sha: str
    # In a listing, the number of the repository's git tags. A change calls for a fetch too.
    tag_count: int = 0


class PullRequest(NamedTuple):
    """What a forge knows about a merged pull request and git does not."""

    number: int
    title: str
    branch: str = ""
    labels: tuple[str, ...] = ()
    # The types and labels of the issues that it closes.
    issue_labels: tuple[str, ...] = ()
    # The merge or squash commit, or the last commit of a rebase merge.
    merge_sha: str = ""
    # Its commits as they were on its branch: (SHA, fingerprint). A rebase keeps the fingerprint.
    commits: tuple[tuple[str, str], ...] = ()
    # The keys of the issues that it closes, and of the tickets that its description states.
    tickets: tuple[str, ...] = ()


class Member(NamedTuple):
    """A Slack account."""

    id: str
    name: str
    email: str = ""
    # Slack's admins and owners, and those named in the settings.
    is_admin: bool = False
    # A guest, or a member of another workspace.
    is_outsider: bool = False
    timezone: str = ""
