"""Every setting, as one model. `bot.settings.loading` says where the values come from."""

import json
import re
from datetime import time
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    SecretStr,
    model_validator,
)

from bot.core.records import Kind
from bot.core.tickets import PROJECT_KEY
from bot.settings.digest import read_digest_settings


def _split_list(value: object) -> object:
    """Parse a list from an environment variable, where it is JSON or separated by commas."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return [part.strip() for part in value.split(",") if part.strip()]


def _parse_table(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


def _check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("it must be a time zone such as UTC or Europe/Berlin") from None
    return name


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"it must be a regular expression ({error})") from None
    return pattern


def _check_command(command: str) -> str:
    command = "/" + command.removeprefix("/")
    if not re.fullmatch(r"/[a-z0-9_-]{1,31}", command):
        raise ValueError("it must be a slash and up to 31 lower-case letters, digits or dashes")
    return command


def _check_url(url: str) -> str:
    if url and not re.match(r"https?://[^/\s]", url):
        raise ValueError("it must be an address that starts with https:// or http://")
    return url


def _check_tracker_url(url: str) -> str:
    # It is shown in links.
    if re.search(r"[@?#\s]", url):
        raise ValueError("it must be the site's address alone, with no user, token or query")
    return url


def _check_tracker_project(entry: str) -> str:
    entry = entry.strip().upper()
    if not re.fullmatch(rf"(?:JIRA:|LINEAR:)?{PROJECT_KEY}", entry):
        raise ValueError("it must list keys such as ENG, jira:ENG or linear:ENG")
    return entry


def _check_secret(secret: SecretStr) -> SecretStr:
    text = secret.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]*", text):
        raise ValueError("it must be copied whole, with no spaces or typographic quotes")
    return SecretStr(text)


Words = Annotated[list[str], BeforeValidator(_split_list)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]
Url = Annotated[str, AfterValidator(_check_url)]
TrackerUrl = Annotated[Url, AfterValidator(_check_tracker_url)]
TrackerProject = Annotated[str, AfterValidator(_check_tracker_project)]
Secret = Annotated[SecretStr, AfterValidator(_check_secret)]
Table = BeforeValidator(_parse_table)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Rule(Section):
    """A team's rule, which gives its kind to work that meets all of its conditions."""

    kind: Kind
    subject: Pattern = ""
    path: str = ""
    label: str = ""
    branch: Pattern = ""

    @model_validator(mode="after")
    def _needs_a_condition(self) -> Self:
        if not (self.subject or self.path or self.label or self.branch):
            raise ValueError("a rule needs a subject, path, label or branch")
        return self


class Team(Section):
    """A team, whose work is all that is by its people or groups, and all that is in its code.

    Its code is these paths in these repositories. Either list alone stands for all of the other.
    """

    people: Words = []
    paths: Words = []
    groups: Words = []
    repos: Words = []


def is_repo_pattern(entry: str) -> bool:
    return "*" in entry or "?" in entry


class RepoSettings(Section):
    """The settings of a repository, or of all that match a pattern.

    If `members` lists members or user groups, or `channels` lists channels, only those see it.
    """

    branch: str = ""
    members: Words = []
    channels: Words = []


class Settings(Section):
    db: Path = Path("contribot.db")
    timezone: Annotated[str, AfterValidator(_check_zone)] = "UTC"
    templates: Path | None = None

    # What is counted, and how
    upkeep_as_feature: bool = False
    exclude: Words = []
    skills_files: Annotated[list[Path], BeforeValidator(_split_list)] = []
    rules: Annotated[list[Rule], Table] = []
    learn: bool = True
    bots: Words = []
    humans: Words = []
    include_bots: bool = False
    teams: Annotated[dict[str, Team], Table] = {}

    # Repositories
    repos: Annotated[dict[str, RepoSettings], Table] = {}
    mirrors: Path | None = None
    sync_minutes: float = Field(60, gt=0)
    sync_jobs: int = Field(4, ge=1, le=64)
    fetch_timeout: float = Field(600, gt=0)
    allowed_hosts: Words = ["github.com"]
    forges: Annotated[dict[str, str], Table] = {}
    github_token: Secret = SecretStr("")
    github_url: Url = "https://github.com"
    gitlab_token: Secret = SecretStr("")
    gitlab_url: Url = "https://gitlab.com"

    # Trackers
    jira_url: TrackerUrl = ""
    jira_api_url: TrackerUrl = ""
    jira_email: str = ""
    jira_token: Secret = SecretStr("")
    linear_url: TrackerUrl = ""
    linear_api_url: TrackerUrl = "https://api.linear.app/graphql"
    linear_api_key: Secret = SecretStr("")
    tracker_projects: Annotated[list[TrackerProject], BeforeValidator(_split_list)] = []

    # Slack
    slack_bot_token: Secret = SecretStr("")
    slack_app_token: Secret = SecretStr("")
    slack_signing_secret: Secret = SecretStr("")
    slack_api_url: Url = "https://slack.com/api/"
    command: Annotated[str, AfterValidator(_check_command)] = "/profile"
    host: str = ""
    port: int = Field(3000, ge=0, le=65535)

    # Who may see and do what
    admins: Words = []
    who_may_tag: Literal["anyone", "authors"] = "anyone"
    quality: Literal["everyone", "self", "none"] = "self"
    allow_guests: bool = False
    allow_external_channels: bool = False

    # A digest without a subscription form
    digest_channel: str = ""
    digest_day: int = Field(1, ge=1, le=31)
    digest_time: time = time(9)
    _digest_problem: str = ""

    # Narratives by a language model
    llm_url: Url = ""
    llm_model: str = ""
    llm_api_key: Secret = SecretStr("")
    llm_reads: Literal["titles", "descriptions"] = "titles"
    llm_daily_requests: int = Field(200, ge=0)

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @model_validator(mode="wrap")
    @classmethod
    def _read_digest(cls, values: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(values, dict):
            return validate(values)
        values, problem = read_digest_settings(values)
        settings = validate(values)
        settings._digest_problem = problem
        return settings

    @property
    def digest_problem(self) -> str:
        """Return why the digest that these settings ask for is not posted, or an empty string."""
        return self._digest_problem

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def reads_descriptions(self) -> bool:
        return self.llm_reads == "descriptions"

    def tracker_of(self, project: str) -> str:
        """Return "Jira" or "Linear": the one listed with this project, or else the one in use."""
        for name in ("Jira", "Linear"):
            if f"{name.upper()}:{project}" in self.tracker_projects:
                return name
        return "Jira" if self.jira_url else "Linear"

    def projects_in(self, tracker: str) -> set[str]:
        """Return the keys in `tracker_projects` that belong to "Jira" or to "Linear"."""
        projects = {entry.rpartition(":")[2] for entry in self.tracker_projects}
        return {project for project in projects if self.tracker_of(project) == tracker}

    def repo(self, name: str) -> RepoSettings:
        matching = (value for key, value in self.repos.items() if key.lower() == name.lower())
        return next(matching, _NO_REPO_SETTINGS)


_NO_REPO_SETTINGS = RepoSettings()
