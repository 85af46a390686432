"""Recognise a Contribot database and bring its format up to date.

Version N is reached by running the files in `schema/N/`. A released version's files never change.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.core.errors import ContribotError
from bot.store.files import copy_database
from bot.store.locks import exclusive

APPLICATION_ID = 0x43424F54  # "CBOT"
SCHEMA_FOLDER = Path(__file__).parent / "schema"


def latest_version() -> int:
    return max(int(step.name) for step in SCHEMA_FOLDER.iterdir() if step.name.isdigit())


def bring_up_to_date(connection: sqlite3.Connection, path: Path, *, create: bool) -> None:
    latest = latest_version()
    if format_version(connection, path, may_be_empty=create) == latest:
        return
    with exclusive(path, "migration"):
        # Another process may have done the work while this one waited.
        version = format_version(connection, path, may_be_empty=create)
        if 0 < version < latest:
            copy_database(connection, path.with_name(f"{path.name}.v{version}.backup"))
        migrate(connection, version)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Take a database from format `version` to the latest, in one transaction."""
    if version == (latest := latest_version()):
        return
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for step in range(version + 1, latest + 1):
            for statement in _statements(SCHEMA_FOLDER / str(step)):
                connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {latest}")


@contextmanager
def migrated_copy(source: sqlite3.Connection, version: int) -> Iterator[sqlite3.Connection]:
    """Yield a temporary, read-only copy of a database of format `version`, in the latest format."""
    # With no name, SQLite makes a private file and deletes it, even after a crash.
    with closing(sqlite3.connect("", isolation_level=None)) as copy:
        try:
            source.backup(copy)
            migrate(copy, version)
        except sqlite3.Error as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
                raise
            raise ContribotError(
                "A read-only database of an older format is read through a temporary copy, and "
                "there is no room for one: set TMPDIR to a folder with more space."
            ) from None
        copy.execute("PRAGMA query_only = ON")
        yield copy


def format_version(connection: sqlite3.Connection, path: Path, *, may_be_empty: bool) -> int:
    """Return the file's format, or 0 if it is empty. Refuse other programs' and newer files."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        if not may_be_empty:
            raise ContribotError(f"The database {path} is empty: run `contribot sync PATH` first.")
        return 0
    if application != APPLICATION_ID:
        raise ContribotError(f"{path} is not a Contribot database: name another file with --db.")
    if version > (latest := latest_version()):
        raise ContribotError(
            f"{path} was written by a newer Contribot (format {version}; this one reads up to "
            f"{latest}): upgrade Contribot."
        )
    return int(version)


def _statements(folder: Path) -> Iterator[str]:
    for script in sorted(folder.glob("*.sql")):
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
