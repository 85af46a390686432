"""Decide what a report may say, given who is hidden and what is withheld."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from bot.reports.privacy.hidden_names import HiddenNames
from bot.reports.privacy.withheld_titles import WithheldTitles
from bot.store import Store, people, reverts, withheld
from bot.store.credits import Credit
from bot.store.hiding import hidden_identities_and_logins

# What stands in place of a commit's subject that may not be shown.
WITHHELD = "(withheld)"
Commits = TypeVar("Commits", bound=Sequence[Credit])


class PrivacyFilter:
    """The privacy rules, for one snapshot of the store.

    Item lists and Details show every item, through `unnamed` and `area`. Digests, narratives and
    prompts also leave out whatever `describable` or `may_describe` refuses.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        # By item id. One report asks about an item for its summary, its month and its project.
        self._title_verdicts: dict[int, bool] = {}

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
        hidden = self._hidden_identity_ids
        if not (hidden or self._names or self._withheld_ids):
            return list(item_commits)
        return [
            commits
            for commits in item_commits
            if not (commits[-1].withheld or self.is_withheld(commits[-1].item_id))
            # A link to a commit leads to the name of its author.
            and not (hidden and all((c.helped_id or c.identity_id) in hidden for c in commits))
            and self._may_describe_title(commits[-1])
        ]

    def is_withheld(self, item_id: int) -> bool:
        """Return whether the item is withheld, or a revert or re-land ties it to one that is."""
        return item_id in self.withheld_item_ids

    def _may_describe_title(self, credit: Credit) -> bool:
        if credit.item_id not in self._title_verdicts:
            self._title_verdicts[credit.item_id] = self.may_describe(credit.title)
        return self._title_verdicts[credit.item_id]

    @cached_property
    def _hidden_identity_ids(self) -> set[int]:
        return set(people.identities_of(self._store, people.hidden_person_ids(self._store)))

    @cached_property
    def _names(self) -> HiddenNames | None:
        identities, logins = hidden_identities_and_logins(self._store)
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
        if not self._withheld_ids:
            return None
        texts = withheld.texts_of(self._store, self._withheld_ids)
        # Text is also tested after `unnamed`, so a title must be known in both forms.
        return WithheldTitles(*({*each, *map(self.unnamed, each)} for each in texts))
