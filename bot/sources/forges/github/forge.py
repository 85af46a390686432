"""GitHub as a `Forge`."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from bot.core.forge_records import Account, PullPage, Repository
from bot.core.trackers import Tracker
from bot.sources.forges.errors import NotFound
from bot.sources.forges.github import pulls
from bot.sources.forges.github.client import GitHub
from bot.sources.forges.github.issues import GitHubIssues, check_issue_access
from bot.sources.forges.github.repositories import list_repositories


class GitHubForge:
    def __init__(self, token: str, url: str, paused_until: float = 0) -> None:
        self._github = GitHub(token, url, paused_until=paused_until)
        self._host = urlsplit(url).hostname
        self._last_changes: dict[int, float] = {}

    def repositories(self, owner: str) -> list[Repository]:
        return list_repositories(self._github, owner)

    def find_changes(self, owners: Collection[str], repository_ids: Collection[int]) -> None:
        for owner in owners:
            self._last_changes |= pulls.last_changes(self._github, owner)

    def read_pulls(
        self, path: str, repository_id: int | None, state: str | None
    ) -> Iterator[PullPage]:
        last_change = self._last_changes.get(repository_id or 0)
        if last_change is None or not pulls.has_read(state, repository_id or 0, last_change):
            for page in pulls.read_pulls(self._github, path, state):
                yield page._replace(accounts=tuple(map(self._with_noreply, page.accounts)))

    def issues(
        self, repository_ids: Mapping[str, int | None], *, with_descriptions: bool = False
    ) -> Tracker:
        return GitHubIssues(
            self._github, repository_ids.keys(), with_descriptions=with_descriptions
        )

    def check_token(self) -> None:
        # An Enterprise server without rate limits has no such page, but checks the token first.
        with suppress(NotFound):
            self._github.get("/rate_limit", {})

    def check_repository(self, path: str) -> None:
        pulls.check_access(self._github, path)
        check_issue_access(self._github, path)

    def set_time_limit(self, seconds: float | None) -> None:
        self._github.rate_limiter.set_time_limit(seconds)

    @property
    def limited_until(self) -> float:
        return self._github.limited_until

    def close(self) -> None:
        self._github.close()

    def _with_noreply(self, account: Account) -> Account:
        """Return the account with its no-reply address, which finds commits in no pull request."""
        if account.id is None or account.is_bot:
            return account
        private = f"{account.id}+{account.login.lower()}@users.noreply.{self._host}"
        return account._replace(emails=(*account.emails, private))
