"""Say why work may be missing from a digest."""

from datetime import datetime

from bot.core.english import listing
from bot.periods import ReportingPeriod, day_label
from bot.reports.digest.contents import Contents, StaleRepo

_MAX_STALE_NAMED = 8


def notices_of(contents: Contents) -> list[str]:
    """Return a sentence on stale repositories, on an unfinished period, and on a pause."""
    context, repos = contents.context, contents.reader.repos
    stale = [each for each in context.stale if each.repo_id in repos]
    named = [_stale_notice(contents, each) for each in stale[:_MAX_STALE_NAMED]]
    if rest := stale[len(named) :]:
        names = listing([repos[each.repo_id].name for each in rest])
        named.append(f"the data for {names} is old too")
    notices = [f"Work may be missing: {'; '.join(named)}."] if named else []
    if not context.is_over:
        label = contents.period.label
        notices.append(f"{label[0].upper()}{label[1:]} was not over when this was written.")
    if context.skipped:
        skipped = ReportingPeriod.from_key(context.skipped).label
        notices.append(f"No digest covered {skipped}, because the subscription was paused.")
    return notices


def _stale_notice(contents: Contents, stale: StaleRepo) -> str:
    name = contents.reader.repos[stale.repo_id].name
    if stale.synced_at is None:
        return f"{name} has never been synced"
    day = datetime.fromtimestamp(stale.synced_at, contents.reader.zone).date()
    if stale.failed:
        return f"{name} could not be synced, and was last read on {day_label(day)}"
    return f"{name} was last synced on {day_label(day)}, before the {contents.period.noun} ended"
