"""What the stand-in for GitLab holds, and how each thing looks to GraphQL and to REST."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from zlib import crc32

LONG_AGO = 1_750_000_000
MAX_PAGE_SIZE = 100
_serial = count(1)


@dataclass
class User:
    username: str
    name: str
    bot: bool = False
    id: int = 0

    def node(self):
        number = self.id or crc32(self.username.encode()) // 4
        return {
            "id": f"gid://gitlab/User/{number}",
            "username": self.username,
            "name": self.name,
            "bot": self.bot,
            "avatarUrl": f"/uploads/-/system/user/avatar/{number}/avatar.png",
            "publicEmail": None,
        }


@dataclass
class Commit:
    sha: str
    message: str = "Add a step"
    email: str = "ada@engine.test"
    authored_at: int = LONG_AGO
    user: User | None = None

    def node(self):
        return {
            "sha": self.sha,
            "message": self.message,
            "authoredDate": iso(self.authored_at),
            "authorEmail": self.email,
            "author": self.user and self.user.node(),
        }


@dataclass
class Ticket:
    """An issue, a milestone or an epic, at a path such as `groups/acme/-/epics/5`."""

    path: str
    title: str
    labels: list = field(default_factory=list)
    confidential: bool = False
    epic: "Ticket | None" = None
    milestone: "Ticket | None" = None
    updated_at: float = LONG_AGO
    description: str | None = None

    @property
    def iid(self):
        return int(self.path.rpartition("/")[2])

    def node(self):
        return {"updatedAt": iso(self.updated_at)}

    def rest(self, url):
        found = {"iid": self.iid, "title": self.title, "web_url": f"{url}/{self.path}"}
        found["description"] = self.description
        if "/-/milestones/" in self.path:
            return found | {"state": "active"}
        found |= {"state": "opened", "confidential": self.confidential, "labels": self.labels}
        if "/-/issues/" in self.path:
            found |= {
                "issue_type": "issue",
                "milestone": self.milestone and self.milestone.rest(url),
            }
        if self.epic:
            page = web_path(url, self.epic.path)
            found["epic"] = {"iid": self.epic.iid, "title": self.epic.title, "url": page}
        return found


@dataclass
class MergeRequest:
    iid: int
    title: str = "Add a step"
    author: User | None = None
    # Oldest first. If it is an exception, GitLab fails to load them.
    commits: object = ()
    merge_sha: str | None = None
    squash_sha: str | None = None
    approved_by: list = field(default_factory=list)
    # Each is a user and their review state.
    reviewers: list = field(default_factory=list)
    labels: list = field(default_factory=list)
    description: str | None = None
    milestone: Ticket | None = None
    state: str = "merged"
    updated_at: float = LONG_AGO

    def node(self, url):
        def commits(info, **paging):
            if isinstance(self.commits, Exception):
                raise self.commits
            return connection(
                list(enumerate(self.commits)), lambda c: c[1].node(), lambda c: [-c[0]], **paging
            )

        has_commits = self.commits and not isinstance(self.commits, Exception)
        return {
            "iid": str(self.iid),
            "title": self.title,
            "description": self.description,
            "sourceBranch": f"topic-{self.iid}",
            "updatedAt": iso(self.updated_at),
            "mergedAt": iso(self.updated_at),
            "mergeCommitSha": self.merge_sha,
            "diffHeadSha": self.commits[-1].sha if has_commits else None,
            "squashOnMerge": bool(self.squash_sha),
            "milestone": self.milestone and {"webPath": web_path(url, self.milestone.path)},
            "labels": {"nodes": [{"title": label} for label in self.labels]},
            "author": self.author and self.author.node(),
            "assignees": {"nodes": []},
            "approvedBy": {"nodes": [user.node() for user in self.approved_by]},
            "reviewers": {
                "nodes": [
                    user.node() | {"mergeRequestInteraction": {"reviewState": state}}
                    for user, state in self.reviewers
                ]
            },
            "commits": commits,
        }


@dataclass
class Project:
    path: str
    merge_requests: list = field(default_factory=list)
    is_fork: bool = False
    is_public: bool = False
    shared_with: str = ""
    id: int = field(default_factory=lambda: next(_serial))

    def rest(self):
        fork = {"forked_from_project": {"id": 1}} if self.is_fork else {}
        return {"id": self.id, "path_with_namespace": self.path, **fork}


def connection(items, node, key, first=MAX_PAGE_SIZE, after=None):
    """Return a page of the items in order of `key`, with a cursor that holds the last key."""
    ordered = sorted(items, key=key)
    if after:
        last = json.loads(b64decode(after))
        ordered = [item for item in ordered if key(item) > last]
    page = ordered[: min(first, MAX_PAGE_SIZE)]
    cursor = b64encode(json.dumps(key(page[-1])).encode()).decode() if page else None
    return {
        "nodes": list(map(node, page)),
        "pageInfo": {"hasNextPage": len(page) < len(ordered), "endCursor": cursor},
    }


def web_path(url, path):
    return "/" + f"{url}/{path}".split("/", 3)[3]


def iso(moment):
    return f"{datetime.fromtimestamp(moment, UTC):%FT%TZ}"
