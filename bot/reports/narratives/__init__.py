"""Write the sentences that sum up a profile, a month or a digest.

`build_facts` chooses what to say. `wording` puts it into words, with summary.j2, month.j2 or
digest.j2 in templates/narratives. `model_text` substitutes a language model's sentences, and
`own_summary` a person's own, if there are any.
"""

from dataclasses import replace

from bot.periods import Period
from bot.reports.narratives.build_facts import build_facts, citer_for
from bot.reports.narratives.facts import Form
from bot.reports.narratives.model_text import model_text
from bot.reports.narratives.own_summary import kept_prose
from bot.reports.narratives.wording import word_from_template, word_opening
from bot.reports.projects.finding import SortedWork, sort_work
from bot.reports.reader import Reader
from bot.reports.render.linked_text import Prose, joined
from bot.reports.work import Work


def summary_narrative(
    reader: Reader,
    name: str,
    period: Period,
    work: Work,
    sorted_work: SortedWork,
    *,
    brief: bool = False,
) -> Prose:
    """Return a profile's summary: the main projects and the notable single changes."""
    return narrative(reader, "summary", name, period, work, sorted_work, brief=brief)


def month_narrative(
    reader: Reader, name: str, month: str, work: Work, whole: SortedWork | None = None
) -> Prose:
    """Return the narrative of one month of a profile, or of one person's month in a digest.

    `whole` is the sorted work of the profile, whose projects the template then speaks of. A model
    writes of the month's own projects, since each new commit may regroup the profile's.
    """
    period = Period.of_month(month)
    if whole is None or reader.settings.llm_url:
        alone = narrative(reader, "month", name, period, work)
        if whole is None or alone.model_written:
            return alone
    facts = build_facts(reader, "month", name, period, work, whole.limited_to(work))
    return word_from_template(reader.settings, facts)


def narrative(
    reader: Reader,
    form: Form,
    name: str,
    period: Period,
    work: Work,
    sorted_work: SortedWork | None = None,
    *,
    with_repo: bool = False,
    brief: bool = False,
) -> Prose:
    """Return the person's own text, or else the model's, or else the template's.

    `with_repo` names the repository in references even if the work is all in one. With `brief`
    the template leaves the routine work, and all projects but the main one, to a list below it.
    """
    sorted_work = sorted_work or sort_work(reader, work)
    facts = build_facts(reader, form, name, period, work, sorted_work, with_repo=with_repo)
    citer, body = citer_for(reader, work, form, with_repo=with_repo), None
    if form == "summary" and facts.subject == "person":
        body = kept_prose(citer, sorted_work)
    if body is None and (written := model_text(citer, facts, sorted_work)):
        body = written.prose
    if body is None:
        told = replace(facts, topics=facts.topics[:1], routine=[]) if brief else facts
        return word_from_template(reader.settings, told)
    return joined(word_opening(reader.settings, facts), body)
