"""Store what a forge knows of organisations and pull requests. This is slow to import.

Pull requests are best read before a repository's new commits, which are then analysed once. But a
forge may hold up git only briefly: what it has not answered by then is read after all of git.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.english import count_of
from bot.core.forge_records import PullPage, Repository
from bot.core.forges import Forge
from bot.core.trackers import Tracker
from bot.settings import Settings
from bot.settings.forge_servers import ForgeServer
from bot.sources.forges.errors import ForgeError, OutOfTime, Paused
from bot.sources.forges.selection import select_repositories
from bot.store import Store, accounts, pull_requests, repos, reviewers
from bot.store.orgs import Org
from bot.store.repos import Repo
from bot.sync.people import refresh_people
from bot.sync.progress import Progress
from bot.sync.repo_registry import follow_rename

# How long one sync may spend on a forge's requests.
MAX_SECONDS_BEFORE_GIT, MAX_SECONDS_AFTER_GIT = 20, 1800
_SECONDS_BETWEEN_NOTES = 10


class ForgeSync:
    def __init__(
        self, forge: Forge, server: ForgeServer, settings: Settings, progress: Progress
    ) -> None:
        self._forge = forge
        self._server = server
        self._settings = settings
        self._progress = progress
        self._seconds_left: float = MAX_SECONDS_BEFORE_GIT
        self._is_after_git = False
        self._listed_owners: list[str] = []
        self._has_found_changes = self._has_new_pulls = False
        self._postponed_ids: list[int] = []
        # Once the forge is paused, the rest of the run does without it.
        self._pause = ""
        self._reported: set[str] = set()

    def listing(self, org: Org, *, has_time_limit: bool) -> list[Repository]:
        """Return the chosen repositories. It may raise `OutOfTime`, if it has a time limit."""
        if has_time_limit:
            with self._timed():
                found = self._forge.repositories(org.name)
        else:
            found = self._forge.repositories(org.name)
        listed = select_repositories(
            found, org.name, include=org.include, exclude=org.exclude, forks=org.forks
        )
        self._listed_owners += [org.name] if listed else []
        return listed

    def read(self, store: Store, repo: Repo) -> None:
        """Store the repository's new pull requests, or leave them for `read_postponed`.

        A failure is recorded and reported but not raised, since the history is useful without them.
        """
        before = pull_requests.read_state(store, repo.id)
        try:
            with self._marking_reviewers(store, repo), self._timed():
                self._find_changes(store)
                problem = self._pause or self._read_pages(store, repo, before)
        except OutOfTime as error:
            if not self._is_after_git:
                self._postponed_ids.append(repo.id)
                return
            problem = str(error)
        except Paused as pause:
            problem = self._pause = str(pause)
        except ForgeError as error:
            problem = str(error)
        if problem != before.problem:
            pull_requests.update_read_state(store, repo.id, problem=problem)
        if problem and problem not in self._reported:
            self._reported.add(problem)
            noun = self._server.pull_noun
            self._progress.note(f"{repo.name}: some {noun}s were not read. {problem}")

    def read_postponed(self, store: Store) -> None:
        """Read what there was no time for. From now on the longer time limit holds."""
        self._is_after_git, self._seconds_left = True, MAX_SECONDS_AFTER_GIT
        for repo_id in self._postponed_ids:
            if not (repo := repos.get_repo(store, repo_id)).removed:
                self.read(store, repo)

    def issues(self, store: Store) -> Tracker:
        """Return the tracker for the issues of the followed repositories on this server."""
        return self._forge.issues(
            self._repository_ids(store), with_descriptions=self._settings.reads_descriptions
        )

    @contextmanager
    def _marking_reviewers(self, store: Store, repo: Repo) -> Iterator[None]:
        """Make people of the reviewers whom the block stores, even if it then fails."""
        self._has_new_pulls = False
        try:
            yield
        finally:
            if self._has_new_pulls:
                with store.writing():
                    reviewers.mark_reviewers(store, repo.id)
                    refresh_people(store, self._settings)

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.monotonic()
        self._forge.set_time_limit(self._seconds_left)
        try:
            yield
        finally:
            self._forge.set_time_limit(None)
            self._seconds_left -= time.monotonic() - started

    def _repository_ids(self, store: Store) -> dict[str, int | None]:
        """Return the forge's number for each followed repository on this server, by path."""
        states = pull_requests.read_states(store)
        return {
            path: states.get(repo.id, pull_requests.ReadState()).forge_id
            for repo in repos.all_repos(store)
            if (path := self._server.path_of(repo.web_url))
        }

    def _find_changes(self, store: Store) -> None:
        if self._has_found_changes:
            return
        numbers = [number for number in self._repository_ids(store).values() if number]
        try:
            self._forge.find_changes(self._listed_owners, numbers)
        except OutOfTime:
            raise
        except ForgeError:
            pass  # Each repository is then asked for its changes separately.
        self._has_found_changes = True

    def _read_pages(self, store: Store, repo: Repo, before: pull_requests.ReadState) -> str:
        server = self._server
        warnings: list[str] = []
        count, noted_at = 0, time.monotonic()
        path = server.path_of(repo.web_url)
        for page in self._forge.read_pulls(path, before.forge_id, before.state):
            repo = follow_rename(
                store, self._settings, server, repo, page.repository, self._progress
            )
            self._save(store, repo, page)
            warnings += page.warnings
            count += len(page.pulls)
            if time.monotonic() - noted_at > _SECONDS_BETWEEN_NOTES:
                self._progress.note(f"{repo.name}: {count_of(count, server.pull_noun)} so far")
                noted_at = time.monotonic()
        others = (
            f" It withheld some of at least {len(warnings) - 1:,} more." if warnings[1:] else ""
        )
        return "".join(warnings[:1]) + others

    def _save(self, store: Store, repo: Repo, page: PullPage) -> None:
        forge = self._server.forge
        self._has_new_pulls |= bool(page.pulls) or page.starts_over
        with store.writing():
            if page.starts_over:
                pull_requests.drop_pulls(store, repo.id)
            account_ids = accounts.save_accounts(store, forge, page.accounts)
            pull_requests.save_pulls(store, repo.id, forge, page.pulls, account_ids)
            pull_requests.update_read_state(
                store, repo.id, state=page.state, forge_id=page.repository_id
            )
