"""The tickets that items name, and what forges and trackers say of them."""

from collections.abc import Collection

from bot.core.tickets import Ticket
from bot.store.connection import Store, as_list


def ticket_keys_of(store: Store, item_ids: Collection[int]) -> list[tuple[int, int, str]]:
    """Return the id, repository and space-separated keys of those items that name a ticket."""
    return list(
        store.many_rows(
            ("t.item_id", "i.repo_id", "t.keys"),
            "FROM json_each(?) j CROSS JOIN item_tickets t ON t.item_id = j.value "
            "CROSS JOIN items i ON i.id = t.item_id",
            [as_list(item_ids)],
        )
    )


def tickets_with_ancestors(
    store: Store, keys: Collection[str], repo_ids: Collection[int]
) -> dict[str, Ticket]:
    """Return the known tickets with these keys, and their parents and milestones, by key.

    The issues of other repositories than these are left out.
    """
    columns = ", ".join(f"t.{column}" for column in Ticket._fields)
    is_visible = "(t.repo_id IS NULL OR t.repo_id IN (SELECT value FROM json_each(?2)))"
    rows = store.execute(
        f"WITH RECURSIVE found AS (SELECT {columns} FROM json_each(?1) j "
        f"    CROSS JOIN tickets t ON t.key = j.value WHERE {is_visible} "
        f"UNION SELECT {columns} FROM found f "
        f"    CROSS JOIN tickets t ON t.key IN (f.parent, f.milestone) WHERE {is_visible}) "
        "SELECT * FROM found",
        [as_list(keys), as_list(repo_ids)],
    )
    return {row[0]: Ticket._make(row) for row in rows}


def repos_of_tickets(store: Store, keys: Collection[str]) -> set[int]:
    """Return the repositories whose issues or milestones these are."""
    among = "IN (SELECT value FROM json_each(?))"
    query = f"SELECT repo_id FROM tickets WHERE repo_id IS NOT NULL AND key {among}"
    return set(store.column(query, [as_list(keys)]))
