"""What the stand-in for GitHub holds, and how each thing looks to GraphQL.

A field that holds a `Failure` gives a partial error, as a field that GitHub cannot resolve does.
"""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from zlib import crc32

_serial = count(1)
LONG_AGO = 1_700_000_000


class Failure(Exception):
    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


@dataclass
class Actor:
    login: str
    name: str | None = None
    kind: str = "User"
    avatar_url: str = ""

    def node(self):
        number = crc32(self.login.encode()) // 4
        return {
            "__typename": self.kind,
            "login": self.login,
            "name": self.name,
            "databaseId": number,
            "avatarUrl": self.avatar_url or f"https://avatars.githubusercontent.com/u/{number}?v=4",
        }


@dataclass
class Commit:
    sha: str
    message: str = "Add a step"
    email: str = "ada@engine.test"
    authored_at: int = LONG_AGO
    user: Actor | None = None

    def node(self):
        return {
            "__typename": "Commit",
            "oid": self.sha,
            "message": self.message,
            "authoredDate": _iso(self.authored_at),
            "author": {"email": self.email, "user": _node(self.user)},
        }


@dataclass
class Review:
    author: Actor | None
    state: str = "APPROVED"
    at: int = LONG_AGO

    def node(self):
        submitted = None if self.state == "PENDING" else _iso(self.at)
        return {"author": _node(self.author), "state": self.state, "submittedAt": submitted}


@dataclass
class Milestone:
    number: int
    title: str
    updated_at: float = LONG_AGO
    description: str | None = None

    def node(self):
        return {
            "description": self.description,
            "number": self.number,
            "title": self.title,
            "url": f"https://github.test/milestone/{self.number}",
            "closed": False,
            "updatedAt": _iso(self.updated_at),
        }


@dataclass
class Issue:
    type: str | None = None
    labels: list = field(default_factory=list)
    id: str = field(default_factory=lambda: f"I_{next(_serial)}")
    number: int = 9999
    title: str = "A step is missing"
    repository: str = "acme/app"
    closed: bool = False
    parent: "Issue | None" = None
    milestone: Milestone | None = None
    updated_at: float = LONG_AGO
    body: str = ""

    def node(self):
        return {
            "__typename": "Issue",
            "id": self.id,
            "number": self.number,
            "title": self.title,
            "url": f"https://github.test/{self.repository}/issues/{self.number}",
            "repository": {"nameWithOwner": self.repository},
            "body": self.body,
            "closed": self.closed,
            "parent": _node(self.parent),
            "milestone": _node(self.milestone),
            "issueType": self.type and {"name": self.type},
            "labels": connection(self.labels, _label),
        }


@dataclass
class Pull:
    number: int
    title: str = "Add a step"
    author: Actor | None = None
    branch: str = "topic"
    state: str = "MERGED"
    # By default, pull requests last changed in the order in which they were made.
    updated_at: int = field(default_factory=lambda: LONG_AGO + next(_serial))
    merge_commit: Commit | None = None
    labels: list = field(default_factory=list)
    commits: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    issues: list = field(default_factory=list)
    id: str = field(default_factory=lambda: f"PR_{next(_serial)}")
    assignees: list = field(default_factory=list)
    body: str = ""

    def node(self, repository=None):
        return {
            "__typename": "PullRequest",
            "id": self.id,
            "number": self.number,
            "title": self.title,
            "body": self.body,
            "repository": {"nameWithOwner": repository},
            "headRefName": self.branch,
            "author": _node(self.author),
            "updatedAt": _iso(self.updated_at),
            "mergeCommit": _node(self.merge_commit),
            "labels": connection(self.labels, _label),
            "commits": connection(self.commits, lambda commit: {"commit": commit.node()}),
            "assignees": connection(self.assignees, _node),
            "reviews": connection(self.reviews, _node),
            "closingIssuesReferences": connection(self.issues, _node),
        }


@dataclass
class Repository:
    name: str
    pulls: list = field(default_factory=list)
    fork: bool = False
    private: bool = True
    former_names: list = field(default_factory=list)
    id: int = field(default_factory=lambda: next(_serial))
    issues: list = field(default_factory=list)
    milestones: list = field(default_factory=list)

    def add_issue(self, number, title, **traits):
        self.issues.append(Issue(number=number, title=title, repository=self.name, **traits))
        return self.issues[-1]

    def rename(self, name):
        self.former_names.append(self.name)
        self.name = name

    def node(self, git):
        return {
            "databaseId": self.id,
            "nameWithOwner": self.name,
            "isFork": self.fork,
            "defaultBranchRef": lambda _: self._default_branch(git),
            "refs": lambda _, **given: {"totalCount": self._count_refs(git, given["refPrefix"])},
            "pullRequests": self._pull_requests,
            "issue": self._issue,
            "issues": self._issues,
            "milestone": lambda _, number: _node(_numbered(self.milestones, number)),
            "milestones": _newest_first(self.milestones),
        }

    def rest(self):
        return {"id": self.id, "full_name": self.name, "fork": self.fork}

    def _count_refs(self, git, prefix):
        folder = git and git.path(self.name) / prefix
        return sum(path.is_file() for path in folder.rglob("*")) if folder else 0

    def _default_branch(self, git):
        if not git or not git.path(self.name).exists():
            return None
        branch = git.default_branch(self.name)
        sha = git.tip(self.name, branch)
        return sha and {"name": branch, "target": Commit(sha).node()}

    def _issue(self, _info, number):
        if issue := _numbered(self.issues, number):
            return issue.node()
        raise Failure("NOT_FOUND", f"Could not resolve to an Issue with the number of {number}.")

    def _issues(self, info, filterBy=None, **arguments):
        since = (filterBy or {}).get("since", "")
        changed = [issue for issue in self.issues if _iso(issue.updated_at) >= since]
        return _newest_first(changed)(info, **arguments)

    def _pull_requests(self, info, states, orderBy, **paging):
        assert orderBy == {"field": "UPDATED_AT", "direction": "DESC"}
        pulls = [pull for pull in self.pulls if pull.state in states]
        return connection(pulls, _node, lambda p: [-p.updated_at, -p.number])(info, **paging)


def connection(items, to_node, key=None):
    """A resolver. As on GitHub, a cursor holds an item's sort key and not its position."""

    def resolve(_info, first, after=None, **_defaults):
        if isinstance(items, Failure):
            raise items
        keyed = [(key(item) if key else [index], item) for index, item in enumerate(items)]
        start = _decode(after) if after else None
        rest = sorted((p for p in keyed if start is None or p[0] > start), key=lambda p: p[0])
        edges = [
            {"cursor": b64encode(json.dumps(place).encode()).decode(), "node": to_node(item)}
            for place, item in rest[:first]
        ]
        end = edges[-1]["cursor"] if edges else None
        return {
            "edges": edges,
            "nodes": [edge["node"] for edge in edges],
            "pageInfo": {"hasNextPage": len(rest) > first, "endCursor": end},
        }

    return resolve


def _newest_first(items):
    def resolve(info, orderBy, **paging):
        assert orderBy == {"field": "UPDATED_AT", "direction": "DESC"}
        return connection(items, _node, lambda i: [-i.updated_at, -i.number])(info, **paging)

    return resolve


def _numbered(items, number):
    return next((item for item in items if item.number == number), None)


def _decode(cursor):
    try:
        return json.loads(b64decode(cursor))
    except ValueError:
        raise Failure("INVALID_CURSOR_ARGUMENTS", f"`{cursor}` is not a valid cursor.") from None


def _node(thing):
    return thing if thing is None or isinstance(thing, Failure) else thing.node()


def _label(name):
    return {"name": name}


def _iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
