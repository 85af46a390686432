"""Read who wrote and reviewed the commits on a topic, and when those people were last at work."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from bot.store import accounts, people
from bot.store.connection import Store, as_list
from bot.store.ids import batch_of, last_id
from bot.store.items import agent_name

_IN_REPOS = "b.repo_id IN (SELECT value FROM json_each(:repos))"
_REVIEWED_BY = re.compile(r"^reviewed-by:[^<>\n]*<([^<>\n]+)>", re.IGNORECASE | re.MULTILINE)
# A commit that only moves files has no lines to tell by.
_HAS_EXCLUDED_FILES = (
    "k.excluded_lines OR NOT k.lines "
    "OR EXISTS (SELECT 1 FROM file_contents WHERE commit_id = c.id AND entry_kind IS NULL)"
)


class CommitCredit(NamedTuple):
    """An author's or a co-author's part in a commit."""

    authored_at: int
    sha: str
    person_id: int
    repo_id: int
    subject: str
    lines: int
    is_coauthor: bool
    # The name of the AI agent that wrote it, if one did.
    agent: str | None
    commit_id: int
    has_excluded_files: bool
    item_id: int
    # Whether the credit is a bot's or an AI agent's.
    is_bot: bool


def credits_of(
    store: Store, commit_ids: Sequence[int], repo_ids: Collection[int]
) -> list[CommitCredit]:
    """Return the credits of these commits, without those of hidden people."""
    rows = store.many_rows(
        (
            *("c.authored_at", "sha", "p.id", "b.repo_id", "subject", "k.lines"),
            *("k.helped_id IS NOT NULL", agent_name("e.id")),
            *("c.id", _HAS_EXCLUDED_FILES, "k.item_id", "p.is_bot OR p.is_ai"),
        ),
        "FROM json_each(:commits) j CROSS JOIN entries e ON e.commit_id = j.value "
        f"CROSS JOIN live_batches b ON b.id = e.batch_id AND {_IN_REPOS} "
        "CROSS JOIN credits k ON k.item_id = e.item_id AND k.entry_id = e.id "
        "CROSS JOIN identities i ON i.id = k.identity_id "
        "CROSS JOIN people p ON p.id = i.person_id AND NOT p.hidden "
        "CROSS JOIN commits c ON c.id = e.commit_id",
        {"commits": as_list(commit_ids), "repos": as_list(repo_ids)},
    )
    return list(map(CommitCredit._make, rows))


def commits_of_items(store: Store, item_ids: Collection[int]) -> list[int]:
    """Return the ids of the items' commits, newest first."""
    return store.column(
        "SELECT DISTINCT c.id FROM json_each(?) j CROSS JOIN credits k ON k.item_id = j.value "
        "CROSS JOIN commits c ON c.id = k.commit_id ORDER BY c.authored_at DESC, sha",
        [as_list(item_ids)],
    )


def reviewers_of(store: Store, commits: Sequence[CommitCredit]) -> dict[int, set[int]]:
    """Return, by commit id, the people who reviewed its pull request or whom its trailers name."""
    reviews = list(
        store.many_rows(
            ("i.id", "reviewer_id"),
            "FROM json_each(?) j CROSS JOIN items i ON i.id = j.value "
            "CROSS JOIN reviews r ON r.repo_id = i.repo_id AND r.number = i.pull_number",
            [as_list({each.item_id for each in commits})],
        )
    )
    known = accounts.accounts_by_id(store, {each for _, each in reviews}) if reviews else {}
    of_items: dict[int, set[int]] = defaultdict(set)
    for item_id, account_id in reviews:
        if (account := known.get(account_id)) and not account.is_bot:
            of_items[item_id].update(_if_one(account.person_ids))
    found = {each.commit_id: set(of_items[each.item_id]) for each in commits}
    owners = cache(lambda email: _if_one(people.person_ids_by_email(store, email)))
    for commit_id, body in store.many_rows(
        ("commit_id", "substr(body, instr(lower(body), 'reviewed-by:'))"),
        "FROM json_each(?) j CROSS JOIN commit_details ON commit_id = j.value "
        "WHERE body LIKE '%reviewed-by:%'",
        [as_list(found)],
    ):
        found[commit_id].update(*map(owners, _REVIEWED_BY.findall(body)))
    return found


def _if_one(person_ids: Sequence[int]) -> Sequence[int]:
    """Return the ids unless there are several: a shared address or account names nobody."""
    return person_ids if len(person_ids) == 1 else ()


def newest_commit_times(
    store: Store, person_ids: Collection[int], repo_ids: Collection[int], count: int
) -> dict[int, list[int]]:
    """Return when each person wrote their last commits in these repositories, newest first."""
    found: dict[int, list[int]] = defaultdict(list)
    for person_id, times in store.many_rows(
        (
            "i.person_id",
            "(SELECT group_concat(authored_at) FROM (SELECT authored_at FROM credits k "
            f"CROSS JOIN live_batches b ON b.id = {batch_of('k.item_id')} AND {_IN_REPOS} "
            "WHERE k.identity_id = i.id ORDER BY authored_at DESC LIMIT :count))",
        ),
        "FROM json_each(:people) j CROSS JOIN identities i ON i.person_id = j.value",
        {"people": as_list(person_ids), "repos": as_list(repo_ids), "count": count},
    ):
        if times:
            found[person_id] += map(int, times.split(","))
    return {each: sorted(times, reverse=True)[:count] for each, times in found.items()}


def last_landing(store: Store, repo_ids: Collection[int]) -> int:
    """Return the time of the latest landing in these repositories, or 0 if there is none."""
    newest_batch = "SELECT id FROM live_batches WHERE repo_id = j.value ORDER BY month DESC"
    found = store.value(
        f"SELECT max((SELECT landed_at FROM entries WHERE id <= {last_id(newest_batch)} "
        "ORDER BY id DESC)) FROM json_each(?) j",
        [as_list(repo_ids)],
    )
    return int(found or 0)
