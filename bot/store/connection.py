"""Open the database, run transactions, and turn SQLite's errors into clear messages."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json

from bot.core.errors import ContribotError
from bot.store.files import connect_read_only, is_in_use, is_writable
from bot.store.migrations import bring_up_to_date, format_version, latest_version, migrated_copy

if TYPE_CHECKING:
    from sqlite_utils import Database

_BUSY_SECONDS = 30
# For RETURNING and MATERIALIZED.
_OLDEST_SQLITE = (3, 35)

Parameters = Sequence[object] | Mapping[str, object]


class Store:
    """One connection to the database, for one thread."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.connection = connection
        # Results that hold until the current snapshot ends. None outside one, and while writing.
        self.snapshot_cache: dict[object, dict[Any, Any]] | None = None

    @cached_property
    def db(self) -> "Database":
        """Return the sqlite-utils view of this connection.

        Importing it would take a tenth of a small sync, so what every sync runs uses plain SQL.
        """
        from sqlite_utils import Database

        return Database(self.connection, execute_plugins=False)

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        values = dict(parameters) if isinstance(parameters, Mapping) else parameters
        return self.connection.execute(sql, values)

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(sql, rows)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Return the first column of the first row, or None."""
        row = self.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    def many_rows(
        self, columns: Sequence[str], source: str, parameters: Parameters = ()
    ) -> Iterator[tuple[Any, ...]]:
        """Return the rows of `SELECT columns source`, in no set order. Blobs are not supported.

        Use it for thousands of rows. A cursor releases the GIL for every row, and beside a busy
        thread waits milliseconds to get it back. This releases it once, and equal short texts
        become one object.
        """
        return zip(*self.many_columns(columns, source, parameters), strict=True)

    def many_columns(
        self,
        columns: Sequence[str],
        source: str,
        parameters: Parameters = (),
        *,
        seldom_equal: Sequence[str] = (),
    ) -> list[list[Any]]:
        """Return the result of `many_rows` as one list for each column.

        No time is spent looking for equal texts in the columns that are `seldom_equal`.
        """
        arrays = ", ".join(f"json_group_array({column})" for column in columns)
        encoded = self.execute(f"SELECT {arrays} {source}", parameters).fetchone()
        return [
            from_json(array, cache_strings=column not in seldom_equal)
            for column, array in zip(columns, encoded, strict=True)
        ]

    def cache_for(self, owner: object) -> dict[Any, Any]:
        """Return a dictionary that lasts until the snapshot ends or, outside one, an empty one."""
        return {} if self.snapshot_cache is None else self.snapshot_cache.setdefault(owner, {})

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", [key])

    def set_meta(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])

    def tune_for_bulk_writes(self) -> None:
        """Make writes faster. A power cut may then lose the last sync, but corrupts nothing."""
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA cache_size = -48000")
        self.execute("PRAGMA wal_autocheckpoint = 16000")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Run a transaction that holds the write lock from its start. Keep it short."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Run a transaction in which every read sees the same state. Never write inside one."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        connection = self.connection
        if connection.in_transaction:
            yield
            return
        connection.execute(begin)
        self.snapshot_cache = {} if begin == "BEGIN" else None
        try:
            with connection:
                yield
        finally:
            self.snapshot_cache = None


def as_list(values: Iterable[object]) -> str:
    """Return a parameter for `IN (SELECT value FROM json_each(?))`, with any number of values."""
    return json.dumps(list(values))


@contextmanager
def open_store(path: Path, *, create: bool = False) -> Iterator[Store]:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise ContribotError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Contribot needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later: install it with a newer Python."
        )
    if not path.exists():
        if not create:
            raise ContribotError(
                f"There is no database at {path}: run `contribot sync PATH` first, "
                "or name the file with --db."
            )
        _create_private_file(path)
    with explaining_failures(path), _connect(path, create) as connection:
        connection.execute("PRAGMA journal_size_limit = 67108864")
        connection.execute("PRAGMA recursive_triggers = ON")
        yield Store(path, connection)


@contextmanager
def _connect(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    """Yield a connection in the latest format. A file that may not be written is left as it is."""
    may_write = is_writable(path)
    # While another process has it open, SQLite needs no new file, and reads or writes as it may.
    with (
        closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None))
        if may_write or is_in_use(path)
        else connect_read_only(path)
    ) as connection:
        if may_write:
            bring_up_to_date(connection, path, create=create)
        elif (version := format_version(connection, path, may_be_empty=create)) < latest_version():
            with migrated_copy(connection, version) as copy:
                yield copy
            return
        yield connection


def _create_private_file(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError as error:
        raise ContribotError(
            f"Cannot create {path} ({error.strerror}): choose another place with --db."
        ) from None


@contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if sentence := _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise ContribotError(sentence.format(path=path)) from error
        raise


_FAILURES = {
    sqlite3.SQLITE_NOTADB: "{path} is not a Contribot database: name another file with --db.",
    sqlite3.SQLITE_CORRUPT: (
        "{path} is damaged: stop `contribot serve` and run `contribot restore BACKUP` with your "
        "latest backup."
    ),
    sqlite3.SQLITE_FULL: (
        "The disk that holds {path} is full: free some space and try again; nothing saved "
        "earlier is lost."
    ),
    sqlite3.SQLITE_IOERR: (
        "The disk that holds {path} failed or is full: check it and try again; nothing saved "
        "earlier is lost."
    ),
    sqlite3.SQLITE_CANTOPEN: (
        "Cannot open {path}: check that it is a file and that you may write to it and its folder."
    ),
    sqlite3.SQLITE_READONLY: "Cannot write to {path}: check its permissions and its folder's.",
    sqlite3.SQLITE_BUSY: "Another program is holding {path}: close it and try again.",
}
