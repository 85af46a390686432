"""The typed records read from a forge. Times are Unix seconds."""

from typing import NamedTuple

from bot.core.records import PullRequest, Tip


class Repository(NamedTuple):
    # The forge's number for it, which survives a rename and a transfer.
    id: int
    # Its path on the server: "owner/repo", with any subgroups.
    name: str
    is_fork: bool
    # Its default branch, for `update_mirror(known_tip=...)`. None if the forge does not say.
    tip: Tip | None


class Account(NamedTuple):
    # The forge's number for it, which survives a change of login.
    id: int | None
    # A GitHub app's login ends in "[bot]", as it does in commits.
    login: str
    name: str
    avatar_url: str
    is_bot: bool
    # Commit addresses, in lower case, that this page ties to it. Add them to those known.
    emails: tuple[str, ...]


class PullReview(NamedTuple):
    """A review given to someone else. A person may give several on one pull request."""

    reviewer: str
    submitted_at: int


class Authorship(NamedTuple):
    """The fields from which a commit's fingerprint is made."""

    email: str
    authored_at: int
    subject: str


class MergedPull(NamedTuple):
    pull: PullRequest
    # A login, or None if the account was deleted.
    author: str | None
    reviews: tuple[PullReview, ...]
    # One for each of `pull.commits`, to recompute a fingerprint that names a forgotten person.
    authorships: tuple[Authorship, ...]
    assignees: tuple[str, ...] = ()
    # Searched for tickets. Only its opening prose is ever stored.
    description: str = ""
    # The key of its milestone, which stands for its ticket if it states none.
    milestone: str = ""


class PullPage(NamedTuple):
    """One page of merged pull requests. Store its records and its `state` in one transaction."""

    # The repository's name today, which is not the name asked for if it was renamed.
    repository: str
    # Each replaces what is stored under its number, reviews and all.
    pulls: tuple[MergedPull, ...]
    # Everyone whom `pulls` name, and the authors of their commits.
    accounts: tuple[Account, ...]
    # Opaque text. Pass the last one stored to the next `read_pulls`.
    state: str
    # Sentences about what the forge withheld.
    warnings: tuple[str, ...] = ()
    # The name now belongs to another repository: drop what is stored before storing this page.
    starts_over: bool = False
    # The forge's number for the repository.
    repository_id: int | None = None


def qualified_login(forge: str, login: str) -> str:
    """Return the login as it is stored, which no account on another forge has: `ana@gitlab`.

    GitHub's stay bare, as they are in older databases and in the hashes of forgotten accounts.
    """
    return login if forge == "github" else f"{login}@{forge}"


def bare_login(qualified: str) -> str:
    return qualified.partition("@")[0]


def forge_of_login(qualified: str) -> str:
    return qualified.partition("@")[2] or "github"
