"""Models of GitLab's replies. In GraphQL, whatever the token may not see is null."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel

T = TypeVar("T")

# The number in a global id, such as `gid://gitlab/User/7`.
Number = Annotated[int, BeforeValidator(lambda text: str(text).rpartition("/")[2])]


class GraphQLModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class GraphQLError(GraphQLModel):
    message: str


class Envelope(GraphQLModel):
    data: dict[str, Any] | None = None
    errors: list[GraphQLError] | None = None


class PageInfo(GraphQLModel):
    has_next_page: bool
    end_cursor: str | None = None


class Connection(GraphQLModel, Generic[T]):
    nodes: list[T | None] | None = None
    page_info: PageInfo | None = None

    @property
    def next(self) -> str | None:
        page = self.page_info
        return page.end_cursor if page and page.has_next_page else None


def nodes_of(connection: Connection[T] | None) -> list[T]:
    return [node for node in (connection and connection.nodes) or () if node is not None]


class Interaction(GraphQLModel):
    review_state: str | None = None


class User(GraphQLModel):
    id: Number
    username: str
    name: str
    bot: bool
    avatar_url: str | None = None
    public_email: str | None = None
    merge_request_interaction: Interaction | None = None


class CommitNode(GraphQLModel):
    sha: str
    message: str | None = None
    authored_date: AwareDatetime | None = None
    author_email: str | None = None
    author: User | None = None


class Label(GraphQLModel):
    title: str


class MilestoneNode(GraphQLModel):
    web_path: str


class WithCommits(GraphQLModel):
    commits: Connection[CommitNode] | None = None


class MergeRequest(WithCommits):
    iid: int
    title: str
    description: str | None = None
    source_branch: str
    updated_at: AwareDatetime
    merged_at: AwareDatetime | None = None
    merge_commit_sha: str | None = None
    diff_head_sha: str | None = None
    squash_on_merge: bool
    milestone: MilestoneNode | None = None
    labels: Connection[Label] | None = None
    author: User | None = None
    assignees: Connection[User] | None = None
    approved_by: Connection[User] | None = None
    reviewers: Connection[User] | None = None


class MergedProject(GraphQLModel):
    id: Number
    full_path: str
    merge_requests: Connection[MergeRequest] | None = None


class MergeRequestsData(GraphQLModel):
    project: MergedProject | None = None


class OneMergeRequest(GraphQLModel):
    merge_request: WithCommits | None = None


class MoreCommitsData(GraphQLModel):
    project: OneMergeRequest | None = None


class Updated(GraphQLModel):
    updated_at: AwareDatetime


def last_change(connection: Connection[Updated] | None) -> float:
    return max((each.updated_at.timestamp() for each in nodes_of(connection)), default=0)


class ProjectChanges(GraphQLModel):
    id: Number
    full_path: str
    merge_requests: Connection[Updated] | None = None
    issues: Connection[Updated] | None = None
    milestones: Connection[Updated] | None = None


class ProjectsData(GraphQLModel):
    projects: Connection[ProjectChanges] | None = None


class CurrentUserData(GraphQLModel):
    current_user: dict[str, str] | None = None


class RestProject(BaseModel, defer_build=True):
    id: int
    path_with_namespace: str
    forked_from_project: object = None


class RestMergeRequest(BaseModel, defer_build=True):
    iid: int
    squash_commit_sha: str | None = None


class RestMilestone(BaseModel, defer_build=True):
    web_url: str


class RestEpic(BaseModel, defer_build=True):
    url: str


class RestTicket(BaseModel, defer_build=True):
    """An issue, an epic or a milestone."""

    iid: int
    title: str
    description: str | None = None
    state: str
    web_url: str
    confidential: bool = False
    issue_type: str = ""
    labels: list[str] = []
    milestone: RestMilestone | None = None
    # Only where the licence has epics.
    epic: RestEpic | None = None
