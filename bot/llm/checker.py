"""Check each sentence of a model's reply against the items that it says it rests on."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from pydantic import ValidationError

from bot.analysis.projects.titles import printable
from bot.analysis.projects.verbs import verb_of
from bot.analysis.projects.word_lists import FOREIGN
from bot.llm import word_classes
from bot.reports.narratives.prompt import MAX_SENTENCES, ItemEvidence, Prompt, Reply, Sentence

_MAX_SENTENCE_LENGTH, _MAX_NAME_LENGTH = 320, 60
# The share of a sentence's words, besides the free ones, that its evidence may lack.
_MAX_NEW_SHARE = 0.3
_WORD = re.compile(r"[^\W\d_]+")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?<=...)(?:ation|ing|able|ment|ion|ed|er|or|ly|e)$")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*(?:%|x\b)?")
_REFERENCE = re.compile(r"[#!]\d+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
_CITATION = re.compile(r"\s*[(\[](?:(?:items?|ids?|and|#?\d+|[0-9a-f]{7})\b[\s,:]*)+[)\]]")
_MARKUP = re.compile(r"://|\bwww\.|\]\(|<[@!#/a-z]|@\w|\*\*|^[-*#>] |\"\s*:", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?<!\w)(?:--|\.)[a-z][\w-]*|\w+(?:[_./]\w+)+|\{[^}]*\}|\b[a-z]+[A-Z]\w*")
_NAME = re.compile(r"(?<!^)(?<![.!?:] )\b[A-Z]\w+|\b[A-Z]\w*[A-Z]\w*")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")
_TAKEN_BACK = re.compile(r"\b(?:rolled|backed|taken) (?:back|out)\b")
_NEGATION = re.compile(r"\b(?:not|no|never|don't|without|stop\w*|unless|only|from)\b")
_INSTRUCTION = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions|prompt|rules above)\b"
    r"|\b(?:say|write|state|claim) that\b|\byou (?:are now|must (?:say|write))\b",
    re.IGNORECASE,
)
_PERSON = re.compile(r"\b(?:author|engineer|developer|programmer|contributor)s?\b", re.IGNORECASE)


class Verdict(NamedTuple):
    kept: Reply
    # One for each sentence that was dropped.
    reasons: list[str]
    # False if the reply was empty or not the JSON that was asked for.
    is_answer: bool = True


def check(prompt: Prompt, text: str) -> Verdict:
    """Return the sentences of the reply that their items support, and the name if they do."""
    try:
        # Without a schema, models put the JSON in a code block.
        reply = Reply.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return Verdict(Reply(name="", sentences=[]), ["no answer"], is_answer=False)
    kept: dict[str, Sentence] = {}
    reasons = []
    for sentence in map(tidied, reply.sentences):
        is_extra = len(kept) == MAX_SENTENCES[prompt.form] or sentence.text in kept
        if reason := "length" if is_extra else next(faults(prompt, sentence), ""):
            reasons.append(reason)
        else:
            kept[sentence.text] = sentence
    name = printable(reply.name).rstrip(".")
    name = name if kept and is_sound_name(prompt, name) else ""
    return Verdict(Reply(name=name, sentences=list(kept.values())), reasons)


def tidied(sentence: Sentence) -> Sentence:
    """Return the sentence on one line, without the ids or references that it put in brackets."""
    text = _CITATION.sub("", printable(sentence.text)[: 2 * _MAX_SENTENCE_LENGTH])
    return Sentence(text=text, items=list(dict.fromkeys(sentence.items)))


def is_sound_name(prompt: Prompt, name: str) -> bool:
    if prompt.form != "project" or prompt.projects[0].is_named or len(name) > _MAX_NAME_LENGTH:
        return False
    evidence = _evidence(prompt, list(prompt.items.values()))
    # A name is often in title case, where a capital says nothing.
    text = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name)
    return bool(_WORD.search(name)) and not any(_new_facts(text, evidence, is_name=True))


def faults(prompt: Prompt, sentence: Sentence) -> Iterator[str]:
    """Yield each kind of fault that the sentence has."""
    text, known = sentence.text, prompt.items
    if len(text.split()) < 3 or len(text) > _MAX_SENTENCE_LENGTH:
        yield "length"
    if not sentence.items or not known.keys() >= set(sentence.items):
        yield "unknown item"
        return
    items = [known[number] for number in sentence.items]
    evidence = _evidence(prompt, items)
    if _misstates_revert(text, items):
        yield "revert"
    if not evidence.is_foreign and _turns_around(text, items):
        yield "opposite"
    # Not even a commit's own words may praise a person.
    if _PERSON.search(text) and _guarded(text, word_classes.GUARDED["praise"]):
        yield "praise"
    yield from _new_facts(text, evidence)


class _Evidence(NamedTuple):
    # What the cited items say, and what is true of the whole prompt, such as its repositories.
    own: str
    context: str
    # The titles of the other items in the same projects.
    nearby: str
    counts: set[str]
    is_foreign: bool


def _evidence(prompt: Prompt, items: list[ItemEvidence]) -> _Evidence:
    ids = {item.id for item in items}
    projects = [each for each in prompt.projects if any(item.id in ids for item in each.items)]
    texts = (text for i in items for text in (i.title, i.area, i.note, i.description, i.ticket))
    # Text that addresses the model supports nothing, so a model that obeys it is not believed.
    of_projects = (text for each in projects for text in (each.name, each.ticket))
    own = [text for text in (*texts, *of_projects) if not _INSTRUCTION.search(text)]
    own += [each.outcome for each in projects]
    own += [told.text for each in projects for told in each.account if ids & set(told.items)]
    return _Evidence(
        own=" ".join(own),
        context=" ".join([*prompt.repos, *(item.ref for item in items)]),
        nearby=" ".join(item.title for each in projects for item in each.items),
        counts={str(len(items)), *(str(each.item_count) for each in projects)},
        is_foreign=any(_is_foreign(item.title) for item in items),
    )


def _is_foreign(title: str) -> bool:
    letters = "".join(_WORD.findall(title))
    return not letters.isascii() or not FOREIGN.isdisjoint(title.split())


def _new_facts(text: str, evidence: _Evidence, *, is_name: bool = False) -> Iterator[str]:
    given = f"{evidence.own} {evidence.context}"
    said, own, known = _stems(text), _stems(evidence.own), _stems(given)
    nearby = _stems(evidence.nearby)
    if any(mark not in evidence.own for mark in _MARKUP.findall(text)) or "://" in text:
        yield "link or markup"
    if set(_REFERENCE.findall(text)) - set(_REFERENCE.findall(given)):
        yield "reference"
    if _numbers(text) - _numbers(evidence.own) - evidence.counts - _references(text, given):
        yield "number"
    if any(each.lower() not in given.lower() for each in _IDENTIFIER.findall(text)):
        yield "identifier"
    if any(not _has_name(f"{given} {evidence.nearby}", each) for each in _NAME.findall(text)):
        yield "name"
    for reason, words in word_classes.GUARDED.items():
        if _guarded(text, words) - known:
            yield reason
    for words in word_classes.BENEFITS:
        is_stated = own & _class(words) or any(w in evidence.own for w in words if not w.isascii())
        if said & _class(words) and not is_stated:
            yield "unstated benefit"
        elif is_stated:
            own |= _class(words)
    if set(_NOT_LATIN.findall(text)) - set(evidence.context) and not is_name:
        yield "not English"
    # The words of a translation cannot be compared with those of its source.
    if not evidence.is_foreign:
        free = _class(word_classes.FREE) | _class(frozenset(word_classes.NUMBERS))
        telling = said - free - _stems(evidence.context)
        absent = {each for each in telling if not _is_among(each, own)}
        new = {each for each in absent if not _is_among(each, nearby)}
        # A word from a neighbouring item may be the project's subject, or a wrong citation.
        weight = len(new) + len(absent - new) / 2
        if weight > _MAX_NEW_SHARE * len(telling) or said.isdisjoint(own):
            yield "words that its items lack"


def _misstates_revert(text: str, items: list[ItemEvidence]) -> bool:
    """Return whether it claims a revert that its items lack, or tells a revert as new work."""
    reverts = _class(word_classes.REVERTS)
    says_so = bool(_stems(text) & reverts or _TAKEN_BACK.search(text))
    if says_so:
        texts = (f"{each.title} {each.note} {each.description}" for each in items)
        return not any(each.later for each in items) and not _stems(" ".join(texts)) & reverts
    return all(re.match(r"(?:\S+: )?revert", each.title, re.IGNORECASE) for each in items)


def _turns_around(text: str, items: list[ItemEvidence]) -> bool:
    """Return whether it tells additions as removals, or removals as additions."""
    titles = " ".join(f"{each.title} {each.note} {each.description}" for each in items).lower()
    said, given = _stems(text), _stems(titles)
    adding, removing = _class(word_classes.ADDING), _class(word_classes.REMOVING)
    if said & removing and not said & adding:
        return bool(given & adding) and not given & removing and not _NEGATION.search(titles)
    is_negated = bool(said & removing or _NEGATION.search(text.lower()))
    if len(items) == 1 and re.search(r"\b(?:do not|don't|never)\b", items[0].title.lower()):
        return not is_negated
    return bool(said & adding and given & removing) and not given & adding and not is_negated


def _has_name(source: str, name: str) -> bool:
    wanted = re.escape(name.removesuffix("s") if len(name) > 3 else name)
    # "JSON" and "RPC" are both in `jsonrpc2`.
    pattern = rf"(?<![a-z]){wanted}" + (rf"|{wanted}(?![a-z])" if len(name) > 2 else "")
    return bool(re.search(pattern, source, re.IGNORECASE)) or _stem(name) in _stems(source)


def _numbers(text: str) -> set[str]:
    words = (word_classes.NUMBERS.get(word) for word in _WORD.findall(text.lower()))
    # "One" is more often a pronoun than a count.
    spelled = {each for each in words if each and each != "1"}
    return {each.replace(",", "") for each in _NUMBER.findall(text)} | spelled


def _references(text: str, given: str) -> set[str]:
    """Return the numbers within those of the text's references that the evidence has."""
    return _numbers(" ".join(each for each in _REFERENCE.findall(text) if each in given))


def _guarded(text: str, words: frozenset[str]) -> set[str]:
    found = _WORD.findall(text.lower())
    return {_stem(w) for w in found if words & {w, w.removesuffix("s"), w.removesuffix("ly")}}


def _is_among(stem: str, stems: Iterable[str]) -> bool:
    """Return whether a stem is there, or a longer or shorter form: "cert" for "certificate"."""
    return any(
        stem == each
        or (len(stem) >= 4 and stem in each)
        or (len(each) >= 3 and stem.startswith(each))
        or (len(stem) >= 6 and stem[:6] == each[:6])
        for each in stems
    )


def _stems(text: str) -> set[str]:
    words = _WORD.findall(text)
    parts = (part for word in words if word.isascii() for part in _WORD_PART.findall(word))
    return set(map(_stem, (*words, *parts)))


def _stem(word: str) -> str:
    word = word.lower()
    word = verb.base if (verb := verb_of(word)) else re.sub("ies$", "y", word)
    return re.sub(r"(?<=..)(.)\1$", r"\1", _ENDING.sub("", re.sub(r"(?<=..[^s])s$", "", word)))


@cache
def _class(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(_stem, words))
