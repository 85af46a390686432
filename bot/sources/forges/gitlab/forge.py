"""GitLab as a `Forge`."""

from collections.abc import Collection, Iterator, Mapping

from bot.core.forge_records import PullPage, Repository
from bot.core.trackers import Tracker
from bot.sources.forges.errors import ForgeError
from bot.sources.forges.gitlab import queries
from bot.sources.forges.gitlab.client import TOKEN_CURE, GitLab, rest_id
from bot.sources.forges.gitlab.issues import GitLabIssues
from bot.sources.forges.gitlab.merge_requests import has_read, read_merge_requests
from bot.sources.forges.gitlab.projects import last_changes, list_projects
from bot.sources.forges.gitlab.response_models import (
    CurrentUserData,
    ProjectChanges,
    RestMergeRequest,
    last_change,
)


class GitLabForge:
    def __init__(self, token: str, url: str, paused_until: float = 0) -> None:
        self._gitlab = GitLab(token, url, paused_until=paused_until)
        self._projects: dict[int, ProjectChanges] = {}

    def repositories(self, owner: str) -> list[Repository]:
        return list_projects(self._gitlab, owner)

    def find_changes(self, owners: Collection[str], repository_ids: Collection[int]) -> None:
        self._projects |= last_changes(self._gitlab, queries.LAST_MERGES, repository_ids)

    def read_pulls(
        self, path: str, repository_id: int | None, state: str | None
    ) -> Iterator[PullPage]:
        project = self._projects.get(repository_id or 0)
        if project is None:
            return read_merge_requests(self._gitlab, path, state)
        is_current = project.merge_requests is not None and has_read(
            state, project.id, last_change(project.merge_requests)
        )
        if is_current and project.full_path == path:
            return iter(())
        # GraphQL does not know a project by a former path.
        return read_merge_requests(self._gitlab, project.full_path, state)

    def issues(
        self, repository_ids: Mapping[str, int | None], *, with_descriptions: bool = False
    ) -> Tracker:
        # Its REST API sends descriptions whether or not they are wanted.
        return GitLabIssues(self._gitlab, repository_ids)

    def check_token(self) -> None:
        # Older servers take a token that lacks the scope for no token at all.
        if not self._gitlab.query(queries.CURRENT_USER, {}, CurrentUserData).current_user:
            raise ForgeError(f"GitLab did not accept the token: {TOKEN_CURE}.")

    def check_repository(self, path: str) -> None:
        page = next(read_merge_requests(self._gitlab, path))
        if not page.pulls:
            # To a guest, GraphQL shows an empty list where REST refuses.
            merged = f"projects/{rest_id(path)}/merge_requests"
            next(self._gitlab.get_all(merged, {"state": "merged"}, RestMergeRequest), None)
        if warning := self.issues({path: page.repository_id}).changes((), None).warning:
            raise ForgeError(warning)

    def set_time_limit(self, seconds: float | None) -> None:
        self._gitlab.rate_limiter.set_time_limit(seconds)

    @property
    def limited_until(self) -> float:
        return self._gitlab.rate_limiter.limited_until()

    def close(self) -> None:
        self._gitlab.close()
