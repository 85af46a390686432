"""Tell apart people who have one name, and find those whom a name could also mean."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from bot.analysis.people import is_public_domain, sort_key
from bot.analysis.people.addresses import parse_email
from bot.analysis.people.names import words
from bot.reports.reader import Reader
from bot.store.people import Person


def distinct_names(shown: Iterable[Person]) -> dict[int, str]:
    """Return each person's name by id. Namesakes get a part of their address in brackets.

    Only these people are compared, so a bracket never shows that a hidden namesake exists.
    """
    by_name: dict[str, list[Person]] = defaultdict(list)
    for person in {each.id: each for each in shown}.values():
        by_name[sort_key(person.name)].append(person)
    names = {}
    for group in by_name.values():
        marks = _marks(group) if len(group) > 1 else [""]
        for person, mark in zip(group, marks, strict=True):
            names[person.id] = f"{person.name} ({mark})" if mark else person.name
    return names


def told_apart(shown: Sequence[Person]) -> list[Person]:
    """Return the people in the same order, under their distinct names."""
    names = distinct_names(shown)
    return [
        each if each.name == names[each.id] else each._replace(name=names[each.id])
        for each in shown
    ]


def names_in_order(shown: Sequence[Person]) -> list[str]:
    return [person.name for person in told_apart(shown)]


def _marks(namesakes: Sequence[Person]) -> list[str]:
    """Return the shortest parts of their addresses that all differ, or else numbers."""
    emails = [person.emails[0] if person.emails else "" for person in namesakes]
    parts: tuple[Callable[[str], str], ...] = (_organisation_or_user, _user, str)
    for part in parts:
        if len(set(marks := list(map(part, emails)))) == len(emails):
            return marks
    keys = sorted(person.key for person in namesakes)
    return [str(keys.index(person.key) + 1) for person in namesakes]


def _user(email: str) -> str:
    return parse_email(email).user


def _organisation_or_user(email: str) -> str:
    address = parse_email(email)
    return address.user if is_public_domain(address.domain) else address.domain


def others_called(reader: Reader, query: str, found: Person) -> list[Person]:
    """Return the other people with every word of the query in a name, alphabetically.

    The search stops at a whole name, so `Ilya` alone would never lead to Ilya Marchetti.
    """
    asked = set(words(query))
    if not asked or "@" in query:
        return []
    longest = max(asked, key=len)
    person_ids = {
        person_id
        for person_id, term in reader.search_terms(containing=longest)
        if "@" not in term and asked.issubset(term.split())
    }
    return [each for each in reader.alphabetical(person_ids - {found.id}) if not each.is_bot]


def have_namesakes(shown: Iterable[Person]) -> bool:
    names = {person.id: sort_key(person.name) for person in shown}
    return len(set(names.values())) < len(names)
