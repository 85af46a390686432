"""Read issues from Jira Cloud and Jira Data Center, through their REST APIs."""

from abc import abstractmethod
from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from math import ceil

from pydantic import ConfigDict, Field, RootModel

from bot.core.errors import ContribotError
from bot.core.tickets import SUB_TASK, Ticket, project_key
from bot.settings import Settings
from bot.sources.git.parsing import MAX_NAME, MAX_SUBJECT, clean_text
from bot.sources.trackers.http import Data, Reply, ResponseModel, TrackerHttp
from bot.sources.trackers.listed_projects import ListedProjectsTracker, batches

_FIELDS = ("summary", "issuetype", "status", "parent", "security")
_EPIC_LINK = "com.pyxis.greenhopper.jira:gh-epic-link"
_NOT_PROSE = ("codeBlock", "blockquote", "heading", "table", "taskList")
_KEYS_PER_PAGE = 1000
_PROJECTS_PER_REQUEST = 50


class _Keyed(ResponseModel):
    key: str


class _IssueType(ResponseModel):
    name: str
    subtask: bool = False
    hierarchy_level: int = 0

    @property
    def usual_name(self) -> str:
        """Return its name, or "Epic" or "Sub-task" for one of those under any other name."""
        return SUB_TASK if self.subtask else "Epic" if self.hierarchy_level == 1 else self.name


class _Status(ResponseModel):
    status_category: _Keyed | None = None


class _DocumentNode(ResponseModel):
    """A part of a text in the Atlassian Document Format."""

    type: str = ""
    text: str = ""
    content: Sequence["_DocumentNode"] = ()

    @property
    def prose(self) -> str:
        """Return its paragraphs, a line each. Mentions and pictures have no `text`."""
        if self.type in _NOT_PROSE:
            return ""
        inner = "".join(each.prose for each in self.content)
        return self.text + inner + "\n" * (self.type in ("paragraph", "hardBreak"))


class _Fields(ResponseModel):
    # Data Center has an issue's epic in a custom field.
    model_config = ConfigDict(extra="allow")

    summary: str = ""
    # Cloud sends a document, and Data Center sends wiki markup.
    description: _DocumentNode | str | None = None
    issuetype: _IssueType | None = None
    status: _Status | None = None
    parent: _Keyed | None = None
    security: object = None


class _Issue(_Keyed):
    fields: _Fields | None = None


class _Issues(ResponseModel):
    issues: list[_Issue]
    issue_errors: Sequence[object] = ()
    next_page_token: str | None = None
    total: int = 0


class _Projects(ResponseModel):
    values: list[_Keyed]


class _FieldSchema(ResponseModel):
    custom: str = ""


class _FieldDefinition(ResponseModel):
    id: str
    definition: _FieldSchema | None = Field(None, alias="schema")


class _Errors(ResponseModel):
    error_messages: Sequence[str] = ()


class _Jira(ListedProjectsTracker):
    name = "Jira"
    unreadable_cure = "check `tracker_projects`, and that the token's account may browse them"
    api: str
    token_cure: str

    def __init__(self, settings: Settings, authorization: str, projects: Collection[str]) -> None:
        url = settings.jira_api_url or settings.jira_url
        setting = "jira_api_url" if settings.jira_api_url else "jira_url"
        super().__init__(
            TrackerHttp(self.name, url, setting, authorization), settings.jira_url, projects
        )
        self._site = settings.jira_url.rstrip("/")
        self._fields = [*_FIELDS, "description"] if settings.reads_descriptions else [*_FIELDS]

    def readable_projects(self) -> set[str]:
        # Other pages take a wrong token for an anonymous visitor, and say that nothing exists.
        self._request("/myself", ResponseModel)
        return self._browsable_projects()

    def changed_keys(self, projects: Sequence[str], seconds: int) -> Iterator[list[str]]:
        # A date would be read in the account's time zone, and a relative time is not.
        since = f'updated >= "-{ceil(seconds / 60)}m"'
        jql = f"project in ({_quoted(projects)}) AND {since} ORDER BY key"
        for page in self._search(jql, ["key"]):
            yield [issue.key for issue in page]

    def read_tickets(self, keys: Sequence[str]) -> Iterator[Sequence[Ticket]]:
        for batch in batches(keys):
            reply = self._fetch(batch)
            found = {issue.key: issue for issue in reply.issues}
            yield [self._ticket(found[key]) for key in batch if key in found]
            absent = [key for key in batch if key not in found]
            # An issue that was moved comes under its new key, with no word of the old one.
            moved_to = found.keys() - set(batch)
            while absent and moved_to:
                old_key = absent.pop(0)
                new_key = self._present_key(old_key)
                moved_to.discard(new_key)
                yield [Ticket(old_key, parent=new_key if new_key != old_key else "")]
            # Errors name ids and not keys, so after one, any absent issue may exist.
            if absent and not reply.issue_errors:
                yield [Ticket(key) for key in absent]

    def _present_key(self, key: str) -> str:
        reply = self.http.send(f"{self.api}/issue/{key}?fields=key")
        found = "" if reply.status == 404 else self._parse(reply, _Keyed).key
        return found if project_key(found) else ""

    def _ticket(self, issue: _Issue) -> Ticket:
        fields = issue.fields
        if fields is None or fields.security:
            return Ticket(issue.key)
        category = fields.status.status_category if fields.status else None
        parent = fields.parent.key if fields.parent else self._epic_of(fields)
        text = fields.description or ""
        return Ticket(
            issue.key,
            clean_text(fields.summary, MAX_SUBJECT),
            f"{self._site}/browse/{issue.key}",
            clean_text(fields.issuetype.usual_name, MAX_NAME) if fields.issuetype else "",
            category is not None and category.key == "done",
            parent if project_key(parent) else "",
            description=text if isinstance(text, str) else text.prose,
        )

    def _request(
        self, path: str, model: type[Data], body: Mapping[str, object] | None = None
    ) -> Data:
        return self._parse(self.http.send(self.api + path, body), model)

    def _parse(self, reply: Reply, model: type[Data]) -> Data:
        login = reply.headers.get("x-seraph-loginreason", "")
        if reply.status in (401, 403) or "FAILED" in login or "DENIED" in login:
            raise ContribotError(f"Jira refused the token: {self.token_cure}.")
        if reply.status == 404:
            raise self.http.unreadable()
        if reply.status != 200:
            message = self.http.quotable(" ".join(self.http.parse(reply, _Errors).error_messages))
            raise ContribotError(f"Jira refused a request ({message or reply.status}).")
        return self.http.parse(reply, model)

    def _epic_of(self, fields: _Fields) -> str:
        return ""

    @abstractmethod
    def _browsable_projects(self) -> set[str]: ...

    @abstractmethod
    def _search(self, jql: str, fields: Sequence[str]) -> Iterator[list[_Issue]]: ...

    @abstractmethod
    def _fetch(self, keys: Sequence[str]) -> _Issues: ...


class JiraCloud(_Jira):
    api = "/rest/api/3"
    token_cure = (
        "check that JIRA_TOKEN is current and belongs to JIRA_EMAIL. A token with scopes also "
        "needs `jira_api_url`, and Data Center takes no JIRA_EMAIL"
    )

    def __init__(self, settings: Settings, projects: Collection[str]) -> None:
        pair = f"{settings.jira_email.strip()}:{settings.jira_token.get_secret_value()}"
        super().__init__(settings, f"Basic {b64encode(pair.encode()).decode()}", projects)

    def _browsable_projects(self) -> set[str]:
        found = set[str]()
        for batch in batches(self.projects, _PROJECTS_PER_REQUEST):
            keys = "&".join(f"keys={key}" for key in batch)
            path = f"/project/search?action=browse&maxResults={_PROJECTS_PER_REQUEST}&{keys}"
            found.update(project.key for project in self._request(path, _Projects).values)
        return found

    def _search(self, jql: str, fields: Sequence[str]) -> Iterator[list[_Issue]]:
        body: dict[str, object] = {"jql": jql, "fields": fields, "maxResults": _KEYS_PER_PAGE}
        while True:
            page = self._request("/search/jql", _Issues, body)
            yield page.issues
            if not page.next_page_token:
                return
            body["nextPageToken"] = page.next_page_token

    def _fetch(self, keys: Sequence[str]) -> _Issues:
        body = {"issueIdsOrKeys": keys, "fields": self._fields}
        return self._request("/issue/bulkfetch", _Issues, body)


class JiraDataCenter(_Jira):
    api = "/rest/api/2"
    token_cure = (
        "check that JIRA_TOKEN is a current personal access token. Jira Cloud also needs JIRA_EMAIL"
    )

    def __init__(self, settings: Settings, projects: Collection[str]) -> None:
        super().__init__(settings, f"Bearer {settings.jira_token.get_secret_value()}", projects)

    def _browsable_projects(self) -> set[str]:
        return {project.key for project in self._request("/project", RootModel[list[_Keyed]]).root}

    def _search(self, jql: str, fields: Sequence[str]) -> Iterator[list[_Issue]]:
        # With validation, one key that does not exist fails the whole search.
        body = {"jql": jql, "fields": fields, "maxResults": _KEYS_PER_PAGE, "validateQuery": False}
        start = 0
        while True:
            page = self._request("/search", _Issues, body | {"startAt": start})
            yield page.issues
            start += len(page.issues)
            if not page.issues or start >= page.total:
                return

    def _fetch(self, keys: Sequence[str]) -> _Issues:
        fields = [*self._fields, *self._epic_fields]
        pages = self._search(f"key in ({_quoted(keys)}) ORDER BY key", fields)
        return _Issues(issues=[issue for page in pages for issue in page])

    @cached_property
    def _epic_fields(self) -> list[str]:
        fields = self._request("/field", RootModel[list[_FieldDefinition]]).root
        return [f.id for f in fields if f.definition and f.definition.custom == _EPIC_LINK]

    def _epic_of(self, fields: _Fields) -> str:
        values = map((fields.model_extra or {}).get, self._epic_fields)
        return next((value for value in values if isinstance(value, str)), "")


def _quoted(keys: Sequence[str]) -> str:
    """Return keys as a JQL list. They are quoted since one may be a reserved word, such as `IN`."""
    return ", ".join(f'"{key}"' for key in keys)
