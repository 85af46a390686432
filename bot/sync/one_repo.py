"""Sync one repository's history from a clone on this machine."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from datetime import tzinfo
from itertools import islice
from typing import NamedTuple

from bot.analysis.people import parse_mailmap
from bot.core.english import count_of
from bot.core.fingerprints import short_hash
from bot.core.gc_pause import gc_paused
from bot.settings import Settings
from bot.sources.git import GitRepository
from bot.sources.git.branches import Head
from bot.sources.git.parsing import MAX_FILES
from bot.sources.git.process import GitFailedError
from bot.store import Store, batches, commits, ignored_commits, landings, repos, rewording
from bot.store.repos import Repo
from bot.sync.file_contents import ContentReader
from bot.sync.forgetting import filter_mailmap
from bot.sync.landings_by_month import LandingsByMonth
from bot.sync.progress import Progress
from bot.sync.publication import Publication
from bot.sync.reanalyse import sync_lock
from bot.sync.releases import OUTDATED, sync_releases
from bot.sync.rereading import reread_commits

# The first transactions are small, so that analysis starts while git reads on. Each holds a small
# part of the history, so that little is left to analyse when git ends.
_MIN_TRANSACTIONS = 30
_MIN_COMMITS_PER_TRANSACTION, _MAX_COMMITS_PER_TRANSACTION = 250, 2_000


class Synced(NamedTuple):
    """The result of syncing one repository. Its counts include merge commits."""

    name: str
    added: int
    dropped: int
    notice: str
    new_releases: int = 0


def sync_history(
    store: Store,
    settings: Settings,
    repo_id: int,
    git: GitRepository,
    progress: Progress,
    *,
    rebuild: bool = False,
) -> Synced:
    """Store, analyse and publish what changed in the repository's history.

    Readers see all of the result or none of it. `rebuild` analyses every month again.
    """
    with sync_lock(store, progress), gc_paused():
        before = repos.get_repo(store, repo_id)
        try:
            head = git.head_with_notice(before.settings_in(settings).branch)
            ignored_commits.replace(store, repo_id, git.ignored_commits(head.sha))
            if before.needs_reread:
                reread_commits(store, before, git, head.sha, progress)
            with Publication(store, settings, rebuild=rebuild) as publication:
                synced = _sync(store, settings, before, git, head, publication, progress)
            return synced._replace(new_releases=sync_releases(store, repo_id, git, head, progress))
        except GitFailedError as failure:
            raise GitFailedError(
                f"git cannot read {git.root} ({failure}): run `git fsck` there, or clone it again."
            ) from None


def _sync(
    store: Store,
    settings: Settings,
    before: Repo,
    git: GitRepository,
    chosen: Head,
    publication: Publication,
    progress: Progress,
) -> Synced:
    head = chosen.sha
    rebuild = publication.rebuilds
    repo = before._replace(
        head=head,
        shallow_edge=str(short_hash(" ".join(sorted(git.shallow_edge)))),
        timezone=settings.timezone,
    )
    if head != before.head and git.attributes_differ(head, before.head):
        repo = repo._replace(attributes=json.dumps(git.attributes(head), sort_keys=True))
    mailmap = filter_mailmap(store, settings, parse_mailmap(git.mailmap(head)))

    can_extend = (before.shallow_edge, before.timezone) == (repo.shallow_edge, repo.timezone)
    by_month = (
        _new_landings(store, before, git, head, settings.zone)
        if can_extend and not rebuild
        else None
    )
    extends = by_month is not None
    if by_month is None:
        by_month = LandingsByMonth(git.graph(head).landings(), settings.zone)
    if by_month.size:
        git.fetch_missing_files(head, before.head if extends else "")

    outdated = set(publication.outdated(repo))
    months = sorted({*by_month.months, *(outdated if extends else publication.live(repo.id))})
    added: set[str] = set()
    dropped: set[str] = set()
    amends = extends and publication.may_amend(repo, by_month)

    def analyse_month(month: str) -> None:
        if amends:
            publication.amend(repo, month, by_month.landings(month))
            return
        old = publication.live_landings(repo.id, month)
        new = (old if extends else []) + by_month.landings(month)
        if new != old or month in outdated:
            publication.stage(repo, month, new)
        if not extends and before.head:
            old_shas, new_shas = ({each.sha for each in side} for side in (old, new))
            added.update(new_shas - old_shas)
            dropped.update(old_shas - new_shas)

    publication.announce_reanalysis(repo, progress)
    if rebuild or not before.head:
        publication.expect(by_month.size)
    progress.begin(repo.name, by_month.size)
    last_old_id = rewording.begin_sync(store, repo.id)
    contents = ContentReader(store, git, repo.id if extends else None)
    _read_months(
        store, git, contents, by_month, months, analyse_month, progress, retry_unreadable=rebuild
    )

    progress.stage(f"Working out who did what in {repo.name}")
    if dropped - added:
        publication.follow_rewordings(last_old_id)
    with publication.publishing():
        rewording.end_sync(store, repo.id)
        notice = _notice(commits.gaps_in_repo(store, repo.id), is_shallow=bool(git.shallow_edge))
        notice = f"{chosen.notice} {notice}".strip()
        if mailmap != repos.mailmap(store, repo.id):
            repos.replace_mailmap(store, repo.id, mailmap)
        repos.update_repo(
            store,
            repo.id,
            head=head,
            shallow_edge=repo.shallow_edge,
            timezone=repo.timezone,
            attributes=repo.attributes,
            tags_hash=repo.tags_hash if extends else OUTDATED,
            synced_at=int(time.time()),
            error="",
            notice=notice,
        )
    new = by_month.size if extends or not before.head else len(added - dropped)
    return Synced(repo.name, new, len(dropped - added), notice)


def _new_landings(
    store: Store, before: Repo, git: GitRepository, head: str, zone: tzinfo
) -> LandingsByMonth | None:
    """Return what landed on top of the published history, or None if all must be read again."""
    if head == before.head:
        return LandingsByMonth((), zone)
    try:
        graph = git.graph(head, before.head)
    except GitFailedError:  # The old head has been pruned.
        return None
    if graph.base != before.head:
        return None
    # Only the whole graph shows where an import's commits landed.
    if graph.has_other_root or landings.holds_subtree_commit(
        store, before.id, graph.parents_outside()
    ):
        return None
    by_month = LandingsByMonth(graph.landings(), zone)
    # With dates far out of order, git can list a commit that the old head already held.
    for month in by_month.months:
        shas = (landing.sha for landing in by_month.landings(month))
        if batches.months_holding(store, shas, range(before.id, before.id + 1)):
            return None
    return by_month


def _read_months(
    store: Store,
    git: GitRepository,
    contents: ContentReader,
    by_month: LandingsByMonth,
    months: Iterable[str],
    analyse_month: Callable[[str], None],
    progress: Progress,
    *,
    retry_unreadable: bool,
) -> None:
    """Store the missing commits, and analyse each month while git reads the next ones."""
    # Each month, with the number of commits that must be stored before it is whole.
    waiting: deque[tuple[int, str]] = deque()
    rereadable = {"shallow", "unreadable"} if retry_unreadable else {"shallow"}

    def missing() -> Iterator[str]:
        asked = 0
        for month in months:
            shas = [landing.sha for landing in by_month.landings(month)]
            gaps = commits.gaps_by_sha(store, shas)
            contents.recall(gaps)
            wanted = [
                sha
                for sha in shas
                if gaps.get(sha, commits.OUTDATED) == commits.OUTDATED
                or (gaps[sha] in rereadable and sha not in git.shallow_edge)
            ]
            asked += len(wanted)
            waiting.append((asked, month))
            progress.advance(len(shas) - len(wanted))
            yield from wanted

    writer = commits.CommitWriter(store)
    stored = 0
    largest = min(by_month.size // _MIN_TRANSACTIONS, _MAX_COMMITS_PER_TRANSACTION)
    with closing(git.read_commits(missing(), by_month.size)) as stream:
        while True:
            size = max(min(stored, largest), _MIN_COMMITS_PER_TRANSACTION)
            if batch := list(islice(stream, size)):
                writer.write(contents.with_contents(batch))
                stored += len(batch)
                progress.advance(len(batch))
            while waiting and waiting[0][0] <= stored:
                analyse_month(waiting.popleft()[1])
            if not batch:
                return


def _notice(gaps: Mapping[str, list[str]], *, is_shallow: bool) -> str:
    sentences = []
    if is_shallow:
        sentences.append(
            "This is a shallow clone, so older history is missing and its oldest commits count "
            "no lines: run `git fetch --unshallow` there, then sync again."
        )
    if shas := gaps.get("unreadable"):
        sentences.append(
            f"git could not read the files of {_commit_list(shas)}, so their lines are not "
            "counted: repair the clone, then run `contribot sync --rebuild`."
        )
    if shas := gaps.get("cut"):
        sentences.append(f"Only the first {MAX_FILES:,} files are counted in {_commit_list(shas)}.")
    return " ".join(sentences)


def _commit_list(shas: list[str]) -> str:
    shown = ", ".join(sha[:10] for sha in shas[:3]) + (", …" if len(shas) > 3 else "")
    return f"{count_of(len(shas), 'commit')} ({shown})"
