"""Read what narratives need, and cache the texts that a language model wrote."""

from collections.abc import Collection

from bot.core import clock
from bot.store.connection import Store
from bot.store.tracker_reads import withdrawals

_KEEP_SECONDS, _RETRY_SECONDS = 400 * 86_400, 86_400


def items_with_notes(store: Store) -> set[int]:
    return set(store.column("SELECT item_id FROM item_edits WHERE note != ''"))


def record_summary_tickets(store: Store, decision_id: int, keys: Collection[str]) -> None:
    rows = [(decision_id, key) for key in keys]
    store.execute_many("INSERT INTO summary_tickets VALUES (?, ?)", rows)


def summary_tickets(store: Store, decision_id: int) -> set[str]:
    """Return the tickets whose words a kept summary may repeat."""
    return set(store.column("SELECT key FROM summary_tickets WHERE decision_id = ?", [decision_id]))


def decisions_version(store: Store) -> str:
    """Return a value that changes when anything is decided or undone.

    It also changes when a ticket is withdrawn, a repository is removed, or rewrites are cleared.
    """
    decided = store.value("SELECT coalesce(max(id), 0) || ' ' || count(undone_at) FROM decisions")
    removed = store.column("SELECT id FROM repos WHERE removed ORDER BY id")
    return f"{decided} {withdrawals(store)} {removed} {store.meta('rewrites_cleared')}"


def model_reply(store: Store, key: str, until: int | None = None) -> str | None:
    """Return a cached reply: with `until`, only if it is no newer than that `latest_reply`."""
    row = store.execute("SELECT text, reason, written_at FROM rewrites WHERE key = ?", [key])
    text, reason, written_at = row.fetchone() or (None, "", 0)
    if until is not None:
        return text if written_at <= until else None
    return None if reason and written_at < _now() - _RETRY_SECONDS else text


def latest_reply(store: Store) -> int:
    """Return when the newest reply was cached. Every later one gets a greater time."""
    return int(store.meta("latest_model_reply") or 0)


def save_model_reply(store: Store, key: str, text: str, *, is_answer: bool) -> None:
    """Cache a reply. What stands in for no answer lasts only a day."""
    written_at = max(_now(), latest_reply(store) + 1)
    store.set_meta("latest_model_reply", written_at)
    store.execute("DELETE FROM rewrites WHERE written_at < ?", [_now() - _KEEP_SECONDS])
    row = [key, text, "" if is_answer else "no answer", written_at]
    store.execute("INSERT OR REPLACE INTO rewrites VALUES (?, ?, ?, ?)", row)


def _now() -> int:
    return int(clock.now().timestamp())


def clear_rewrites(store: Store) -> None:
    store.execute("DELETE FROM rewrites")
    store.set_meta("rewrites_cleared", (store.meta("rewrites_cleared") or 0) + 1)


def requests_on(store: Store, day: str) -> int:
    return int(store.value("SELECT requests FROM model_requests WHERE day = ?", [day]) or 0)


def count_requests(store: Store, day: str, change: int) -> None:
    store.execute(
        "INSERT INTO model_requests VALUES (?1, ?2) "
        "ON CONFLICT (day) DO UPDATE SET requests = requests + ?2",
        [day, change],
    )
