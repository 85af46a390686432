"""Work out who is hidden, from the decisions to hide and unhide."""

import sqlite3
from collections.abc import Collection
from pathlib import Path

from bot.core.forge_records import bare_login
from bot.core.records import Identity
from bot.store import decisions, members, people, pull_requests, slack_directory
from bot.store.connection import Store
from bot.store.files import connect_read_only
from bot.store.forgotten import forgotten_number
from bot.store.pull_requests import Login


class HidingDecisions:
    """The latest decision to hide or unhide each identity.

    An identity without a name stands for every identity with its address.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._latest: dict[Identity, tuple[int, bool]] = {}
        self._links = [each for each in members.address_states(store) if each.action == "link"]
        # A decision's value is the member whom it is about, if that is known.
        for decision in decisions.by_action(store, ["hide", "unhide"]):
            linked = [Identity("", e.email) for e in self._links if e.member_id == decision.value]
            choice = (decision.id, decision.action == "hide")
            for name, email in (*decision.identities, *linked):
                self._latest[Identity(name, email.lower())] = choice

    def addresses(self) -> set[str]:
        """Return the addresses that are hidden under any name, even if no commit uses them yet."""
        return {
            email
            for (name, email), (_, hidden) in self._latest.items()
            if hidden and email and not name
        }

    def hides(self, identity: Identity) -> bool:
        """Return whether the latest decision on the identity or on its address is to hide."""
        keys = (Identity(name, identity.email.lower()) for name in (identity.name, ""))
        return max(self._latest.get(key, (0, False)) for key in keys)[1]

    def person_ids(self) -> set[int]:
        """Return the people with any hidden identity, so that a join never reveals anyone."""
        found = set()
        for (name, email), choice in self._latest.items():
            if not choice[1]:
                continue
            users = people.users_of_address(self._store, email)
            for identity, person_id in users.items():
                is_named = identity.name == name or (email and not name)
                if is_named and self.hides(Identity(identity.name, email)):
                    found.add(person_id)
            if "@users.noreply." in email and not any(each.name == name for each in users):
                found.update(self._renamed_reviewers(email, choice))
            if not name and not users:  # An address that only a .mailmap gives.
                found.update(people.person_ids_by_email(self._store, email))
        return found

    def _renamed_reviewers(self, email: str, choice: tuple[int, bool]) -> list[int]:
        """Return the people of the account that had this address, unless shown again since."""
        return [
            person_id
            for account in pull_requests.human_logins(self._store, [email])
            for address in account.emails
            for (name, _), person_id in people.users_of_address(self._store, address).items()
            if max(choice, self._latest.get(Identity(name, address), choice))[1]
        ]

    def all_addresses(self) -> set[str]:
        """Return every address of everyone hidden, and their linked members' Slack addresses."""
        hidden = people.people_by_id(self._store, people.hidden_person_ids(self._store))
        emails = self.addresses().union(*(person.emails for person in hidden.values()))
        # Decisions about a forgotten person hold their pseudonyms, which nobody should be shown.
        named = self._store.column("SELECT DISTINCT email FROM decision_identities WHERE name = ''")
        emails.update(each.lower() for each in named if forgotten_number(Identity("", each)))
        member_ids = {each.member_id for each in self._links if each.email in emails}
        return emails.union(members.slack_addresses(self._store, member_ids))


def other_hidden_members(
    store: Store, identities: Collection[Identity], member_id: str
) -> set[str]:
    """Return the other members whom unhiding these identities would reveal.

    Those are the owners of the addresses that were hidden for anyone but this member. A member
    with no known address is taken to own all that was hidden for them.
    """
    hidden_for = _members_hidden_for(store, identities)
    emails = {email for (_, email), member_ids in hidden_for.items() if member_ids - {member_id}}
    subjects = set[str]().union(*hidden_for.values()) - {""}
    slack = {(each.id, each.email) for each in slack_directory.all_members(store) if each.email}
    slack |= {
        (each, email) for each in subjects for email in members.slack_addresses(store, [each])
    }
    linked = {(e.member_id, e.email) for e in members.address_states(store) if e.action == "link"}
    owners = {owner for owner, email in slack | linked if email in emails}
    return (owners | subjects.difference(owner for owner, _ in slack)) - {member_id}


def _members_hidden_for(store: Store, identities: Collection[Identity]) -> dict[Identity, set[str]]:
    """Return the members for whom each identity was hidden, with "" for a hiding by name."""
    hiding: dict[Identity, set[str]] = {Identity(n, e.lower()): set() for n, e in identities}
    for decision in decisions.by_action(store, ["hide", "unhide"]):
        for name, email in decision.identities:
            member_ids = hiding.get(Identity(name, email.lower()), set())
            if decision.action == "unhide":
                member_ids.clear()
            else:
                member_ids.add(decision.value)
    return hiding


def may_hide_or_withhold(database: Path) -> bool:
    """Return whether the database hides or withholds anything, or cannot be read to find out.

    The file is left as it is, even if it has an earlier format.
    """
    if not database.exists():
        return False
    query = "SELECT 1 FROM people WHERE hidden UNION ALL SELECT 1 FROM item_edits WHERE withheld"
    try:
        with connect_read_only(database) as connection:
            return connection.execute(query).fetchone() is not None
    except (sqlite3.Error, OSError):
        return True


def hidden_logins(store: Store) -> list[Login]:
    """Return the accounts that have no commits and are hidden by address."""
    addresses = HidingDecisions(store).addresses()
    found = pull_requests.human_logins(store, addresses) if addresses else []
    return [each for each in found if not each.has_person]


def hidden_identities_and_logins(store: Store) -> tuple[list[Identity], list[str]]:
    """Return every name, address and login by which hidden people are known."""
    hidden = people.people_by_id(store, people.hidden_person_ids(store)).values()
    named = [person for person in hidden if person.name]
    identities = [
        *people.identities_of(store, [person.id for person in named]).values(),
        *(Identity(person.name, email) for person in named for email in person.emails),
        *(identity for each in hidden_logins(store) for identity in each.identities),
    ]
    if not identities:
        return [], []
    known = pull_requests.human_logins(store, {identity.email.lower() for identity in identities})
    identities += [Identity(each.name, "") for each in known]
    return identities, [bare_login(each.login) for each in known]
