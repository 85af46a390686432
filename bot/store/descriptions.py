"""Keep the descriptions of pull requests and tickets, while a language model is to read them."""

from collections.abc import Collection

from bot.analysis.descriptions import description_in
from bot.store.connection import Store, as_list
from bot.store.forgotten import Forgotten

_ARE_KEPT = "descriptions_kept"
# The identities `n` of the forge account that `own` belongs to, or with no account, of its address.
_OF_SAME_ACCOUNT = (
    "LEFT JOIN logins l ON l.email = lower(own.email) "
    "LEFT JOIN logins same ON same.login = l.login "
    "CROSS JOIN identities n ON n.email = coalesce(same.email, own.email) COLLATE NOCASE"
)


def are_kept(store: Store) -> bool:
    return bool(store.meta(_ARE_KEPT))


def set_kept(store: Store, *, is_on: bool) -> None:
    """Have every pull request and ticket read again, or delete their descriptions."""
    if are_kept(store) == is_on:
        return
    with store.writing():
        store.set_meta(_ARE_KEPT, is_on)
        if is_on:
            store.execute("UPDATE forge_repos SET state = NULL")
            store.execute("UPDATE tickets SET read_at = 0")
        else:
            for table in ("pulls", "tickets"):
                store.execute(f"UPDATE {table} SET description = '' WHERE description != ''")


def to_keep(store: Store, forgotten: Forgotten, description: str) -> str:
    """Return the part of a description that is stored."""
    if not (description and are_kept(store)):
        return ""
    return description_in(description, forgotten.redact if forgotten else str)


def erase_from_descriptions(store: Store, forgotten: Forgotten) -> None:
    """Remove forgotten people's names from the stored descriptions."""
    with store.writing():
        for table, key, marks in (("pulls", "repo_id, number", "?, ?"), ("tickets", "key", "?")):
            rows = store.execute(f"SELECT description, {key} FROM {table} WHERE description != ''")
            store.execute_many(
                f"UPDATE {table} SET description = ? WHERE ({key}) = ({marks})",
                [
                    (after, *row)
                    for before, *row in rows.fetchall()
                    if (after := forgotten.redact(before)) != before
                ],
            )


def of_pull(store: Store, item_id: int, withheld_ids: Collection[int]) -> str:
    """Return the description of the item's pull request, unless a withheld item is part of it."""
    return str(
        store.value(
            "SELECT p.description FROM items i "
            "CROSS JOIN pulls p ON p.repo_id = i.repo_id AND p.number = i.pull_number "
            "WHERE i.id = ? AND NOT EXISTS (SELECT 1 FROM json_each(?) j CROSS JOIN items w "
            "    ON w.id = j.value WHERE w.repo_id = p.repo_id AND w.pull_number = p.number)",
            [item_id, as_list(withheld_ids)],
        )
        or ""
    )


def count_pulls_of(store: Store, identity_ids: Collection[int]) -> int:
    """Return how often these identities' accounts opened a pull request or were assigned to one."""
    query = (
        "SELECT count(*) FROM pull_people WHERE identity_id IN ("
        "    SELECT n.id FROM json_each(?) j CROSS JOIN identities own ON own.id = j.value "
        f"    {_OF_SAME_ACCOUNT})"
    )
    return int(store.value(query, [as_list(identity_ids)])) if identity_ids else 0


def people_of_pull(store: Store, item_id: int) -> set[int]:
    """Return the people who opened the item's pull request or were assigned to it."""
    # A no-reply address that has no work of its own is nobody's, but its account may be.
    return set(
        store.column(
            "SELECT n.person_id FROM items i "
            "CROSS JOIN pull_people p ON p.repo_id = i.repo_id AND p.number = i.pull_number "
            f"CROSS JOIN identities own ON own.id = p.identity_id {_OF_SAME_ACCOUNT} "
            "WHERE i.id = ?1 UNION SELECT n.person_id FROM items i "
            "CROSS JOIN pulls p ON p.repo_id = i.repo_id AND p.number = i.pull_number "
            "CROSS JOIN accounts a ON a.id = p.author_id CROSS JOIN logins l ON l.login = a.login "
            "CROSS JOIN identities n ON n.email = l.email COLLATE NOCASE WHERE i.id = ?1",
            [item_id],
        )
    ) - {None}
