"""The records that the classifier takes and returns."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.core.records import FileChange, FileContent, Kind

Source = Literal["rule", "ticket", "label", "prefix", "changelog", "branch", "keyword", "model"]

# From here up, nine in ten guesses were right on the held-out repositories.
UNSURE_BELOW = 0.8

# Only this many characters are read, so that no pattern meets a huge message.
MAX_SUBJECT = 300
MAX_MESSAGE = 1000
_BLANK = "\ufeff \t\r\n"


class Change(NamedTuple):
    """One commit."""

    message: str
    files: Sequence[FileChange] = ()
    branch: str = ""
    # The labels of its pull request, and the types and labels of the issues that it closes.
    labels: Sequence[str] = ()
    contents: Sequence[FileContent] = ()

    @property
    def subject(self) -> str:
        head = self.message[:MAX_MESSAGE].lstrip(_BLANK)
        return head.partition("\n")[0][:MAX_SUBJECT].rstrip()

    @property
    def body(self) -> str:
        return self.message[:MAX_MESSAGE].lstrip(_BLANK).partition("\n")[2]


class Item(NamedTuple):
    """A work item to classify."""

    title: str
    # Oldest first.
    commits: Sequence[Change]
    branch: str
    labels: Sequence[str]
    # Whether the prefixes of its repository and month name areas rather than types.
    among_areas: bool


class Verdict(NamedTuple):
    kind: Kind
    confidence: float
    source: Source
    # A phrase to read after "because". It may quote a commit, so escape it like any commit text.
    reason: str


class TeamRule(NamedTuple):
    """A team's own signal. Every field that is given must match."""

    kind: Kind
    # A regular expression, searched for in the subject without regard to case.
    subject: str = ""
    # A gitignore-style pattern that all the files must match.
    path: str = ""
    label: str = ""
    # A regular expression, searched for in the branch name without regard to case.
    branch: str = ""


class Example(NamedTuple):
    """A work item whose kind is known, for the model to learn a team's habits from."""

    title: str
    commits: Sequence[Change]
    branch: str
    labels: Sequence[str]
    kind: Kind
    # Who tagged it. None when the kind comes from an explicit signal.
    tagger: str | None = None
