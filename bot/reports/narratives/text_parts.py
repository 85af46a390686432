"""Divide a narrative into the texts that a language model writes one at a time.

A summary or a month is its projects' texts and one about the other changes. So a commit outdates
only the text that holds it in its month, and the one that holds it in the summary.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.reports.narratives.cited_items import Citer
from bot.reports.narratives.evidence import Gatherer
from bot.reports.narratives.facts import Form
from bot.reports.narratives.prompt import Prompt
from bot.reports.narratives.selection import Selection, select
from bot.reports.projects.finding import SortedWork
from bot.reports.projects.found import FoundProject
from bot.store import narratives

# The projects of a narrative share this many sentences.
_MAX_PROJECT_SENTENCES = 6
# A model tells more changes than the templates can quote in the same room.
_EXTRA_CHANGES = 2


class TextPart(NamedTuple):
    prompt: Prompt
    gatherer: Gatherer
    # How many of its sentences the narrative takes. None for all.
    room: int | None = None
    project_prompts: Sequence[Prompt] = ()


def select_for_model(citer: Citer, form: Form, work: SortedWork) -> Selection:
    return select(form, work, narratives.items_with_notes(citer.reader.store), _EXTRA_CHANGES)


def text_parts(citer: Citer, form: Form, work: SortedWork, chosen: Selection) -> list[TextPart]:
    projects = [found for found, _ in chosen.projects]
    changes, gatherer = [*chosen.highlights, *chosen.others], Gatherer(citer, work.commits)
    if form == "digest":
        gathered, others = list(map(gatherer.project, projects)), gatherer.items(changes)
        repos = gatherer.repo_names(gatherer.cited)
        prompt = Prompt(form="digest", repos=repos, projects=gathered, other_items=others)
        first = list(map(gatherer.project_prompt, gathered))
        return [TextPart(prompt, gatherer, project_prompts=first)] if gatherer.cited else []
    spare = _MAX_PROJECT_SENTENCES - len(projects)
    parts = [
        project_part(citer, found)._replace(room=2 if n < spare else 1)
        for n, found in enumerate(projects)
    ]
    return [*parts, TextPart(gatherer.changes_prompt(changes), gatherer)] if changes else parts


def project_part(citer: Citer, found: FoundProject) -> TextPart:
    gatherer = Gatherer(citer, found.commits)
    return TextPart(gatherer.project_prompt(gatherer.project(found)), gatherer)
