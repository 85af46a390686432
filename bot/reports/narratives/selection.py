"""Choose the projects and the items that a narrative has room for."""

import heapq
from collections.abc import Collection, Sequence, Set
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from bot.analysis.projects.naming import subject_stems
from bot.analysis.projects.ranking import MIN_NOTABLE, interest_of
from bot.analysis.projects.records import Candidate
from bot.analysis.projects.titles import read_title
from bot.reports.narratives.facts import Form
from bot.reports.projects.finding import SortedWork
from bot.reports.projects.found import FoundProject
from bot.reports.projects.routine_counts import routine_counts

# Of more items than this, only the largest are read for their interest.
_MAX_READ = 200
# A summary of more items than this leaves out those that were reverted.
_MAX_ITEMS_WITH_REVERTED = 10


class _Room(NamedTuple):
    # How many items are cited for each project, and so how many projects there are.
    per_project: tuple[int, ...]
    # Highlights and single changes together: with projects, and without any.
    changes: tuple[int, int]


_ROOM: dict[Form, _Room] = {
    "summary": _Room((3, 1, 1, 1, 1), (4, 5)),
    "month": _Room((3, 2, 2, 1), (3, 5)),
    "digest": _Room((1, 1, 1), (2, 3)),
}


class Selection(NamedTuple):
    projects: list[tuple[FoundProject, list[Candidate]]]
    highlights: list[Candidate]
    others: list[Candidate]
    helped: list[Candidate]
    reverted: list[Candidate]

    @property
    def cited_ids(self) -> set[int]:
        of_projects = (item for _, cited in self.projects for item in cited)
        rest = (*self.highlights, *self.others, *self.helped, *self.reverted)
        return {item.id for item in (*of_projects, *rest)}


def select(
    form: Form, work: SortedWork, noted_ids: Collection[int], extra_changes: int = 0
) -> Selection:
    room = _ROOM[form]
    shown = list(islice(filter(_is_more_than_an_item, work.projects), len(room.per_project)))
    projects = [
        (project, _project_items(project, most, noted_ids))
        for project, most in zip(shown, room.per_project, strict=False)
    ]
    left_out = [each for each in work.projects if not any(each is other for other in shown)]
    loose = [*work.single, *(item for each in left_out for item in each.group.items)]
    # Items that a reader would take for part of a project add little beside it.
    told = {stem for project in shown for stem in project.common_stems}
    max_changes = room.changes[not projects] + extra_changes
    changes = notable_items(loose, max_changes, noted_ids, told_stems=told)
    if len(projects) + len(changes) < 2:
        changes = notable_items(loose, 3 - len(projects), noted_ids, min_interest=0)
    # The templates count routine work only from three on.
    if not (projects or changes) and sum(each.count for each in routine_counts(work)) <= 2:
        changes = [item for _, item in work.routine[-2:]]
    has_room = form == "month" or not (projects or changes)
    items = sum(len(each.item_ids) for each in work.projects) + len(work.single)
    is_short = form == "month" or (form == "summary" and items <= _MAX_ITEMS_WITH_REVERTED)
    return Selection(
        projects,
        [item for item in changes if item.highlight],
        [item for item in changes if not item.highlight],
        notable_items(work.helped, 2 * has_room, noted_ids, min_interest=0),
        notable_items(work.reverted, 2 * is_short, (), min_interest=0),
    )


def notable_items(
    items: Sequence[Candidate],
    most: int,
    noted_ids: Collection[int],
    min_interest: float = MIN_NOTABLE,
    told_stems: Set[str] = frozenset(),
) -> list[Candidate]:
    """Return highlights, then items with a note, then the most interesting. No title repeats."""
    if not most:
        return []
    if len(items) > _MAX_READ:
        marked = [item for item in items if item.highlight or item.id in noted_ids]
        sized = (item for item in items if item.kind != "upkeep")
        items = [*marked, *heapq.nlargest(_MAX_READ, sized, key=attrgetter("lines"))]
    scored = [
        (
            interest_of(item) * (1 if told_stems.isdisjoint(subject_stems(item.title)) else 0.7)
            + 10 * item.highlight
            + 5 * (item.id in noted_ids),
            item,
        )
        for item in items
    ]
    scored.sort(key=lambda each: (-each[0], -each[1].written_at, each[1].title))
    chosen: dict[str, Candidate] = {}
    for score, item in scored:
        if len(chosen) == most or score < min_interest:
            break
        chosen.setdefault(read_title(item.title).statement.lower(), item)
    return list(chosen.values())


def _is_more_than_an_item(project: FoundProject) -> bool:
    """Return whether naming the project says more than quoting its one item would."""
    return len(project.item_ids) > 1 or (not project.whole and project.name.source != "item")


def _project_items(project: FoundProject, most: int, noted_ids: Collection[int]) -> list[Candidate]:
    """Return its key items, with room made for those that have a note or a highlight."""
    noted = [item for item in project.group.items if item.id in noted_ids]
    marked = [*(item for item in project.key_items if item.highlight), *noted[-2:]]
    founding = [item for item in project.key_items if item.id == project.name.item_id]
    ordered = list(dict.fromkeys([*founding, *marked, *project.key_items]))
    if most > 2 and not marked:
        # The last is the weightiest of the rest, however untypical.
        rest = [item for item in project.group.items if item not in ordered[: most - 1]]
        ordered[most - 1 :] = dict.fromkeys([*notable_items(rest, 1, ()), *ordered[most - 1 :]])
    if len(project.item_ids) == most + 1 and project.whole:
        # "And one more" takes as much room as the item.
        most += 1
    return ordered[: max(most, len({*founding, *marked}))]
