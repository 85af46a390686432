"""Adapt the model to a team's tags and explicit signals, and publish the kinds that result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bot.core.errors import ContribotError
from bot.core.fingerprints import short_hash
from bot.settings import Settings
from bot.store import Store, commits, training_examples
from bot.store.locks import exclusive
from bot.store.training_examples import KnownItem
from bot.sync.progress import Progress

if TYPE_CHECKING:
    from bot.analysis.kinds import Example

MAX_TAGS = 2_000
MAX_SIGNALS = 1_000
# Signals are taken in steps of at least this many, and of a tenth of those already taken.
SIGNAL_STEP = 25
# Learning analyses every month again, which in a longer history would hold a sync up.
MAX_COMMITS_IN_A_SYNC = 10_000
_MAX_COMMITS_OF_ITEM = 50


class Learned(NamedTuple):
    tags: int
    signals: int
    # False when the model was already adapted to just these.
    is_new: bool


def learn_from_new_tags(store: Store, settings: Settings, progress: Progress) -> None:
    """Learn if a tag was made or undone since the last time. Otherwise it costs two queries."""
    if not settings.learn or training_examples.tags_version(store) == (
        store.meta("learned_tags") or ""
    ):
        return
    if commits.count_commits(store) <= MAX_COMMITS_IN_A_SYNC:
        learn(store, settings, progress)
    else:
        progress.note(
            "There are new tags to learn from: `contribot learn` does it, as `serve` does."
        )


def suggest_learning(store: Store, settings: Settings, progress: Progress) -> None:
    """Say that there are enough explicit signals to learn from, which a sync leaves unused."""
    if settings.learn and (count := training_examples.count_signalled(store)) >= SIGNAL_STEP:
        progress.note(
            f"{count:,} items state their kind, as with `fix:`. Run `contribot learn` to improve "
            "the guesses about the others from them."
        )


def learn(store: Store, settings: Settings, progress: Progress) -> Learned:
    """Adapt the model if the examples have changed, and then analyse every month again."""
    from bot.analysis.kinds import adapt
    from bot.sync.publication import team_classifier
    from bot.sync.reanalyse import refresh_outdated

    with exclusive(store.path, "learning"):
        with store.snapshot():
            tags_version = training_examples.tags_version(store)
            tagged = training_examples.tagged_items(store, MAX_TAGS)
            signalled = training_examples.signalled_items(
                store,
                _signals_after_last_step(training_examples.count_signalled(store)),
                MAX_SIGNALS,
            )
            known = sorted([*tagged, *signalled], key=lambda item: item.signature)
            labelled = [(item.signature, item.kind, item.tagger) for item in known]
            version = team_classifier(settings).version
            source = short_hash(repr((version, labelled))) if known else None
            is_new = source != store.meta("learned_from") or _is_damaged(store)
            examples = _examples(store, known) if is_new else []
        if is_new:
            adaptation = adapt(examples) if examples else None
            # Until the last step, these marks match nothing, so a crash has the work done again.
            _save_meta(store, adaptation=adaptation, learned_from="?", learned_tags="?")
            refresh_outdated(store, settings, progress)
        _save_meta(store, learned_from=source, learned_tags=tags_version or None)
    return Learned(len(tagged), len(signalled), is_new)


def _is_damaged(store: Store) -> bool:
    from bot.analysis.kinds import Classifier

    try:
        Classifier(adaptation=store.meta("adaptation"))
    except ContribotError:
        return True
    return False


def _signals_after_last_step(count: int) -> int:
    """Return how many of the newest signals are left for the next step.

    Steps depend on the count alone, so the order of syncs makes no difference.
    """
    taken = 0
    while (following := taken + max(SIGNAL_STEP, taken // 10)) <= count:
        taken = following
    return count - taken


def _examples(store: Store, known: Sequence[KnownItem]) -> list["Example"]:
    from bot.analysis.kinds import Example
    from bot.analysis.pipeline import as_change
    from bot.store import items

    held = items.commits_of_items(store, [item.id for item in known])
    examples = []
    for item in known:
        commit_ids = [each.commit_id for each in held[item.id][:_MAX_COMMITS_OF_ITEM]]
        changes = [as_change(each.commit) for each in commits.commits_by_id(store, commit_ids)]
        examples.append(
            Example(item.title, changes, item.branch, item.labels, item.kind, item.tagger)
        )
    return examples


def _save_meta(store: Store, **values: object) -> None:
    if any(store.meta(key) != value for key, value in values.items()):
        with store.writing():
            for key, value in values.items():
                store.set_meta(key, value)
