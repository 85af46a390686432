"""`status` and `repos`: how the syncs went, and adding and removing repositories."""

from collections.abc import Callable
from threading import Thread
from typing import ClassVar

from bot.actions.repos import mark_removed
from bot.core.english import count_of
from bot.core.errors import ContribotError
from bot.reports.reader import Reader
from bot.reports.repo_status import RepoStatus, organisation_errors, repo_statuses
from bot.slack.runtime.blocks import (
    Block,
    SlackPage,
    actions,
    context,
    escape,
    header,
    link,
    notice,
    section,
)
from bot.slack.runtime.command_parser import as_typed
from bot.slack.runtime.paging import page_buttons, page_start
from bot.slack.runtime.request import Request
from bot.slack.runtime.router import Router
from bot.slack.runtime.screens import Screen, show_button
from bot.slack.runtime.terminal_commands import with_who_can_run
from bot.sources.git.repo_urls import RepoUrl, require_allowed
from bot.sync.child_process import add_in_child_process, finish_removals_in_child_process
from bot.sync.source_lookup import address_in

_ROWS_PER_PAGE = 20


class StatusScreen(Screen):
    name: ClassVar[str] = "status"
    start: int = 0

    def draw(self, reader: Reader) -> SlackPage:
        member = reader.audience.member
        is_admin = bool(member and member.is_admin)
        statuses = sorted(repo_statuses(reader), key=lambda s: (not s.error, not s.github_error))
        failing = sum(bool(each.error) for each in statuses)
        summary = count_of(len(statuses), "repository", "repositories")
        summary += f", {failing:,} failing" if failing else ""
        start = page_start(self.start, len(statuses))
        blocks = [header("Repositories"), context(summary)]
        blocks += map(_row, statuses[start : start + _ROWS_PER_PAGE])
        buttons = [show_button("Refresh", StatusScreen(start=start))]
        buttons += page_buttons(self, "start", start, _ROWS_PER_PAGE, len(statuses))
        blocks.append(actions(*buttons))
        if is_admin:
            errors = organisation_errors(reader)
            blocks.append(context(*map(escape, errors[:5]), _how_to(reader.settings.command)))
        return SlackPage(summary, blocks)


def _row(status: RepoStatus) -> Block:
    facts = [f"*{link(status.name, status.url)}*", "not synced yet"]
    if moment := status.synced_at:
        when = f"<!date^{int(moment.timestamp())}^{{date_short_pretty}} at {{time}}"
        facts[1] = f"last synced {when}|{moment:%Y-%m-%d %H:%M %Z}>"
    facts += ["restricted"] * status.restricted
    sign = ":warning: " if status.error or status.github_error else ""
    return section(
        f"{' · '.join(facts)}\n{sign}{escape(with_who_can_run(status.remarks))}".rstrip()
    )


def _how_to(command: str) -> str:
    return f"Use `{command} repos add owner/repo` or `{command} repos remove owner/repo`."


def register(router: Router) -> None:
    router.screens.add(StatusScreen)
    router.command("status", status, {"status": "Each repository's last sync and last error"})
    usage = {
        "repos add URL": "Follow a repository (admins)",
        "repos remove NAME": "Stop following one, and keep its tags (admins)",
    }
    router.command("repos", repos, usage)


def status(request: Request, _: str) -> None:
    request.show(StatusScreen())


def repos(request: Request, text: str) -> None:
    match as_typed(text).split(maxsplit=1):
        case []:
            request.show(StatusScreen())
        case [verb, what] if verb.lower() == "add":
            _add(request, what.strip("` "))
        case [verb, what] if verb.lower() == "remove":
            _remove(request, what.strip('`"“” '))
        case _:
            raise ContribotError(_how_to(request.settings.command))


def _add(request: Request, text: str) -> None:
    request.require_admin("add a repository")
    settings = request.settings
    address = address_in(settings, text)
    require_allowed(address, settings.allowed_hosts)
    if address.credential and address.credential.password:
        raise ContribotError(
            "That address holds a password, which Slack has now seen: revoke it, set a token on "
            "the server, and give the address without it."
        )
    request.tell(f"Syncing {address.name}. You will get a direct message when it is done.")
    _in_background(
        request, f"{address.name} was not synced.", lambda: _sync_new_repo(request, address)
    )


def _sync_new_repo(request: Request, address: RepoUrl) -> str:
    from bot.sync.all_repos import Failed, describe

    result = add_in_child_process(request.settings, address.url)
    if isinstance(result, Failed):
        raise ContribotError(result.error)
    # Under the name that was typed: its own may be one that this admin is not to see.
    return "Synced " + describe(result._replace(name=address.name))


def _remove(request: Request, name: str) -> None:
    request.require_admin("remove a repository")
    with request.store.writing(), request.reading() as reader:
        repo = reader.repo_named(name)
        mark_removed(request.store, repo.id)
    request.tell(f"Removed {repo.name}. Its tags return if it is added again.")

    def finish_removal() -> str:
        finish_removals_in_child_process(request.settings)
        return ""

    _in_background(request, f"The next sync will finish removing {repo.name}.", finish_removal)


def _in_background(request: Request, on_failure: str, work: Callable[[], str]) -> None:
    """Run the work on a thread, and send its outcome as a direct message.

    A sync can outlast the half hour in which a command may be answered.
    """

    def job() -> None:
        try:
            sentence = work()
        except ContribotError as error:
            sentence = f"{on_failure} {error}"
        if sentence:
            request.message(request.member_id, notice(with_who_can_run(sentence)))

    Thread(target=job, name="repos", daemon=True).start()
