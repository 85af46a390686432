"""The evidence behind a figure: the SHAs of all its commits, and links to its latest items."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from bot.reports.items.work_items import Item, load_items
from bot.reports.profile.scopes import Scope
from bot.reports.reader import Reader
from bot.reports.render.streaming import Listed
from bot.reports.work import Work
from bot.store.credits import Credit, shas_of

MAX_CITED = 10


class Cited(BaseModel):
    title: str
    # What its link reads: `#123` or a short SHA.
    label: str
    url: str | None
    repo: str
    month: str
    # "AI-authored", "partly AI-authored" or empty.
    ai_mark: str = ""

    @classmethod
    def of(cls, item: Item) -> "Cited":
        return cls(
            title=item.title,
            label=item.label,
            url=item.url,
            repo=item.repo,
            month=item.month,
            ai_mark=item.ai_mark,
        )


class SupportingItems(BaseModel):
    items: int
    # Both newest first.
    shas: Listed[str]
    latest: Listed[Cited]


def supporting_items(reader: Reader, scope: Scope, work: Work) -> SupportingItems:
    """Return the SHAs and latest items of `work`, which is a part of the scope's work."""
    commit_ids = (credit.commit_id for credit in reversed(work.commits))
    return SupportingItems(
        items=len(work.item_commits),
        shas=scope.listed(commit_ids, partial(shas_of, reader.store)),
        latest=scope.on_demand(_latest_ids(work, MAX_CITED), partial(cite, reader, work=work)),
    )


def latest_of(reader: Reader, work: Work, limit: int = MAX_CITED) -> list[Cited]:
    return cite(reader, _latest_ids(work, limit), work)


def _latest_ids(work: Work, limit: int) -> list[int]:
    return [item[0].item_id for item in work.item_commits[: -limit - 1 : -1]]


def counting_only(reader: Reader, item: Item, credits: Sequence[Credit]) -> Item:
    """Return the item with only these commits and their lines, for a list that adds up."""
    shas = shas_of(reader.store, [credit.commit_id for credit in credits])
    return item.model_copy(update={"commits": shas, "lines": sum(each.lines for each in credits)})


def cite(reader: Reader, item_ids: Sequence[int], work: Work) -> list[Cited]:
    return [Cited.of(item) for item in load_items(reader, item_ids, work.identity_ids)]
