"""Decide what a report may say, given who is hidden and what is withheld."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from bot.core.fingerprints import short_hash
from bot.core.records import Identity
from bot.reports.privacy.hidden_names import HiddenNames
from bot.reports.privacy.withheld_titles import WithheldTitles
from bot.store import Store, people, reverts, withheld
from bot.store.credits import Credit
from bot.store.hiding import hidden_identities_and_logins

# What stands in place of a commit's subject that may not be shown.
WITHHELD = "(withheld)"
Commits = TypeVar("Commits", bound=Sequence[Credit])
_MAX_VERDICTS = 250_000


class PrivacyFilter:
    """The privacy rules, for one snapshot of the store.

    Item lists and Details show every item, through `unnamed` and `area`. Digests, narratives and
    prompts also leave out whatever `describable` or `may_describe` refuses.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def unnamed(self, text: str) -> str:
        """Return a title, subject or note with "someone" in place of each hidden person."""
        return self._names.replace(text) if self._names else text

    def masks(self, term: str) -> bool:
        """Return whether an area, a path or a search term has any word of a hidden name."""
        return self._names is not None and self._names.is_in_term(term)

    def area(self, name: str) -> str:
        """Return the area, or "" for no area if it is named after a hidden person."""
        return "" if self.masks(name) else name

    def gives_away_title(self, text: str) -> bool:
        """Return whether the text repeats a withheld item's title, subjects or branch."""
        return self._titles is not None and self._titles.is_in(text)

    def may_describe(self, text: str) -> bool:
        """Return whether the text neither names a hidden person nor gives away a withheld title."""
        return self.unnamed(text) == text and not self.gives_away_title(text)

    def describable(self, item_commits: Iterable[Commits]) -> list[Commits]:
        """Return the items that a digest, a narrative or a prompt may describe, in order.

        Their areas and notes still need `masks` and `may_describe`.
        """
        hidden = self.hidden_identity_ids
        if not (hidden or self._names or self._withheld_ids or self._titles):
            return list(item_commits)
        withheld_ids, verdicts = self.withheld_item_ids, self._title_verdicts
        return [
            commits
            for commits in item_commits
            if not ((last := commits[-1]).withheld or last.item_id in withheld_ids)
            # A link to a commit leads to the name of its author.
            and not (
                (last.helped_id or last.identity_id) in hidden
                and all((c.helped_id or c.identity_id) in hidden for c in commits)
            )
            and (
                self._judge_title(last.title)
                if (verdict := verdicts.get(last.title)) is None
                else verdict
            )
        ]

    def is_withheld(self, item_id: int) -> bool:
        """Return whether the item is withheld, or a revert or re-land ties it to one that is."""
        return item_id in self.withheld_item_ids

    @cached_property
    def version(self) -> int:
        """Return a hash of all that is hidden or withheld, which a sync can change too."""
        texts = withheld.texts_of(self._store, self.withheld_item_ids)
        parts = (self.hidden_identity_ids, *self._hidden, *texts)
        return short_hash(repr([sorted(each) for each in parts]))

    def _judge_title(self, title: str) -> bool:
        verdicts = self._title_verdicts
        if len(verdicts) > _MAX_VERDICTS:
            verdicts.clear()
        verdicts[title] = verdict = self.may_describe(title)
        return verdict

    @cached_property
    def _title_verdicts(self) -> dict[str, bool]:
        identities, logins = self._hidden
        texts = map(frozenset[str], (logins, *self._withheld_texts))
        return _verdicts_under(frozenset(identities), *texts)

    @cached_property
    def _hidden(self) -> tuple[list[Identity], list[str]]:
        return hidden_identities_and_logins(self._store)

    @cached_property
    def _withheld_texts(self) -> withheld.ItemTexts:
        return withheld.texts_of(self._store, self._withheld_ids)

    @cached_property
    def hidden_identity_ids(self) -> set[int]:
        return set(people.identities_of(self._store, people.hidden_person_ids(self._store)))

    @cached_property
    def _names(self) -> HiddenNames | None:
        identities, logins = self._hidden
        return HiddenNames(identities, logins) if identities else None

    @cached_property
    def _withheld_ids(self) -> set[int]:
        return withheld.item_ids(self._store)

    @cached_property
    def withheld_item_ids(self) -> set[int]:
        """Return the items for which `is_withheld` holds."""
        found, new = set[int](), self._withheld_ids
        while new:
            found |= new
            new = {each.other_item_id for each in reverts.relations(self._store, new)} - found
        return found

    @cached_property
    def _titles(self) -> WithheldTitles | None:
        if not any(self._withheld_texts):
            return None
        # Text is also tested after `unnamed`, so a title must be known in both forms.
        return WithheldTitles(*({*each, *map(self.unnamed, each)} for each in self._withheld_texts))


@lru_cache(maxsize=1)
def _verdicts_under(*_hidden_and_withheld: Hashable) -> dict[str, bool]:
    """Return the titles' verdicts, which all reports share until one of the arguments changes."""
    return {}
