"""Store and read what forges say of repositories and their pull requests."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from bot.analysis.projects.ticket_references import with_stated_tickets
from bot.core.records import Identity, PullRequest
from bot.store import descriptions, pull_people, reviewers
from bot.store.connection import Store, as_list
from bot.store.forgotten import Forgotten

if TYPE_CHECKING:
    from bot.core.forge_records import MergedPull


class ReadState(NamedTuple):
    """How far a repository's pull requests have been read."""

    forge_id: int | None = None
    state: str | None = None
    problem: str = ""


class Login(NamedTuple):
    """A human's account on a forge, with its name and addresses."""

    # As `qualified_login` gives it.
    login: str
    name: str
    emails: tuple[str, ...]
    has_person: bool

    @property
    def identities(self) -> list[Identity]:
        return [Identity(self.name, email) for email in self.emails]


def read_states(store: Store) -> dict[int, ReadState]:
    rows = store.execute("SELECT repo_id, forge_id, state, problem FROM forge_repos")
    return {row[0]: ReadState._make(row[1:]) for row in rows}


def read_state(store: Store, repo_id: int) -> ReadState:
    query = "SELECT forge_id, state, problem FROM forge_repos WHERE repo_id = ?"
    return ReadState(*store.execute(query, [repo_id]).fetchone() or ())


def update_read_state(store: Store, repo_id: int, **columns: object) -> None:
    store.db.table("forge_repos").upsert({"repo_id": repo_id, **columns}, pk="repo_id")


def save_pulls(
    store: Store,
    repo_id: int,
    forge: str,
    pulls: Iterable["MergedPull"],
    account_ids: Mapping[str, int],
) -> None:
    """Store pull requests and their reviews, within the caller's transaction.

    The months whose analysis they change are marked stale.
    """
    forgotten = Forgotten(store)
    for merged in pulls:
        pull = with_stated_tickets(merged.pull, merged.description, forge)
        if merged.milestone and not pull.tickets:
            pull = pull._replace(tickets=(merged.milestone,))
        merged = merged._replace(pull=pull)
        pull = _redacted(forgotten, merged) if forgotten else merged.pull
        key = (repo_id, pull.number)
        record = json.dumps(pull, separators=(",", ":"))
        before = store.value("SELECT record FROM pulls WHERE repo_id = ? AND number = ?", key)
        responsible = filter(None, (merged.author, *merged.assignees))
        identity_ids = pull_people.identity_ids_of(
            store, forgotten, forge, responsible, account_ids
        )
        if before != record or identity_ids != pull_people.stored_ids(store, *key):
            shas = [pull.merge_sha, *([_pull_request(before).merge_sha] if before else [])]
            mark_months_stale(store, repo_id, shas)
        author_id = account_ids.get(merged.author or "")
        description = descriptions.to_keep(store, forgotten, merged.description)
        store.execute(
            "INSERT OR REPLACE INTO pulls VALUES (?, ?, ?, ?, ?, ?)",
            [*key, pull.merge_sha, record, author_id, description],
        )
        pull_people.save(store, *key, identity_ids)
        store.execute("DELETE FROM reviews WHERE repo_id = ? AND number = ?", key)
        store.execute_many(
            "INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, ?)",
            [
                (*key, account_ids[review.reviewer], review.submitted_at)
                for review in sorted(merged.reviews)
                if review.reviewer in account_ids
            ],
        )


def _redacted(forgotten: Forgotten, merged: "MergedPull") -> PullRequest:
    """Return the pull request redacted, with the fingerprints of its commits as they are stored."""
    commits = tuple(
        (sha, forgotten.fingerprint(*authorship))
        for (sha, _), authorship in zip(merged.pull.commits, merged.authorships, strict=True)
    )
    return forgotten.redact_pull(merged.pull)._replace(commits=commits)


def drop_pulls(store: Store, repo_id: int) -> None:
    """Delete a repository's pull requests, within the caller's transaction.

    The next sync reads them all again.
    """
    shas = store.column("DELETE FROM pulls WHERE repo_id = ? RETURNING merge_sha", [repo_id])
    mark_months_stale(store, repo_id, shas)
    store.execute("DELETE FROM reviews WHERE repo_id = ?", [repo_id])
    reviewers.mark_reviewers(store, repo_id)
    store.execute("UPDATE forge_repos SET state = NULL, problem = '' WHERE repo_id = ?", [repo_id])


def mark_months_stale(store: Store, repo_id: int, shas: Iterable[str]) -> None:
    """Mark the repository's months in which these commits landed as stale."""
    store.execute(
        "INSERT INTO stale_months (repo_id, month) SELECT DISTINCT repo_id, month "
        "FROM json_each(?) j CROSS JOIN commits c ON sha = j.value "
        "CROSS JOIN live_entries e ON e.commit_id = c.id WHERE repo_id = ?",
        [as_list(shas), repo_id],
    )


def has_pulls(store: Store, repo_id: int) -> bool:
    return bool(store.value("SELECT 1 FROM pulls WHERE repo_id = ?", [repo_id]))


def pulls_merged_as(store: Store, repo_id: int, shas: Iterable[str]) -> list[PullRequest]:
    if not has_pulls(store, repo_id):
        return []
    records = store.column(
        "SELECT record FROM pulls "
        "WHERE repo_id = ? AND merge_sha IN (SELECT value FROM json_each(?)) ORDER BY number",
        [repo_id, as_list(shas)],
    )
    return [_pull_request(record) for record in records]


def logins(store: Store) -> dict[str, str]:
    """Return the qualified logins by lower-case address.

    Accounts on two forges that have an address in common are one person's, and go by one login.
    """
    same = dict(
        store.execute(
            "SELECT b.login, min(a.login) FROM logins a CROSS JOIN logins b "
            "ON b.email = a.email AND b.forge > a.forge GROUP BY b.login"
        )
    )
    rows = store.execute("SELECT email, login FROM logins ORDER BY email")
    return {email: same.get(login, login) for email, login in rows}


def human_logins(store: Store, emails: Collection[str] | None = None) -> list[Login]:
    """Return all humans' accounts, or those with one of these lower-case addresses."""
    chosen = "SELECT login FROM logins WHERE email IN (SELECT value FROM json_each(?))"
    rows = store.execute(
        "SELECT a.login, name, json_group_array(email), max(EXISTS (SELECT 1 FROM identities i "
        "WHERE i.email = l.email COLLATE NOCASE AND person_id IS NOT NULL)) "
        "FROM accounts a CROSS JOIN logins l ON l.login = a.login WHERE NOT is_bot "
        f"{'' if emails is None else f'AND a.login IN ({chosen})'} GROUP BY a.login ORDER BY 1",
        [] if emails is None else [as_list(emails)],
    )
    return [
        Login(login, name, tuple(sorted(json.loads(held))), bool(has_person))
        for login, name, held, has_person in rows
    ]


def _pull_request(record: str) -> PullRequest:
    number, title, branch, labels, issue_labels, merge_sha, commits, *later = json.loads(record)
    pairs = tuple((sha, fingerprint) for sha, fingerprint in commits)
    # Format 1 stored no tickets.
    tickets = tuple(later[0]) if later else ()
    return PullRequest(
        number, title, branch, tuple(labels), tuple(issue_labels), merge_sha, pairs, tickets
    )
