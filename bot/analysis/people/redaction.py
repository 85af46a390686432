"""Replace certain people's addresses, names and handles in text."""

import re
from collections.abc import Callable, Iterator, Sequence

from bot.analysis.people.addresses import parse_email
from bot.analysis.people.identifiers import (
    TOKEN,
    Identifier,
    identifiers_of_person,
    phrase_key,
    token_key,
)
from bot.core.records import Identity

SOMEONE = "someone"

_ADDRESS = re.compile(r"(?<![\w.+%-])[\w.+%-]+@[\w-]+(?:\.[\w-]+)*")
_SIGNATURE = re.compile(r"^([ \t]*[\w -]{1,40}:[ \t]*)([^<>\n]{0,200})<([^<>\n]{0,200})>", re.M)
# @ana, github.com/ana, and a fork's owner in a merge: "from ana/topic", "- ana:topic".
_HANDLE = re.compile(
    r"((?<![\w@])@|\bgit(?:hub|lab)\.com[/:]|\bfrom (?=[\w.-]+[/:]\w)|- (?=[\w-]+:\w))"
    r"(\w+(?:[.-]\w+)*)"
)
_BETWEEN_WORDS = re.compile(r"[\s._,'’+-]{1,3}")
_MAX_NAME_WORDS = 8
_MAX_CACHED_WORDS = 200_000
# Chinese, Japanese and Korean text has no space around a name.
_UNSPACED_FROM = "\u3040"
_UNSPACED_LENGTHS = (5, 4, 3, 2)


def may_have_address_or_handle(text: str) -> bool:
    """Return False if only the text's own words could make a `Redactor` change it."""
    return "<" in text or _may_have_handle(text)


def _may_have_handle(text: str) -> bool:
    return "@" in text or (
        ("/" in text or ":" in text) and (".com" in text or "from " in text or "- " in text)
    )


class Redactor:
    """Replaces certain people's identifiers in text with "someone".

    `is_redacted` tests one identifier at a time, so the caller may keep only hashes of them.
    """

    def __init__(self, is_redacted: Callable[[Identifier], bool]) -> None:
        self._is_redacted = is_redacted
        self._unrelated_words: set[str] = set()

    def __call__(self, text: str) -> str:
        if "<" in text:
            text = _SIGNATURE.sub(self._signature, text)
        if "@" in text:
            text = _ADDRESS.sub(self._address, text)
        if _may_have_handle(text):
            text = _HANDLE.sub(self._handle, text)
        if not self._may_contain_name(text):
            return text
        tokens = list(TOKEN.finditer(text))
        pieces, done = [], 0
        for start, end in self._spans(text, tokens):
            pieces += [text[done:start], SOMEONE]
            done = end
        return "".join([*pieces, text[done:]])

    def _signature(self, match: re.Match[str]) -> str:
        signer = Identity(match[2].strip().strip('"'), match[3].strip())
        is_theirs = any(map(self._is_redacted, identifiers_of_person(signer)))
        return match[1] + SOMEONE if is_theirs else match[0]

    def _address(self, match: re.Match[str]) -> str:
        address = parse_email(match[0])
        identifiers = [
            Identifier("address", address.mailbox),
            Identifier("mailbox", address.mailbox),
        ]
        return SOMEONE if any(map(self._is_redacted, identifiers)) else match[0]

    def _handle(self, match: re.Match[str]) -> str:
        return (
            match[1] + SOMEONE
            if self._is_redacted(Identifier("handle", token_key(match[2])))
            else match[0]
        )

    def _may_contain_name(self, text: str) -> bool:
        """Return whether any word of the text could be part of a redacted name.

        Unrelated words are cached, so most text is cleared without a look-up.
        """
        if len(self._unrelated_words) > _MAX_CACHED_WORDS:
            self._unrelated_words.clear()
        unknown = set(TOKEN.findall(text)) - self._unrelated_words
        for token in unknown:
            key = token_key(token)
            may_be_name = self._is_redacted(Identifier("word", key)) or self._is_redacted(
                Identifier("part", key)
            )
            if not (may_be_name or any(self._unspaced(token, 0))):
                self._unrelated_words.add(token)
        return not self._unrelated_words.issuperset(unknown)

    def _spans(self, text: str, tokens: Sequence[re.Match[str]]) -> Iterator[tuple[int, int]]:
        index = 0
        while index < len(tokens):
            token = tokens[index]
            length = (
                0
                if token[0] in self._unrelated_words
                else self._name_length_at(text, tokens, index)
            )
            if length:
                yield token.start(), tokens[index + length - 1].end()
            elif token[0] not in self._unrelated_words:
                yield from self._unspaced(token[0], token.start())
            index += length or 1

    def _name_length_at(self, text: str, tokens: Sequence[re.Match[str]], index: int) -> int:
        """Return how many tokens from `index` on make up a redacted name, or 0."""
        run = [tokens[index]]
        for token in tokens[index + 1 : index + _MAX_NAME_WORDS]:
            gap = text[run[-1].end() : token.start()]
            if token[0] in self._unrelated_words or not _BETWEEN_WORDS.fullmatch(gap):
                break
            run.append(token)
        keys = [token_key(token[0]) for token in run]
        for length in range(len(run), 1, -1):
            if self._is_redacted(Identifier("name", phrase_key(keys[:length]))):
                return length
        return int(self._is_redacted(Identifier("word", keys[0])))

    def _unspaced(self, token: str, offset: int) -> Iterator[tuple[int, int]]:
        start = 0 if max(token) >= _UNSPACED_FROM else len(token)
        while start < len(token) - 1:
            pieces = (token[start : start + length] for length in _UNSPACED_LENGTHS)
            known = (
                each for each in pieces if self._is_redacted(Identifier("word", token_key(each)))
            )
            if name := next(known, ""):
                yield offset + start, offset + start + len(name)
            start += len(name) or 1
