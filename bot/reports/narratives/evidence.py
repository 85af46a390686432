"""Gather the evidence that a language model writes from, out of what a reader may see."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from bot.analysis.descriptions import without_addresses
from bot.analysis.projects.ranking import key_items
from bot.analysis.projects.records import Candidate
from bot.analysis.projects.titles import printable
from bot.reports.narratives.cited_items import Citer
from bot.reports.narratives.descriptions import Descriptions
from bot.reports.narratives.facts import CitedItem
from bot.reports.narratives.prompt import ItemEvidence, ProjectEvidence, Prompt
from bot.reports.projects.found import FoundProject
from bot.reports.work import ItemCommits
from bot.store import narratives

# This keeps a prompt within a small model's context, however large the project is.
_MAX_PROJECT_ITEMS = 12
_MAX_NOTED = 3
_MAX_REPOS = 5


@dataclass
class Gatherer:
    """Numbers the items of one prompt, and keeps what is needed to link to each."""

    citer: Citer
    commits: Mapping[int, ItemCommits]
    # By their ids in the prompt.
    cited: dict[int, CitedItem] = field(default_factory=dict)
    # The tickets whose text is in the prompt.
    ticket_keys: set[str] = field(default_factory=set)

    def project_prompt(self, project: ProjectEvidence) -> Prompt:
        """Return the prompt about one gathered project. It is the same in every report."""
        items = [each.model_copy(update={"id": n}) for n, each in enumerate(project.items, 1)]
        return Prompt(
            form="project",
            repos=self.repo_names([each.id for each in project.items]),
            projects=[project.model_copy(update={"items": items})],
        )

    def changes_prompt(self, items: Sequence[Candidate]) -> Prompt:
        """Return the prompt about items that are told outside any project."""
        # By age, so that the prompt does not change when only their ranks do.
        gathered = self.items(sorted(items, key=lambda item: (item.written_at, item.title)))
        return Prompt(form="changes", repos=self.repo_names(self.cited), other_items=gathered)

    def project(self, found: FoundProject) -> ProjectEvidence:
        """Return a project, or a month of it, with its key items, oldest first."""
        held, most = found.group.items, _MAX_PROJECT_ITEMS
        noted_ids = narratives.items_with_notes(self.citer.reader.store)
        noted = [item for item in held if item.id in noted_ids][-_MAX_NOTED:]
        best = held if len(held) <= most else key_items(held, most)
        chosen = {item.id for item in list(dict.fromkeys([*noted, *best]))[:most]}
        name = found.name.text if found.name.source in ("person", "ticket") else ""
        ticket = self._descriptions.of_ticket(found.ticket)
        if found.ticket and (ticket or found.name.source == "ticket"):
            self.ticket_keys.add(found.ticket.key)
        return ProjectEvidence(
            name=without_addresses(name),
            is_named=found.name.source == "person",
            # An outcome came of the whole project, and not of one month of it.
            outcome="" if found.whole else without_addresses(found.outcome),
            ticket=ticket,
            item_count=len(held),
            items=self.items([item for item in held if item.id in chosen], found.group.ticket),
        )

    def items(self, items: Sequence[Candidate], project_ticket: str = "") -> list[ItemEvidence]:
        held = [self.commits[item.id] for item in items]
        named = self._descriptions.tickets_of([item.id for item in items])
        tickets = {n: ticket for n, ticket in named.items() if ticket.key != project_ticket}
        self.ticket_keys.update(ticket.key for ticket in tickets.values())
        found, with_notes = [], replace(self.citer, with_notes=True).cite(held)
        for number, commits, cited in zip(count(len(self.cited) + 1), held, with_notes):
            self.cited[number] = cited
            found.append(
                ItemEvidence(
                    id=number,
                    ref=re.split("@|(?=#)", cited.label)[-1],
                    title=without_addresses(cited.full_title),
                    area=printable(self.citer.reader.privacy.area(commits[-1].area)),
                    note=without_addresses(cited.note),
                    description=self._descriptions.of_item(commits),
                    ticket=self._descriptions.of_ticket(tickets.get(cited.item_id)),
                    later=cited.fate,
                    with_others=cited.with_others,
                )
            )
        return found

    def repo_names(self, numbers: Iterable[int]) -> list[str]:
        repo_ids = {self.commits[self.cited[n].item_id][-1].repo_id for n in numbers}
        names = (printable(self.citer.reader.repos[each].name) for each in repo_ids)
        return sorted(names)[:_MAX_REPOS]

    @cached_property
    def _descriptions(self) -> Descriptions:
        return Descriptions(self.citer.reader)
