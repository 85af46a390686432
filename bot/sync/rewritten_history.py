"""After a force push, move decisions to reworded commits, and report those left with no commit."""

from typing import get_args

from bot.core.decisions import Regroup
from bot.core.english import count_of, listing
from bot.settings import Settings
from bot.store import Store, batches, decisions, items, rewording
from bot.store.repos import Repo
from bot.sync.progress import Progress
from bot.sync.reanalyse import refresh_stale

_MAX_NAMED = 10


class DecisionTracker:
    """A record of which decisions applied before a sync, and of which commits the sync stored."""

    def __init__(self, store: Store, settings: Settings, progress: Progress) -> None:
        self._store = store
        self._settings = settings
        self._progress = progress
        self._attached = rewording.attached_decision_ids(store)
        # The repositories whose last sync was killed or failed, and may have dropped commits.
        self._cut_short = set(rewording.unfinished_syncs(store))

    def before_sync(self, repo: Repo) -> None:
        if repo.head and repo.id not in self._cut_short:
            rewording.begin_sync(self._store, repo.id)

    def after_sync(self, repo: Repo, *, dropped: int) -> None:
        """Follow the rewordings, if commits have or may have left the branch."""
        after_id = rewording.unfinished_syncs(self._store).get(repo.id)
        if after_id is None:
            return
        if dropped or repo.id in self._cut_short:
            self._follow_rewordings(after_id)
            self._report_lost_decisions()
        rewording.end_sync(self._store, repo.id)

    def _follow_rewordings(self, after_id: int) -> None:
        store = self._store
        with store.writing():
            rewording.cover_reworded_commits(store, after_id)
            moved = rewording.name_reworded_commits(store, after_id)
            decisions.reattach(store, {commit_id for _, commit_id in moved})
            regrouped = [
                item_id
                for each in decisions.by_id(store, {decision_id for decision_id, _ in moved})
                if each.action in get_args(Regroup)
                for item_id in decisions.items_decided_by(store, each.id)
            ]
            rows = items.items_by_id(store, regrouped).values()
            batches.mark_stale(store, {(row.repo_id, row.landed_month) for row in rows})
        if regrouped:
            refresh_stale(store, self._settings)

    def _report_lost_decisions(self) -> None:
        store = self._store
        detached = self._attached - rewording.attached_decision_ids(store)
        self._attached -= detached
        if lost := [each for each in decisions.by_id(store, detached) if each.undone_at is None]:
            named = [
                f"{each.action.replace('_', ' ')} {each.id} on {each.commits[-1].sha[:7]}"
                for each in lost[:_MAX_NAMED]
            ]
            named += [f"{len(lost) - len(named):,} more"] if len(lost) > len(named) else []
            count = count_of(len(lost), "decision no longer applies", "decisions no longer apply")
            self._progress.note(
                f"{count}, because commits left the branch: {listing(named)}. `contribot history` "
                "shows what was decided, so that you can repeat it on the new commits."
            )
