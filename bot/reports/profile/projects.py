"""A profile's projects in full, and its notable changes that belong to none."""

from dataclasses import replace
from functools import partial
from typing import Literal

from bot.analysis.projects.grouping import MAX_COMPARED
from bot.analysis.projects.records import GroupedBy
from bot.core.records import Kind
from bot.reports.items.work_items import Item, load_items
from bot.reports.narratives.build_facts import project_facts
from bot.reports.narratives.cited_items import Citer
from bot.reports.narratives.model_text import model_project, uses_model
from bot.reports.narratives.selection import notable_items
from bot.reports.narratives.wording import word_project
from bot.reports.profile.citations import Cited, cite
from bot.reports.profile.scopes import Scope
from bot.reports.projects.finding import MAIN_PROJECTS
from bot.reports.projects.found import FoundProject, NamedBy
from bot.reports.reader import Reader
from bot.reports.render.linked_text import Narrated, Prose, joined
from bot.reports.render.streaming import Listed
from bot.store import items, narratives
from bot.store.credits import shas_of

_MAX_NOTABLE = 5


class Project(Narrated):
    name: str
    named_by: NamedBy | Literal["model"]
    grouped_by: GroupedBy
    # What a person said came of it.
    outcome: str
    # The subject's own, newest first.
    commits: Listed[str]
    first_month: str
    last_month: str
    repos: list[str]
    # Of its ticket or, failing that, of its first key item.
    url: str | None
    ticket: str
    # The authors and co-authors of its items, in alphabetical order.
    people: list[str]
    items: int
    features: int
    bugs: int
    upkeep: int
    key_items: Listed[Cited]
    # Finds the project again after any rebuild or rebase. Buttons hold it.
    ref: str


def projects_of(reader: Reader, scope: Scope, shown: slice = slice(None)) -> list[Project]:
    """Return the scope's projects, or some of them. What mattered most comes first."""
    return [project_of(reader, scope, each) for each in scope.sorted_work(reader).projects[shown]]


def project_of(reader: Reader, scope: Scope, found: FoundProject) -> Project:
    work = scope.work
    citer = Citer(reader, work.identity_ids, len(work.commits_by_repo) > 1, with_notes=False)
    deeds = citer.cite([found.commits[item.id] for item in found.key_items])
    facts = project_facts(found, deeds, found.key_items, len(work.item_commits))
    credits = [credit for item in found.group.items for credit in found.commits[item.id]]
    credits.sort(key=lambda credit: credit.authored_at)
    person_ids = set().union(*items.people_of_items(reader.store, found.item_ids).values())
    model_name, account = written_by_model(reader, scope, found) or ("", None)
    # The model's sentences take the place of the quoted items.
    told = replace(facts, deeds=[], is_first_deed=False) if account else facts
    narrative = word_project(reader.settings, told)
    return Project(
        name=model_name or facts.name,
        narrative=joined(narrative, account) if account else narrative,
        named_by="model" if model_name else facts.named_by,
        grouped_by=found.group.grouped_by,
        outcome=facts.outcome,
        commits=scope.listed(
            (credit.commit_id for credit in reversed(credits)), partial(shas_of, reader.store)
        ),
        first_month=facts.first_month,
        last_month=facts.last_month,
        repos=found.repos,
        url=facts.url or deeds[0].url,
        ticket=reader.unnamed(found.group.ticket),
        people=[each.name for each in reader.alphabetical(person_ids) if not each.is_bot],
        items=facts.items,
        features=facts.features,
        bugs=facts.bugs,
        upkeep=facts.upkeep,
        key_items=scope.on_demand(
            [item.id for item in found.key_items], partial(cite, reader, work=work)
        ),
        ref=found.ref,
    )


def name_by_model(reader: Reader, scope: Scope, found: FoundProject) -> str:
    """Return a language model's name for the project, or "" if it has given none."""
    name, _ = written_by_model(reader, scope, found) or ("", None)
    return name


def written_by_model(reader: Reader, scope: Scope, found: FoundProject) -> tuple[str, Prose] | None:
    """Return a language model's name for one of the main projects, and its account of it."""
    work = scope.work
    citer = Citer(reader, work.identity_ids, len(work.commits_by_repo) > 1, with_notes=False)
    if not uses_model(citer, is_person=scope.person is not None):
        return None
    is_main = any(found is each for each in scope.sorted_work(reader).projects[:MAIN_PROJECTS])
    return model_project(citer, found) if is_main else None


def notable_changes(reader: Reader, scope: Scope, kind: Kind) -> list[Item]:
    """Return the most notable items of one kind that are in none of the main projects."""
    single = [item for item in scope.sorted_work(reader).outside_main_projects if item.kind == kind]
    chosen = notable_items(single, _MAX_NOTABLE, narratives.items_with_notes(reader.store))
    return load_items(reader, [item.id for item in chosen], scope.work.identity_ids)


def project_notes(reader: Reader, scope: Scope) -> list[str]:
    """Return a sentence if there were too many items to look for projects among all of them."""
    if not (count := scope.sorted_work(reader).not_compared):
        return []
    return [
        f"Projects without a ticket were looked for among {MAX_COMPARED:,} items, the latest "
        f"features first. A shorter period reaches the other {count:,}."
    ]
