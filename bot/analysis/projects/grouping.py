"""Group work items into projects: by decision, then by ticket, then by similarity."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from operator import attrgetter

from bot.analysis.projects.by_subject import join_by_subject
from bot.analysis.projects.edits import Decided
from bot.analysis.projects.naming import subject_stems
from bot.analysis.projects.records import Candidate, Group, ItemText
from bot.analysis.projects.routine import is_unexplained_edit

# Comparing costs the square of this. Past it, the latest features are compared, then fixes.
MAX_COMPARED = 700
# A ticket with this many items is a project by itself. A smaller one may be part of another.
_MIN_FIXED = 3
# Without a ticket, a project has this many items, or one fewer and this many commits.
_MIN_ITEMS, _MIN_COMMITS = 3, 5
_MIN_ITEMS_WITHOUT_WORD = 4
# This many items stand for a fixed project when others are compared with it.
_MAX_SAMPLED = 40
_KIND_ORDER = {"feature": 0, "bug": 1, "upkeep": 2}

TextReader = Callable[[Sequence[Candidate]], Sequence[ItemText]]


def group_items(
    items: Sequence[Candidate],
    goals: Mapping[int, str],
    decided: Decided,
    keys: Mapping[int, Sequence[str]],
    routine_ids: set[int],
    read_texts: TextReader,
) -> tuple[list[Group], int]:
    """Return the projects, and how many items there was no time to compare.

    `items` are oldest first. `goals` has their tickets as `goal_tickets` chose them, and `keys`
    the tickets that they, and the items of `decided`, name.
    """
    fixed, rest = _by_decision(items, goals, decided, keys)
    by_goal: dict[str, list[Candidate]] = defaultdict(list)
    for item in rest:
        by_goal[goals.get(item.id, "")].append(item)
    loose = [item for item in by_goal.pop("", ()) if item.id not in routine_ids]
    pairs = []
    for goal, held in by_goal.items():
        if all(item.id in routine_ids for item in held):
            continue
        if len(held) >= _MIN_FIXED:
            fixed.append(Group(held, "ticket", goal))
        elif len(held) > 1 or held[0].commits >= _MIN_COMMITS:
            pairs.append(Group(held, "ticket", goal))
        else:
            loose += held
    # These are all alike, and would swell any project that touched the same file.
    loose = [item for item in loose if not is_unexplained_edit(item.title, item.kind)]
    groups, skipped = _by_similarity(items, [*fixed, *pairs], loose, read_texts)
    position = {item.id: n for n, item in enumerate(items)}
    for group in groups:
        group.items.sort(key=lambda item: position[item.id])
    return groups, skipped


def _by_decision(
    items: Sequence[Candidate],
    goals: Mapping[int, str],
    decided: Decided,
    keys: Mapping[int, Sequence[str]],
) -> tuple[list[Group], list[Candidate]]:
    """Return the projects that people edited, with later work on their tickets, and the rest."""
    if not decided.projects and not decided.moved_ids:
        return [], list(items)
    number_of = {each: n for n, project in enumerate(decided.projects) for each in project.item_ids}
    all_goals = set(goals.values())
    votes = Counter(
        (goal, number)
        for item_id, number in number_of.items()
        if item_id not in decided.moved_ids
        for goal in ([goals[item_id]] if item_id in goals else keys.get(item_id, ()))
        if goal in all_goals
    )
    number_of_goal: dict[str, int] = {}
    for (goal, number), count in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0][0])):
        if count > 1 or len(decided.projects[number].item_ids) == 1:
            number_of_goal.setdefault(goal, number)
    held: dict[int, list[Candidate]] = defaultdict(list)
    rest = []
    for item in items:
        if item.id in number_of:
            held[number_of[item.id]].append(item)
        elif item.id in decided.moved_ids:
            continue
        elif goals.get(item.id) in number_of_goal:
            held[number_of_goal[goals[item.id]]].append(item)
        else:
            rest.append(item)
    groups = []
    for number, members in held.items():
        project = decided.projects[number]
        ticket = next((goal for goal, n in number_of_goal.items() if n == number), "")
        groups.append(Group(members, "decision", ticket, project.name[1], project.outcome[1]))
    return groups, rest


def _by_similarity(
    items: Sequence[Candidate], fixed: list[Group], loose: list[Candidate], read_texts: TextReader
) -> tuple[list[Group], int]:
    """Return the fixed projects with the loose items that are like them, and the new projects."""
    if len(loose) + sum(len(group.items) for group in fixed) < 2 or not loose:
        return fixed, 0
    # NumPy takes a while to import, and most commands never get here.
    from bot.analysis.projects.similarity import find_clusters

    samples = [group.items[:: len(group.items) // _MAX_SAMPLED + 1] for group in fixed]
    sampled = [item for each in sorted(samples, key=lambda each: -len(each)) for item in each]
    sampled = sampled[: max(MAX_COMPARED // 4, MAX_COMPARED - len(loose))]
    room = MAX_COMPARED - len(sampled)
    by_need = sorted(loose, key=lambda item: (_KIND_ORDER[item.kind], -item.written_at))
    chosen = set(map(attrgetter("id"), chain(sampled, by_need[:room])))
    compared = [item for item in items if item.id in chosen]
    position = {item.id: n for n, item in enumerate(compared)}
    seeds = tuple(
        tuple(position[item.id] for item in sample if item.id in position) for sample in samples
    )
    found = []
    for cluster in find_clusters(tuple(read_texts(compared)), seeds):
        members = [compared[n] for n in cluster.members]
        if cluster.extends is not None:
            fixed[cluster.extends].items.extend(members)
        else:
            found.append(Group(members, "similarity", cohesion=cluster.cohesion))
    return [*fixed, *filter(_is_project, join_by_subject(found))], max(len(loose) - room, 0)


def _is_project(cluster: Group) -> bool:
    items = cluster.items
    if len(items) < _MIN_ITEMS - (sum(item.commits for item in items) >= _MIN_COMMITS):
        return False
    # A few items are often alike by chance, unless their titles say so.
    words = Counter(chain.from_iterable(subject_stems(item.title) for item in items))
    return len(items) >= _MIN_ITEMS_WITHOUT_WORD or 2 * max(words.values(), default=0) > len(items)
