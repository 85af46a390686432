"""Write and read what the content of changed files shows."""

from collections.abc import Iterable, Mapping, Sequence

from bot.core.records import FileContent
from bot.store.connection import Store, as_list


def replace(store: Store, contents: Mapping[int, Sequence[FileContent]]) -> None:
    """Store the contents of these commits, given by id, in place of any that they had."""
    store.execute(
        "DELETE FROM file_contents WHERE commit_id IN (SELECT value FROM json_each(?))",
        [as_list(contents)],
    )
    # Two paths can become one when their control characters or forgotten names are removed.
    store.execute_many(
        "INSERT OR IGNORE INTO file_contents VALUES (?, ?, ?, ?, ?, ?)",
        [(commit_id, *each) for commit_id, of_commit in contents.items() for each in of_commit],
    )


def by_commit_id(store: Store, commit_ids: Iterable[int]) -> dict[int, list[FileContent]]:
    found: dict[int, list[FileContent]] = {}
    for commit_id, path, is_generated, *rest in store.execute(
        "SELECT f.* FROM json_each(?) j CROSS JOIN file_contents f ON commit_id = j.value",
        [as_list(commit_ids)],
    ):
        content = FileContent(path, bool(is_generated), *rest)
        found.setdefault(commit_id, []).append(content)
    return found


def in_commits(store: Store, shas: Iterable[str]) -> list[FileContent]:
    """Return what these commits show of each path, without notebooks' lines or entries."""
    query = (
        "SELECT DISTINCT f.path, is_generated, language FROM json_each(?) j "
        "CROSS JOIN commits c ON sha = j.value CROSS JOIN file_contents f ON commit_id = c.id"
    )
    return [FileContent(*row) for row in store.execute(query, [as_list(shas)])]


def at_paths(store: Store, repo_id: int, paths: Iterable[str]) -> list[FileContent]:
    """Return what a repository's published commits show of these paths, likewise."""
    query = (
        "SELECT DISTINCT f.path, is_generated, language FROM json_each(?) j "
        "CROSS JOIN file_contents f ON f.path = j.value AND (is_generated OR language != '') "
        "CROSS JOIN live_entries e ON e.commit_id = f.commit_id AND e.repo_id = ?"
    )
    return [FileContent(*row) for row in store.execute(query, [as_list(paths), repo_id])]
