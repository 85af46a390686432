"""A stand-in for the parts of Jira Cloud's and Jira Data Center's REST APIs that a sync uses.

It follows Atlassian's API references, and what real servers are reported to do with a wrong token.
"""

import json
import re
import time
from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import parse_qs

from tests.support.git_server import LoopbackServer

EMAIL, TOKEN = "bot@acme.test", "jira-t0ken"
EPIC_LINK = "customfield_10008"
_JQL = re.compile(
    r'(?:key in \((?P<keys>[^)]+)\)|project in \((?P<projects>[^)]+)\) AND updated >= "-(\d+)m")'
    r" ORDER BY key"
)


@dataclass
class JiraIssue:
    key: str
    summary: str
    type: str = "Task"
    parent: str | None = None
    security: str | None = None
    updated_at: float = 0
    former_key: str | None = None
    description: str = ""
    # A block of code that ends the description.
    code: str = ""

    def change(self, **fields):
        vars(self).update(fields, updated_at=time.time())


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.body = status, {"errorMessages": [message], "errors": {}}


class JiraStandIn(LoopbackServer):
    def __init__(self, *, cloud):
        self.cloud = cloud
        self.issues = []
        self.browsable = {"ENG", "OPS", "HR"}
        # Either product may give fewer results than were asked for.
        self.page_size = 1000
        # The path and body of each request.
        self.calls = []
        # Given the request and its path, it returns True if it has dealt with the request itself.
        self.intercept = lambda request, path: False

    def add(self, key, summary, type="Task", **traits):
        self.issues.append(JiraIssue(key, summary, type, **traits))
        return self.issues[-1]

    def handle(self, request):
        body = json.loads(request.body() or "null")
        path, _, query = request.path.partition("?")
        path = path.removeprefix("/rest/api/3" if self.cloud else "/rest/api/2")
        self.calls.append((path, body))
        if self.intercept(request, path):
            return
        basic = f"Basic {b64encode(f'{EMAIL}:{TOKEN}'.encode()).decode()}"
        is_known = request.headers["Authorization"] == (basic if self.cloud else f"Bearer {TOKEN}")
        try:
            status, answer = 200, self._answer(path, parse_qs(query), body, is_known)
        except Refusal as refusal:
            status, answer = refusal.status, refusal.body
        failed = self.cloud and not is_known
        headers = {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"} if failed else {}
        request.reply(status, json.dumps(answer).encode(), headers)

    def _answer(self, path, query, body, is_known):
        # A wrong token makes an anonymous visitor, who is refused only a page about themselves.
        projects = self.browsable if is_known else set()
        issues = [each for each in self.issues if each.key.split("-")[0] in projects]
        by_key = {key: each for each in issues for key in (each.key, each.former_key)}
        if path == "/myself":
            if not is_known:
                raise Refusal(401, "You are not authenticated.")
            return {"active": True}
        if self.cloud and path == "/project/search":
            if len(query["keys"]) > 50:
                raise Refusal(400, "Up to 50 project keys can be provided.")
            return {"values": [{"key": key} for key in query["keys"] if key in projects]}
        if self.cloud and path == "/issue/bulkfetch":
            keys = body["issueIdsOrKeys"]
            if not 0 < len(keys) <= 100:
                raise Refusal(400, "Between 1 and 100 issues can be requested.")
            found = [self._shown(by_key[key], body["fields"]) for key in keys if key in by_key]
            return {"issues": found, "issueErrors": []}
        if not self.cloud and path == "/project":
            return [{"key": key} for key in sorted(projects)]
        if not self.cloud and path == "/field":
            schema = {"type": "any", "custom": "com.pyxis.greenhopper.jira:gh-epic-link"}
            return [{"id": "issuekey"}, {"id": EPIC_LINK, "schema": schema}]
        if path == ("/search/jql" if self.cloud else "/search"):
            return self._search(body, projects, issues, by_key)
        if issue := by_key.get(path.removeprefix("/issue/")):
            return self._shown(issue, query["fields"])
        raise Refusal(404, "Issue does not exist or you do not have permission to see it.")

    def _search(self, body, projects, issues, by_key):
        if not (jql := _JQL.fullmatch(body["jql"])):
            raise Refusal(400, "Error in the JQL Query.")
        names = json.loads(f"[{jql['keys'] or jql['projects']}]")
        unknown = set(names) - (by_key.keys() if jql["keys"] else projects)
        if unknown and (self.cloud or body.get("validateQuery", True)):
            raise Refusal(400, f"The value '{min(unknown)}' does not exist.")
        if jql["keys"]:
            found = [by_key[key] for key in names if key in by_key]
        else:
            since = time.time() - 60 * int(jql[3])
            found = [i for i in issues if i.key.split("-")[0] in names and i.updated_at >= since]
        start = int(body.get("nextPageToken" if self.cloud else "startAt", 0))
        end = start + min(body.get("maxResults", 50), self.page_size)
        page = {"issues": [self._shown(issue, body["fields"]) for issue in found[start:end]]}
        if not self.cloud:
            return page | {"startAt": start, "maxResults": end - start, "total": len(found)}
        return page | ({"nextPageToken": str(end)} if end < len(found) else {"isLast": True})

    def _description(self, issue):
        if not issue.description:
            return None
        if not self.cloud:
            return f"{issue.description}\r\n{{code:java}}\r\n{issue.code}\r\n{{code}}"
        blocks = [
            {"type": kind, "content": [{"type": "text", "text": text}]}
            for kind, text in (("paragraph", issue.description), ("codeBlock", issue.code))
        ]
        return {"type": "doc", "version": 1, "content": blocks}

    def _shown(self, issue, wanted):
        is_subtask = issue.type == "Sub-task"
        level = {"hierarchyLevel": -1 if is_subtask else int(issue.type == "Epic")}
        fields = {
            "summary": issue.summary,
            "description": self._description(issue),
            "issuetype": {"name": issue.type, "subtask": is_subtask}
            | (level if self.cloud else {}),
            "status": {"name": "Done", "statusCategory": {"key": "done"}},
            "security": issue.security and {"id": "10000", "name": issue.security},
        }
        if not (self.cloud or is_subtask):
            fields[EPIC_LINK] = issue.parent
        elif issue.parent:
            fields["parent"] = {"key": issue.parent}
        shown = {name: value for name, value in fields.items() if name in wanted}
        return {"id": "10001", "key": issue.key} | ({"fields": shown} if shown else {})
