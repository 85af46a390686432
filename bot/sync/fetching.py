"""Fetch remote repositories, several at once, and locate their mirrors."""

import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from pathlib import Path
from threading import Event

from bot.core.records import Tip
from bot.settings import Settings
from bot.settings.forge_servers import forge_servers
from bot.sources.git.mirror import Update, remote_tip, update_mirror
from bot.sources.git.remote import RunLimits, Transfer
from bot.sources.git.repo_urls import Credential, RepoUrl


def mirror_folder(settings: Settings, url: str) -> Path:
    root = settings.mirrors or settings.db.with_name(f"{settings.db.name}.mirrors")
    words = re.findall(r"\w+", url.removesuffix(".git"), re.ASCII)
    digest = blake2b(url.encode(errors="replace"), digest_size=6).hexdigest()
    return root / f"{'-'.join(words[-3:])[-60:]}-{digest}.git"


class Fetcher:
    def __init__(self, settings: Settings, pool: ThreadPoolExecutor, stop: Event) -> None:
        self._settings = settings
        self._pool = pool
        # The latest count of each fetch, by URL.
        self.transfers: dict[str, Transfer] = {}
        timeout = settings.fetch_timeout
        self._limits = RunLimits(min(RunLimits.silence, timeout), timeout, stop)
        self._tokens = {
            server.url: Credential(server.git_user, server.token)
            for server in forge_servers(settings).values()
            if server.token
        }

    def ask(self, address: RepoUrl, branch: str) -> Future[Tip | None]:
        return self._pool.submit(remote_tip, address, branch or None, self._tokens, self._limits)

    def fetch(self, address: RepoUrl, branch: str, known_tip: Tip | None) -> Future[Update]:
        record = partial(self.transfers.__setitem__, address.url)
        return self._pool.submit(
            update_mirror,
            address,
            mirror_folder(self._settings, address.url),
            branch=branch or None,
            tokens=self._tokens,
            limits=replace(self._limits, on_transfer=record),
            known_tip=known_tip,
        )


@contextmanager
def fetching(settings: Settings) -> Iterator[Fetcher]:
    """Provide a fetcher, and end its git processes when the block is left."""
    pool, stop = ThreadPoolExecutor(settings.sync_jobs, thread_name_prefix="fetch"), Event()
    try:
        yield Fetcher(settings, pool, stop)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
