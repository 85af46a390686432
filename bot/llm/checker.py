"""Check each sentence of a model's reply against the items that it says it rests on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import ValidationError

from bot.analysis.projects.titles import printable
from bot.analysis.projects.word_lists import FUNCTION_WORDS
from bot.llm import word_classes, words
from bot.llm.new_facts import Evidence, evidence_of, has_new_reference, new_facts
from bot.reports.narratives.prompt import MAX_SENTENCES, ItemEvidence, Prompt, Reply, Sentence

_MAX_SENTENCE_LENGTH, _MAX_NAME_LENGTH = 320, 60
# Six bytes are about a word in any script, such as two Chinese characters.
_BYTES_PER_WORD, _MAX_GROWTH = 6, 1.2
_CITATION = re.compile(r"\s*[(\[](?:(?:items?|ids?|and|#?\d+|[0-9a-f]{7})\b[\s,:]*)+[)\]]")
_TAKEN_BACK = re.compile(
    r"\b(?:roll|take|took|pull|put|mov|brought|bring|switch|chang|went)\w*"
    r"(?: \w+){0,6} back\b|\bback(?:ed|ing) (?:\w+ )?out\b|\b(?:taken|pulled) out\b"
    r"|\bscrapped\b|\breversed the \w+(?: \w+){0,2} (?:change|update|fix)"
    r"|\b(?:then|later|before|but|eventually) return(?:ed|ing) to\b"
    r"|\bre-?(?:enabl|add|introduc|land|appl)(?:e|y|ed|ied|ing)?\b",
    re.IGNORECASE,
)
_REMOVED_LATER = re.compile(
    r"\b(?:later|then|subsequently|afterwards?|eventually|before|since)(?: \w+)? "
    r"(?:remov|dropp|disabl|pull|delet)\w+(?: (?:it|them|that|this|again|both)\b|\W*$)"
    r"|\b(?:and|but|then|later) (?:removed|dropped|disabled|pulled|deleted|took|turned)"
    r" (?:it|them)\b",
    re.IGNORECASE,
)
_SEQUENCE = re.compile(r"\b(?:again|later|afterwards?|subsequently|eventually)\b|, then\b")
_NEGATION = re.compile(r"\b(?:not|no|never|don't|without|stop\w*|unless|only|from|instead)\b")
_REPLACEMENTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\bfrom (?P<old>[^,;]+?) to (?P<new>[^,;]+)",
        r"\breplac\w+ (?P<old>[^,;]+?) (?:with|by) (?P<new>[^,;]+)",
        r"(?P<new>[^,;]+?) (?:instead of|rather than) (?P<old>[^,;]+)",
        r"\brenam\w+ (?P<old>[^,;]+?) (?:to|as) (?P<new>[^,;]+)",
    )
]
_NEXT_ACTION = re.compile(r"(?:,|\band|\bthen) (?:\w+ed|made|wrote|built|set) (?!\w+ and )")
_DEFINITION = re.compile(r"(?:\S+ ){1,3}(?:is an?|aims to|provides an?) ")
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
    for written in reply.sentences:
        sentence = _tidied(written)
        is_extra = len(kept) == MAX_SENTENCES[prompt.form] or sentence.text in kept
        if reason := "length" if is_extra else next(faults(prompt, written), ""):
            reasons.append(reason)
        else:
            kept[sentence.text] = sentence
    name = printable(reply.name).rstrip(".")
    name = name if kept and is_sound_name(prompt, name) else ""
    return Verdict(Reply(name=name, sentences=list(kept.values())), reasons)


def is_sound_name(prompt: Prompt, name: str) -> bool:
    if prompt.form != "project" or prompt.projects[0].is_named or len(name) > _MAX_NAME_LENGTH:
        return False
    evidence = evidence_of(prompt, list(prompt.items.values()))
    # A name is often in title case, where a capital says nothing.
    text = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name)
    return bool(words.WORD.search(name)) and not any(new_facts(text, evidence, is_name=True))


def faults(prompt: Prompt, sentence: Sentence) -> Iterator[str]:
    """Yield each kind of fault that the sentence has."""
    tidied = _tidied(sentence)
    text, known = tidied.text, prompt.items
    if len(text.split()) < 2 or len(text) > _MAX_SENTENCE_LENGTH:
        yield "length"
    if not sentence.items or not known.keys() >= set(sentence.items):
        yield "unknown item"
        return
    items = [known[number] for number in tidied.items]
    evidence = evidence_of(prompt, items)
    if has_new_reference(sentence.text, f"{evidence.own} {evidence.context}"):
        yield "reference"
    if _tells_another_item(text, evidence, [known[n] for n in known.keys() - sentence.items]):
        yield "wrong item"
    if _DEFINITION.match(text):
        yield "not about the work"
    if _misstates_revert(text, items):
        yield "revert"
    if not evidence.is_foreign and (_turns_around(text, items) or _swaps(text, items)):
        yield "opposite"
    # Not even a commit's own words may praise a person.
    if _PERSON.search(text) and words.stems_of_exact(text, word_classes.GUARDED["praise"]):
        yield "praise"
    yield from new_facts(text, evidence)
    if evidence.is_foreign and _outgrows_source(text, items):
        yield "words that its items lack"


def _tidied(sentence: Sentence) -> Sentence:
    """Return the sentence on one line, without the ids or references that it put in brackets."""
    text = _CITATION.sub("", printable(sentence.text)[: 2 * _MAX_SENTENCE_LENGTH])
    return Sentence(text=text, items=list(dict.fromkeys(sentence.items)))


def _tells_another_item(text: str, evidence: Evidence, others: list[ItemEvidence]) -> bool:
    """Return whether the title of an item that it does not cite has all its words."""
    said = words.stems(text) - words.stems_of_class(FUNCTION_WORDS)
    is_supported = said <= words.stems(evidence.own)
    return not is_supported and any(said <= words.stems(each.title) for each in others)


def _misstates_revert(text: str, items: list[ItemEvidence]) -> bool:
    """Return whether it claims a revert that its items lack, or tells a revert as new work."""
    # A description may mention any revert.
    told = " ".join(f"{each.title} {each.note}" for each in items)
    has_revert = any(each.later for each in items) or _tells_of_revert(told)
    if _tells_of_revert(text):
        return not has_revert
    # What followed one item would be another item.
    if len(items) == 1 and not has_revert and _SEQUENCE.search(text):
        return not _SEQUENCE.search(_told(items))
    if _REMOVED_LATER.search(text):
        return not (has_revert or words.has_any_form(told, word_classes.REMOVING))
    return all(re.match(r"(?:\S+: )?revert", each.title, re.IGNORECASE) for each in items)


def _tells_of_revert(text: str) -> bool:
    return words.has_any_form(text, word_classes.REVERTS) or bool(_TAKEN_BACK.search(text))


def _turns_around(text: str, items: list[ItemEvidence]) -> bool:
    """Return whether it tells additions as removals, or removals as additions."""
    titles = _told(items).lower()
    said, given = words.stems(text), words.stems(titles)
    adding, removing = map(words.stems_of_class, (word_classes.ADDING, word_classes.REMOVING))
    if said & removing and not said & adding:
        return bool(given & adding) and not given & removing and not _NEGATION.search(titles)
    is_negated = bool(said & removing or _NEGATION.search(text.lower()))
    if len(items) == 1 and re.search(r"\b(?:^no|do not|don'?t|never)\b", items[0].title.lower()):
        return not is_negated
    return bool(said & adding and given & removing) and not given & adding and not is_negated


def _swaps(text: str, items: list[ItemEvidence]) -> bool:
    """Return whether it has the old thing replace the new one."""
    stated = [pair for item in items for pair in _replacements(item.title)]
    return any(
        old & now and new & before and not (old & before and new & now)
        for old, new in _replacements(text)
        for before, now in stated
    )


def _replacements(text: str) -> Iterator[tuple[set[str], set[str]]]:
    """Yield the stems that only the old thing has, and those that only the new one has."""
    for match in (each for pattern in _REPLACEMENTS for each in pattern.finditer(text)):
        old, new = (words.stems(match[side]) - FUNCTION_WORDS for side in ("old", "new"))
        yield old - new, new - old


def _outgrows_source(text: str, items: list[ItemEvidence]) -> bool:
    """Return whether a translation has more actions, or many more words, than its source."""
    source = _told(items).lower()
    parts = len(items) + len(re.findall(r"[,;&+\u3001\uff0c\uff1b]|\. ", source))
    if len(_NEXT_ACTION.findall(text)) >= parts:
        return True
    own = {words.stem(w) for w in words.WORD.findall(text) if w.lower() not in source}
    translated = (w for w in words.WORD.findall(source) if w not in text.lower())
    size = sum(max(1, len(word.encode()) / _BYTES_PER_WORD) for word in translated)
    return len(own - words.stems_of_class(FUNCTION_WORDS)) > _MAX_GROWTH * size + 1


def _told(items: list[ItemEvidence]) -> str:
    return " ".join(f"{each.title} {each.note} {each.description}" for each in items)
