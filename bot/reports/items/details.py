"""Report the details of one work item, and the items that it could be joined with."""

from collections.abc import Collection
from typing import NamedTuple

from bot.core.english import percent
from bot.core.forge_urls import pull_noun
from bot.periods import month_label
from bot.reports.items.decision_log import Event, events_of
from bot.reports.items.work_items import Item, item_label, load_items
from bot.reports.reader import Reader
from bot.store import decisions, items

_GROUPINGS = {
    "pull request": "Its commits are those of {pull_noun} {item.label}",
    "imported pull request": "Its commits are those of a pull request in another repository",
    "branch": "Its commits were merged as one branch",
    "ticket": "Its commits name the ticket {item.ticket}",
    "subject": "Its commits are alike in subject, files and time",
    "commit": "No other commit belongs with this one",
    "decision": "Someone split or joined it",
}


class ItemDetails(Item):
    # Newest first.
    history: list[Event]

    @property
    def why(self) -> str:
        certainty = f" ({percent(self.confidence)} sure)" if self.kind_source != "tag" else ""
        return f"{self.kind.capitalize()}{certainty}, because {self.kind_reason}."

    @property
    def grouping(self) -> str:
        is_imported = self.grouped_by == "pull request" and self.pull_number is None
        sentence = _GROUPINGS["imported pull request" if is_imported else self.grouped_by]
        how = sentence.format(item=self, pull_noun=pull_noun(self.forge))
        return f"{how}. It landed in {month_label(self.landed_month)}."


class Neighbour(NamedTuple):
    title: str
    label: str
    ref: str


def details_of(reader: Reader, item_id: int) -> ItemDetails:
    (item,) = load_items(reader, [item_id])
    history = events_of(reader, decisions.history_of_item(reader.store, item_id)[::-1])
    return ItemDetails(**dict(item), history=history)


def neighbours_of(
    reader: Reader, item_id: int, only_by: Collection[int] | None, limit: int
) -> list[Neighbour]:
    """Return items of the same repository and month: those by its authors, then the nearest."""
    store = reader.store
    beside = items.items_of_same_month(store, item_id)
    people = items.people_of_items(store, [item_id, *beside])
    allowed = reader.people(set().union(*people.values()) if only_by is None else only_by)
    chosen = sorted(
        (each for each in beside if not people[each].isdisjoint(allowed)),
        key=lambda each: people[each].isdisjoint(people[item_id]),
    )[:limit]
    rows, commits = items.items_by_id(store, chosen), items.commits_of_items(store, chosen)
    neighbours = []
    for each in chosen:
        row, first = rows[each], commits[each][0]
        label = item_label(reader.repos[row.repo_id].forge, row.pull_number, first.sha)
        neighbours.append(Neighbour(reader.unnamed(row.title), label, first.mark.encode()))
    return neighbours
