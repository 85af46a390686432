"""Sort a report's items into projects, single changes and routine work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import attrgetter

from bot.analysis.projects.by_ticket import goal_tickets
from bot.analysis.projects.edits import apply_project_edits
from bot.analysis.projects.grouping import group_items
from bot.analysis.projects.ranking import project_order
from bot.analysis.projects.records import Candidate, ItemText
from bot.analysis.projects.routine import Routine, routine_of
from bot.reports.privacy.project_texts import restricted_text_ids
from bot.reports.projects.found import FoundProject
from bot.reports.projects.ticket_keys import ticket_keys_by_item
from bot.reports.reader import Reader
from bot.reports.work import ItemCommits, Work
from bot.store import people, projects, tickets

# As many as the first page of an export describes.
MAIN_PROJECTS = 6
_LINES = attrgetter("lines")
# No project takes the name of one of this many first ones. Checking all would mean naming all.
_DISTINCT_NAMES = 8
# Each click on a profile reads all its titles again.
_routine_of = lru_cache(maxsize=250_000)(routine_of)


@dataclass
class SortedWork:
    """The items that may be described. Withheld items and hidden people's are not among them."""

    # What mattered most comes first.
    projects: list[FoundProject] = field(default_factory=list)
    # These lists are oldest first.
    single: list[Candidate] = field(default_factory=list)
    routine: list[tuple[Routine, Candidate]] = field(default_factory=list)
    reverted: list[Candidate] = field(default_factory=list)
    # Pull requests that others opened, to which the subject added commits.
    helped: list[Candidate] = field(default_factory=list)
    # The subject's commits of each item, by its id.
    commits: dict[int, ItemCommits] = field(default_factory=dict)
    # Items that were too many to compare, and so joined a project only by ticket or decision.
    not_compared: int = 0

    @property
    def outside_main_projects(self) -> list[Candidate]:
        """Return the single items, and those of the projects after the main ones."""
        minor = self.projects[MAIN_PROJECTS:]
        return [*self.single, *(item for project in minor for item in project.group.items)]

    def project_holding(self, item_id: int) -> FoundProject | None:
        return next((each for each in self.projects if item_id in each.item_ids), None)

    def limited_to(self, work: Work) -> "SortedWork":
        """Return the part for some of the items, such as a month's. Projects keep their names."""
        ids = {item[-1].item_id for item in work.item_commits}
        parts = [
            each.limited_to(ids) for each in self.projects if not ids.isdisjoint(each.item_ids)
        ]
        return SortedWork(
            sorted(parts, key=lambda part: project_order(part.group)),
            [item for item in self.single if item.id in ids],
            [(sort, item) for sort, item in self.routine if item.id in ids],
            [item for item in self.reverted if item.id in ids],
            [item for item in self.helped if item.id in ids],
            self.commits,
        )


def sort_work(reader: Reader, work: Work) -> SortedWork:
    """Return the work's projects, and its items that belong to none."""
    store, result = reader.store, SortedWork()
    commits = result.commits
    commits |= {item[-1].item_id: item for item in reader.privacy.describable(work.item_commits)}
    decided = apply_project_edits(projects.project_edits(store, restricted_text_ids(reader)))
    decided_ids = {each for project in decided.projects for each in project.item_ids}
    helped_ids = _opened_by_others(reader, work, commits) - decided_ids
    own: list[Candidate] = []
    for item_id, held in commits.items():
        is_reverted = held[-1].fate == "reverted"
        others = result.reverted if is_reverted else result.helped if item_id in helped_ids else own
        others.append(candidate_of(held))
    routine = {item.id: sort for item in own if (sort := _routine_of(item.title))}
    keys = ticket_keys_by_item(reader, decided_ids.union(commits))
    known = tickets.tickets_with_ancestors(store, set().union(*keys.values()), reader.repos)
    # A release's notes name the tickets of all that it ships.
    goals = goal_tickets([each for each in own if routine.get(each.id) != "release"], keys, known)
    read_texts = partial(_texts, reader, commits)
    groups, result.not_compared = group_items(own, goals, decided, keys, set(routine), read_texts)
    for group in sorted(groups, key=project_order):
        earlier = result.projects[:_DISTINCT_NAMES]
        result.projects.append(
            FoundProject(reader, group, commits, known.get(group.ticket), earlier)
        )
    grouped = {item.id for group in groups for item in group.items}
    for item in own:
        if item.id in grouped:
            continue
        if item.id in routine and not item.highlight:
            result.routine.append((routine[item.id], item))
        else:
            result.single.append(item)
    return result


def candidate_of(commits: ItemCommits) -> Candidate:
    last, count = commits[-1], len(commits)
    lines = last.lines if count == 1 else sum(map(_LINES, commits))
    return Candidate(
        last.item_id,
        last.title,
        last.kind,
        last.area,
        last.authored_at,
        count,
        lines,
        last.highlight,
    )


def _opened_by_others(reader: Reader, work: Work, commits: dict[int, ItemCommits]) -> set[int]:
    if work.identity_ids is None:
        return set()
    # An item has the id of its first commit's entry.
    doubtful = [item_id for item_id, held in commits.items() if held[0].entry_id != item_id]
    return projects.opened_by_others(reader.store, doubtful, work.identity_ids)


def _texts(
    reader: Reader, commits: dict[int, ItemCommits], items: Sequence[Candidate]
) -> list[ItemText]:
    largest = [max(commits[item.id], key=_LINES) for item in items]
    texts = projects.commit_texts(reader.store, [credit.commit_id for credit in largest])
    person_ids = people.person_ids_of(reader.store, {credit.identity_id for credit in largest})
    return [
        ItemText(
            item.title, *texts[credit.commit_id], item.written_at, person_ids[credit.identity_id]
        )
        for item, credit in zip(items, largest, strict=True)
    ]
