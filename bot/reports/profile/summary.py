"""A profile's summary, and the reviews that its person gave."""

from bot.reports.narratives import summary_narrative
from bot.reports.people.reviews import reviews_given
from bot.reports.profile.citations import Cited
from bot.reports.profile.network import cited_review
from bot.reports.profile.scopes import Scope
from bot.reports.reader import Reader
from bot.reports.render.linked_text import Prose, Span
from bot.reports.render.phrases import review_count

_MAX_CITED = 3


def summary_of(reader: Reader, scope: Scope, *, brief: bool = False) -> Prose:
    """Return the summary of the work or, for someone who only reviewed, of their reviews."""
    work = scope.work
    if work.commits or work.coauthored or not (reviews := reviews_by(reader, scope)):
        sorted_work = scope.sorted_work(reader)
        return summary_narrative(reader, scope.name, scope.period, work, sorted_work, brief=brief)
    spans = [Span(text=f"{scope.name} reviewed {review_count(reviews)}")]
    latest = reviews[:_MAX_CITED]
    for index, review in enumerate(latest):
        if index == 0:
            before = ": " if latest == reviews else ", most recently "
        else:
            before = " and " if index == len(latest) - 1 else ", "
        spans += [
            Span(text=f"{before}“{review.title}” ("),
            Span(text=review.label, url=review.url),
            Span(text=")"),
        ]
    return Prose(spans=[*spans, Span(text=".")])


def reviews_by(reader: Reader, scope: Scope) -> list[Cited]:
    """Return what the profile's person reviewed, newest first."""
    if scope.person is None:
        return []
    reviews = reviews_given(reader, scope.period, scope.repo_ids, [scope.person.id])
    return [cited_review(reader, review) for review in reviews]
