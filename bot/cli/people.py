"""`contribot people`, and its commands that decide who is who."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import (
    AsList,
    Config,
    Db,
    ListFormat,
    opened,
    pass_to_subcommand,
    print_json,
    print_table,
    terminal_actor,
    terminal_reader,
)
from bot.cli.privacy import Name
from bot.core.english import count_of, listing
from bot.core.errors import UsageError

ClaimId = Annotated[int, typer.Argument(metavar="ID", help="As `people claims` lists it.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer()
    group.callback(invoke_without_command=True)(people)
    for command in (suggestions, join, dismiss, split, claims, approve, refuse, link):
        group.command()(command)
    app.add_typer(group, name="people")


def people(
    context: typer.Context,
    bots: Annotated[bool, typer.Option("--bots", help="List bots and AI agents too.")] = False,
    output: AsList = ListFormat.text,
    db: Db = None,
    config: Config = None,
) -> None:
    """List everyone, in alphabetical order, or join, split and link people."""
    if context.invoked_subcommand:
        pass_to_subcommand(context, db, config)
        return
    from bot.reports.people.listing import list_people

    with terminal_reader(db, config) as reader:
        everyone = list_people(reader, with_bots=True)
        listed = [p for p in everyone if bots or reader.settings.include_bots or not p.is_bot]
    if left_out := len(everyone) - len(listed):
        accounts = count_of(left_out, "bot or AI agent", "bots or AI agents")
        commits = sum(each.commits for each in everyone if each.is_bot)
        note = f"Not listed: {accounts}, with {count_of(commits, 'commit')}. `--bots` lists them."
        print(note, file=sys.stderr)
    if output is ListFormat.json:
        print_json(listed)
        return
    print_table(
        ["Name", "Commits", "Addresses"],
        [
            [
                each.name + (" (bot)" if each.is_bot else ""),
                f"{each.commits:,}",
                ", ".join(each.emails),
            ]
            for each in listed
        ],
    )
    if len({each.name.casefold() for each in listed}) < len(listed):
        hint = "Some people have the same name: `contribot people suggestions` lists likely joins."
        print(hint, file=sys.stderr)


def suggestions(output: AsList = ListFormat.text, db: Db = None, config: Config = None) -> None:
    """List the people who may be one, the likeliest first."""
    from bot.reports.people.identities import suggested_joins

    with terminal_reader(db, config) as reader:
        found = suggested_joins(reader)
    if output is ListFormat.json:
        print_json(found)
        return
    rows = [[each.first.label, each.second.label, each.reason] for each in found]
    print_table(["One", "Other", "Why"], rows)


def join(first: Name, second: Name, db: Db = None, config: Config = None) -> None:
    """Make two people one."""
    _decide_on_pair(first, second, db, config, are_one=True)


def dismiss(first: Name, second: Name, db: Db = None, config: Config = None) -> None:
    """Stop suggesting that two people are one."""
    _decide_on_pair(first, second, db, config, are_one=False)


def _decide_on_pair(
    first: str, second: str, db: Path | None, config: Path | None, *, are_one: bool
) -> None:
    from bot.actions.identity import joins
    from bot.reports.reader import reading, with_address

    decide = joins.join if are_one else joins.dismiss
    with opened(db, config) as (store, settings), store.writing():
        with reading(store, settings) as reader:
            one, other = (reader.person_named(name, hidden_too=True) for name in (first, second))
        decided = decide(store, settings, one, other, terminal_actor())
    outcome = "Joined" if are_one else "Dismissed the suggestion to join"
    _print_with_undo_hint(f"{outcome} {with_address(one)} and {with_address(other)}", decided)


def split(
    name: Name,
    leaving: Annotated[
        list[str],
        typer.Argument(metavar="ALIAS...", help="An address, a name or both."),
    ],
    db: Db = None,
    config: Config = None,
) -> None:
    """Make some of a person's addresses or names another person."""
    from bot.actions.identity import joins
    from bot.reports.reader import reading

    with opened(db, config) as (store, settings), store.writing():
        with reading(store, settings) as reader:
            person = reader.person_named(name, hidden_too=True)
        chosen = joins.identities_named(store, person, leaving)
        decided = joins.split(store, settings, person, chosen, terminal_actor())
    _print_with_undo_hint(
        f"Split {listing([f'{n} <{e}>' for n, e in chosen])} from {person.name}", decided
    )


def claims(output: AsList = ListFormat.text, db: Db = None, config: Config = None) -> None:
    """List the claims that wait for an admin."""
    from bot.reports.people.identities import list_claims

    with terminal_reader(db, config) as reader:
        found = list_claims(reader)
    if output is ListFormat.json:
        print_json(found)
        return
    rows = [[str(each.id), each.member, each.email, ", ".join(each.used_by)] for each in found]
    print_table(["Id", "Member", "Claims", "Used by"], rows)
    for each in found:
        if warning := each.warning():
            print(f"Warning about claim {each.id}: {warning}")


def approve(claim: ClaimId, db: Db = None, config: Config = None) -> None:
    """Link a claimed address to its claimant."""
    _answer(claim, db, config, approve=True)


def refuse(claim: ClaimId, db: Db = None, config: Config = None) -> None:
    """Turn a claim down."""
    _answer(claim, db, config, approve=False)


def _answer(claim_id: int, db: Path | None, config: Path | None, *, approve: bool) -> None:
    from bot.actions.identity import address_claims
    from bot.store.claims import owners_of

    with opened(db, config) as (store, settings):
        claim, decided = address_claims.answer(
            store, settings, claim_id, terminal_actor(), approve=approve
        )
        owner_ids = owners_of(store, claim) if approve else set()
    outcome = "Approved" if approve else "Refused"
    _print_with_undo_hint(
        f"{outcome} {claim.actor.name}'s claim on {claim.identities[0].email}", decided
    )
    _warn_of_owners(owner_ids)
    print(f"No message is sent: {claim.actor.name} sees the answer in `{settings.command} link`.")


def link(
    member: Annotated[str, typer.Argument(metavar="MEMBER_ID", help="From their Slack profile.")],
    address: str,
    db: Db = None,
    config: Config = None,
) -> None:
    """Link an address to a Slack member."""
    from bot.actions.identity import address_claims
    from bot.core.records import Member
    from bot.slack.runtime.command_parser import MEMBER_ID
    from bot.store import members
    from bot.store.claims import find_owners

    if not MEMBER_ID.fullmatch(member):
        raise UsageError("Name the member by id, such as U024BE7LH: Copy member ID, in Slack.")
    with opened(db, config) as (store, settings):
        known = Member(member, member, next(iter(members.slack_addresses(store, [member])), ""))
        email = address_claims.read_address(address)
        decided = address_claims.link(store, settings, known, email, terminal_actor())
        owner_ids = find_owners(store, member, email)
    _print_with_undo_hint(f"Linked {email} to {member}", decided)
    _warn_of_owners(owner_ids)


def _warn_of_owners(member_ids: set[str]) -> None:
    for member_id in sorted(member_ids):
        print(f"Warning: the member {member_id} has that address too, and now shares the profile.")


def _print_with_undo_hint(sentence: str, decision_id: int) -> None:
    print(f"{sentence}. To take it back: contribot undo {decision_id}")
