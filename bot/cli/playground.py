"""`contribot try`."""

from contextlib import ExitStack, closing
from typing import Annotated

import typer

from bot.cli.common import Config, Db, settings_from, tell


def register(app: typer.Typer) -> None:
    app.command("try")(playground)


def playground(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Repositories. By default, the current one."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    db: Db = None,
    config: Config = None,
) -> None:
    """Try the bot on a local chat page, with no Slack account.

    Nothing is kept. With --db it starts from a copy of that database.
    """
    import webbrowser
    from threading import Thread

    from bot.cli.progress import TerminalProgress
    from bot.playground.web.server import PageServer
    from bot.playground.web.startup import Startup
    from bot.service.signals import stop_requests
    from bot.sync.source_lookup import inspect_source

    settings = settings_from(db, config)
    copy_db = db is not None
    chosen = sources or ([] if copy_db else ["."])
    terminal = TerminalProgress()
    startup = Startup(terminal)
    with ExitStack() as stack:
        server = PageServer(port, startup)
        stack.callback(server.stop)
        # A mistyped folder is refused before any page opens.
        for source in chosen:
            inspect_source(source, settings)
        tell(f"Starting. The page shows the progress: {server.url}")
        if browser:
            startup.is_watched = True
            # A text-mode browser would otherwise hold this thread.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()

        # These take most of a second to load, which the page does not wait for.
        from bot.playground.try_session import try_session
        from bot.sync.child_process import unwinding_on_sigterm

        with unwinding_on_sigterm(), startup.showing_failure(), closing(terminal):
            stack.enter_context(try_session(settings, chosen, server, copy_db=copy_db))
        with stop_requests() as wait_for_stop:
            # Scripts take this line to mean that the playground is ready.
            print(server.url, flush=True)
            tell("The playground is at that address. Ctrl-C ends it, and nothing is kept.")
            wait_for_stop()
