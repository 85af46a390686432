"""The queue of texts to ask a model for. It is held in memory, so that reading never writes."""

from pathlib import Path
from threading import Lock

from bot.reports.narratives.text_requests import TextRequest

_MAX_WAITING = 500
_FORMS_BY_PRIORITY = ("month", "project", "summary", "digest")


class RequestQueue:
    def __init__(self) -> None:
        # When the coming digests were last put in the queue, in Unix seconds.
        self.looked_ahead_at = 0.0
        self._lock = Lock()
        # Each with the `privacy_version` that it was written under.
        self._requests: dict[str, tuple[TextRequest, str]] = {}

    def __len__(self) -> int:
        return len(self._requests)

    def add(self, request: TextRequest, privacy_version: str) -> None:
        key = request.prompt.key("")
        with self._lock:
            # One text may be wanted for a month and for a summary.
            earlier, _ = self._requests.get(key, (request, ""))
            self._requests[key] = max(request, earlier, key=_priority), privacy_version
            if len(self._requests) > _MAX_WAITING:
                del self._requests[min(self._requests, key=self._priority)]

    def take(self) -> tuple[TextRequest, str] | None:
        """Remove and return the next: digests, summaries, projects, then the newest month."""
        with self._lock:
            return (
                self._requests.pop(max(self._requests, key=self._priority))
                if self._requests
                else None
            )

    def _priority(self, key: str) -> tuple[int, str]:
        return _priority(self._requests[key][0])


def _priority(request: TextRequest) -> tuple[int, str]:
    return _FORMS_BY_PRIORITY.index(request.shown_in), request.last_month


_BY_DATABASE: dict[Path, RequestQueue] = {}


def request_queue_for(database: Path) -> RequestQueue:
    return _BY_DATABASE.setdefault(database.absolute(), RequestQueue())
