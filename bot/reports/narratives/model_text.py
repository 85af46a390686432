"""Put a language model's sentences into a narrative, if they are cached. Nothing waits for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.reports.narratives.cited_items import Citer
from bot.reports.narratives.descriptions import Descriptions
from bot.reports.narratives.facts import CitedItem, Facts
from bot.reports.narratives.own_summary import is_model_off
from bot.reports.narratives.prompt import Prompt, Reply, Sentence
from bot.reports.narratives.request_queue import request_queue_for
from bot.reports.narratives.text_parts import project_part, select_for_model, text_parts
from bot.reports.narratives.text_requests import TextRequest
from bot.reports.narratives.wording import word_remainder
from bot.reports.projects.finding import SortedWork
from bot.reports.projects.found import FoundProject
from bot.reports.reader import Reader
from bot.reports.render.linked_text import Prose, Span, joined
from bot.settings import Settings
from bot.store import Store, narratives

_MAX_LINKS = 3
_REMARKS = {"partly reverted": "later partly reverted", "relanded": "reverted, then landed again"}


class ModelText(NamedTuple):
    """What follows a narrative's opening, and the items that it rests on."""

    prose: Prose
    item_ids: list[int]


def uses_model(citer: Citer, *, is_person: bool) -> bool:
    """Return whether a model is set, and the person whose work this is has not turned it off."""
    if not citer.reader.settings.llm_url:
        return False
    return not (is_person and is_model_off(citer.reader, citer.identity_ids or ()))


def model_text(citer: Citer, facts: Facts, work: SortedWork) -> ModelText | None:
    """Return the model's sentences, followed by the template's for what they leave out."""
    if not uses_model(citer, is_person=facts.subject == "person"):
        return None
    chosen = select_for_model(citer, facts.form, work)
    written: list[Prose] = []
    told: set[int] = set()
    for part in text_parts(citer, facts.form, work, chosen):
        request = TextRequest(part.prompt, facts.form, facts.last_month, part.project_prompts)
        if (reply := _reply(citer.reader, request)) and reply.sentences:
            sentences, cited = reply.sentences[: part.room], part.gatherer.cited
            written.append(_linked(sentences, cited))
            told.update(cited[n].item_id for each in sentences for n in each.items)
    if not written:
        return None
    projects = zip(facts.topics, chosen.projects, strict=True)
    is_other_told = any(item.item_id in told for item in (*facts.highlights, *facts.others))
    rest = replace(
        facts,
        topics=[each for each, (found, _) in projects if told.isdisjoint(found.item_ids)],
        highlights=[item for item in facts.highlights if item.item_id not in told],
        others=[] if is_other_told else facts.others,
    )
    prose = joined(*written, word_remainder(citer.reader.settings, rest))
    told.update(item.item_id for item in rest.deeds if item.item_id in work.commits)
    return ModelText(prose, sorted(told))


def model_project(citer: Citer, found: FoundProject) -> tuple[str, Prose] | None:
    """Return the model's name for a project, which may be empty, and its sentences about it."""
    part = project_part(citer, found)
    reply = _reply(citer.reader, TextRequest(part.prompt, "project", found.months[1]))
    if reply is None or not reply.sentences:
        return None
    return reply.name, _linked(reply.sentences, part.gatherer.cited)


def _reply(reader: Reader, request: TextRequest) -> Reply | None:
    """Return the checked reply, or queue the request if there is none yet."""

    def cached(prompt: Prompt) -> Reply | None:
        return cached_reply(reader.store, reader.settings, prompt, reader.model_texts_until)

    _, reply = request.progress(cached)
    if reply is None:
        if reader.model_texts_until is None:
            request_queue_for(reader.settings.db).add(request, privacy_version(reader))
        return None
    # The model's own wording may happen to spell what is hidden or withheld.
    may_describe = reader.privacy.may_describe
    return Reply(
        name=reply.name if may_describe(reply.name) else "",
        sentences=[each for each in reply.sentences if may_describe(each.text)],
    )


def privacy_version(reader: Reader) -> str:
    """Return a value that changes when a queued prompt may no longer be sent."""
    cache = reader.store.cache_for(privacy_version)
    if not cache:
        decided = narratives.decisions_version(reader.store)
        cache[None] = f"{decided} {reader.privacy.version} {Descriptions(reader).version()}"
    return str(cache[None])


def cached_reply(
    store: Store, settings: Settings, prompt: Prompt, until: int | None = None
) -> Reply | None:
    """Return what the checker kept of the model's reply, or None if it has yet to be asked."""
    text = narratives.model_reply(store, prompt.key(settings.llm_model), until)
    return None if text is None else Reply.model_validate_json(text)


def _linked(sentences: Sequence[Sentence], cited: Mapping[int, CitedItem]) -> Prose:
    """Return the sentences with their links, which come from the items and never from the model."""
    spans: list[Span] = []
    for sentence in sentences:
        spans.append(Span(text=f"{' ' if spans else ''}{sentence.text.removesuffix('.')} ("))
        spans += [*_references([cited[number] for number in sentence.items]), Span(text=").")]
    return Prose(spans=spans, model_written=True)


def _references(items: Sequence[CitedItem]) -> list[Span]:
    """Return a few links, and that of every item that has a remark, with the remark."""
    shown = [each for n, each in enumerate(items) if n < _MAX_LINKS or _remarks(each)]
    spans: list[Span] = []
    for item in shown:
        spans += [Span(text=", "), Span(text=item.label, url=item.url), Span(text=_remarks(item))]
    if more := len(items) - len(shown):
        spans.append(Span(text=f" and {more} more"))
    return [span for span in spans[1:] if span.text]


def _remarks(item: CitedItem) -> str:
    shared = "with others" * (item.with_others or item.is_part)
    remarks = (item.ai_mark, shared, _REMARKS.get(item.fate))
    return f" [{'; '.join(filter(None, remarks))}]" if any(remarks) else ""
