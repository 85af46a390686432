"""`contribot try`: the real app, the stand-in and its page, over a database that is thrown away."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from pydantic import SecretStr

from bot.core import clock
from bot.core.errors import ContribotError
from bot.llm import rewrite_pending
from bot.periods import Period, month_label, month_of, shift_month
from bot.playground.directory import Member
from bot.playground.standin import StandIn
from bot.playground.web.page import Page
from bot.playground.web.server import PageServer
from bot.reports.digest.coverage import Coverage
from bot.reports.digest.notes import coming_notes, concerns_member, unsent_notes
from bot.reports.reader import Audience, Reader, reading
from bot.reports.subscriptions import delivery_problem
from bot.reports.work import work_in_repos
from bot.schedule import Subscription
from bot.settings import Settings
from bot.slack.connection import connected
from bot.slack.delivery.scheduled import deliver_due
from bot.slack.runtime.client import make_client
from bot.slack.runtime.directory import Directory
from bot.slack.setup.manifest import app_manifest
from bot.store import Store, batches, deliveries, open_store, people, repos, subscriptions
from bot.store.backups import back_up
from bot.store.hiding import may_hide_or_withhold
from bot.sync.all_repos import Failed, describe
from bot.sync.child_process import add_in_child_process
from bot.sync.run import run_sync

_MODEL_SECONDS = 2
_CHECK_SECONDS = 0.5
_HOUR = 3_600
_GROUP_SIZE = 5
_NOTHING_SYNCED = "Nothing could be synced: give the path or address of a repository."
_INTRODUCTION = (
    "Contribot reads git history and tells your team, in Slack, who built what and whom to ask. "
    "Every number opens onto its commits, and the Jump button above brings the digest."
)


@contextmanager
def try_session(
    settings: Settings, sources: Sequence[str], server: PageServer, *, copy_db: bool
) -> Iterator[None]:
    """Sync, then run the playground on the server. With `copy_db`, start from a copy."""
    startup = server.startup
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="contribot-try-")))
        slack = stack.enter_context(StandIn(app_manifest(settings.command), rate_limit=False))
        general = slack.add_channel("general")
        temporary = _playground_settings(settings, folder, slack)
        if copy_db:
            startup.stage("Copying the database")
            _copy_without_subscriptions(settings.db, temporary.db)
        elif settings.llm_url and may_hide_or_withhold(settings.db):
            temporary = temporary.model_copy(update={"llm_url": ""})
            startup.note(
                f"The language model is not used, since it could be sent what {settings.db} hides "
                f"or withholds: to use it, add --db {settings.db}."
            )
        if sources:
            startup.stage(
                "Looking for the repositories" if sources[1:] else "Looking for the repository"
            )
            results = run_sync(temporary, startup, sources=sources)
            for failed in (each for each in results if isinstance(each, Failed)):
                startup.add_problem(describe(failed))

        if not temporary.db.exists():
            raise ContribotError(_NOTHING_SYNCED)
        startup.stage("Preparing the profiles")
        store = stack.enter_context(open_store(temporary.db))
        with reading(store, temporary) as reader:
            last_month = _last_month_with_work(reader)
            member, suggestions = _add_members(slack, reader, last_month)
        slack.add_channel("engineering")
        monthly = Subscription(general.id, timezone=temporary.timezone, first_month=last_month)
        subscriptions.save(store, monthly, "playground", clock.now().timestamp())
        slack.clock.set(_late_in(last_month, temporary))
        _pretend_synced(store, slack.clock.time())
        stack.enter_context(clock.override_clock(slack.clock.now))

        stack.enter_context(connected(temporary))
        slack.wait_connected()
        slack.command(member, general, settings.command, wait=False)
        scheduler = stack.enter_context(_PlaygroundScheduler(slack, temporary))
        if temporary.llm_url:
            stack.enter_context(_asking_model(temporary))
        page = Page(
            slack,
            member=member,
            on_next_month=scheduler.jump,
            jump_label="Jump to the next delivery",
            suggestions=[f"{settings.command} {each}".strip() for each in suggestions],
            title="Contribot",
            server=server,
            introduction=_INTRODUCTION,
            on_add_repository=partial(_add_repository, slack, temporary),
        )
        with page:
            yield


@contextmanager
def _asking_model(settings: Settings) -> Iterator[None]:
    """Ask the model for what readers have queued, on a thread that a stop does not wait for."""
    stopping = Event()

    def keep_asking() -> None:
        while not stopping.wait(_MODEL_SECONDS):
            rewrite_pending(settings)

    Thread(target=keep_asking, name="model", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _playground_settings(settings: Settings, folder: Path, slack: StandIn) -> Settings:
    """Return the team's settings, pointed away from its real database and workspace."""
    unlimited: dict[str, list[str]] = {"members": [], "channels": []}
    return settings.model_copy(
        update={
            "db": folder / "playground.db",
            "mirrors": folder / "mirrors",
            "slack_api_url": slack.api_url,
            "slack_bot_token": SecretStr(slack.bot_token),
            "slack_app_token": SecretStr(slack.app_token),
            "digest_channel": "",
            "repos": {
                name: each.model_copy(update=unlimited) for name, each in settings.repos.items()
            },
        }
    )


def _copy_without_subscriptions(real: Path, copy: Path) -> None:
    with open_store(real) as store:
        back_up(store, copy)
    with open_store(copy) as store:
        for subscription in subscriptions.all_subscriptions(store):
            subscriptions.delete(store, subscription)
        for member_id in subscriptions.note_subscribers(store):
            subscriptions.stop_notes(store, member_id)


def _last_month_with_work(reader: Reader) -> str:
    this_month = month_of(int(datetime.now(UTC).timestamp()), reader.zone)
    months = [
        month for repo_id in reader.repos for month in batches.live_batches(reader.store, repo_id)
    ]
    if not months:
        raise ContribotError(_NOTHING_SYNCED)
    return max((month for month in months if month <= this_month), default=this_month)


def _late_in(month: str, settings: Settings) -> datetime:
    """Return a time at the month's end, so that the next jump brings a full digest."""
    _, month_end = Period.of_month(month).bounds(settings.zone)
    return min(datetime.fromtimestamp(month_end - _HOUR, UTC), datetime.now(UTC))


def _pretend_synced(store: Store, moment: float) -> None:
    """Date every repository's last sync by the stand-in's clock, so that none looks stale."""
    for repo in repos.all_repos(store):
        repos.update_repo(store, repo.id, synced_at=int(moment))


def _add_repository(
    slack: StandIn, settings: Settings, member_id: str, channel_id: str, source: str
) -> str:
    """Sync a repository, add its authors as members, and show its profile to the member."""
    result = add_in_child_process(settings, source)
    if isinstance(result, Failed):
        raise ContribotError(result.error)
    with open_store(settings.db) as store:
        with reading(store, settings) as reader:
            _add_authors(slack, reader)
            last_month = _last_month_with_work(reader)
        if (latest := _late_in(last_month, settings)) > slack.clock.now():
            # Otherwise digests for the time that is skipped would bury the profile.
            for each in subscriptions.all_subscriptions(store):
                if each.every == "month" and each.first_month < last_month:
                    moved = each._replace(first_month=last_month)
                    subscriptions.save(store, moved, "playground", latest.timestamp())
            slack.clock.set(latest)
        _pretend_synced(store, slack.clock.time())
    slack.command(member_id, channel_id, f'{settings.command} repo "{result.name}"', wait=False)
    return f"Synced {describe(result)}"


def _add_authors(slack: StandIn, reader: Reader) -> dict[int, Member]:
    """Add a member for each author who has none, and return the new ones by person id."""
    with slack.workspace.changed:
        known = {each.email or each.name for each in slack.workspace.members.values()}
    return {
        person.id: slack.add_member(
            person.name, next(iter(person.emails), None), tz=reader.zone.key
        )
        for person in reader.alphabetical(people.commit_counts(reader.store, reader.repos))
        if not person.is_bot and known.isdisjoint(person.emails or [person.name])
    }


def _add_members(slack: StandIn, reader: Reader, month: str) -> tuple[Member, list[str]]:
    """Add a member for each author. Return one who was active lately, and commands to suggest."""
    members = _add_authors(slack, reader)
    admin = slack.add_member("Playground admin", admin=True)
    slack.add_member("Playground guest", guest=True)
    year_ago = Period(Period.of_month(shift_month(month, -11)).first)
    recent = work_in_repos(reader, reader.repos, year_ago).commits
    person_ids = people.person_ids_of(reader.store, {credit.identity_id for credit in recent})
    busy = Counter(person_ids[credit.identity_id] for credit in recent)
    first = next((members[each] for each, _ in busy.most_common() if each in members), admin)
    slack.add_group("regulars", [members[each] for each in busy if each in members][:_GROUP_SIZE])
    areas = Counter(credit.area for credit in recent if credit.area and credit.kind != "upkeep")
    topics = [f"who knows {area}" for area, _ in areas.most_common(1)]
    return first, ["", "this year", *topics, "review", "digest", "subscribe", "help"]


class _PlaygroundScheduler:
    """A thread that replaces the scheduler, and delivers what is due by the stand-in's clock."""

    def __init__(self, slack: StandIn, settings: Settings) -> None:
        self._slack = slack
        self._settings = settings
        self._stopping = Event()
        self._thread = Thread(target=self._keep_checking, name="scheduler", daemon=True)

    def __enter__(self) -> "_PlaygroundScheduler":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def jump(self) -> str:
        """Move the clock to the next digest or private note, and return what is then due."""
        now, zone = self._slack.clock.time(), self._settings.zone
        month = month_of(int(now), zone)
        _, month_end = Period.of_month(month).bounds(zone)
        with open_store(self._settings.db) as store:
            active = [
                each for each in subscriptions.all_subscriptions(store) if each.state == "active"
            ]
            due, sentence = min(
                [*self._digests(store, active, now), *self._notes(store, active, now)],
                default=(month_end, f"{month_label(month)} is over, and no digest is due."),
            )
            due = max(due, now)
            _pretend_synced(store, due)
        self._slack.clock.advance(due - now)
        return sentence

    def _digests(
        self, store: Store, active: Sequence[Subscription], now: float
    ) -> Iterator[tuple[float, str]]:
        with reading(store, self._settings) as reader:
            for each in active:
                digest = Coverage(store, each, reader.zone).next_digest(now)
                # One that cannot be posted would hold the clock for good.
                if digest.due_at > now or not delivery_problem(reader, each):
                    yield digest.due_at, f"The digest for {digest.days.label} is due."

    def _notes(
        self, store: Store, active: Sequence[Subscription], now: float
    ) -> Iterator[tuple[float, str]]:
        notes = coming_notes(store, self._settings, active, now)
        directory = Directory(make_client(self._settings), self._settings)
        for member_id in subscriptions.note_subscribers(store):
            member = directory.member(member_id)
            not_before = deliveries.get_destination(store, member_id).not_before
            with reading(store, self._settings, Audience(member)) as reader:
                for note in unsent_notes(store, member_id, notes):
                    if concerns_member(reader, note, now):
                        sentence = f"{member.name}'s private note on {note.period.label} is due."
                        yield max(note.due_at, not_before), sentence

    def _keep_checking(self) -> None:
        while not self._stopping.wait(_CHECK_SECONDS):
            deliver_due(self._settings, make_client(self._settings), stop=self._stopping)
