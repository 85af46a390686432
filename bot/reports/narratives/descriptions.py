"""Read what authors said of their work, as far as a language model may be told it."""

from collections.abc import Collection
from functools import cached_property
from operator import attrgetter

from bot.analysis.descriptions import MAX_LENGTH, description_in, whole_words, without_addresses
from bot.core.tickets import Ticket
from bot.reports.projects.ticket_keys import ticket_keys_by_item
from bot.reports.reader import Reader
from bot.reports.work import ItemCommits
from bot.store import descriptions, items, people, projects, repos, tickets
from bot.store.ticket_keys import TicketKeys

# Only the start of a body is read, and its last word may be cut.
_MAX_BODY_LENGTH = 590
_MAX_TICKET_LENGTH = 400
_SAME_START = 60


class Descriptions:
    """Everything here is empty unless `llm_reads` is "descriptions"."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._is_on = reader.settings.reads_descriptions

    def version(self) -> str:
        """Return a value that changes when more pull requests or tickets must be left out."""
        if not self._is_on:
            return ""
        store, hidden = self._reader.store, self._reader.privacy.hidden_identity_ids
        return f"{descriptions.count_pulls_of(store, hidden)} {sorted(self._withheld_tickets)}"

    def of_item(self, commits: ItemCommits) -> str:
        """Return its pull request's description, and its largest commit's body if that differs."""
        if not self._is_on:
            return ""
        pull, body = self._of_pull(commits[-1].item_id), self._of_commits(commits)
        both = pull if body[:_SAME_START] in pull else f"{pull} {body}".strip()
        return whole_words(both, MAX_LENGTH)

    def tickets_of(self, item_ids: Collection[int]) -> dict[int, Ticket]:
        """Return the first ticket that each item names and the audience may see, by item id."""
        if not self._is_on:
            return {}
        keys = ticket_keys_by_item(self._reader, item_ids)
        named = set[str]().union(*keys.values())
        known = tickets.tickets_with_ancestors(self._reader.store, named, self._reader.repos)
        told = {key for key, ticket in known.items() if self.of_ticket(ticket)}
        first = {n: next((key for key in held if key in told), "") for n, held in keys.items()}
        return {item_id: known[key] for item_id, key in first.items() if key}

    def of_ticket(self, ticket: Ticket | None) -> str:
        """Return its title and description."""
        if not (self._is_on and ticket and ticket.title) or ticket.key in self._withheld_tickets:
            return ""
        title = self._if_allowed(without_addresses(ticket.title))
        parts = filter(None, (title, title and self._if_allowed(ticket.description)))
        return whole_words(": ".join(parts), _MAX_TICKET_LENGTH)

    def _of_pull(self, item_id: int) -> str:
        reader = self._reader
        text = descriptions.of_pull(reader.store, item_id, reader.privacy.withheld_item_ids)
        if not text:
            return ""
        # It tells of everyone's part in the pull request.
        person_ids = descriptions.people_of_pull(reader.store, item_id)
        person_ids |= items.people_of_items(reader.store, [item_id])[item_id]
        return self._if_allowed(text) if len(reader.people(person_ids)) == len(person_ids) else ""

    def _of_commits(self, commits: ItemCommits) -> str:
        reader = self._reader
        authors = people.person_ids_of(reader.store, {each.identity_id for each in commits})
        shown = reader.people(set(authors.values()))
        own = [each for each in commits if authors[each.identity_id] in shown]
        largest = sorted(own, key=attrgetter("lines"), reverse=True)[:3]
        texts = projects.commit_texts(reader.store, [each.commit_id for each in largest])
        bodies = (whole_words(texts[each.commit_id].body, _MAX_BODY_LENGTH) for each in largest)
        return self._if_allowed(next(filter(None, map(description_in, bodies)), ""))

    def _if_allowed(self, text: str) -> str:
        privacy = self._reader.privacy
        return text if privacy.may_describe(text) and not privacy.masks(text) else ""

    @cached_property
    def _withheld_tickets(self) -> set[str]:
        """Return the tickets that withheld items name, and their ancestors, which tell of them."""
        reader = self._reader
        rows = tickets.ticket_keys_of(reader.store, reader.privacy.withheld_item_ids)
        if not rows:
            return set()
        resolver = TicketKeys(repos.all_repos(reader.store))
        named = {resolver.full(key, repo_id) for _, repo_id, keys in rows for key in keys.split()}
        return set(tickets.tickets_with_ancestors(reader.store, named, reader.followed_ids))
