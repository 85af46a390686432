"""How a digest looks in Slack: one screen in the channel, and each person's month below it."""

from collections.abc import Sequence

from bot.core.english import count_of, listing
from bot.periods import month_label
from bot.reports.digest.models import Digest, Figure, PersonMonth
from bot.slack.digest.news import ListButton, name_text, names, news_blocks
from bot.slack.items.item_blocks import item_blocks
from bot.slack.runtime.blocks import (
    Block,
    SlackPage,
    context,
    divider,
    escape,
    header,
    prose,
    section,
)
from bot.slack.runtime.charts import activity_chart
from bot.slack.runtime.screens import Screen

_MAX_NAMES = 8


def overview_page(
    digest: Digest, footer: str, list_button: ListButton, last: Sequence[Block] = ()
) -> SlackPage:
    """Return a digest's first message. `footer` says where to find each person's month."""
    warnings = [context(f"⚠️ {escape(notice)}") for notice in digest.notices]
    text = " ".join([digest.narrative.marked_text, *digest.notices])
    notes = [context(escape(" ".join(digest.notes)))] if digest.notes else []
    if digest.is_empty:
        return SlackPage(text, [section(prose(digest.narrative)), *warnings, *notes])
    top = [
        header(digest.title),
        *warnings,
        section(prose(digest.narrative)),
        *news_blocks(digest, list_button),
        divider(),
        section(" · ".join(_figure(each, digest.short_before) for each in digest.figures)),
        *([context(escape(digest.jump))] if digest.jump else []),
    ]
    contributors = count_of(digest.contributors, "person", "people")
    bottom = [
        *_credit_blocks(digest),
        *notes,
        context(f"Landed in {escape(digest.scope)}, by {contributors} · {footer}"),
        *last,
    ]
    chart, text_chart = activity_chart("Work items landed", digest.trend)
    return SlackPage(f"{digest.title}. {text}", [*top, chart, *bottom], [*top, text_chart, *bottom])


def person_blocks(
    person: PersonMonth, screen: Screen, *, with_repo: bool, more: Block | None = None
) -> list[Block]:
    """Return one person's month: at most two blocks, plus two for each item."""
    totals = person.totals
    counts = (
        (totals.features, "feature", ""),
        (totals.bugs, "fix", "fixes"),
        (totals.upkeep, "upkeep", "upkeep"),
        (person.reviews, "review", ""),
    )
    # A zero beside a name would read as a mark against it.
    facts = [count_of(*each) for each in counts if each[0]]
    facts += ["🎉 first contribution"] if person.is_first_time else []
    heading = f"*{name_text(person.name)}*  {' · '.join(facts)}".rstrip()
    blocks = [section(f"{heading}\n{prose(person.narrative)}", more)]
    carried = person.items[len(person.items) - person.carried_items :]
    for item in person.items:
        if carried and item is carried[0]:
            months = dict.fromkeys(month_label(each.landed_month) for each in reversed(carried))
            blocks.append(context(f"Carried over from {listing(list(months))}:"))
        blocks += item_blocks(item, screen, with_repo=with_repo)
    return blocks


def _figure(figure: Figure, before: str) -> str:
    comparison = f" ({escape(before)}: {figure.before:,})" if before else ""
    return f"*{figure.value:,} {figure.noun}*{comparison}"


def _credit_blocks(digest: Digest) -> list[Block]:
    lines = []
    if newcomers := digest.first_time_contributors:
        title = "First-time contributor" + "s" * (len(newcomers) > 1)
        lines.append(f"🎉 *{title}:* {names(newcomers, _MAX_NAMES)}")
    if reviewers := digest.reviewers:
        given = count_of(sum(each.reviews for each in reviewers), "review")
        lines.append(f"👀 *{given}* by {names([r.name for r in reviewers], _MAX_NAMES)}")
    if digest.carried:
        lines.append(f"*Carried over:* {digest.carried_sentence}")
    return [section("\n".join(lines))] if lines else []
