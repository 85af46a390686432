"""Answer the chat page's requests about a workspace."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Self
from urllib.parse import quote

from pydantic import BaseModel

from bot.core.errors import ContribotError
from bot.playground.blockkit import Json
from bot.playground.directory import Member
from bot.playground.loopback import HttpRequest, HttpResponse, json_response
from bot.playground.standin import StandIn
from bot.playground.web.actions import ACTIONS
from bot.playground.web.server import PageServer, failure
from bot.playground.web.startup import Startup
from bot.playground.web.state import find_members, person, snapshot
from bot.sync.progress import Progress

_POLL_SECONDS = 20


class _StateQuery(BaseModel):
    member: str | None = None
    channel: str | None = None
    thread: str | None = None
    # The version that the browser already shows. The answer waits for a newer one.
    after: int | None = None


class _NewRepository(BaseModel):
    member: str
    channel: str
    source: str


class Page:
    """A chat workspace in the browser. It draws whatever the app behind `slack` sends.

        with Page(slack, member=ada, on_next_month=jump, suggestions=["/profile"]) as page:
            webbrowser.open(page.url)

    The page opens as `member` (by default the first) in the first channel. `suggestions` are
    commands offered as buttons. The button that `jump_label` names calls `on_next_month`, which
    should move `slack.clock` and run what is due; a sentence that it returns is shown.
    `introduction` stands above each channel. Beside it, a form calls `on_add_repository` with the
    ids of the member and the channel and what was typed, and shows the sentence that it returns.
    `server` is one that already runs, and is then used in place of `port`.
    """

    def __init__(
        self,
        slack: StandIn,
        *,
        member: Member | None = None,
        on_next_month: Callable[[], str | None] | None = None,
        suggestions: Sequence[str] = (),
        title: str = "Playground",
        port: int = 0,
        jump_label: str = "Jump to next month",
        introduction: str = "",
        on_add_repository: Callable[[str, str, str], str] | None = None,
        server: PageServer | None = None,
    ) -> None:
        people = [member] if member else find_members(slack, "")
        if not people:
            raise ContribotError("The playground has no members. Add one before opening the page.")
        self._slack = slack
        self._first_member = people[0]
        self._on_next_month = on_next_month
        self._on_add_repository = on_add_repository
        self._moving_clock = Lock()
        jump = jump_label if on_next_month else ""
        self._setup = {
            "title": title,
            "suggestions": suggestions,
            "jump_label": jump,
            "introduction": introduction,
            "adds_repositories": bool(on_add_repository),
        }
        self._owns_server = server is None
        self._server = server or PageServer(port, Startup(Progress()))
        self._server.show_workspace(self._answer)
        self.url = self._server.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self._owns_server:
            self._server.stop()

    def _answer(self, request: HttpRequest) -> HttpResponse:
        return self._get(request) if request.method == "GET" else self._post(request)

    def _get(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/state":
            return json_response(self._state(_StateQuery.model_validate(request.query)))
        if request.path == "/members":
            found = find_members(self._slack, request.query.get("q", ""))
            return json_response([person(member) for member in found])
        file = self._slack.workspace.files.get(request.path.removeprefix("/files/"))
        if file and file.completed and file.content:
            name = quote(file.name, safe="")
            download = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
            return HttpResponse(200, file.content, "application/octet-stream", download)
        return failure(404, "There is no such page.")

    def _post(self, request: HttpRequest) -> HttpResponse:
        name = request.path.removeprefix("/")
        if name in ACTIONS:
            return json_response(ACTIONS[name].model_validate_json(request.body).run(self._slack))
        if name == "next-month" and self._on_next_month:
            with self._moving_clock:
                return json_response({"notice": self._on_next_month()})
        if name == "add-repository" and self._on_add_repository:
            new = _NewRepository.model_validate_json(request.body)
            with self._moving_clock:
                notice = self._on_add_repository(new.member, new.channel, new.source)
            return json_response({"notice": notice})
        return failure(404, "There is no such action.")

    def _state(self, query: _StateQuery) -> Json:
        workspace = self._slack.workspace
        member = workspace.members.get(query.member or "", self._first_member)
        with workspace.changed:
            workspace.changed.wait_for(lambda: len(workspace.changes) != query.after, _POLL_SECONDS)
            return self._setup | snapshot(self._slack, member, query.channel, query.thread)
