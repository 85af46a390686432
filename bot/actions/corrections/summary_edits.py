"""Record a person's choice for their profile's text: their own summary, the model's, or neither."""

from collections.abc import Sequence

from bot.actions.corrections.item_edits import checked_line
from bot.core.decisions import Actor, CommitMark, SummaryEdit
from bot.core.errors import ContribotError
from bot.reports.narratives.own_summary import is_model_off, latest_decision
from bot.reports.profile.summary_draft import SummarySources
from bot.reports.reader import Reader
from bot.store import decisions, items, narratives, people, projects
from bot.store.people import Person

MAX_LENGTH = 2_500


def keep_summary(
    reader: Reader,
    person: Person,
    text: str,
    shas: Sequence[str],
    sources: SummarySources,
    actor: Actor,
) -> None:
    """Keep the text, which rests on the items of these commits. Call it in `store.writing()`."""
    _require_editor(actor)
    if not (line := checked_line(text, "A summary", MAX_LENGTH)):
        raise ContribotError("A summary needs some text: write it, or let the model write it.")
    marks = [_mark(reader, sha) for sha in shas]
    decision_id = _record(reader, person, "keep_summary", line, actor, marks)
    projects.record_text_repos(reader.store, decision_id, sources.repo_ids)
    narratives.record_summary_tickets(reader.store, decision_id, sources.ticket_keys)


def use_model(reader: Reader, person: Person, actor: Actor, *, is_on: bool) -> None:
    """Turn the model's text on or off, and drop any kept summary. Call it in `store.writing()`."""
    _require_editor(actor)
    identity_ids = people.identities_of(reader.store, [person.id])
    if (kept := latest_decision(reader, "keep_summary", identity_ids)) and kept.value:
        _record(reader, person, "keep_summary", "", actor)
    if is_model_off(reader, identity_ids) == is_on:
        _record(reader, person, "model_text", "on" if is_on else "off", actor)


def _mark(reader: Reader, prefix: str) -> CommitMark:
    for sha, item_id in items.items_by_sha_prefix(reader.store, prefix).items():
        held = items.commits_of_items(reader.store, [item_id])[item_id] if item_id else []
        if found := [commit.mark for commit in held if commit.sha == sha]:
            return found[0]
    raise ContribotError("The work behind this summary has changed: copy your text, and reopen it.")


def _record(
    reader: Reader,
    person: Person,
    action: SummaryEdit,
    value: str,
    actor: Actor,
    commits: Sequence[CommitMark] = (),
) -> int:
    store = reader.store
    # If the person is ever split in two, it stays with the busiest identity.
    main, *_ = people.commits_by_identity(store, person.id, people.repos_of(store, person.id))
    return decisions.record(store, action, value, actor, commits=commits, identities=[main])


def _require_editor(actor: Actor) -> None:
    if actor.role == "member":
        raise ContribotError("Only the person and admins may change a summary: ask one of them.")
