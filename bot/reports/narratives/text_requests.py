"""A text that is wanted from the model, and the prompts that lead to it."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from bot.reports.narratives.facts import Form
from bot.reports.narratives.prompt import ProjectEvidence, Prompt, Reply, Sentence

# Of a project for which the model has no account.
_MAX_ITEMS_WITHOUT_ACCOUNT = 6


class TextRequest(NamedTuple):
    prompt: Prompt
    shown_in: Form | Literal["project"]
    last_month: str
    # For a digest, one for each project. Their replies are needed first.
    project_prompts: Sequence[Prompt] = ()

    def progress(self, cached: Callable[[Prompt], Reply | None]) -> tuple[Prompt, Reply | None]:
        """Return the first prompt that has no reply, or else the last prompt and its reply."""
        prompt, projects = self.prompt, []
        for project, own in zip(prompt.projects, self.project_prompts, strict=False):
            if (reply := cached(own)) is None:
                return own, None
            projects.append(_with_account(project, reply))
        if projects:
            prompt = Prompt(**dict(prompt) | {"projects": projects})
        return prompt, cached(prompt)


def _with_account(project: ProjectEvidence, reply: Reply) -> ProjectEvidence:
    """Return the project as the model told it, with only the items that this rests on."""
    # A project's own prompt numbers the same items from 1.
    offset = project.items[0].id - 1
    account = [
        Sentence(text=each.text, items=[number + offset for number in each.items])
        for each in reply.sentences
    ]
    cited = {number for each in account for number in each.items}
    items = [item for item in project.items if item.id in cited]
    return project.model_copy(
        update={
            "name": reply.name or project.name,
            "ticket": "",
            "account": account,
            "items": [
                item.model_copy(update={"description": "", "ticket": ""})
                for item in items or project.items[:_MAX_ITEMS_WITHOUT_ACCOUNT]
            ],
        }
    )
