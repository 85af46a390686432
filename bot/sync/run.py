"""One `contribot sync`: add what was asked for, then bring the chosen repositories up to date."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bot.core.english import count_of
from bot.core.errors import ContribotError
from bot.core.records import Tip
from bot.core.trackers import Tracker
from bot.settings import Settings
from bot.settings.forge_servers import forge_servers
from bot.sources.forges.errors import OutOfTime
from bot.store import Store, descriptions, open_store, orgs, repos
from bot.store.locks import exclusive
from bot.store.orgs import Org
from bot.store.repos import Repo
from bot.sync.all_repos import Failed, SyncTarget, describe, update_repos
from bot.sync.fetching import Fetcher, fetching
from bot.sync.forgetting import finish_forgetting
from bot.sync.learning import learn_from_new_tags
from bot.sync.one_repo import Synced
from bot.sync.progress import Progress
from bot.sync.reanalyse import refresh_stale
from bot.sync.removal import finish_removals
from bot.sync.repo_registry import find_missing_pages, follow, follow_listed, recognise
from bot.sync.source_lookup import Source, inspect_source
from bot.sync.tickets import sync_tickets

if TYPE_CHECKING:
    from bot.sync.forges import ForgeSync

__all__ = ["Failed", "OrgChoice", "Synced", "run_sync", "sources_lock"]

# Past this many repositories, those with nothing new get no line of their own.
_MAX_LINES = 10
_PAUSES = "forge_pauses"


class OrgChoice(NamedTuple):
    """An organisation or group to follow. A filter that is None keeps its stored value."""

    name: str
    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None
    forks: bool | None = None
    forge: str = "github"


@contextmanager
def sources_lock(store: Store, progress: Progress) -> Iterator[None]:
    """Hold the lock that lets one run at a time use the mirrors and the forges' rate limits."""
    waiting = "Waiting for another sync of this database to finish."
    with exclusive(store.path, "sources", on_wait=lambda: progress.note(waiting)):
        yield


def run_sync(
    settings: Settings,
    progress: Progress,
    sources: Sequence[str] = (),
    name: str | None = None,
    org: OrgChoice | None = None,
    *,
    rebuild: bool = False,
) -> list[Synced | Failed]:
    """Sync the given sources and organisation or, with neither, everything that is followed.

    Each result is also reported to `progress`.
    """
    inspected = [inspect_source(text, settings) for text in sources]
    with ExitStack() as resources:
        run = _SyncRun(settings, progress, resources, is_adding=bool(inspected or org))
        if org:
            run.choose_org(org)
        if inspected:
            run.choose_sources(inspected, name)
        elif not org:
            run.choose_all()
        return run.finish(rebuild)


class _SyncRun:
    def __init__(
        self, settings: Settings, progress: Progress, resources: ExitStack, *, is_adding: bool
    ) -> None:
        self._settings = settings
        self._progress = progress
        self._resources = resources
        self._is_adding = is_adding
        self._has_database = settings.db.exists()
        self._targets: dict[int, Tip | None] = {}
        # The sources given to this run, whose addresses may hold a password.
        self._typed: dict[str, Source] = {}
        self._results: list[Synced | Failed] = []
        self._servers = forge_servers(settings)
        self._forges: dict[str, ForgeSync] = {}
        # Those that their forge was too slow to list before git was read.
        self._unlisted: list[Org] = []
        # When each rate limit ends, by forge and by whether a token was sent.
        self._pauses: dict[str, float] = {}
        # A new database is made only once something is known to be worth adding.
        if self._has_database or not is_adding:
            self._pauses |= json.loads(self._store.meta(_PAUSES) or "{}")

    @cached_property
    def _store(self) -> Store:
        store = self._resources.enter_context(open_store(self._settings.db, create=self._is_adding))
        self._resources.enter_context(sources_lock(store, self._progress))
        descriptions.set_kept(store, is_on=self._settings.reads_descriptions)
        self._has_database = True
        return store

    @cached_property
    def _fetcher(self) -> Fetcher:
        return self._resources.enter_context(fetching(self._settings))

    def _forge(self, forge: str) -> "ForgeSync":
        if forge not in self._forges:
            from bot.sources.forges.connect import connect
            from bot.sync.forges import ForgeSync

            server = self._servers[forge]
            caller = f"{forge} {'token' if server.token else 'anonymous'}"
            api = self._resources.enter_context(
                closing(connect(server, self._pauses.get(caller, 0)))
            )
            self._resources.callback(lambda: self._save_pause(caller, api.limited_until))
            self._forges[forge] = ForgeSync(api, server, self._settings, self._progress)
        return self._forges[forge]

    def _forges_of(self, hosted: Sequence[Repo]) -> list["ForgeSync"]:
        """Return the forges that host any of these repositories, and that there is a token for."""
        return [
            self._forge(server.forge)
            for server in self._servers.values()
            if server.token and any(server.path_of(repo.web_url) for repo in hosted)
        ]

    def _save_pause(self, caller: str, until: float) -> None:
        self._pauses[caller] = until
        # On a connection of its own, since one that was opened after the forge's is closed by now.
        if self._has_database and until:
            with open_store(self._settings.db) as store:
                store.set_meta(_PAUSES, json.dumps(self._pauses))

    def choose_sources(self, sources: Sequence[Source], name: str | None) -> None:
        """Select these sources and add new ones. A remote is added only once it has answered."""
        known = repos.all_repos(self._store, removed_too=True) if self._has_database else []
        asked = {
            source: self._fetcher.ask(source.address, self._branch(known, source, name))
            for source in sources
            if source.is_mirrored
        }
        for source in sources:
            try:
                tip = asked[source].result() if source.is_mirrored else None
            except ContribotError as error:
                self._record_failure(source, recognise(known, source), str(error))
                continue
            self._targets[follow(self._store, self._settings, source, name).id] = tip
            self._typed[source.location] = source

    def _branch(self, known: Sequence[Repo], source: Source, name: str | None) -> str:
        repo = recognise(known, source)
        named = self._settings.repo(name or (repo.name if repo else source.address.name))
        return named.branch or (repo.settings_in(self._settings).branch if repo else "")

    def _record_failure(self, source: Source, repo: Repo | None, error: str) -> None:
        if repo and repo.source == source.location and not repo.removed:
            repos.update_repo(self._store, repo.id, error=error)
        elif source.shorthand:
            error = f"There is no folder {source.shorthand}, and {error}"
        self._results.append(Failed(source.address.name, error))
        self._progress.note(error)

    def choose_org(self, choice: OrgChoice) -> None:
        known = orgs.all_orgs(self._store) if self._has_database else []
        same = (
            o for o in known if (o.name.lower(), o.forge) == (choice.name.lower(), choice.forge)
        )
        org = next(same, Org(choice.name, forge=choice.forge))
        org = org._replace(
            include=org.include if choice.include is None else choice.include,
            exclude=org.exclude if choice.exclude is None else choice.exclude,
            forks=org.forks if choice.forks is None else choice.forks,
        )
        self._list(org, is_new_choice=True)

    def choose_all(self) -> None:
        find_missing_pages(self._store, self._settings)
        followed = orgs.all_orgs(self._store)
        self._unlisted = [org for org in followed if not self._list_followed(org, may_wait=True)]
        self._targets = {r.id: self._targets.get(r.id) for r in repos.all_repos(self._store)}
        if not (self._targets or followed):
            finish_removals(self._store, self._settings, self._progress)
            finish_forgetting(self._store, self._settings, self._progress)
            raise ContribotError("No repository is followed yet: run `contribot sync PATH`.")

    def _list_followed(self, org: Org, *, may_wait: bool) -> bool:
        """Pick up the organisation's new repositories. Return False if that must wait for git."""
        try:
            self._list(org, is_new_choice=False)
        except ContribotError as error:
            if may_wait and isinstance(error, OutOfTime):
                return False
            orgs.save_org(self._store, org._replace(error=str(error)))
            self._results.append(Failed(org.name, str(error)))
            self._progress.note(f"{org.name}: new repositories were not looked for. {error}")
        return True

    def _list(self, org: Org, *, is_new_choice: bool) -> None:
        server = self._servers[org.forge]
        listed = self._forge(org.forge).listing(org, has_time_limit=not is_new_choice)
        if is_new_choice and not listed:
            raise ContribotError(
                f"No repository of {org.name} was found: check the patterns, that "
                f"{org.forge.upper()}_TOKEN may read its private ones, and if you need --forks."
            )
        with self._store.writing():
            orgs.save_org(self._store, org._replace(error=""))
            found = follow_listed(self._store, self._settings, server, listed, self._progress)
        self._targets |= {repo_id: each.tip for repo_id, each in found.items()}

    def finish(self, rebuild: bool) -> list[Synced | Failed]:
        if not self._has_database:
            return self._results
        store, settings, progress = self._store, self._settings, self._progress
        store.tune_for_bulk_writes()
        self._update(self._targets.keys(), rebuild)
        for forge in self._forges.values():
            forge.read_postponed(store)
        done = set(self._targets)
        for org in self._unlisted:
            self._list_followed(org, may_wait=False)
        self._update(self._targets.keys() - done, rebuild)
        refresh_stale(store, settings)
        finish_removals(store, settings, progress)
        sync_tickets(store, settings, self._trackers(), progress)
        finish_forgetting(store, settings, progress)
        learn_from_new_tags(store, settings, progress)
        return self._results

    def _update(self, repo_ids: Collection[int], rebuild: bool) -> None:
        if not repo_ids:
            return
        store, settings, progress = self._store, self._settings, self._progress
        targets = [
            SyncTarget(repo, self._targets[repo.id], self._typed.get(repo.source))
            for repo in repos.all_repos(store)
            if repo.id in repo_ids
        ]
        is_long = len(targets) > _MAX_LINES
        updates = update_repos(
            store, settings, targets, self._fetcher, self._read_pulls, progress, rebuild
        )
        quiet = failed = 0
        for result in updates:
            self._results.append(result)
            is_quiet = isinstance(result, Synced) and not (result.added or result.dropped)
            quiet += is_quiet
            failed += isinstance(result, Failed)
            if not (is_long and is_quiet):
                progress.note(describe(result))
        if is_long:
            progress.note(
                f"{count_of(len(targets), 'repository', 'repositories')}: "
                f"{len(targets) - quiet - failed:,} updated, {quiet:,} with nothing new, "
                f"{failed:,} failed."
            )

    def _read_pulls(self, repo: Repo) -> None:
        for forge in self._forges_of([repo]):
            forge.read(self._store, repo)

    def _trackers(self) -> list[Tracker]:
        """Return the issue trackers of the forges that there is a token for."""
        followed = repos.all_repos(self._store)
        return [forge.issues(self._store) for forge in self._forges_of(followed)]
