"""The GraphQL queries. Each takes at most `MAX_COST` points of the hourly budget."""

import json
from collections.abc import Mapping, Sequence

MAX_COST = 2
PULLS_PER_QUERY = 25
TICKETS_PER_QUERY = 100

_NUMBER = "number repository { nameWithOwner }"
_ISSUE_TYPE = "issueType { name }"
_PARENT = f"parent {{ {_NUMBER} }}"
# Older Enterprise servers lack these fields, and get the queries without them.
NEWER_FIELDS = {"issueType": _ISSUE_TYPE, "parent": _PARENT}

_PAGE = "pageInfo { hasNextPage endCursor }"
_ACTOR = "__typename login avatarUrl ... on User { databaseId name }"
_AUTHOR = f"author {{ {_ACTOR} ... on Bot {{ databaseId }} }}"
_GIT_AUTHOR = f"author {{ email user {{ {_ACTOR} }} }}"


def _connection(field: str, arguments: str, node: str) -> str:
    return f"{field}({arguments}) {{ {_PAGE} nodes {{ {node} }} }}"


# GitHub allows ten, so there is no later page.
_ASSIGNEES = _connection("assignees", "first: 10", _ACTOR)

# For each connection of a pull request: its field, the size of its first page and what is read.
_NESTED = {
    "labels": ("labels", 20, "name"),
    # The whole message, because messageHeadline is cut short.
    "commits": ("commits", 50, f"commit {{ oid message authoredDate {_GIT_AUTHOR} }}"),
    "reviews": ("reviews", 50, f"state submittedAt {_AUTHOR}"),
    "issues": (
        "issues: closingIssuesReferences",
        4,
        f"id {_NUMBER} {_ISSUE_TYPE} {_connection('labels', 'first: 20', 'name')}",
    ),
}


def _of_owner(operation: str, fields: str) -> str:
    return f"""
query {operation}($owner: String!, $first: Int!, $after: String) {{
  repositoryOwner(login: $owner) {{
    repositories(
      first: $first, after: $after, ownerAffiliations: [OWNER],
      orderBy: {{field: CREATED_AT, direction: ASC}}
    ) {{ {_PAGE} nodes {{ databaseId nameWithOwner {fields} }} }}
  }}
}}"""


REPOSITORIES = _of_owner(
    "Repositories",
    "isFork defaultBranchRef { name target { oid } } "
    'tags: refs(refPrefix: "refs/tags/", first: 1) { totalCount }',
)
# Separate from REPOSITORIES, which would omit a repository whose pull requests a token cannot read.
LAST_CHANGES = _of_owner(
    "LastChanges",
    "pullRequests(first: 1, states: [MERGED], orderBy: {field: UPDATED_AT, direction: DESC}) "
    f"{{ {_PAGE} edges {{ cursor node {{ id number updatedAt }} }} }}",
)

CHANGES = f"""
query Changes($owner: String!, $name: String!, $first: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    databaseId nameWithOwner
    pullRequests(
      first: $first, after: $after, states: [MERGED],
      orderBy: {{field: UPDATED_AT, direction: DESC}}
    ) {{ {_PAGE} edges {{ cursor node {{ id number updatedAt }} }} }}
  }}
}}"""

PULLS = f"""
query Pulls($ids: [ID!]!) {{
  nodes(ids: $ids) {{
    ... on PullRequest {{
      number title body headRefName {_AUTHOR}
      repository {{ nameWithOwner }}
      mergeCommit {{ oid {_GIT_AUTHOR} }}
      {_ASSIGNEES}
      {" ".join(_connection(field, f"first: {n}", node) for field, n, node in _NESTED.values())}
    }}
  }}
}}"""


def more(owner_type: str, connection: str) -> str:
    """Return the query for a later page of a connection of a `PullRequest` or an `Issue`."""
    field, _, node = _NESTED[connection]
    page = _connection(field, "first: $first, after: $after", node)
    return (
        "query More($id: ID!, $first: Int!, $after: String) "
        f"{{ node(id: $id) {{ ... on {owner_type} {{ {page} }} }} }}"
    )


_TICKET_FIELDS = {
    "issue": f"title url closed {_ISSUE_TYPE} {_PARENT} milestone {{ number }}",
    "milestone": "title url closed",
}
_DESCRIPTION_FIELDS = {"issue": "description: body", "milestone": "description"}
_NEWEST_FIRST = "orderBy: {field: UPDATED_AT, direction: DESC}"


def tickets(
    asked: Mapping[str, Sequence[tuple[str, int]]], *, with_descriptions: bool = False
) -> str:
    """Return the query for each repository's `("issue", 7)` and `("milestone", 3)`.

    The reply has the first repository as `r0`, and in it `issue7` and `milestone3`.
    """
    wanted = {
        field: f"{names} {_DESCRIPTION_FIELDS[field]}" if with_descriptions else names
        for field, names in _TICKET_FIELDS.items()
    }
    repositories = (
        _repository(
            index,
            path,
            " ".join(f"{f}{n}: {f}(number: {n}) {{ {wanted[f]} }}" for f, n in fields),
        )
        for index, (path, fields) in enumerate(asked.items())
    )
    return f"query Tickets {{ {' '.join(repositories)} }}"


def issue_changes(asked: Sequence[tuple[str, str | None]]) -> str:
    """Return the query for the issues that changed in each repository since a time.

    Without a time it only shows whether they can be read. The first repository is `r0`.
    """
    size = 100 if len(asked) == 1 else 25
    milestones = _connection("milestones", f"first: 1, {_NEWEST_FIRST}", "updatedAt")
    repositories = []
    for index, (path, since) in enumerate(asked):
        which = f'first: {size}, filterBy: {{since: "{since}"}}' if since else "first: 1"
        issues = _connection("issues", f"{which}, after: $after, {_NEWEST_FIRST}", "number")
        repositories.append(_repository(index, path, f"databaseId {issues} {milestones}"))
    return f"query IssueChanges($after: String) {{ {' '.join(repositories)} }}"


def _repository(index: int, path: str, fields: str) -> str:
    owner, name = map(json.dumps, path.split("/"))
    return f"r{index}: repository(owner: {owner}, name: {name}) {{ {fields} }}"
