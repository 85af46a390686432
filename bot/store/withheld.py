"""Read which items are withheld, and what they say."""

from collections.abc import Collection
from typing import NamedTuple

from bot.store.connection import Store, as_list
from bot.store.items import commits_of_items


class ItemTexts(NamedTuple):
    # Both the titles that the analysis gave and those that people gave.
    titles: set[str]
    subjects: set[str]
    branches: set[str]


def item_ids(store: Store) -> set[int]:
    return set(
        store.column(
            "SELECT i.id FROM item_edits e CROSS JOIN live_items i ON i.id = e.item_id "
            "WHERE e.withheld"
        )
    )


def texts_of(store: Store, ids: Collection[int]) -> ItemTexts:
    """Return what these items say, with the subjects of withheld commits that are in no item."""
    subjects = {each.subject for held in commits_of_items(store, ids).values() for each in held}
    rows = store.execute(
        "SELECT i.title, e.title, i.branch FROM json_each(?) j "
        "CROSS JOIN items i ON i.id = j.value LEFT JOIN item_edits e ON e.item_id = i.id",
        [as_list(ids)],
    ).fetchall()
    return ItemTexts(
        {title for row in rows for title in row[:2] if title},
        subjects | _subjects_without_item(store),
        {branch for _, _, branch in rows if branch},
    )


def _subjects_without_item(store: Store) -> set[str]:
    """Return the withheld subjects that a force push or a repository's removal left in no item."""
    # With `max`, SQLite takes the other columns from each commit's latest decision.
    return set(
        store.column(
            "SELECT c.subject FROM ("
            "    SELECT m.fingerprint, d.value, max(d.id) AS id FROM decisions d "
            "    CROSS JOIN decision_commits m ON m.decision_id = d.id "
            "    WHERE d.action = 'withhold' AND d.undone_at IS NULL GROUP BY m.fingerprint"
            ") latest CROSS JOIN commits c ON c.fingerprint = latest.fingerprint "
            "WHERE latest.value != '' "
            "AND NOT EXISTS (SELECT 1 FROM item_decisions WHERE decision_id = latest.id)"
        )
    )
