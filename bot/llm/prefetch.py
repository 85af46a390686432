"""Build narratives before anyone reads them, which queues those that have no model's text yet."""

from itertools import islice

from bot.periods import Period, ReportingPeriod
from bot.reports.digest.build import DigestWriter
from bot.reports.digest.contents import preview
from bot.reports.narratives import month_narrative, summary_narrative
from bot.reports.profile.projects import written_by_model
from bot.reports.profile.scopes import person_scope
from bot.reports.projects.finding import MAIN_PROJECTS
from bot.reports.reader import Audience, Reader, reading
from bot.reports.subscriptions import effective_subscriptions, next_delivery
from bot.schedule import Subscription
from bot.settings import Settings
from bot.store import Store, people


def queue_profiles(reader: Reader, name: str | None, period: Period, repo: str | None) -> None:
    """Queue every narrative of one person's profile, or everyone's summary and latest month."""
    repo_ids = reader.repo_ids(repo)
    if name:
        chosen = [reader.person_named(name)]
    else:
        everyone = reader.alphabetical(people.commit_counts(reader.store, repo_ids))
        chosen = [each for each in everyone if reader.settings.include_bots or not each.is_bot]
    for person in chosen:
        scope = person_scope(reader, person, period, repo)
        work, sorted_work = scope.work, scope.sorted_work(reader)
        summary_narrative(reader, person.name, period, work, sorted_work)
        for found in sorted_work.projects[:MAIN_PROJECTS] if name else ():
            written_by_model(reader, scope, found)
        for month, part in islice(work.by_month.items(), None if name else 1):
            month_narrative(reader, person.name, month, part)


def queue_digest(reader: Reader, month: str, repo: str | None, now: float) -> None:
    Period.of_month(month)
    scope = Subscription("", repo_ids=tuple(reader.repo_ids(repo)) if repo else ())
    DigestWriter(preview(reader, month, scope, now)).whole()


def queue_coming_digests(store: Store, settings: Settings, now: float) -> None:
    """Queue the digests whose period is over and that are not yet posted.

    Posting does not wait for the model, so its texts must be ready before it.
    """
    for scope in effective_subscriptions(store, settings, now).values():
        with reading(store, settings, Audience(channel_id=scope.channel_id)) as reader:
            period = ReportingPeriod.from_key(next_delivery(reader, scope, now)[0])
            if scope.state == "active" and period.bounds(settings.zone)[1] <= now:
                DigestWriter(preview(reader, period, scope, now)).whole()
