"""What a person decided about their profile's text: a summary of their own, or no model."""

import re
from collections.abc import Collection

from bot.core.decisions import Decision
from bot.reports.narratives.cited_items import Citer
from bot.reports.privacy.project_texts import restricted_text_ids
from bot.reports.projects.finding import SortedWork
from bot.reports.reader import Reader
from bot.reports.render.linked_text import Prose, Span
from bot.store import decisions, items, narratives, people, tickets


def latest_decision(reader: Reader, action: str, identity_ids: Collection[int]) -> Decision | None:
    """Return the newest such decision in force about the person who has these identities."""
    if not (decided := decisions.by_action(reader.store, [action])):
        return None
    person_ids = set(people.person_ids_of(reader.store, identity_ids).values())
    identities = people.identities_of(reader.store, person_ids).values()
    own = {(name, email.lower()) for name, email in identities}
    theirs = [d for d in decided if any((n, e.lower()) in own for n, e in d.identities)]
    return theirs[-1] if theirs else None


def is_model_off(reader: Reader, identity_ids: Collection[int]) -> bool:
    decision = latest_decision(reader, "model_text", identity_ids)
    return decision is not None and decision.value == "off"


def kept_summary(citer: Citer, work: SortedWork) -> tuple[Decision, list[int]] | None:
    """Return the person's kept summary and its items' ids, if this report describes all of them."""
    reader = citer.reader
    decision = latest_decision(reader, "keep_summary", citer.identity_ids or ())
    if not (decision and decision.value and reader.privacy.may_describe(decision.value)):
        return None
    if not _may_see_sources(reader, decision.id):
        return None
    held = [items.item_holding(reader.store, mark) for mark in decision.commits]
    item_ids = [each for each in held if each is not None and each in work.commits]
    return (decision, item_ids) if item_ids and len(item_ids) == len(held) else None


def _may_see_sources(reader: Reader, decision_id: int) -> bool:
    """Return whether the audience may see each repository and ticket that the text drew on."""
    keys = narratives.summary_tickets(reader.store, decision_id)
    known = tickets.tickets_with_ancestors(reader.store, keys, reader.repos)
    has_titles = all(key in known and known[key].title for key in keys)
    return has_titles and decision_id not in restricted_text_ids(reader)


def kept_prose(citer: Citer, work: SortedWork) -> Prose | None:
    """Return the kept summary, with a link on each reference to one of its items."""
    if not (kept := kept_summary(citer, work)):
        return None
    decision, item_ids = kept
    urls: dict[str, str | None] = {}
    for with_repo in (False, True):
        labeller = Citer(citer.reader, citer.identity_ids, with_repo, with_notes=False)
        urls |= {
            each.label: each.url for each in labeller.cite([work.commits[n] for n in item_ids])
        }
    labels = "|".join(map(re.escape, urls))
    parts = re.split(rf"(?<![\w#@/])({labels})(?!\w)", decision.value)
    whose = "In their own words" if decision.actor.role == "author" else "As edited by an admin"
    spans = [Span(text=part, url=urls.get(part)) for part in parts if part]
    reverted = [work.commits[each.id] for each in work.reverted if each.id in item_ids]
    for item in citer.cite(reverted):
        if not re.search(rf"{re.escape(item.label)}\b[^.]*reverted", decision.value):
            link = Span(text=item.label, url=item.url)
            spans += [Span(text=" "), link, Span(text=" was later reverted.")]
    return Prose(spans=[Span(text=f"{whose}: "), *spans])
