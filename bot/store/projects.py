"""What projects are found from, besides credits and tickets."""

from collections.abc import Collection
from itertools import groupby
from math import inf
from typing import NamedTuple, get_args

from pydantic_core import from_json

from bot.analysis.projects.edits import Edit
from bot.core.decisions import WRITTEN, Decision, ProjectEdit
from bot.core.records import Identity
from bot.store import decisions
from bot.store.connection import Store, as_list

_BODY_LENGTH, _FILES_LENGTH = 600, 2000


class CommitText(NamedTuple):
    """The start of a commit's body, and its first files."""

    body: str
    paths: tuple[str, ...]


def commit_texts(store: Store, commit_ids: Collection[int]) -> dict[int, CommitText]:
    ids, bodies, files = store.many_columns(
        ("commit_id", f"substr(body, 1, {_BODY_LENGTH})", f"substr(files, 1, {_FILES_LENGTH})"),
        "FROM json_each(?) j CROSS JOIN commit_details ON commit_id = j.value",
        [as_list(commit_ids)],
    )
    paths = (tuple(file[0] for file in from_json(cut, allow_partial=True) if file) for cut in files)
    return dict(zip(ids, map(CommitText, bodies, paths), strict=True))


def opened_by_others(
    store: Store, item_ids: Collection[int], identity_ids: Collection[int]
) -> set[int]:
    """Return those of the items that are a pull request or branch that someone else began."""
    return set(
        store.column(
            "SELECT i.id FROM json_each(?) j CROSS JOIN items i ON i.id = j.value "
            "CROSS JOIN credits c ON c.item_id = i.id AND c.entry_id = i.id "
            "WHERE c.helped_id IS NULL AND i.grouped_by IN ('pull request', 'branch') "
            "AND +c.identity_id NOT IN (SELECT value FROM json_each(?))",
            [as_list(item_ids), as_list(identity_ids)],
        )
    )


def record_text_repos(store: Store, decision_id: int, others: Collection[int] = ()) -> None:
    """Record the repositories that a new text was written about: its items', and `others`."""
    store.execute(
        "INSERT INTO project_text_repos SELECT DISTINCT a.decision_id, i.repo_id "
        "FROM item_decisions a CROSS JOIN items i ON i.id = a.item_id WHERE a.decision_id = ?",
        [decision_id],
    )
    store.execute_many(
        "INSERT OR IGNORE INTO project_text_repos VALUES (?, ?)",
        [(decision_id, repo_id) for repo_id in others],
    )


def text_repos(store: Store, decision_ids: Collection[int]) -> set[int]:
    """Return the repositories that these decisions' texts were written about."""
    among = "IN (SELECT value FROM json_each(?))"
    query = f"SELECT repo_id FROM project_text_repos WHERE decision_id {among}"
    return set(store.column(query, [as_list(decision_ids)]))


def drop_text_repo(store: Store, repo_id: int) -> None:
    """Stop limiting names and outcomes to the audience of this repository."""
    store.execute("DELETE FROM project_text_repos WHERE repo_id = ?", [repo_id])


def texts_beyond(store: Store, repo_ids: Collection[int]) -> set[int]:
    """Return the decisions whose names, outcomes or summaries tell of another repository."""
    return set(
        store.column(
            "SELECT decision_id FROM ("
            "    SELECT decision_id, repo_id FROM project_text_repos UNION ALL "
            "    SELECT d.id, i.repo_id FROM decisions d "
            "    CROSS JOIN item_decisions a ON a.decision_id = d.id "
            "    CROSS JOIN items i ON i.id = a.item_id "
            "    WHERE d.action IN (SELECT value FROM json_each(?))) "
            "WHERE repo_id NOT IN (SELECT value FROM json_each(?))",
            [as_list(set(WRITTEN).intersection(get_args(ProjectEdit))), as_list(repo_ids)],
        )
    )


def project_edits(store: Store, restricted_ids: Collection[int]) -> list[Edit]:
    """Return the decisions about projects, oldest first, with the undone ones.

    A decision that moves an item or joins a project names the commits that move first, and its
    value is their number. The decisions in `restricted_ids` come without their texts.
    """
    rows = store.execute(
        "SELECT d.id, d.action, d.value, d.undone_at IS NOT NULL, a.item_id, a.position "
        "FROM decisions d CROSS JOIN item_decisions a ON a.decision_id = d.id "
        "WHERE d.action IN (SELECT value FROM json_each(?)) ORDER BY d.id, a.position",
        [as_list(get_args(ProjectEdit))],
    )
    edits = []
    for (decision_id, action, value, is_undone), group in groupby(rows, lambda row: row[:4]):
        held = [row[4:] for row in group]
        if action in WRITTEN:
            text = "" if decision_id in restricted_ids else value
            moved = inf if action == "start_project" else 0
        else:
            text, moved = "", int(value)
        edits.append(
            Edit(
                action,
                text,
                [item_id for item_id, position in held if position >= moved],
                [item_id for item_id, position in held if position < moved],
                bool(is_undone),
            )
        )
    return edits


def edit_ids_on(store: Store, item_ids: Collection[int]) -> list[int]:
    """Return the decisions about projects that are in force and name these items, newest first."""
    return store.column(
        "SELECT DISTINCT d.id FROM json_each(?) j "
        "CROSS JOIN item_decisions a ON a.item_id = j.value "
        "CROSS JOIN decisions d ON d.id = a.decision_id WHERE d.undone_at IS NULL "
        "AND +d.action IN (SELECT value FROM json_each(?)) ORDER BY d.id DESC",
        [as_list(item_ids), as_list(get_args(ProjectEdit))],
    )


def achievements(store: Store, identities: Collection[Identity]) -> list[Decision]:
    """Return the achievements in force that are recorded for these identities.

    Such a decision names one identity, and its value is the month, a space and the text.
    """
    own = {(name, email.lower()) for name, email in identities}
    return [
        each
        for each in decisions.by_action(store, ["achievement"])
        if any((name, email.lower()) in own for name, email in each.identities)
    ]
