"""Hide someone from every report, or show them again."""

from collections.abc import Collection
from typing import NamedTuple

from bot.actions.identity.address_claims import read_address
from bot.actions.identity.joins import record_people_decision
from bot.actions.identity.person_lookup import find_person_or_reviewer
from bot.core.decisions import Actor, PeopleEdit
from bot.core.errors import ContribotError
from bot.core.records import Identity, Member
from bot.reports.reader import Reader, UnclearNameError
from bot.settings import Settings
from bot.store import Store, members, people
from bot.store.hiding import HidingDecisions, other_hidden_members
from bot.store.pull_requests import Login


class HidingTarget(NamedTuple):
    """The person to hide or unhide. For someone with no commits yet, an address is enough."""

    name: str
    person_ids: Collection[int] = ()
    addresses: Collection[str] = ()
    member_id: str = ""
    is_reviewer: bool = False


def target_of_member(store: Store, member: Member) -> HidingTarget:
    addresses = members.addresses_of_member(store, member)
    if not addresses:
        raise ContribotError(
            f"No address is linked to {member.name}, so Contribot cannot tell which commits are "
            "meant: claim one first, or ask an admin to use the name in the commits."
        )
    person_ids = members.own_person_ids(store, member)
    # A decision on a shared address would hide, or reveal, the others who use it.
    unshared = [each for each in addresses if len(people.person_ids_by_email(store, each)) < 2]
    if not (person_ids or unshared):
        raise ContribotError(
            f"Several people commit as {addresses[0]}, and none as {member.name}: ask an admin to "
            "use the name in the commits."
        )
    return HidingTarget(member.name, person_ids, unshared, member.id)


def target_named(reader: Reader, query: str) -> HidingTarget:
    """Return the person, reviewer or address that the query names.

    Hidden people are found too, so this is only for admins and the terminal.
    """
    try:
        found = find_person_or_reviewer(reader, query)
    except UnclearNameError as unclear:
        if unclear.is_ambiguous or "@" not in query.strip()[1:]:
            raise
        email = read_address(query)
        return HidingTarget(email, addresses=[email])
    if isinstance(found, Login):
        return HidingTarget(found.name, addresses=found.emails, is_reviewer=True)
    return HidingTarget(found.name, [found.id])


def set_hidden(
    store: Store, settings: Settings, target: HidingTarget, actor: Actor, *, hidden: bool
) -> int | None:
    """Hide or unhide the target. Return the decision's id, or None if nothing changes."""
    with store.writing():
        found = people.people_by_id(store, target.person_ids).values()
        identities = people.identities_of(store, target.person_ids).values()
        decided = HidingDecisions(store)
        hidden_addresses = decided.addresses()
        states = [person.hidden for person in found]
        # An identity that is hidden only by a join would be shown again if the join were undone.
        states += map(decided.hides, identities)
        states += [email in hidden_addresses for email in target.addresses]
        if all(state == hidden for state in states):
            return None
        addresses = set(target.addresses)
        if not hidden:
            addresses |= _own_addresses(store, target.person_ids) & hidden_addresses
        named = [*identities, *(Identity("", email) for email in sorted(addresses))]
        if not hidden and actor.role == "member" and other_hidden_members(store, named, actor.id):
            raise ContribotError(
                "Your profile has commits of another member who is hidden, so only an admin can "
                "show it: ask one to split it first."
            )
        action: PeopleEdit = "hide" if hidden else "unhide"
        return record_people_decision(store, settings, action, named, actor, target.member_id)


def _own_addresses(store: Store, person_ids: Collection[int]) -> set[str]:
    return {
        email
        for person in people.people_by_id(store, person_ids).values()
        for email in person.emails
        if set(people.person_ids_by_email(store, email)).issubset(person_ids)
    }


def outcome(target: HidingTarget, *, hidden: bool, changed: bool) -> str:
    """Return the sentence that reports a hiding or unhiding."""
    if not hidden:
        return f"{target.name} is shown again." if changed else f"{target.name} is not hidden."
    if not changed:
        return f"{target.name} is hidden already."
    if target.is_reviewer:
        return f"{target.name} is no longer named as a reviewer."
    if not target.person_ids:
        return f"{target.name} has no synced commits, and will be hidden from the first."
    return (
        f"{target.name} is hidden from profiles, digests, networks, experts and exports. The work "
        "stays in team totals, unnamed."
    )
