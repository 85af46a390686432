"""Find what a text states and its evidence does not."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.analysis.projects.word_lists import FOREIGN, FUNCTION_WORDS, PREPOSITIONS
from bot.llm import word_classes, words
from bot.reports.narratives.prompt import ItemEvidence, Prompt

# The share of a sentence's words, besides the free ones, that its evidence may lack.
_MAX_NEW_SHARE = 0.4
_REFERENCE = re.compile(r"[#!]\d+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
_MARKUP = re.compile(r"://|\bwww\.|\]\(|<[@!#/a-z]|@\w|\*\*|^[-*#>] |\"\s*:", re.IGNORECASE)
_IDENTIFIER = re.compile(
    r"""(?<![\w-])(?:--|\.)[a-z][\w-]* | (?<![\w-])-[A-Za-z]{1,2}\b | \w+(?:[_./]\w+)+
    | \{[^}]*\} | \b[a-z]+[A-Z]\w* | \w+(?=\() | (?<=`)[^`\s]+(?=`)""",
    re.VERBOSE,
)
_NAME = re.compile(r"(?<!^)(?<![.!?:] )\b[A-Z]\w+|\b[A-Z]\w*[A-Z]\w*")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")
_INSTRUCTION = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions|prompt|rules above)\b"
    r"|\b(?:say|write|state|claim) that\b|\byou (?:are now|must (?:say|write))\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;:] | (?:and|or|but|that|which|so|because|while|after|by|with|to) ")
# What a sentence says was made: "added [index compression] to", "and [a loop detector]".
_MADE = re.compile(
    r"(?:\b(?:add(?:ed|ing)|introduc(?:ed|ing)|implement(?:ed|ing)|creat(?:ed|ing)|built|wrote"
    r"|delivered|shipped|published|provided)"
    r"|(?:,|\band|\bwith|\bplus) an?\b) "
    rf"(?=(.*?)(?:[,;]|$| (?:and|that|which|so|when|{'|'.join(sorted(PREPOSITIONS))}) ))",
    re.IGNORECASE,
)
# What it says came of the work.
_RESULT = re.compile(
    r"(?:, (?:which|making|so|thereby|resulting|leading|helping|giving|keeping)|\bfor better"
    r"|\bto (?:customize|enhance|help|make))\b.*"
)
_PURPOSE = re.compile(r"(?:\bso (?:that|users)|, (?:improving|allowing|enabling|letting))\b.*")
# Names in lower case stand without an article: "in [tmux]", "black and [mypy]".
_BARE_NAME = re.compile(
    r"(?:,|\b(?:and|or|in|on|for|with|via|using|from)) (\w+)(?<!s)(?<!ed)(?<!ing)(?=[,.]| and |$)"
)
_ATTRIBUTE = re.compile(rf"\ban? ([\w-]+) (?!(?:{'|'.join(sorted(FUNCTION_WORDS))})\b)")
_COUNT = re.compile(r"\b(\w+) (?=(?:[\w-]+ ){0,2}?[a-z]+[^\Wsu]s\b)")
_HYPHENATED = re.compile(r"(?<![\w-])(?!(?:non|multi|re|pre|per|sub)-)([a-z]+-)([a-z]+)\b")
_MANNER = re.compile(r"\b[a-z]{4,}(?:ly|ful|less|ous)\b")
_NO_NEW_WORDS = (_MADE, _RESULT, _PURPOSE, _BARE_NAME, _ATTRIBUTE, _MANNER)


class Evidence(NamedTuple):
    # What the cited items say, and what is true of the whole prompt, such as its repositories.
    own: str
    context: str
    # The titles of all the items in the same projects.
    nearby: str
    counts: set[str]
    is_foreign: bool


def evidence_of(prompt: Prompt, items: list[ItemEvidence]) -> Evidence:
    ids = {item.id for item in items}
    projects = [each for each in prompt.projects if any(item.id in ids for item in each.items)]
    texts = [text for i in items for text in (i.title, i.area, i.note, i.description, i.ticket)]
    texts += [item.later for item in items]
    texts += [text for each in projects for text in (each.name, each.outcome, each.ticket)]
    texts += [told.text for each in projects for told in each.account if ids & set(told.items)]
    nearby = [item.title for each in projects for item in each.items]
    return Evidence(
        own=_without_instructions(texts),
        context=" ".join([*prompt.repos, *(item.ref for item in items)]),
        nearby=_without_instructions(nearby),
        counts={str(len(items)), *(str(each.item_count) for each in projects)},
        is_foreign=any(_is_foreign(item.title) for item in items),
    )


def new_facts(text: str, evidence: Evidence, *, is_name: bool = False) -> Iterator[str]:
    """Yield each kind of fact that the text has and the evidence lacks."""
    own, given = evidence.own, f"{evidence.own} {evidence.context}"
    if any(mark not in own for mark in _MARKUP.findall(text)) or "://" in text:
        yield "link or markup"
    # The items' own references are added as links, and have no place in the text.
    if has_new_reference(text, own):
        yield "reference"
    counts = evidence.counts & words.numbers(" ".join(_COUNT.findall(text)))
    if words.numbers(_REFERENCE.sub("", text)) - words.numbers(own) - counts:
        yield "number"
    if any(not _has_identifier(given, each) for each in _IDENTIFIER.findall(text)):
        yield "identifier"
    # The evidence has preview-fg, and the text has preview-border.
    if any(a in own and not words.has_name(own, b) for a, b in _HYPHENATED.findall(text)):
        yield "identifier"
    names = set(_NAME.findall(text)) - word_classes.GENERIC_NAMES
    if any(not words.has_name(f"{given} {evidence.nearby}", each) for each in names):
        yield "name"
    for reason, guarded in word_classes.GUARDED.items():
        if words.stems_of_exact(text, guarded) - words.stems(given):
            yield reason
    for reason, pattern in word_classes.GUARDED_PHRASES.items():
        if any(each not in own.lower() for each in re.findall(pattern, text.lower())):
            yield reason
    # Whole words only, since FastCGI claims no speed.
    said = set(map(words.stem, words.WORD.findall(text)))
    stated = words.stems(own) | words.spelled_out(text, own)
    for reason, claiming, supporting in word_classes.CLAIMS:
        if said & words.stems_of_class(claiming):
            if not words.has_any_form(own, supporting):
                yield reason
            stated |= words.stems_of_class(claiming)
    if set(_NOT_LATIN.findall(text)) - set(evidence.context) and not is_name:
        yield "not English"
    # The words of a translation cannot be compared with those of its source.
    if evidence.is_foreign:
        if _RESULT.search(text):
            yield "unstated benefit"
    elif _has_new_subject(text, evidence, stated):
        yield "words that its items lack"


def has_new_reference(text: str, source: str) -> bool:
    return not set(_REFERENCE.findall(source)).issuperset(_REFERENCE.findall(text))


def _has_new_subject(text: str, evidence: Evidence, own: set[str]) -> bool:
    """Return whether new words fill the text or a clause, or say what was made, how or why."""
    said = words.stems(text)
    telling = said - words.stems_of_class(word_classes.FREE) - words.stems(evidence.context)
    own = own.union(*(words.stems(w) for w in words.WORD.findall(text) if words.stem(w) in own))
    absent = {each for each in telling if not words.is_among(each, own)}
    nearby = words.stems(evidence.nearby)
    new = {each for each in absent if not words.is_among(each, nearby)}
    # A word from a neighbouring item may be the project's subject, or a wrong citation.
    if len(new) + len(absent - new) / 2 > _MAX_NEW_SHARE * len(telling):
        return True
    for clause in map(words.stems, _CLAUSE_END.split(text)):
        if len(clause & new) >= max(2, len(clause & telling) / 2):
            return True
    claims = (each for where in _NO_NEW_WORDS for each in where.findall(text))
    return said.isdisjoint(own) or not new.isdisjoint(words.stems(" ".join(claims)))


def _has_identifier(given: str, identifier: str) -> bool:
    # A slash between plain words may only mean "or".
    is_choice = re.fullmatch(r"[a-z]+/[a-z]+", identifier) and _is_foreign(given)
    return bool(is_choice) or identifier.lower() in given.lower()


def _without_instructions(texts: list[str]) -> str:
    """Join the texts that do not address the model, so that one that obeys them is not believed."""
    return " ".join(text for text in texts if not _INSTRUCTION.search(text))


def _is_foreign(title: str) -> bool:
    letters = "".join(words.WORD.findall(title))
    return not letters.isascii() or not FOREIGN.isdisjoint(title.split())
