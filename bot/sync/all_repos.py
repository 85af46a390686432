"""Fetch repositories in parallel, and store each one's history as it arrives."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import NamedTuple

from bot.analysis.people import parse_mailmap
from bot.core.english import count_of
from bot.core.errors import ContribotError
from bot.core.records import Tip
from bot.settings import Settings
from bot.sources.git import GitRepository
from bot.sources.git.mirror import Update
from bot.sources.git.remote import Transfer
from bot.store import Store, repos
from bot.store.repos import Repo
from bot.sync.fetching import Fetcher, mirror_folder
from bot.sync.one_repo import Synced, sync_history
from bot.sync.progress import Progress
from bot.sync.reanalyse import refresh_outdated, refresh_stale
from bot.sync.rewritten_history import DecisionTracker
from bot.sync.source_lookup import Source, address_in

_EMPTY = "It has no commits at present."
_TRANSFER_POLL_SECONDS = 0.2


class Failed(NamedTuple):
    name: str
    error: str


class SyncTarget(NamedTuple):
    repo: Repo
    # The tip of its branch, if this run has already asked for it, which saves a request.
    tip: Tip | None
    typed: Source | None


def describe(result: Synced | Failed) -> str:
    if isinstance(result, Failed):
        return f"{result.name}: {result.error}"
    news = count_of(result.added, "new commit") if result.added else "nothing new"
    if result.new_releases and not result.added:
        news = count_of(result.new_releases, "new release")
    gone = f", {result.dropped:,} gone from the branch" if result.dropped else ""
    return f"{result.name}: {news}{gone}. {result.notice}".rstrip()


def update_repos(
    store: Store,
    settings: Settings,
    targets: Sequence[SyncTarget],
    fetcher: Fetcher,
    read_pulls: Callable[[Repo], None],
    progress: Progress,
    rebuild: bool,
) -> Iterator[Synced | Failed]:
    """Sync each target and yield its result. A failure is recorded and stops no other."""
    any_skipped = False
    tracker = DecisionTracker(store, progress)
    for repo, fetch in _fetched_repos(settings, targets, fetcher, progress):
        try:
            update = fetch.result() if fetch else None
            if repos.get_repo(store, repo.id).removed:
                continue
            progress.stage(f"Reading the history of {repo.name}", "commits")
            # Pull requests come first, so that new commits are analysed once, with them.
            read_pulls(repo)
            repo = repos.get_repo(store, repo.id)
            if update:
                notice = _notice_if_unchanged(settings, repo, update, rebuild)
            else:
                # For a single folder, this check would cost more than it saves.
                may_skip = len(targets) > 1 and not rebuild
                notice = "" if may_skip and _is_folder_current(store, settings, repo) else None
            if notice is not None:
                now = int(time.time())
                repos.update_repo(store, repo.id, synced_at=now, error="", notice=notice)
                any_skipped = True
                yield Synced(repo.name, 0, 0, notice)
                continue
            folder = mirror_folder(settings, repo.source) if update else Path(repo.source)
            git = GitRepository(folder, must_be_root=True)
            synced = sync_history(store, settings, repo.id, git, progress, rebuild=rebuild)
            yield synced
            if synced.dropped:
                tracker.report_lost_decisions()
        except ContribotError as error:
            repos.update_repo(store, repo.id, error=str(error))
            yield Failed(repo.name, str(error))
        refresh_stale(store, settings)
    if any_skipped:
        # Once for all of them: settings, a model or news from a forge may have changed a month.
        progress.stage("Analysing history again", "months")
        refresh_outdated(store, settings, progress)


def _fetched_repos(
    settings: Settings, targets: Sequence[SyncTarget], fetcher: Fetcher, progress: Progress
) -> Iterator[tuple[Repo, Future[Update] | None]]:
    """Start the fetches, then yield the folders in order and each mirror as its fetch ends."""
    fetches = {}
    for repo, tip, typed in targets:
        if repo.is_mirrored:
            address = typed.address if typed else address_in(settings, repo.source)
            fetches[fetcher.fetch(address, repo.settings_in(settings).branch, tip)] = repo
    yield from ((target.repo, None) for target in targets if not target.repo.is_mirrored)
    while fetches:
        for fetch in _wait_for_any(fetches, fetcher, progress):
            yield fetches.pop(fetch), fetch


def _wait_for_any(
    fetches: Mapping[Future[Update], Repo], fetcher: Fetcher, progress: Progress
) -> set[Future[Update]]:
    """Return the fetches that have ended, and show the progress of the first until one has."""
    first, *others = fetches.values()
    task = f"{'Fetching' if first.head else 'Cloning'} {first.name}"
    description = f"{task}, with {len(others):,} more to come" if others else task
    progress.stage(description)
    shown = Transfer("", 0, 0)
    while not (ended := wait(fetches, _TRANSFER_POLL_SECONDS, FIRST_COMPLETED).done):
        if not (latest := fetcher.transfers.get(first.source)):
            continue
        if (latest.unit, latest.total) != (shown.unit, shown.total):
            progress.stage(description, latest.unit)
            progress.begin(f"{task}, {latest.unit}", latest.total)
            shown = latest._replace(done=0)
        progress.advance(latest.done - shown.done)
        shown = latest
    return ended


def _notice_if_unchanged(
    settings: Settings, repo: Repo, update: Update, rebuild: bool
) -> str | None:
    """Return the repository's notice if its mirror has nothing new to store, and otherwise None."""
    if update.tip is None:
        return _EMPTY
    stored = (repo.head, repo.tags_hash, repo.timezone)
    is_current = (update.tip.sha, update.tags_hash, settings.timezone) == stored
    return (
        repo.notice if is_current and not (update.changed or rebuild or repo.needs_reread) else None
    )


def _is_folder_current(store: Store, settings: Settings, repo: Repo) -> bool:
    """Return whether the folder has nothing new to store.

    One with a notice never counts: it may be a shallow clone, which can deepen under the same head.
    """
    if repo.notice or repo.needs_reread or repo.timezone != settings.timezone:
        return False
    git = GitRepository(Path(repo.source), must_be_root=True)
    return (
        git.head_with_notice(repo.settings_in(settings).branch) == (repo.head, "", repo.tags_hash)
        and not git.shallow_edge
        and parse_mailmap(git.mailmap(repo.head)) == repos.mailmap(store, repo.id)
    )
