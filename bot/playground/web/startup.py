"""What the page shows until its workspace is ready: the sync's progress, or why it failed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock
from typing import Literal

from bot.core.errors import ContribotError
from bot.playground.blockkit import Json
from bot.sync.progress import Progress

UNEXPECTED_ERROR = "Something went wrong. The terminal has the details."
# Long enough for a browser to start.
_MAX_SECONDS_TO_SHOW_FAILURE = 5
_SECONDS_TO_SEND_REPLY = 0.2


class Startup(Progress):
    """Progress that the page asks for. It is also passed on to `terminal`."""

    def __init__(self, terminal: Progress) -> None:
        self._terminal = terminal
        self._lock = Lock()
        self._state: Literal["starting", "ready", "failed"] = "starting"
        self._stage, self._unit = "Starting", ""
        self._done = self._total = 0
        self._notes: list[str] = []
        self._problems: list[str] = []
        self._ended = Event()
        self._failure_shown = Event()
        # Whether a browser has the page open, or is about to.
        self.is_watched = False

    def stage(self, description: str, unit: str = "") -> None:
        with self._lock:
            self._stage, self._unit, self._done, self._total = description, unit, 0, 0
        self._terminal.stage(description, unit)

    def begin(self, task: str, total: int) -> None:
        with self._lock:
            self._done, self._total = 0, total
        self._terminal.begin(task, total)

    def advance(self, steps: int) -> None:
        with self._lock:
            self._done += steps
        self._terminal.advance(steps)

    def note(self, sentence: str) -> None:
        with self._lock:
            self._notes.append(sentence)
        self._terminal.note(sentence)

    def add_problem(self, sentence: str) -> None:
        """Record a failure that the page keeps showing, also once the workspace is ready."""
        with self._lock:
            self._notes = [note for note in self._notes if not sentence.endswith(note)]
            self._problems.append(sentence)

    def finish(self) -> None:
        self._state = "ready"
        self._ended.set()

    @contextmanager
    def showing_failure(self) -> Iterator[None]:
        """Raise an error from the block only once a browser has had a moment to learn of it."""
        try:
            yield
        except Exception as error:
            self.add_problem(str(error) if isinstance(error, ContribotError) else UNEXPECTED_ERROR)
            self._state = "failed"
            self._ended.set()
            if self.is_watched and self._failure_shown.wait(_MAX_SECONDS_TO_SHOW_FAILURE):
                time.sleep(_SECONDS_TO_SEND_REPLY)
            raise

    def wait(self) -> None:
        """Return once the startup has finished or failed."""
        self._ended.wait()

    def report(self) -> Json:
        """Return the progress for the page, which then counts as having seen it."""
        self.is_watched = True
        with self._lock:
            state = self._state
            if state == "failed":
                self._failure_shown.set()
            return {
                "state": state,
                "stage": self._stage,
                "unit": self._unit,
                "done": self._done,
                "total": self._total,
                "notes": list(self._notes),
                "problems": list(self._problems),
            }
