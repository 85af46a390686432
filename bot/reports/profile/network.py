"""Who worked beside a person: a head count, their organisation, and their closest collaborators."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from pydantic import BaseModel

from bot.analysis.commits.paths import path_info
from bot.analysis.people import is_public_domain
from bot.periods import month_of
from bot.reports.people.namesakes import names_in_order, told_apart
from bot.reports.people.reviews import ReviewGiven, reviews_given
from bot.reports.profile.citations import Cited, cite
from bot.reports.profile.scopes import Scope
from bot.reports.reader import Reader
from bot.reports.written_files import written_paths
from bot.store import network, people
from bot.store.people import Person

_MAX_COLLABORATORS = 8
_MAX_EXAMPLES = 3
# Two people who have only one file in common may never have heard of each other.
_MIN_SHARED_FILES = 2
# A commit with more files is a bulk change, and is ignored when finding shared files.
_MAX_FILES_PER_COMMIT = 30
# Shared files are sought in the latest months first, until this many commits have been read.
_MAX_COMMITS_READ = 20_000
# Writing a commit together is closer than a review, and that is closer than a shared file.
_COAUTHOR_WEIGHT, _REVIEW_WEIGHT = 3, 2


class Collaborator(BaseModel):
    name: str
    coauthored_commits: int
    # Pull requests of theirs that the profile's person reviewed, and the other way round.
    reviews_given: int
    reviews_received: int
    # Files that both changed in work that landed in the same month, and the most frequent ones.
    shared_files: int
    files: list[str]
    latest: list[Cited]


class Network(BaseModel):
    # Others with a commit in the same repositories and period. For a group, its own people.
    people: int
    # A person's e-mail domains that are an organisation's, and those of `people` who use one.
    domains: list[str] = []
    same_organisation: list[str] = []
    collaborators: list[Collaborator] = []
    # A group's people, in alphabetical order.
    members: list[str] = []


@dataclass
class SharedWork:
    """The commits, reviews and files that another person has in common with the profile's."""

    coauthored: set[int] = field(default_factory=set)
    given: list[ReviewGiven] = field(default_factory=list)
    received: list[ReviewGiven] = field(default_factory=list)
    files: Counter[tuple[int, str]] = field(default_factory=Counter)
    # The items of the profile's person that are cited as evidence.
    coauthored_item_ids: set[int] = field(default_factory=set)
    file_item_ids: set[int] = field(default_factory=set)
    # The shared files, by each commit of the profile's person that changed some.
    paths_by_commit: dict[int, set[str]] = field(default_factory=dict)

    @property
    def is_collaboration(self) -> bool:
        has_files = len(self.files) >= _MIN_SHARED_FILES
        return has_files or bool(self.coauthored or self.given or self.received)

    @property
    def closeness(self) -> int:
        reviews = len(self.given) + len(self.received)
        return _COAUTHOR_WEIGHT * len(self.coauthored) + _REVIEW_WEIGHT * reviews + len(self.files)


def network_of(reader: Reader, scope: Scope) -> Network:
    others = people_around(reader, scope)
    if scope.person is None:
        return Network(people=len(others), members=names_in_order(others))
    return Network(
        people=len(others),
        domains=sorted(organisations(scope.person)),
        same_organisation=names_in_order(colleagues(scope.person, others)),
        collaborators=[
            collaborator(reader, scope, person, shared)
            for person, shared in closest_collaborators(reader, scope)
        ],
    )


def people_around(reader: Reader, scope: Scope) -> list[Person]:
    """Return a group's authors, or the others in a person's repositories, alphabetically."""
    work = scope.work
    if scope.person is None:
        identity_ids = {credit.identity_id for credit in work.commits}
        return _visible_people(
            reader, set(people.person_ids_of(reader.store, identity_ids).values())
        )
    bounds = scope.period.bounds(reader.zone)
    active = network.authors_in(reader.store, work.commits_by_repo, *bounds)
    return _visible_people(reader, set(active) - {scope.person.id})


def organisations(person: Person) -> set[str]:
    domains = {email.rpartition("@")[2].lower() for email in person.emails if "@" in email}
    return {domain for domain in domains if not is_public_domain(domain)}


def colleagues(person: Person, others: list[Person]) -> list[Person]:
    own = organisations(person)
    return [other for other in others if own and own & organisations(other)]


def closest_collaborators(reader: Reader, scope: Scope) -> list[tuple[Person, SharedWork]]:
    shared_by_person = shared_work_of(reader, scope)
    close = [each for each, shared in shared_by_person.items() if shared.is_collaboration]
    # The sort is stable, so equals stay in alphabetical order.
    found = sorted(
        _visible_people(reader, close),
        key=lambda each: -shared_by_person[each.id].closeness,
    )
    return [
        (person, shared_by_person[person.id]) for person in told_apart(found[:_MAX_COLLABORATORS])
    ]


def shared_work_of(reader: Reader, scope: Scope) -> dict[int, SharedWork]:
    """Return the work in common with each other person, by their id. A group has none."""
    if scope.person is None:
        return {}
    shared_by_person: dict[int, SharedWork] = defaultdict(SharedWork)
    _add_coauthors(reader, scope, shared_by_person)
    _add_shared_files(reader, scope, shared_by_person)
    own = [scope.person.id]
    for review in reviews_given(reader, scope.period, scope.repo_ids, own):
        if review.author is not None:
            shared_by_person[review.author].given.append(review)
    for review in reviews_given(reader, scope.period, scope.repo_ids, author_ids=own):
        if review.reviewer is not None:
            shared_by_person[review.reviewer].received.append(review)
    shared_by_person.pop(scope.person.id, None)
    return dict(shared_by_person)


def collaborator(reader: Reader, scope: Scope, person: Person, shared: SharedWork) -> Collaborator:
    """Describe a collaborator, citing the latest co-authored work, then reviews, then files."""
    cited_ids = shared.coauthored_item_ids | shared.file_item_ids
    credits = [
        each
        for each in chain(scope.work.commits, scope.work.coauthored)
        if each.item_id in cited_ids
    ]

    def latest(item_ids: set[int]) -> list[Cited]:
        matching = [each for each in credits if each.item_id in item_ids]
        matching.sort(key=lambda each: -each.authored_at)
        in_order = dict.fromkeys(each.item_id for each in matching)
        return cite(reader, list(in_order)[:_MAX_EXAMPLES], scope.work)

    reviews = sorted([*shared.given, *shared.received], key=lambda review: -review.reviewed_at)
    evidence = [
        *latest(shared.coauthored_item_ids),
        *(cited_review(reader, review) for review in reviews[:_MAX_EXAMPLES]),
        *latest(shared.file_item_ids),
    ]
    files = sorted(shared.files, key=lambda file: (-shared.files[file], file[1]))
    shown_paths = (path for _, path in files if not reader.privacy.masks(path))
    return Collaborator(
        name=person.name,
        coauthored_commits=len(shared.coauthored),
        reviews_given=len(shared.given),
        reviews_received=len(shared.received),
        shared_files=len(files),
        files=list(islice(shown_paths, _MAX_EXAMPLES)),
        latest=list({(each.repo, each.label): each for each in evidence}.values())[:_MAX_EXAMPLES],
    )


def cited_review(reader: Reader, review: ReviewGiven) -> Cited:
    return Cited(
        title=reader.unnamed(review.title),
        label=review.label,
        url=review.url,
        repo=review.repo,
        month=month_of(review.reviewed_at, reader.zone),
    )


def _visible_people(reader: Reader, person_ids: Collection[int]) -> list[Person]:
    with_bots = reader.settings.include_bots
    return [person for person in reader.alphabetical(person_ids) if with_bots or not person.is_bot]


def _add_coauthors(reader: Reader, scope: Scope, shared_by_person: dict[int, SharedWork]) -> None:
    own = {each.commit_id: each.item_id for each in (*scope.work.commits, *scope.work.coauthored)}
    partners = network.partners_in(reader.store, set(own.values()))
    person_of = people.person_ids_of(reader.store, {identity_id for _, identity_id in partners})
    for commit_id, identity_id in partners:
        if commit_id in own:
            shared = shared_by_person[person_of[identity_id]]
            shared.coauthored.add(commit_id)
            shared.coauthored_item_ids.add(own[commit_id])


def _add_shared_files(
    reader: Reader, scope: Scope, shared_by_person: dict[int, SharedWork]
) -> None:
    work, bounds, read = scope.work, scope.period.bounds(reader.zone), 0
    own_ids = work.identity_ids or ()
    batches = {credit.batch_id: credit.repo_id for credit in reversed(work.commits)}
    for batch_id, repo_id in batches.items():
        touches = network.touches_in_batch(reader.store, batch_id, *bounds)
        narrow = [touch for touch in touches if len(touch.paths) <= _MAX_FILES_PER_COMMIT]
        written = written_paths(
            reader, repo_id, [each.commit_id for each in narrow if each.excluded_lines]
        )
        # For each path, the items and commits of the person that changed it.
        own: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for item_id, identity_id, paths, commit_id, _ in narrow:
            if identity_id in own_ids:
                for path in written.get(commit_id, paths):
                    own[path].add((item_id, commit_id))
        person_of = people.person_ids_of(reader.store, {touch.identity_id for touch in narrow})
        in_common = Counter(
            (person_of[identity_id], path)
            for _, identity_id, paths, commit_id, _ in narrow
            if identity_id not in own_ids
            for path in own.keys() & written.get(commit_id, paths)
        )
        for (person_id, path), commits in in_common.items():
            if _suggests_collaboration(path):
                shared = shared_by_person[person_id]
                shared.files[repo_id, path] += commits
                for item_id, commit_id in own[path]:
                    shared.file_item_ids.add(item_id)
                    shared.paths_by_commit.setdefault(commit_id, set()).add(path)
        if (read := read + len(touches)) >= _MAX_COMMITS_READ:
            break


@lru_cache(maxsize=16_384)
def _suggests_collaboration(path: str) -> bool:
    """Return whether two people who both change this file are likely to work together.

    Everyone touches the changelog, the list of authors and the lock file.
    """
    return path_info(path).role not in ("changelog", "build", "other")
