"""Run git against a remote, with time limits, without prompts and without showing secrets."""

import os
import re
import selectors
import signal
import subprocess
import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple
from urllib.parse import urlsplit

from bot.core.errors import ContribotError
from bot.sources.git.repo_urls import Credential, RepoUrl

# The helper's text names variables and holds no secret, and printf is built into the shell.
_HELPER = (
    '!f() { test "$1" != get || printf "username=%s\\npassword=%s\\n"'
    ' "$CONTRIBOT_GIT_USERNAME" "$CONTRIBOT_GIT_PASSWORD"; }; f'
)
_UNATTENDED = {
    "GCM_INTERACTIVE": "never",
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_ASKPASS": "",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "SSH_ASKPASS_REQUIRE": "never",
}
# Git's other variables point at some other repository, or trace what is sent.
_KEPT_GIT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_HTTP_", "GIT_PROXY_", "GIT_SS")
_POLL_SECONDS = 0.1
_KEPT_STDERR = 16_384
# A user name this long is taken for a token, as in `https://TOKEN:x-oauth-basic@host`.
_MIN_TOKEN_LENGTH = 20

_WANTS_LOGIN = re.compile(
    r"could not read (Username|Password)|Authentication failed|returned error: 40[13]"
)
_NOT_FOUND = re.compile(
    r"repository.* not found|not appear to be a git repo|not exported|could not be found", re.I
)
_PROGRESS = re.compile(r"\d+% \(|objects: \d+|Total \d+|^(hint|warning):|^From ", re.I)
_TRANSFER = re.compile(rb"(Receiving objects|Resolving deltas): +\d+% \((\d+)/(\d+)\)")


class RemoteError(ContribotError):
    """A remote could not be read. The message is one sentence, safe to store and to show."""


class Transfer(NamedTuple):
    """How far a fetch has come."""

    unit: str
    done: int
    total: int


@dataclass(frozen=True)
class RunLimits:
    """How long a repository may take, in seconds."""

    # How long the remote may send nothing.
    silence: float = 30
    # How long any one git command may run, such as the first fetch of a large history.
    total: float = 3600
    # Git runs in a session of its own, where Ctrl-C does not reach. Set this to end it.
    stop: Event | None = None
    # Called with each count that git prints.
    on_transfer: Callable[[Transfer], None] | None = None


class GitResult(NamedTuple):
    ok: bool
    stdout: str
    stderr: str


class Remote:
    """One remote, tried with each credential in turn and then with the user's own helpers."""

    def __init__(self, address: RepoUrl, credentials: list[Credential], limits: RunLimits) -> None:
        self._address = address
        self._credentials = credentials
        self._untried: list[Credential | None] = [*credentials, None]
        self._limits = limits

    def run(self, *arguments: str) -> str:
        """Run a git command that talks to the remote, and return what it printed."""
        not_found = None
        while True:
            environment = _environment(self._address.url, self._untried[0])
            outcome = _run(arguments, environment, self._limits, self._address.url)
            if outcome.ok:
                return outcome.stdout
            # A forge answers "not found" to a token that may not see a repository.
            if _NOT_FOUND.search(outcome.stderr):
                not_found = outcome.stderr
            elif not _WANTS_LOGIN.search(outcome.stderr):
                raise RemoteError(self._explain(outcome.stderr))
            if len(self._untried) == 1:
                raise RemoteError(self._explain(not_found or outcome.stderr))
            del self._untried[0]

    def _explain(self, stderr: str) -> str:
        url, host = self._address.url, self._address.host
        if _WANTS_LOGIN.search(stderr):
            if self._credentials:
                return f"{url} refused the token: check that it is current and may read it."
            return f"{url} wants a password: set a token for {host} or a git credential helper."
        if "Host key verification failed" in stderr:
            return f"SSH does not trust the key of {host}: check it and add it to known_hosts."
        if "Permission denied (" in stderr or "Too many authentication failures" in stderr:
            return f"{url} wants a password or another SSH key: add a key for it to ssh-agent."
        if _NOT_FOUND.search(stderr):
            return f"{url} was not found: check the address and that you may read it."
        return f"{url} could not be fetched ({first_error_line(self._redact(stderr))})."

    def _redact(self, text: str) -> str:
        for credential in self._credentials:
            user, password = credential.username, credential.password
            secrets = [b64encode(f"{user}:{password}".encode()).decode(), password or user]
            secrets += [user] if len(user) >= _MIN_TOKEN_LENGTH else []
            for secret in sorted(secrets, key=len, reverse=True):
                text = text.replace(secret, "***")
        return re.sub(r"://[^/\s]*@", "://", text)


def run_locally(limits: RunLimits, *arguments: str) -> GitResult:
    """Run a git command that needs no remote, and so may be silent for long."""
    return _run(arguments, _environment("", None), limits, remote_url=None)


def first_error_line(stderr: str) -> str:
    """Return git's first error message as a short line."""
    lines = (line.strip() for line in stderr.splitlines())
    line = next((line for line in lines if line and not _PROGRESS.search(line)), "git failed")
    line = re.sub(r"^((fatal|error|remote): )*(unable to access '[^']*': )?", "", line)
    return "".join(filter(str.isprintable, line))[:200].rstrip(".")


def origin_of(url: str) -> str | None:
    """Return the scheme, host and port of an HTTP URL, which a token is valid for, or None."""
    if not url.lower().startswith(("https://", "http://")):
        return None
    parts = urlsplit(url.lower())
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


def _environment(url: str, credential: Credential | None) -> dict[str, str]:
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_GIT_VARIABLES)
    } | _UNATTENDED
    config = [
        ("core.hooksPath", os.devnull),
        # If this process is killed, a git that waits on a dead connection ends by itself.
        ("http.lowSpeedLimit", "1"),
        ("http.lowSpeedTime", "1800"),
    ]
    if credential:
        # Git asks this helper about one origin only, so a redirect does not carry the token off,
        # as it would an extra header. The empty value keeps the user's helpers from storing it.
        key = f"credential.{origin_of(url)}.helper"
        config += [(key, ""), (key, _HELPER)]
        environment["CONTRIBOT_GIT_USERNAME"] = credential.username
        environment["CONTRIBOT_GIT_PASSWORD"] = credential.password
    inherited = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate(config, inherited):
        environment[f"GIT_CONFIG_KEY_{index}"] = key
        environment[f"GIT_CONFIG_VALUE_{index}"] = value
    environment["GIT_CONFIG_COUNT"] = str(inherited + len(config))
    return environment


def _run(
    arguments: tuple[str, ...],
    environment: dict[str, str],
    limits: RunLimits,
    remote_url: str | None,
) -> GitResult:
    try:
        # A new session has no terminal for SSH to prompt on, and is one group to kill.
        process = subprocess.Popen(
            ["git", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
    except FileNotFoundError:
        raise ContribotError("The git program was not found: install git 2.31 or later.") from None
    with process:
        try:
            return _collect_output(process, limits, remote_url)
        except BaseException:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            raise


def _latest_transfer(stderr: bytearray) -> Transfer | None:
    if not (counts := _TRANSFER.findall(stderr)):
        return None
    phase, done, total = counts[-1]
    unit = "objects received" if phase == b"Receiving objects" else "objects unpacked"
    return Transfer(unit, int(done), int(total))


def _collect_output(
    process: subprocess.Popen[bytes], limits: RunLimits, remote_url: str | None
) -> GitResult:
    assert process.stdout and process.stderr
    stdout, stderr = bytearray(), bytearray()
    started = last_output_at = time.monotonic()
    awaits_remote = remote_url is not None
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, stdout)
        selector.register(process.stderr, selectors.EVENT_READ, stderr)
        while selector.get_map():
            ended = process.poll() is not None
            ready = selector.select(0 if ended else _POLL_SECONDS)
            # A shared SSH connection outlives git and keeps the pipes open.
            if ended and not ready:
                break
            now = time.monotonic()
            for key, _ in ready:
                last_output_at = now
                if chunk := os.read(key.fd, 65_536):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            del stderr[:-_KEPT_STDERR]
            if ready and limits.on_transfer and (transfer := _latest_transfer(stderr)):
                limits.on_transfer(transfer)
            # Once the pack has arrived, git checks it silently, so silence is no longer a fault.
            if b"Resolving deltas" in stderr:
                awaits_remote = False
            if limits.stop and limits.stop.is_set():
                raise RemoteError("The fetch was stopped: sync again to finish it.")
            if awaits_remote and now - last_output_at > limits.silence:
                raise RemoteError(
                    f"{remote_url} sent nothing for {limits.silence:g} seconds: "
                    "check that the server is up and asks for no password."
                )
            if now - started > limits.total:
                raise RemoteError(
                    f"{remote_url or 'The mirror'} was not done after {limits.total:g} seconds: "
                    "try again, or allow it more time."
                )
    return GitResult(
        process.wait() == 0, os.fsdecode(bytes(stdout)), stderr.decode(errors="replace")
    )
