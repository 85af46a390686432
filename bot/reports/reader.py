"""Read one snapshot of the store, limited to what one audience may see."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from bot.analysis.people import find, search_terms, sort_key
from bot.core import clock
from bot.core.english import listing, shorten
from bot.core.errors import ContribotError
from bot.core.records import Member
from bot.reports.privacy import PrivacyFilter
from bot.settings import RepoSettings, Settings, Team
from bot.settings.model import is_repo_pattern
from bot.store import Store, members, people, repos, slack_directory
from bot.store.hiding import HidingDecisions
from bot.store.network import all_search_terms, people_with_term
from bot.store.people import Person
from bot.store.repos import Repo
from bot.store.teams import decided_teams

_MAX_CHOICES_NAMED = 10
_MAX_PATTERN = 200
_NAME_CURE = "try part of the name, or an address that they commit with"


class Audience(NamedTuple):
    """Who a report is for: one member, perhaps in a channel, or, with no member, the channel."""

    member: Member | None = None
    channel_id: str = ""
    # Whoever runs the command can read the database itself.
    is_terminal: bool = False


TERMINAL = Audience(is_terminal=True)


class UnclearNameError(ContribotError):
    """A name matches several people, or nobody. `choices` are the matches or near matches."""

    def __init__(
        self,
        query: str,
        choices: Sequence[Person],
        *,
        is_ambiguous: bool,
        in_terminal: bool = False,
    ) -> None:
        self.query, self.choices, self.is_ambiguous = shorten(query, 100), choices, is_ambiguous
        named = with_addresses(choices)
        if is_ambiguous:
            sentence = f'"{self.query}" could be {listing(named, "or")}: give one address.'
        elif choices:
            sentence = f'Nobody is called "{self.query}": did you mean {listing(named, "or")}?'
        else:
            cure = "`contribot people` lists everyone" if in_terminal else _NAME_CURE
            sentence = f'Nobody is called "{self.query}": {cure}.'
        super().__init__(sentence)


def with_address(person: Person) -> str:
    return f"{person.name} <{person.emails[0]}>" if person.emails else person.name


def with_addresses(found: Sequence[Person]) -> list[str]:
    """Return the first few people with their addresses, and how many more there are."""
    named = [with_address(person) for person in found[:_MAX_CHOICES_NAMED]]
    return [*named, f"{len(found) - len(named):,} more"] if len(found) > len(named) else named


def _in_order(found: Iterable[Person]) -> list[Person]:
    return sorted(found, key=lambda person: (sort_key(person.name), person.emails, person.key))


class Reader:
    """The source of every report's repositories and people, which leaves out restricted ones."""

    def __init__(self, store: Store, settings: Settings, audience: Audience) -> None:
        self.store = store
        self.settings = settings
        self.audience = audience
        self.privacy = PrivacyFilter(store)
        self.zone = settings.zone
        self.today: date = clock.now().astimezone(self.zone).date()
        # The ids and @handles of the member's user groups, in lower case.
        self._admitted_as: set[str] = set()
        if (member := audience.member) and settings.repos:
            self._admitted_as = slack_directory.admitting_groups(store, member.id)
        # For a posted digest: a language model's later texts are neither used nor asked for.
        self.model_texts_until: int | None = None
        followed = repos.all_repos(store)
        self.followed_ids = [repo.id for repo in followed]
        self.repos: dict[int, Repo] = {repo.id: repo for repo in followed if self._may_see(repo)}
        self._unseen_repo_ids = [repo.id for repo in followed if repo.id not in self.repos]

    def _may_see(self, repo: Repo) -> bool:
        return self.audience.is_terminal or all(
            map(self._passes, repo.restrictions_in(self.settings))
        )

    def _passes(self, limits: RepoSettings) -> bool:
        member = self.audience.member
        return (
            self.audience.channel_id in limits.channels
            or (member is not None and member.id in limits.members)
            or not self._admitted_as.isdisjoint(map(str.lower, limits.members))
        )

    @cached_property
    def teams(self) -> dict[str, Team]:
        """Return the teams by name: those in the settings, and the others that admins made."""
        taken = {name.casefold() for name in self.settings.teams}
        decided = decided_teams(self.store).items()
        return self.settings.teams | {n: team for n, team in decided if n.casefold() not in taken}

    @cached_property
    def all_terms(self) -> list[tuple[int, str]]:
        """Return everyone's search terms, hidden people's too, since teams count their work."""
        return all_search_terms(self.store)

    def checked_repo_entry(self, entry: str) -> str:
        """Return a repository's whole name, or a pattern that matches at least one repository."""
        if not is_repo_pattern(entry):
            return self.repo_named(entry).name
        if len(entry) <= _MAX_PATTERN and any(repo.matches(entry) for repo in self.repos.values()):
            return entry
        raise ContribotError(
            f'"{shorten(entry, 100)}" matches no repository: in a pattern, * stands for any '
            "part of a name, as in acme/billing-*."
        )

    def repo_named(self, name: str) -> Repo:
        """Return the repository by its whole name or, if unambiguous, the part after the owner."""
        wanted = name.strip().lower()
        by_name = {repo.name.lower(): repo for repo in self.repos.values()}
        if wanted in by_name:
            return by_name[wanted]
        for repo in self.repos.values():
            if wanted in map(str.lower, repo.former_names):
                return repo
        ending = [repo for key, repo in by_name.items() if key.endswith(f"/{wanted}")]
        if len(ending) == 1:
            return ending[0]
        near = ending or [by_name[key] for key in get_close_matches(wanted[:200], by_name, 3, 0.3)]
        cure = f"did you mean {listing([repo.name for repo in near[:5]], 'or')}?"
        fits = "several repositories" if ending else "no repository"
        raise ContribotError(
            f'"{shorten(name, 100)}" names {fits}: '
            + (cure if near else "check that it has been synced.")
        )

    def repo_ids(self, name: str | None = None) -> list[int]:
        return [self.repo_named(name).id] if name else list(self.repos)

    def people(self, person_ids: Collection[int]) -> dict[int, Person]:
        """Return these people by id, without the hidden ones."""
        found = people.people_by_id(self.store, person_ids)
        return {person_id: person for person_id, person in found.items() if not person.hidden}

    def alphabetical(self, person_ids: Collection[int]) -> list[Person]:
        return _in_order(self.people(person_ids).values())

    def person_named(self, query: str, *, hidden_too: bool = False) -> Person:
        """Return the one person whom the query matches, or raise `UnclearNameError`.

        Pass `hidden_too` only to record a decision about someone, never for a report.
        """
        terms = self._whole_names(query) or self.search_terms()
        found = find(query, terms + people.hidden_search_terms(self.store) if hidden_too else terms)
        known = people.people_by_id(self.store, [*found.matches, *found.near])
        matches = _in_order(known[person_id] for person_id in found.matches)
        matches = [person for person in matches if not person.is_bot] or matches
        if len(matches) == 1:
            return matches[0]
        choices = matches or [known[person_id] for person_id in found.near]
        raise UnclearNameError(
            query, choices, is_ambiguous=bool(matches), in_terminal=self.audience.is_terminal
        )

    def search_terms(self, containing: str = "") -> list[tuple[int, str]]:
        """Return (person id, term) for everyone whom this audience may find."""
        return people.search_terms(self.store, self._unseen_repo_ids, containing)

    def _whole_names(self, query: str) -> list[tuple[int, str]]:
        """Return the id and search term of each person whose whole name is the query.

        Such a person is the best match, so nobody else's terms need to be read.
        """
        spellings = search_terms((), query)
        if "@" in query or len(spellings) != 1:
            return []
        (term,) = spellings
        return [
            (each.id, term) for each in self._with_visible_work(people_with_term(self.store, term))
        ]

    def person_by_key(self, key: str) -> Person:
        """Return the person whom a button names, who may since have been joined or split."""
        person_id = people.person_id_by_key(self.store, key)
        if person_id is not None and (found := self._with_visible_work([person_id])):
            return found[0]
        raise ContribotError("That profile is not available here any more: search by name again.")

    def people_of_member(self, member: Member) -> list[Person]:
        return self._with_visible_work(members.person_ids_of_member(self.store, member))

    def people_at(self, email: str) -> list[Person]:
        return self._with_visible_work(people.person_ids_by_email(self.store, email))

    def is_own(self, person: Person) -> bool:
        """Return whether the report is shown to that person alone."""
        member = self.audience.member
        return member is not None and person.id in members.own_person_ids(self.store, member)

    @cached_property
    def hidden_emails(self) -> set[str]:
        """Return the hidden addresses in lower case, also those of members with no commits."""
        return HidingDecisions(self.store).all_addresses()

    def unnamed(self, text: str) -> str:
        """Return a title, subject or note with "someone" in place of each hidden person's name."""
        return self.privacy.unnamed(text)

    def _with_visible_work(self, person_ids: Collection[int]) -> list[Person]:
        return [
            person
            for person in self.alphabetical(person_ids)
            if self.repos.keys() & people.repos_of(self.store, person.id)
        ]


@contextmanager
def reading(store: Store, settings: Settings, audience: Audience = TERMINAL) -> Iterator[Reader]:
    with store.snapshot():
        yield Reader(store, settings, audience)
