"""Read and write people: which identities are one person, and what they are called."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from pydantic_core import from_json

from bot.core.records import Identity
from bot.store.connection import Store, as_list


class Person(NamedTuple):
    # Lasts only while the same identities are joined. Buttons and decisions use `key`.
    id: int
    key: str
    name: str
    emails: tuple[str, ...]
    is_bot: bool
    is_ai: bool
    hidden: bool = False


class ActiveIdentity(NamedTuple):
    id: int
    key: str
    identity: Identity
    person_id: int | None
    commits: int
    coauthored: int


def people_by_id(store: Store, person_ids: Collection[int]) -> dict[int, Person]:
    source = "FROM people WHERE id IN (SELECT value FROM json_each(?))"
    rows = store.many_rows(Person._fields, source, [as_list(person_ids)])
    return {
        person_id: Person(person_id, key, name, tuple(from_json(emails)), *map(bool, flags))
        for person_id, key, name, emails, *flags in rows
    }


def person_ids_of(store: Store, identity_ids: Collection[int]) -> dict[int, int]:
    source = "FROM identities WHERE id IN (SELECT value FROM json_each(?))"
    return dict(store.many_rows(("id", "person_id"), source, [as_list(identity_ids)]))


def person_id_by_key(store: Store, key: str) -> int | None:
    found: int | None = store.value("SELECT person_id FROM identities WHERE key = ?", [key])
    return found


def person_ids_by_email(store: Store, email: str) -> list[int]:
    """Return the people with this address, in their commits or through a `.mailmap`."""
    query = "SELECT person_id FROM person_terms WHERE term = ?1 AND instr(?1, '@') ORDER BY 1"
    return store.column(query, [email.strip().lower()])


def users_of_address(store: Store, email: str) -> dict[Identity, int]:
    """Return the identities with published work that have this address, each with its person."""
    rows = store.execute(
        "SELECT name, email, person_id FROM identities "
        "WHERE email = ? COLLATE NOCASE AND person_id IS NOT NULL ORDER BY email, name",
        [email],
    )
    return {Identity(name, email): person_id for name, email, person_id in rows}


def identity_by_key(store: Store, key: str) -> Identity | None:
    row = store.execute("SELECT name, email FROM identities WHERE key = ?", [key]).fetchone()
    return Identity(*row) if row else None


def all_identities(store: Store) -> dict[int, Identity]:
    """Return every identity, even one that only merged or whose commits left every branch."""
    rows = store.execute("SELECT id, name, email FROM identities")
    return {identity_id: Identity(name, email) for identity_id, name, email in rows}


def commits_by_identity(
    store: Store, person_id: int, repo_ids: Collection[int]
) -> dict[Identity, int]:
    """Return the commit count of each of the person's identities, the busiest first."""
    rows = store.execute(
        "SELECT name, email, sum(commits) FROM identities CROSS JOIN activity ON identity_id = id "
        "WHERE person_id = ? AND repo_id IN (SELECT value FROM json_each(?)) "
        "GROUP BY id ORDER BY 3 DESC, email, name",
        [person_id, as_list(repo_ids)],
    )
    return {Identity(name, email): commits for name, email, commits in rows}


def identities_of(store: Store, person_ids: Collection[int]) -> dict[int, Identity]:
    rows = store.execute(
        "SELECT id, name, email FROM identities "
        "WHERE person_id IN (SELECT value FROM json_each(?)) ORDER BY email, name",
        [as_list(person_ids)],
    )
    return {identity_id: Identity(name, email) for identity_id, name, email in rows}


def commit_counts(store: Store, repo_ids: Collection[int]) -> dict[int, int]:
    """Return the commit count of every person credited in these repositories."""
    return dict(
        store.execute(
            "SELECT person_id, sum(commits) FROM activity "
            "CROSS JOIN identities ON id = identity_id "
            "WHERE repo_id IN (SELECT value FROM json_each(?)) GROUP BY person_id",
            [as_list(repo_ids)],
        )
    )


def repos_of(store: Store, person_id: int) -> list[int]:
    return store.column(
        "SELECT DISTINCT repo_id FROM identities CROSS JOIN activity ON identity_id = id "
        "WHERE person_id = ?",
        [person_id],
    )


def search_terms(
    store: Store, unseen_repo_ids: Collection[int], containing: str = ""
) -> list[tuple[int, str]]:
    """Return the terms of everyone who is not hidden and has work outside these repositories."""
    rows = store.many_rows(
        ("person_id", "term"),
        "FROM person_terms WHERE instr(term, ?2) "
        "AND person_id NOT IN (SELECT id FROM people WHERE hidden) AND (?1 = '[]' OR "
        "person_id IN (SELECT person_id FROM activity CROSS JOIN identities ON id = identity_id "
        "              WHERE repo_id NOT IN (SELECT value FROM json_each(?1))))",
        [as_list(unseen_repo_ids), containing],
    )
    return list(rows)


def hidden_search_terms(store: Store) -> list[tuple[int, str]]:
    return store.execute(
        "SELECT id, term FROM people CROSS JOIN person_terms ON person_id = id WHERE hidden"
    ).fetchall()


def hidden_person_ids(store: Store) -> set[int]:
    return set(store.column("SELECT id FROM people WHERE hidden"))


def active_identities(store: Store) -> list[ActiveIdentity]:
    rows = store.execute(
        "SELECT id, key, name, email, person_id, sum(commits), sum(coauthored) "
        "FROM activity CROSS JOIN identities ON id = identity_id GROUP BY identity_id"
    )
    return [
        ActiveIdentity(identity_id, key, Identity(name, email), *rest)
        for identity_id, key, name, email, *rest in rows
    ]


def assign_identities(store: Store, person_ids: Mapping[int, int]) -> None:
    """Set the person of these identities, unset it for the rest, and delete people with none."""
    before = dict(store.execute("SELECT id, person_id FROM identities WHERE person_id IS NOT NULL"))
    changed = {each for each, _ in before.items() ^ person_ids.items()}
    store.execute_many(
        "UPDATE identities SET person_id = ? WHERE id = ?",
        [(person_ids.get(identity_id), identity_id) for identity_id in changed],
    )
    gone = [(each,) for each in set(before.values()) - set(person_ids.values())]
    store.execute_many("DELETE FROM people WHERE id = ?", gone)
    store.execute_many("DELETE FROM person_terms WHERE person_id = ?", gone)


def save_person(store: Store, person: Person, terms: Iterable[str]) -> None:
    store.execute(
        "INSERT OR REPLACE INTO people VALUES (?, ?, ?, ?, ?, ?, ?)",
        [*person[:3], as_list(person.emails), *person[4:]],
    )
    store.execute("DELETE FROM person_terms WHERE person_id = ?", [person.id])
    store.execute_many("INSERT INTO person_terms VALUES (?, ?)", [(person.id, t) for t in terms])


def set_hidden(store: Store, person_ids: Collection[int]) -> None:
    store.execute(
        "UPDATE people SET hidden = NOT hidden "
        "WHERE hidden != (id IN (SELECT value FROM json_each(?)))",
        [as_list(person_ids)],
    )
