"""The repositories that are followed, and their `.mailmap` files."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from bot.analysis.people import MailmapEntry
from bot.settings import RepoSettings, Settings
from bot.settings.model import is_repo_pattern
from bot.store.connection import Store


class Repo(NamedTuple):
    id: int
    name: str
    source: str
    web_url: str
    forge: str
    # Empty until its first sync is published.
    head: str
    shallow_edge: str
    timezone: str
    attributes: str
    synced_at: int | None
    error: str
    notice: str
    removed: bool
    # An older format stored its commits, and no sync has read them all again yet.
    needs_reread: bool = False
    # Of the git tags that its stored releases were made from.
    tags_hash: str = ""
    # The latest first.
    former_names: tuple[str, ...] = ()
    # Its names without their owner, in lower case, except those that are another's whole name.
    short_names: tuple[str, ...] = ()

    @property
    def is_mirrored(self) -> bool:
        """Return whether the source is a URL, as opposed to a folder that is read directly."""
        return not self.source.startswith("/")

    def settings_in(self, settings: Settings) -> RepoSettings:
        """Return the repository's settings.

        Those under a former name still apply, so that a rename lifts no restriction. A restriction
        under a short name applies too, but a branch does not: several owners may use that name.
        """
        named = [settings.repo(name) for name in (self.name, *self.former_names)]
        limits = next(iter(self.restrictions_in(settings)), named[0])
        branch = next((each.branch for each in named if each.branch), "")
        return limits if branch == limits.branch else limits.model_copy(update={"branch": branch})

    def restrictions_in(self, settings: Settings) -> list[RepoSettings]:
        """Return the restriction under its own name or else those of every pattern that it matches.

        An audience must pass them all, so that a wide pattern never opens what a narrow one closes.
        """
        limits = {
            key: each for key, each in settings.repos.items() if each.members or each.channels
        }
        if not limits:
            return []
        sections = map(settings.repo, (self.name, *self.former_names, *self.short_names))
        return [each for each in sections if each.members or each.channels][:1] or [
            each for key, each in limits.items() if is_repo_pattern(key) and self.matches(key)
        ]

    def matches(self, entry: str) -> bool:
        """Return whether a name or a pattern fits any of its names, with or without the owner."""
        wanted, names = entry.lower(), [each.lower() for each in (self.name, *self.former_names)]
        if not is_repo_pattern(wanted):
            return wanted in names or wanted in self.short_names
        return any(fnmatchcase(e, wanted) for name in names for e in (name, *name_endings(name)))


def all_repos(store: Store, *, removed_too: bool = False) -> list[Repo]:
    """Return the repositories in the order added, which decides where a common commit counts."""
    return _load(store, "? OR NOT removed", removed_too)


def get_repo(store: Store, repo_id: int) -> Repo:
    return _load(store, "id = ?", repo_id)[0]


def _load(store: Store, condition: str, parameter: object) -> list[Repo]:
    former: dict[int, tuple[str, ...]] = {}
    # One statement, so that a concurrent rename cannot separate a name from the former ones.
    rows = {}
    for *row, former_name in store.execute(
        f"SELECT r.*, f.name FROM (SELECT {', '.join(Repo._fields[:-2])} FROM repos "
        f"WHERE {condition}) r LEFT JOIN former_names f ON repo_id = r.id ORDER BY r.id, f.id DESC",
        [parameter],
    ):
        rows[row[0]] = row
        if former_name:
            former[row[0]] = (*former.get(row[0], ()), former_name)
    taken = {name.lower() for name in store.column("SELECT name FROM repos WHERE NOT removed")}
    found = []
    for repo_id, row in rows.items():
        former_names = former.get(repo_id, ())
        short = [each for name in (row[1], *former_names) for each in name_endings(name)]
        found.append(Repo._make((*row, former_names, tuple(s for s in short if s not in taken))))
    return found


def name_endings(name: str) -> list[str]:
    """Return what follows each slash of a name, in lower case, the longest first."""
    parts = name.lower().split("/")
    return ["/".join(parts[start:]) for start in range(1, len(parts))]


def add_former_name(store: Store, repo_id: int, name: str) -> None:
    store.db.table("former_names").insert({"repo_id": repo_id, "name": name}, replace=True)


def add_repo(store: Store, name: str, source: str) -> int:
    added = store.execute("INSERT INTO repos (name, source) VALUES (?, ?)", [name, source])
    return int(added.lastrowid or 0)


def update_repo(store: Store, repo_id: int, **columns: object) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    store.execute(f"UPDATE repos SET {assignments} WHERE id = :id", {**columns, "id": repo_id})


def mailmap(store: Store, repo_id: int | None = None) -> list[MailmapEntry]:
    """Return the `.mailmap` entries of one repository, or of all."""
    rows = store.execute(
        "SELECT m.name, email, commit_name, commit_email "
        "FROM mailmap m JOIN repos r ON r.id = repo_id "
        "WHERE coalesce(repo_id = ?, true) ORDER BY r.name, position",
        [repo_id],
    )
    return [MailmapEntry(*row) for row in rows]


def replace_mailmap(store: Store, repo_id: int, entries: Sequence[MailmapEntry]) -> None:
    store.execute("DELETE FROM mailmap WHERE repo_id = ?", [repo_id])
    store.execute_many(
        "INSERT INTO mailmap VALUES (?, ?, ?, ?, ?, ?)",
        ((repo_id, position, *entry) for position, entry in enumerate(entries)),
    )
