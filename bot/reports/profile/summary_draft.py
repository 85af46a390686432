"""The part of a person's summary that they can edit and keep, with the commits that it rests on."""

from typing import NamedTuple

from bot.core.decisions import WRITTEN
from bot.reports.narratives.build_facts import build_facts, citer_for
from bot.reports.narratives.model_text import model_text
from bot.reports.narratives.own_summary import is_model_off, kept_summary
from bot.reports.narratives.text_parts import select_for_model, text_parts
from bot.reports.privacy.project_texts import restricted_text_ids
from bot.reports.profile.scopes import Scope
from bot.reports.reader import Reader
from bot.store import decisions, items, narratives, projects

_SHA_LENGTH = 12


class SummaryDraft(NamedTuple):
    # Empty if no text is kept and the model has written none.
    text: str
    # The start of one SHA for each of its items.
    shas: list[str]
    is_kept: bool
    is_model_off: bool


class SummarySources(NamedTuple):
    """What a summary may repeat besides the items that it cites."""

    repo_ids: set[int]
    ticket_keys: set[str]


def summary_draft(reader: Reader, scope: Scope) -> SummaryDraft:
    work, own = scope.sorted_work(reader), scope.work.identity_ids or ()
    citer, text, item_ids = citer_for(reader, scope.work, "summary"), "", list[int]()
    if kept := kept_summary(citer, work):
        text, item_ids = kept[0].value, kept[1]
    else:
        facts = build_facts(reader, "summary", scope.name, scope.period, scope.work, work)
        if written := model_text(citer, facts, work):
            text, item_ids = written.prose.text, written.item_ids
    held = items.held_commits(reader.store, item_ids).values()
    shas = [each.by(own)[0].sha[:_SHA_LENGTH] for each in held]
    return SummaryDraft(text, shas, kept is not None, is_model_off(reader, own))


def summary_sources(reader: Reader, scope: Scope) -> SummarySources:
    """Return what the kept summary, or else the model's, was written from."""
    store, work = reader.store, scope.sorted_work(reader)
    citer = citer_for(reader, scope.work, "summary")
    if kept := kept_summary(citer, work):
        kept_id = kept[0].id
        keys = narratives.summary_tickets(store, kept_id)
        return SummarySources(projects.text_repos(store, [kept_id]), keys)
    chosen = select_for_model(citer, "summary", work)
    gatherers = [part.gatherer for part in text_parts(citer, "summary", work, chosen)]
    sent = (item.item_id for each in gatherers for item in each.cited.values())
    # A project's name or outcome may have been written about items that are not in this profile.
    texts = {text for each, _ in chosen.projects for text in (each.group.name, each.group.outcome)}
    written = (each for each in decisions.by_action(store, WRITTEN) if each.value)
    edit_ids = {each.id for each in written if each.value in texts} - restricted_text_ids(reader)
    return SummarySources(
        {work.commits[each][-1].repo_id for each in sent} | projects.text_repos(store, edit_ids),
        {key for each in gatherers for key in each.ticket_keys},
    )
