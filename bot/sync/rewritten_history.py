"""After a force push, report the decisions that are left with no commit."""

from bot.core.english import count_of, listing
from bot.store import Store, decisions, rewording
from bot.sync.progress import Progress

_MAX_NAMED = 10


class DecisionTracker:
    """A record of which decisions applied before a sync."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._attached = rewording.attached_decision_ids(store)

    def report_lost_decisions(self) -> None:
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
