"""Stage or amend months, and then publish them together."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self, get_args

from bot.analysis.items import Reversal, pair_reverts
from bot.analysis.kinds import Classifier, TeamRule
from bot.analysis.version import is_this_version
from bot.core.decisions import Regroup
from bot.core.english import count_of
from bot.core.records import Landing
from bot.core.text_files import read_text
from bot.settings import Settings
from bot.store import Store, batches, commits, decisions, repos, reverts, rewording, search_index
from bot.store.batch_rows import BatchRows, commit_ids_in
from bot.store.batches import Activity, Batch
from bot.store.forgotten import Forgotten
from bot.store.landings import landings_of_batch
from bot.store.repos import Repo
from bot.sync.analysis_pool import AnalysisConfig, AnalysisPool, MonthJob
from bot.sync.copies import CopyFinder
from bot.sync.landings_by_month import LandingsByMonth
from bot.sync.people import refresh_people
from bot.sync.progress import Progress

# An amendment blocks other writers, so more commits than this are staged instead.
MAX_AMENDED = 500


def team_classifier(settings: Settings, adaptation: bytes | None = None) -> Classifier:
    return Classifier(_team_rules(settings), adaptation if settings.learn else None)


def _team_rules(settings: Settings) -> list[TeamRule]:
    return [TeamRule(**rule.model_dump()) for rule in settings.rules]


class Publication:
    """A set of analysed months that readers see all at once. The caller holds the sync lock."""

    def __init__(self, store: Store, settings: Settings, *, rebuild: bool = False) -> None:
        batches.delete_dead_batches(store)
        self._store = store
        self._settings = settings
        self.rebuilds = rebuild
        self._repos = {repo.id: repo for repo in repos.all_repos(store, removed_too=True)}
        self._live: dict[int, dict[str, Batch]] = {}
        # Marks are read before decisions, so that one made in between stays marked.
        self._stale = batches.stale_months(store)
        self._config = AnalysisConfig(
            _team_rules(settings),
            store.meta("adaptation") if settings.learn else None,
            settings.exclude,
            [read_text(path) for path in settings.skills_files],
            decisions.by_action(store, get_args(Regroup)),
            settings.bots,
            settings.humans,
            sorted({*settings.projects_in("Jira"), *settings.projects_in("Linear")}),
        )
        self._pool = AnalysisPool(store, self._config)
        self._started: deque[tuple[MonthJob, Callable[[], BatchRows]]] = deque()
        self._copies = CopyFinder(store)
        self._forgotten = Forgotten(store)
        self._additions: list[tuple[Repo, str, Sequence[Landing]]] = []
        self._amendments: list[tuple[Batch, BatchRows]] = []
        self._staged: dict[tuple[int, str], Batch] = {}
        self._months_with_common_commits: set[tuple[int, str]] = set()
        self._to_pair: set[int] = set()
        self._reworded_after: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def live(self, repo_id: int) -> dict[str, Batch]:
        if repo_id not in self._live:
            self._live[repo_id] = batches.live_batches(self._store, repo_id)
        return self._live[repo_id]

    def live_landings(self, repo_id: int, month: str) -> list[Landing]:
        batch = self.live(repo_id).get(month)
        return landings_of_batch(self._store, batch) if batch else []

    def outdated(self, repo: Repo) -> list[str]:
        """Return the live months that were analysed with other settings, models or decisions."""
        return [
            month
            for month in self.live(repo.id)
            if self.rebuilds
            or (repo.id, month) in self._stale
            or self._has_other_version(repo, month)
        ]

    def announce_reanalysis(self, repo: Repo, progress: Progress) -> None:
        """Say how many of the repository's published months will be analysed again, and why."""
        if self.rebuilds or not (months := self.outdated(repo)):
            return
        if not all(is_this_version(self.live(repo.id)[month].analysis_version) for month in months):
            cause = "this version of Contribot analyses history differently"
        elif any(self._has_other_version(repo, month) for month in months):
            cause = "the settings, .gitattributes or what was learned from tags changed"
        else:
            cause = "of changes to pull requests or decisions"
        count = count_of(len(months), "month")
        progress.note(f"{repo.name}: analysing {count} again, because {cause}.")

    def expect(self, commits: int) -> None:
        """Prepare to stage about this many commits."""
        self._pool.expect(commits)

    def stage(self, repo: Repo, month: str, landings: Sequence[Landing]) -> None:
        """Analyse a month whose commits are all stored."""
        store, version = self._store, self._analysis_version(repo)
        self._repos[repo.id] = repo
        landings = self._forgotten.redact_landings(landings)
        if any(
            job.batch.repo_id != repo.id or job.batch.month == month for job, _ in self._started
        ):
            self._collect()
        job = self._job(repo, batches.open_batch(store, repo.id, month, version), landings)
        self._started.append((job, self._pool.start(job)))
        self._collect(leave=self._pool.depth)
        self._staged[repo.id, month] = job.batch

        before = self.live_landings(repo.id, month)
        changed = {each.sha for each in landings} ^ {each.sha for each in before}
        if dropped := changed.intersection(each.sha for each in before):
            self._copies.note_dropped(dropped)
        if self.live(repo.id):
            self._copies.note_reverts({each.sha for each in {*landings} ^ {*before}})
        self._months_with_common_commits.update(
            held[1:] for held in batches.months_holding(store, changed, _later_repo_ids(repo))
        )
        if self.rebuilds or landings != before or self._has_other_version(repo, month):
            self._to_pair.add(repo.id)

    def may_amend(self, repo: Repo, by_month: LandingsByMonth) -> bool:
        """Return whether the new commits are few, and nothing else needs to be analysed again."""
        if by_month.size > MAX_AMENDED or self.outdated(repo):
            return False
        shas = (landing.sha for month in by_month.months for landing in by_month.landings(month))
        return not batches.months_holding(self._store, shas, _later_repo_ids(repo))

    def amend(self, repo: Repo, month: str, added: Sequence[Landing]) -> None:
        """Add stored commits to a month when it is published."""
        self._additions.append((repo, month, added))

    def _prepare_additions(self) -> None:
        """Amend the months that gain commits, or stage them if other months may change too."""
        shas = [landing.sha for _, _, added in self._additions for landing in added]
        is_local = not self._copies.may_be_affected_by(shas)
        for repo, month, added in self._additions:
            landings = [*self.live_landings(repo.id, month), *added]
            (self._prepare_amendment if is_local else self.stage)(repo, month, landings)

    def _prepare_amendment(self, repo: Repo, month: str, landings: Sequence[Landing]) -> None:
        """Group the month again, and analyse only the items that changed."""
        store = self._store
        batch = self.live(repo.id).get(month) or batches.open_batch(
            store, repo.id, month, self._analysis_version(repo)
        )
        job = self._job(repo, batch, landings)._replace(signatures=batches.signatures(store, batch))
        self._amendments.append((batch, self._pool.local_analyser.prepare(job)))

    def restage(self, repo: Repo, month: str) -> None:
        self.stage(repo, month, self.live_landings(repo.id, month))

    def restage_stale(self) -> None:
        """Stage the months of every repository that a decision or a forge marked stale."""
        for repo_id, month in sorted(self._stale.keys() - self._staged.keys()):
            self.restage(self._repos[repo_id], month)

    def follow_rewordings(self, after_id: int) -> None:
        """Have decisions and digests move to the rewordings among the commits after this id.

        Joins and splits shape the analysis, so they move now, and their months are staged again.
        """
        store, self._reworded_after = self._store, after_id
        self._collect()
        with store.writing():
            moved = rewording.name_reworded_commits(store, after_id)
        regroupings = decisions.by_action(store, get_args(Regroup))
        ids = {each.id for each in regroupings}
        if shas := [sha for decision_id, sha in moved if decision_id in ids]:
            self._pool.close()
            self._pool = AnalysisPool(store, self._config._replace(regroupings=regroupings))
            holding = batches.months_holding(store, shas, range(sys.maxsize))
            self._stage_again({held[1:] for held in holding})

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Publish the prepared months, in one transaction with what the block writes."""
        store = self._store
        self._prepare_additions()
        for repo_id, month in sorted(self._months_with_common_commits - self._staged.keys()):
            self.restage(self._repos[repo_id], month)
        self._collect()
        if self._staged:
            # The staged months may turn a commit of another month into a copy, or back.
            self._stage_again(self._copies.outdated_months())
        self._pool.close()
        paired = {each: self._pair(reverts.revert_cluster(store, each)) for each in self._to_pair}
        activity = batches.staged_activity(store)
        with store.writing():
            if self._staged:
                self._swap_in(activity, paired)
            elif self._amendments:
                activity = self._apply_amendments()
            yield
            refresh_people(store, self._settings, {identity_id for identity_id, *_ in activity})
        batches.delete_dead_batches(store)

    def publish(self) -> None:
        with self.publishing():
            pass

    def _stage_again(self, months: Iterable[tuple[int, str]]) -> None:
        """Analyse again each (repository, month), as it is staged or else as it is live."""
        for repo_id, month in sorted(months):
            batch = self._staged.get((repo_id, month)) or self.live(repo_id)[month]
            self.stage(self._repos[repo_id], month, landings_of_batch(self._store, batch))
            self._to_pair.add(repo_id)
        self._collect()

    def _swap_in(self, activity: Activity, paired: dict[int, list[Reversal]]) -> None:
        store = self._store
        batches.swap_in(store, activity)
        for repo_id, found in paired.items():
            reverts.replace_reversals(store, repo_id, found)
        for repo_id in {repo_id for repo_id, _ in self._staged}:
            reverts.refresh_fates(store, repo_id)
        if self._reworded_after is not None:
            rewording.cover_reworded_commits(store, self._reworded_after)
            # Again, for what was decided since `follow_rewordings`.
            rewording.name_reworded_commits(store, self._reworded_after)
        decisions.reattach_all(store)
        done = {
            repo_month: mark
            for repo_month, mark in self._stale.items()
            if repo_month in self._staged
        }
        batches.clear_stale(store, done)

    def _apply_amendments(self) -> Activity:
        """Publish the amendments, updating only their items and the related reverts and edits."""
        store, repo_id = self._store, self._amendments[0][0].repo_id
        activity: Activity = []
        commit_ids: set[int] = set()
        for batch, rows in self._amendments:
            activity += batches.amend(store, batch, rows)
            search_index.index_batch(store, batch.id)
            commit_ids.update(commit_ids_in(rows))
        batches.swap_in(store, activity)
        cluster = reverts.revert_cluster(store, repo_id, around=commit_ids)
        paired = reverts.replace_reversals(
            store, repo_id, self._pair(cluster), cluster.subject_hashes
        )
        reverts.refresh_fates(store, repo_id, commit_ids | paired)
        decisions.reattach(store, commit_ids)
        return activity

    def _job(self, repo: Repo, batch: Batch, landings: Sequence[Landing]) -> MonthJob:
        shas = {each.sha for each in landings}
        # A commit in several repositories counts in the one added first.
        elsewhere = {held[0] for held in batches.months_holding(self._store, shas, range(repo.id))}
        unwritten = {(job.batch.repo_id, job.batch.month): job.landings for job, _ in self._started}
        unwritten[repo.id, batch.month] = landings
        originals = self._copies.originals(shas, unwritten)
        originals = {sha: each for sha, each in originals.items() if sha not in elsewhere}
        return MonthJob(batch, repo.attributes, landings, elsewhere, originals)

    def _pair(self, cluster: reverts.RevertCluster) -> list[Reversal]:
        stored = commits.commits_by_id(self._store, cluster.commit_ids, with_files=False)
        return pair_reverts(
            [each.commit._replace(undoes=cluster.undone.get(each.id, ())) for each in stored]
        )

    def _has_other_version(self, repo: Repo, month: str) -> bool:
        batch = self.live(repo.id).get(month)
        return batch is not None and batch.analysis_version != self._analysis_version(repo)

    def _analysis_version(self, repo: Repo) -> str:
        return self._pool.local_analyser.version(repo.attributes)

    def _collect(self, leave: int = 0) -> None:
        """Write the months that were started, oldest first, until `leave` are under way."""
        while len(self._started) > leave:
            job, result = self._started.popleft()
            batches.fill(self._store, result())
            search_index.index_batch(self._store, job.batch.id)


def _later_repo_ids(repo: Repo) -> range:
    return range(repo.id + 1, sys.maxsize)
