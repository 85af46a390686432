"""Find hidden people's names in sentences, and in areas, paths and search terms."""

import re
from collections.abc import Collection

from bot.analysis.patterns import word_set
from bot.analysis.people.addresses import parse_email
from bot.analysis.people.common_names import IMPERSONAL_WORDS, common_words
from bot.analysis.people.identifiers import TOKEN, Identifier, all_identifiers, token_key
from bot.analysis.people.names import (
    Words,
    could_be_same_name,
    is_full_name,
    name_words,
    spell_out_umlauts,
)
from bot.analysis.people.redaction import SOMEONE, Redactor, may_have_address_or_handle
from bot.core.records import Identity

# These tell nobody apart, and some are common folders: `bin`, `de`.
_PARTICLES = word_set("al bin da das de del della den der di dos du el ii iii jr la sr van von")
_MIN_LOGIN_LENGTH = 3
# With an initial, a shorter one too often makes a common folder: Anna Pi, `api`.
_MIN_FAMILY_NAME_LENGTH = 5
_PATH = re.compile(r"(?<![\w./~-])[\w.~-]*+/[\w./~-]*+|(?<![\w./~-])[\w-]++\.[a-z]{1,5}\b")
_TWO_WORDS = re.compile(r"[^\W_]+/[^\W_]+\.?")
# The area that a title, or one that it quotes, starts with: `ana:`, `feat(ana):` or `[ana]`.
_SCOPE = re.compile(r'\b\w++\([^()]{1,40}\)!?:|(?:^|(?<="))(?:[\w.-]{1,40}: |\[[^\[\]]{1,40}\])')
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")
# In ASCII text: its tokens, and its letters between the word boundaries above.
_ASCII_TOKENS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_ASCII_PIECE = re.compile(rb"[A-Z]+[a-z]*|[a-z]+")


class HiddenNames:
    """The names, addresses and logins of the people who are hidden.

    A lone given or family name counts only where a folder or a search term stands, since in a
    sentence it may be an ordinary word: "Mark stale sessions as expired".
    """

    def __init__(self, identities: Collection[Identity], logins: Collection[str]) -> None:
        spellings = {each for name, _ in identities for each in (name, spell_out_umlauts(name))}
        full_names = {
            name_words(each) for each in spellings if is_full_name(each, name_words(each))
        }
        parts = {word for name in full_names for word in name}
        handles = {*logins, *(each for each in spellings if name_words(each) not in full_names)}
        handles.update(_logins_in_addresses(identities, full_names))
        whole = set(map(token_key, handles)) - IMPERSONAL_WORDS
        whole.update("".join(each) for name in full_names for each in _orders(name))
        lone = {word for word in (parts - _PARTICLES) | whole if len(word) > 1}
        self._lone_words = {word for word in lone if not word.isdigit()}
        known = [*identities, *(Identity(each, "") for each in spellings)]
        identifiers = {each for each in all_identifiers(known, logins) if each.kind != "word"}
        identifiers.update(
            Identifier("word", word)
            for word in self._lone_words - parts - common_words()
            if len(word) >= _MIN_LOGIN_LENGTH
        )
        # `jsmith` and `smithj` are usual folders. They may be words too, so sentences keep them.
        for given, *_, family in (name for name in full_names if len(name) > 1):
            if len(family) >= _MIN_FAMILY_NAME_LENGTH:
                self._lone_words.update((given[0] + family, family + given[0]))
        self._redact = Redactor(identifiers.__contains__)
        alone = (each.text for each in identifiers if each.kind in ("word", "part"))
        self._telling_words = {each.encode() for each in self._lone_words.union(alone)}
        self._known_terms: dict[str, bool] = {}
        self._unrelated_tokens: set[str] = set()

    def replace(self, text: str) -> str:
        """Return the text with "someone" for each whole name, address, login and named folder."""
        if self._is_plainly_unrelated(text):
            return text
        text = self._redact(text)
        if not self._has_lone_word(text):
            return text
        return _SCOPE.sub(self._without_lone_words, _PATH.sub(self._path, text))

    def is_in_term(self, term: str) -> bool:
        if term not in self._known_terms:
            self._known_terms[term] = not self._is_plainly_unrelated(term) and (
                self._has_lone_word(term) or self._redact(term) != term
            )
        return self._known_terms[term]

    def _is_plainly_unrelated(self, text: str) -> bool:
        """Return True for most text that names nobody, several times faster than a full look."""
        if not text.isascii() or may_have_address_or_handle(text):
            return False
        encoded = text.encode()
        pieces = b" ".join([encoded, *_ASCII_PIECE.findall(encoded)])
        return self._telling_words.isdisjoint(pieces.translate(_ASCII_TOKENS).split())

    def _has_lone_word(self, text: str) -> bool:
        for token in set(TOKEN.findall(text)) - self._unrelated_tokens:
            pieces = (token, *_WORD_BOUNDARY.split(token))
            if not self._lone_words.isdisjoint(map(token_key, pieces)):
                return True
            self._unrelated_tokens.add(token)
        return False

    def _path(self, match: re.Match[str]) -> str:
        if _TWO_WORDS.fullmatch(match[0]):
            # "mark/unmark" is more likely a choice of words than a folder.
            names = (each for each in TOKEN.findall(match[0]) if self.is_in_term(each))
            if common_words().issuperset(map(token_key, names)):
                return match[0]
        return self._without_lone_words(match)

    def _without_lone_words(self, match: re.Match[str]) -> str:
        if not self.is_in_term(match[0]):
            return match[0]
        return TOKEN.sub(lambda word: SOMEONE if self.is_in_term(word[0]) else word[0], match[0])


def _orders(name: Words) -> list[Words]:
    return [name, (name[0], name[-1]), (name[-1], name[0])]


def _logins_in_addresses(identities: Collection[Identity], names: Collection[Words]) -> list[str]:
    """Return the mailboxes that are a login or shorten a name, as `billing@` does not."""
    addresses = (parse_email(identity.email) for identity in identities)
    return [
        address.user
        for address in addresses
        if address.is_forge or any(_shortens(token_key(address.user), name) for name in names)
    ]


def _shortens(handle: str, name: Words) -> bool:
    family = name[-1]
    return bool(handle) and (
        could_be_same_name((handle,), name) or handle[1:5] == family[:4] or family in handle
    )
