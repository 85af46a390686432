"""The interface through which a sync reads what a forge knows and git does not."""

from collections.abc import Collection, Iterator, Mapping
from typing import Protocol

from bot.core.forge_records import PullPage, Repository
from bot.core.trackers import Tracker


class Forge(Protocol):
    """One server's API. A repository is named by its path on the server, such as `acme/app`.

    A failure raises `ForgeError`. What was yielded before it is kept, and the next sync resumes.
    """

    def repositories(self, owner: str) -> list[Repository]:
        """Return the repositories of an organisation, a group or a user, forks included."""

    def find_changes(self, owners: Collection[str], repository_ids: Collection[int]) -> None:
        """Learn in a few requests which repositories have no new pull requests.

        The forge may ask by the owners that were listed, or by its own numbers.
        """

    def read_pulls(
        self, path: str, repository_id: int | None, state: str | None
    ) -> Iterator[PullPage]:
        """Yield the merged pull requests that changed since the page that `state` came with.

        If `find_changes` showed that none did, it yields nothing and sends no request.
        """

    def issues(
        self, repository_ids: Mapping[str, int | None], *, with_descriptions: bool = False
    ) -> Tracker:
        """Return the tracker for the issues of these repositories, which are given by path."""

    def check_token(self) -> None:
        """Raise unless the server accepts the token."""

    def check_repository(self, path: str) -> None:
        """Raise unless the token can read the repository's pull requests and issues."""

    def set_time_limit(self, seconds: float | None) -> None:
        """Raise `OutOfTime` in place of any request that could not start within this long."""

    @property
    def limited_until(self) -> float:
        """Return when the rate limit ends, if it was reached."""

    def close(self) -> None: ...
