"""Time the answers of a real `contribot serve` through the stand-in, alone and during a sync.

    uv run python -m benchmarks.answers FOLDER [--small-syncs 10] [--sync-seconds 30]

FOLDER holds `contribot.db` and `clone.git`, as `benchmarks/sync.py --keep` leaves them. The work
is done on a copy, which first gets 3,000 tags, 20 withheld items and three hidden people. A time
runs from sending a request to the arrival of its answer, and no first request is left out. The
busiest person opens every screen of their profile. Then 50 members ask at once, round after round:
while syncs of ten new commits are published back to back, and while `contribot sync --rebuild`
writes. It ends with status 1 if a request goes wrong, a screen is not reached or a tag is lost.

The method and results are in docs/measurements.md, under "Answering in Slack".
"""

import argparse
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from itertools import cycle
from pathlib import Path
from threading import Barrier
from typing import NamedTuple

from benchmarks.screen_walk import Step, steps_from
from benchmarks.sync import CONTRIBOT, git
from bot.actions.corrections.achievements import add_achievement
from bot.actions.corrections.item_edits import set_flag
from bot.actions.corrections.tags import record_tag
from bot.actions.identity.hiding import HidingTarget, set_hidden
from bot.core.decisions import Actor
from bot.core.records import KINDS
from bot.playground import StandIn
from bot.playground.content import Message
from bot.playground.records import NoAnswer
from bot.settings import Settings
from bot.slack.profile import SCREENS
from bot.store import Store, batches, decisions, open_store, people, repos
from bot.store.files import copy_database
from bot.store.people import Person

TAGS, WITHHELD, HIDDEN = 3_000, 20, 3
SAMPLES = 40
AT_ONCE = 50
SCREEN_SAMPLES = 2
TIMEOUT_SECONDS = 60


class Timing(NamedTuple):
    acknowledged: float
    answered: float
    is_right: bool


class Asker:
    """A member with a channel of their own, and a record of the tags that they clicked."""

    def __init__(self, slack: StandIn, name: str, email: str | None = None) -> None:
        self._slack = slack
        self.member = slack.add_member(name, email)
        self._channel = slack.add_channel(self.member.handle)
        self.card: Message | None = None
        self.clicked: list[str] = []

    def profile(self, person: Person) -> Timing:
        timing = self.command(person.name, expected="Latest work")
        self.card = self.last_shown if timing.is_right else self.card
        return timing

    def who_knows(self, topic: str) -> Timing:
        return self.command(f"who knows {topic}", expected="Who knows")

    def command(self, text: str, expected: str) -> Timing:
        line = f"/profile {text}"
        return self._time(partial(self._slack.command, self.member, self._channel, line), expected)

    def tag(self) -> Timing:
        """Click the next kind in turn, since the same kind twice is recorded only once."""
        self.clicked.append(kind := KINDS[len(self.clicked) % len(KINDS)])
        send = partial(self._slack.click, self.member, self.card, kind.capitalize(), index=0)
        return self._time(send, expected="tagged by")

    def take(self, step: Step, expected: str) -> Timing:
        send = partial(self._slack.click, self.member, step.source, step.control, step.choice)
        return self._time(send, expected)

    def open_home(self, expected: str) -> Timing:
        start = time.perf_counter()
        home = self._slack.open_home(self.member)
        seconds = time.perf_counter() - start
        return Timing(seconds, seconds, home is not None and expected in home.text)

    @property
    def last_shown(self) -> Message:
        return self._shown()[-1]

    def _shown(self) -> list[Message]:
        return self._slack.messages(self._channel, self.member)

    def _time(self, send: Callable[..., object], expected: str) -> Timing:
        before, acknowledged = {id(each): each for each in self._shown()}, math.inf
        start = time.perf_counter()
        with suppress(NoAnswer):
            send(wait=False)
            acknowledged = time.perf_counter() - start
            new = self._slack.wait_for(lambda: [m for m in self._shown() if id(m) not in before])
            answered = time.perf_counter() - start
            if not (is_right := expected in new[0].text):
                print(f"Unexpected: {new[0].text[:200]}", file=sys.stderr)
            return Timing(acknowledged, answered, is_right)
        return Timing(acknowledged, math.inf, is_right=False)


class Subjects(NamedTuple):
    """The people and topics that the benchmark asks about."""

    busiest: Person
    # From the second busiest to someone with the fewest commits.
    spread: list[Person]
    topics: list[str]


def prepare(store: Store) -> Subjects:
    rng = random.Random(1)
    counts = people.commit_counts(store, [repo.id for repo in repos.all_repos(store)])
    known = people.people_by_id(store, counts).values()
    names = [person.name for person in known]
    busiest, *others = sorted(
        (each for each in known if counts[each.id] and not (each.is_bot or each.hidden)),
        key=lambda person: (-counts[person.id], person.key),
    )
    others, hidden = others[:-HIDDEN], others[-HIDDEN:]
    # Evenly by the logarithm of the rank, so that busy people are not outnumbered.
    ranks = (round(len(others) ** (n / (SAMPLES - 1))) - 1 for n in range(SAMPLES))
    spread = [others[rank] for rank in ranks if names.count(others[rank].name) == 1]
    print(
        f"{sum(counts.values()):,} commits without merges, {len(counts):,} people, "
        f"{counts[busiest.id]:,} commits by the busiest"
    )

    live = "SELECT id FROM items WHERE batch_id IN (SELECT id FROM live_batches)"
    item_ids, settings = store.column(live), Settings(db=store.path)
    with store.writing():
        for item_id in rng.sample(item_ids, min(TAGS, len(item_ids))):
            record_tag(
                store, settings, item_id, rng.choice(KINDS), Actor("U0", "member", "Earlier")
            )
        admin = Actor("U1", "admin", "Admin")
        for item_id in random.Random(2).sample(item_ids, min(WITHHELD, len(item_ids))):
            set_flag(store, item_id, "withhold", True, admin)
        add_achievement(store, busiest, "2025-01", "Mentored two people", admin, date.max)
    for person in hidden:
        set_hidden(store, settings, HidingTarget(person.name, [person.id]), admin, hidden=True)

    topics = store.column("SELECT DISTINCT topic FROM batch_topics ORDER BY 1")
    topics = rng.sample(topics, min(len(topics), SAMPLES // 4))
    for item_id in rng.sample(item_ids, min(SAMPLES // 4, len(item_ids))):
        subject, path = store.execute(
            "SELECT subject, json_extract(files, '$[0][0]') FROM credits k "
            "JOIN commits c ON c.id = k.commit_id JOIN commit_details USING (commit_id) "
            "WHERE item_id = ?",
            [item_id],
        ).fetchone()
        words = [word for word in subject.split() if word.isalpha() and len(word) > 3]
        folder = (path or "").rpartition("/")[0]
        topics += filter(None, [" ".join(words[1 : rng.randint(2, 3)]), path, folder])
    return Subjects(busiest, spread, topics)


@contextmanager
def running(*arguments: str | Path, env: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    """Run `contribot` in the scratch folder, logging there, without this shell's settings."""
    folder = Path(env["CONTRIBOT_DB"]).parent
    with (folder / "log").open("a") as log:
        process = subprocess.Popen(
            [CONTRIBOT, *arguments],
            cwd=folder,
            env={"PATH": os.environ["PATH"], **env},
            stdout=log,
            stderr=log,
        )
        try:
            yield process
        finally:
            process.terminate()
            process.wait()


def print_row(label: str, timings: Iterable[Timing]) -> list[Timing]:
    timings = list(timings)
    times = sorted(1000 * each.answered for each in timings)
    median, p95 = (times[math.ceil(fraction * len(times)) - 1] for fraction in (0.5, 0.95))
    print(f"{label:<40}{len(times):>6}{median:>9.0f}{p95:>9.0f}{times[-1]:>9.0f}", flush=True)
    return timings


def as_after_a_sync(store: Store) -> None:
    """Make `serve` drop what a sync makes it drop. It keeps what it worked out from titles."""
    store.set_meta("generation", batches.generation(store) + 1)


def one_at_a_time(asker: Asker, subjects: Subjects, store: Store) -> list[Timing]:
    def uncached_profile(person: Person) -> Timing:
        as_after_a_sync(store)
        return asker.profile(person)

    print(f"\n{'Milliseconds to the answer':<40}{'asked':>6}{'median':>9}{'p95':>9}{'slowest':>9}")
    timings = print_row("/profile, busiest", map(uncached_profile, [subjects.busiest] * SAMPLES))
    timings += print_row("tag click, busiest", (asker.tag() for _ in range(SAMPLES)))
    pairs = [(uncached_profile(person), asker.tag()) for person in subjects.spread]
    timings += print_row("/profile, spread of people", (profile for profile, _ in pairs))
    timings += print_row("tag click, spread of people", (tag for _, tag in pairs))
    timings += print_row("who knows", map(asker.who_knows, subjects.topics))
    return timings


def every_screen(asker: Asker, person: Person, store: Store) -> list[Timing]:
    """Open each kind of screen that the person's own card leads to, and their Home tab."""

    def samples(request: Callable[[str], Timing]) -> Iterator[Timing]:
        for _ in range(SCREEN_SAMPLES):
            as_after_a_sync(store)
            yield request(person.name)

    print("\nThe busiest person's screens")
    timings = [asker.profile(person)]
    waiting, taken = deque(steps_from(asker.last_shown, person.key)), dict[str, Step]()
    while waiting:
        if (step := waiting.popleft()).kind not in taken:
            taken[step.kind] = step
            timings += print_row(step.kind, samples(partial(asker.take, step)))
            if not step.is_variant:
                waiting += steps_from(asker.last_shown, person.key)
    timings += print_row("home", samples(asker.open_home))
    print_row("All screens", timings)
    if missed := {each.name for each in SCREENS} - {each.screen for each in taken.values()}:
        raise SystemExit(f"No button led to these screens: {', '.join(sorted(missed))}")
    print()
    return timings


def all_at_once(requests: Sequence[Callable[[], Timing]]) -> list[Timing]:
    barrier = Barrier(len(requests))

    def send(request: Callable[[], Timing]) -> Timing:
        barrier.wait()
        return request()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def mixed_requests(askers: Sequence[Asker], subjects: Subjects) -> list[Callable[[], Timing]]:
    """Return one request per asker: two in five tag, two ask for a profile, one for experts.

    A tenth of the requests are about the busiest person.
    """
    requests: list[Callable[[], Timing]] = []
    for n, (asker, other, topic) in enumerate(
        zip(askers, cycle(subjects.spread), cycle(subjects.topics))
    ):
        person = subjects.busiest if n % 20 in (0, 2) else other
        if n % 5 < 2:
            asker.profile(person)
            requests.append(asker.tag)
        elif n % 5 < 4:
            requests.append(partial(asker.profile, person))
        else:
            requests.append(partial(asker.who_knows, topic))
    return requests


def add_ten_commits(clone: Path) -> None:
    """Add ten commits to the last commit's month, which the next sync has to publish again."""
    parent, landed = git(clone, "log", "-1", "--format=%H %ct").split()
    branch, stream = git(clone, "symbolic-ref", "HEAD"), ""
    for n in range(10):
        stream += (
            f"commit {branch}\ncommitter New Comer <new@comer.test> {landed} +0000\n"
            f"data <<END\nAdd note {n} after {parent[:7]}\nEND\n"
            + ("" if n else f"from {parent}\n")
            + f"M 100644 inline notes/{n}.md\ndata <<END\n{parent}\nEND\n"
        )
    command = ["git", "-C", str(clone), "fast-import", "--quiet"]
    subprocess.run(command, input=stream, text=True, check=True)


def during_small_syncs(
    requests: Sequence[Callable[[], Timing]], store: Store, env: dict[str, str], count: int
) -> list[Timing]:
    def sync_again_and_again() -> None:
        for _ in range(count):
            add_ten_commits(store.path.with_name("clone.git"))
            with running("sync", env=env) as sync:
                if sync.wait():
                    raise SystemExit(f"A sync failed:\n{log_of(store)}")

    before, timings = batches.generation(store), []
    with ThreadPoolExecutor(1) as pool:
        syncing = pool.submit(sync_again_and_again)
        while not (timings and syncing.done()):
            timings += all_at_once(requests)
        syncing.result()
    if (published := batches.generation(store) - before) < count:
        raise SystemExit(f"Only {published} of {count} syncs published:\n{log_of(store)}")
    report_rounds("small syncs", timings, f"{count} syncs of ten commits were published")
    return timings


def during_a_rebuild(
    requests: Sequence[Callable[[], Timing]], store: Store, env: dict[str, str], seconds: float
) -> list[Timing]:
    newest_batch = partial(store.value, "SELECT max(id) FROM batches")
    before, timings = newest_batch(), []
    with running("sync", "--rebuild", env=env) as sync:
        while newest_batch() == before and sync.poll() is None:
            time.sleep(0.05)
        deadline = time.monotonic() + seconds
        while sync.poll() is None and time.monotonic() < deadline:
            timings += all_at_once(requests)
        if sync.returncode or not timings:
            raise SystemExit(f"The rebuild failed:\n{log_of(store)}")
        ending = "was stopped" if sync.returncode is None else "finished"
    months = newest_batch() - before
    report_rounds("a rebuild", timings, f"the rebuild wrote {months} months and {ending}")
    return timings


def report_rounds(during: str, timings: Sequence[Timing], meanwhile: str) -> None:
    print_row(f"{AT_ONCE} at once, during {during}", timings)
    slowest = 1000 * max(each.acknowledged for each in timings)
    print(
        f"  In {len(timings) // AT_ONCE} rounds {meanwhile}. "
        f"Slowest acknowledgement: {slowest:.0f} ms."
    )


def log_of(store: Store) -> str:
    return store.path.with_name("log").read_text()


def count_lost(store: Store, askers: Iterable[Asker]) -> int:
    """Count the clicked tags that are missing from the log, out of order, or on no live item."""
    attached = set(
        store.column("SELECT decision_id FROM item_decisions JOIN live_items i ON i.id = item_id")
    )
    tags = [tag for tag in decisions.by_action(store, ["tag"]) if tag.id in attached]
    lost = 0
    for asker in askers:
        kept = iter([tag.value for tag in tags if tag.actor.id == asker.member.id])
        lost += sum(kind not in kept for kind in asker.clicked)
    return lost


def measure(store: Store, source: Path, small_syncs: int, sync_seconds: float) -> bool:
    subjects, clone = prepare(store), store.path.with_name("clone.git")
    # `serve` starts with a sync of its own. Without the clone, that one ends at once.
    store.execute("UPDATE repos SET source = ?, error = ''", [str(clone)])
    env = {"CONTRIBOT_DB": str(store.path), "CONTRIBOT_PORT": "0", "CONTRIBOT_LEARN": "false"}
    env["CONTRIBOT_QUALITY"] = "everyone"
    with StandIn(timeout=TIMEOUT_SECONDS) as slack, running("serve", env=env | slack.env()):
        slack.wait_connected()
        slack.wait_for(lambda: store.value("SELECT error FROM repos"), what="serve's own sync")
        git(source, "clone", "-q", "--bare", "--shared", ".", clone)
        first, *askers = (Asker(slack, f"Member {n}") for n in range(AT_ONCE + 1))
        timings = one_at_a_time(first, subjects, store)
        owner = Asker(slack, subjects.busiest.name, subjects.busiest.emails[0])
        timings += every_screen(owner, subjects.busiest, store)
        requests = mixed_requests(askers, subjects)
        timings += during_small_syncs(requests, store, env, small_syncs)
        timings += during_a_rebuild(requests, store, env, sync_seconds)
    wrong = sum(not each.is_right for each in timings)
    locked = log_of(store).count("database is locked")
    lost = count_lost(store, [first, *askers])
    print(
        f"Unanswered or answered with an error: {wrong} of {len(timings):,}. "
        f'"database is locked": {locked}. '
        f"Tags lost: {lost} of {sum(len(each.clicked) for each in (first, *askers))}."
    )
    return not (wrong or locked or lost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--sync-seconds", type=float, default=30, help="stop the rebuild after this much writing"
    )
    parser.add_argument("--small-syncs", type=int, default=10, help="how many to run back to back")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    # The stand-in's threads would otherwise add their waits for each other to every time.
    sys.setswitchinterval(0.0005)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "contribot.db")
        with open_store(folder / "contribot.db") as original:
            copy_database(original.connection, copy)
        with open_store(copy) as store:
            passed = measure(
                store, folder / "clone.git", arguments.small_syncs, arguments.sync_seconds
            )
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
