"""Turn a month's stored commits into the rows of a batch, on other cores when there are many."""

import gc
import json
import os
import signal
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, closing
from functools import cached_property, partial
from pathlib import Path
from threading import Thread
from typing import NamedTuple, TypeVar

from bot.analysis.commits.commit_features import CommitFeatureReader
from bot.analysis.items import Regrouping, group_month
from bot.analysis.items.imports import as_landed
from bot.analysis.items.plain_reverts import may_revert_in_plain_words, undone_shas
from bot.analysis.kinds import Classifier, TeamRule
from bot.analysis.people.attribution import Attributor
from bot.analysis.pipeline import ItemAnalyser, signature_of
from bot.analysis.version import version_with
from bot.core.decisions import Decision
from bot.core.errors import ContribotError
from bot.core.gc_pause import gc_paused
from bot.core.records import Landing
from bot.store import Store, commits, ignored_commits, open_store, pull_requests, repos
from bot.store.batch_rows import BatchRows, batch_rows_of
from bot.store.batches import Batch
from bot.store.commits import StoredCommit
from bot.sync.agent_credits import credit_agent_commits
from bot.sync.item_tickets import ItemTickets

T = TypeVar("T")

_CORES = os.cpu_count() or 1
# Below this many commits, starting a process costs more than it saves. On two cores it saves
# little, since git keeps the second one busy.
MIN_COMMITS_FOR_WORKERS = 4_000 if _CORES > 2 else 75_000
# Git and the writer need cores too.
WORKERS = min(_CORES // 2, 4)
# How many commits back the original of a revert in plain words is looked for.
_MAX_ANCESTORS = 200


class AnalysisConfig(NamedTuple):
    """Everything besides the commits that analysis depends on, in a form that can be pickled."""

    rules: Sequence[TeamRule]
    adaptation: bytes | None
    exclude: Sequence[str]
    vocabularies: Sequence[str]
    regroupings: Sequence[Decision]
    bots: Sequence[str]
    humans: Sequence[str]
    tracker_projects: Sequence[str]


class MonthJob(NamedTuple):
    batch: Batch
    attributes: str
    landings: Sequence[Landing]
    # The commits that count in another repository.
    elsewhere: Collection[str]
    # For each copy, the id of the commit that counts in its place.
    originals: Mapping[str, int]
    # The signatures of the items that the batch already holds, when it is only amended.
    signatures: Collection[int] = ()


class MonthAnalyser:
    """One process's analysers, which remember paths and words from month to month."""

    def __init__(self, store: Store, config: AnalysisConfig) -> None:
        self._store = store
        self._config = config
        self._classifier = Classifier(config.rules, config.adaptation)
        self._analysers: dict[str, ItemAnalyser] = {}
        self._attributor = Attributor(config.bots, config.humans)
        self._tickets = ItemTickets(store, config.tracker_projects)

    def version(self, attributes: str) -> str:
        """Return a key of everything besides commits and decisions that shapes a month's rows."""
        config = self._config
        return version_with(
            self.analyser(attributes).version, config.bots, config.humans, config.tracker_projects
        )

    def analyser(self, attributes: str) -> ItemAnalyser:
        if attributes not in self._analysers:
            config = self._config
            features = CommitFeatureReader(
                config.exclude, json.loads(attributes), config.vocabularies
            )
            self._analysers[attributes] = ItemAnalyser(features, self._classifier)
        return self._analysers[attributes]

    def prepare(self, job: MonthJob) -> BatchRows:
        # The garbage collector is paused during a sync, and grouping the last month left cycles.
        gc.collect(0)
        shas = [landing.sha for landing in job.landings]
        repo_id = job.batch.repo_id
        pulls = pull_requests.pulls_merged_as(self._store, repo_id, shas)
        stored = [
            self._with_undone(each) if may_revert_in_plain_words(each.commit) else each
            for each in commits.commits_by_sha(self._store, shas)
        ]
        stored = credit_agent_commits(self._store, self._attributor, repo_id, stored, pulls)
        landed = list(zip(stored, job.landings, strict=True))
        groups = group_month(
            [
                (as_landed(each.commit, landing), landing)
                for each, landing in landed
                if landing.sha not in job.elsewhere and landing.sha not in job.originals
            ],
            pulls,
            _regroupings(self._config.regroupings, stored),
            repos.get_repo(self._store, repo_id).forge,
        )
        fresh, unchanged = [], set[str]()
        for work in self._tickets.added_to(groups, repo_id, pulls):
            if job.signatures and signature_of(work) in job.signatures:
                unchanged.update(commit.sha for commit in work.commits + work.merges)
            else:
                fresh.append(work)
        items = self.analyser(job.attributes).analyse(
            fresh, ignored_commits.shas_in(self._store, job.batch.repo_id)
        )
        return batch_rows_of(job.batch.id, repo_id, landed, items, unchanged, job.originals)

    def _with_undone(self, stored: StoredCommit) -> StoredCommit:
        """Return the commit with the earlier commits that it undoes, if any."""
        commit = stored.commit
        with closing(commits.ancestors_touching(self._store, commit, _MAX_ANCESTORS)) as ancestors:
            return stored._replace(commit=commit._replace(undoes=undone_shas(commit, ancestors)))


class AnalysisPool:
    def __init__(self, store: Store, config: AnalysisConfig) -> None:
        self.local_analyser = MonthAnalyser(store, config)
        self._worker_arguments = (store.path.absolute(), config)
        self._commits = 0
        # How many jobs may be under way before the oldest is collected.
        self.depth = 0

    def expect(self, commits: int) -> None:
        """Leave a long history to the workers from its start.

        Otherwise this process would fill caches that only take up memory once they take over.
        """
        if commits >= 2 * MIN_COMMITS_FOR_WORKERS:
            self._commits += commits

    def start(self, job: MonthJob) -> Callable[[], BatchRows]:
        """Start a job, and return a function that waits for its result."""
        if self._commits < MIN_COMMITS_FOR_WORKERS or not WORKERS:
            self._commits += len(job.landings)
            return partial(self.local_analyser.prepare, job)
        self.depth = 2 * WORKERS
        return partial(_from_workers, _from_workers(self._pool.submit, _prepare, job).result)

    def close(self) -> None:
        if self.depth:
            self._pool.shutdown(cancel_futures=True)

    @cached_property
    def _pool(self) -> Executor:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # Not forked, since this process has threads and open databases.
        return ProcessPoolExecutor(WORKERS, get_context("spawn"), _set_up, self._worker_arguments)


def _from_workers(call: Callable[..., T], *arguments: object) -> T:
    try:
        return call(*arguments)
    except BrokenExecutor:
        raise ContribotError(
            "A process that analyses commits was stopped: check free memory, then sync again."
        ) from None


_worker_resources = ExitStack()
_worker_analyser: list[MonthAnalyser] = []


def _set_up(database: Path, config: AnalysisConfig) -> None:
    """Prepare a worker. It only reads the database, and exits when its parent does."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_resources.enter_context(gc_paused())
    _worker_analyser.append(
        MonthAnalyser(_worker_resources.enter_context(open_store(database)), config)
    )


def _prepare(job: MonthJob) -> BatchRows:
    return _worker_analyser[0].prepare(job)


def _regroupings(decided: Sequence[Decision], month: Sequence[StoredCommit]) -> list[Regrouping]:
    """Return the splits and joins that affect a month, in terms of its current SHAs."""
    if not decided:
        return []
    present = {stored.commit.sha for stored in month}
    rewritten: dict[str, list[str]] = {}
    for stored in month:
        rewritten.setdefault(stored.fingerprint, []).append(stored.commit.sha)
    found = []
    for decision in decided:
        shas = frozenset(
            sha
            for mark in decision.commits
            for sha in ([mark.sha] if mark.sha in present else rewritten.get(mark.fingerprint, ()))
        )
        if shas:
            found.append(Regrouping("join" if decision.action == "join_items" else "split", shas))
    return found
