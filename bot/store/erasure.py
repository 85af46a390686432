"""Rewrite what is stored so that it names no forgotten person. Every step can be repeated."""

import json
from collections.abc import Collection, Iterator

from bot.analysis.items.reverts import commit_revert_key
from bot.core.decisions import ABOUT_A_PROFILE, WRITTEN
from bot.core.errors import ContribotError
from bot.core.fingerprints import commit_fingerprint, identity_key, short_hash
from bot.core.records import Identity
from bot.store import (
    commits,
    copies,
    decisions,
    descriptions,
    file_contents,
    members,
    narratives,
    people,
    pull_requests,
    renames,
    repos,
    search_index,
    slack_directory,
    teams,
)
from bot.store.commits import StoredCommit
from bot.store.connection import Store, as_list
from bot.store.forgotten import Forgotten

# The key in `meta` that is set while commits may still name a forgotten person.
UNFINISHED = "forgetting"

_COMMITS_PER_TRANSACTION = 1_000
_AMONG = "IN (SELECT value FROM json_each(?))"
# Columns that hold a Slack id or a login name in the terminal.
_ACTOR_COLUMNS = (
    ("decisions", "actor"),
    ("decisions", "undone_by"),
    ("subscriptions", "subscriber"),
    ("subscriptions", "changed_by"),
    ("deliveries", "opened_by"),
)
_MEMBER_ROWS = (
    ("note_subscriptions", "member_id"),
    ("places", "place"),
    ("claim_owners", "member_id"),
    ("slack_members", "id"),
    ("user_group_members", "member_id"),
)


def erase_identities(store: Store, forgotten: Forgotten) -> None:
    """Replace forgotten identities with pseudonyms. Their ids and their credits stay."""
    for identity_id, identity in people.all_identities(store).items():
        if (pseudonym := forgotten.pseudonym_of(identity)) == identity:
            continue
        keys = [identity_key(identity), identity_key(pseudonym)]
        store.execute(
            "UPDATE identities SET key = ?, name = ?, email = ? WHERE id = ?",
            [keys[1], *pseudonym, identity_id],
        )
        for table, column in (("posts", "people"), ("deliveries", "backdrop")):
            store.execute(
                f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) "
                f"WHERE instr({column}, ?1)",
                keys,
            )
    for repo in repos.all_repos(store, removed_too=True):
        kept = [each for each in repos.mailmap(store, repo.id) if not forgotten.number_in(each)]
        repos.replace_mailmap(store, repo.id, kept)
    store.set_meta("people_named_from", None)


def erase_from_decisions(store: Store, forgotten: Forgotten, emails: Collection[str]) -> None:
    """Remove forgotten people's names from decisions, and keep the decisions that they made.

    `emails` are the person's own addresses, where still known.
    """
    actors = store.execute("SELECT DISTINCT actor, actor_name, actor_email, role FROM decisions")
    theirs = {
        actor
        for actor, name, email, role in actors.fetchall()
        if (email and (email.lower() in emails or forgotten.number_of(Identity("", email))))
        or (role == "terminal" and forgotten.redact(f"@{name}") != f"@{name}")
    }
    theirs.update(
        each.member_id
        for each in members.address_states(store)
        if each.action == "link" and each.email in emails
    )
    theirs.update(
        each.value
        for each in decisions.by_action(store, ["hide", "unhide"], undone_too=True)
        if any(not name and email in emails for name, email in each.identities)
    )
    theirs.update(slack_directory.forgotten_member_ids(store, forgotten))
    theirs.update(e.id for e in slack_directory.all_members(store) if e.email in emails)
    _erase_members(store, theirs - {""})
    slack_directory.redact_names(store, forgotten)
    teams.erase_people(store, lambda entry: entry in theirs or forgotten.redact(entry) != entry)
    _erase_profile_decisions(store, forgotten)
    for name, email in store.execute(
        "SELECT DISTINCT name, email FROM decision_identities"
    ).fetchall():
        identity = Identity(name, email)
        if (pseudonym := forgotten.pseudonym_of(identity)) != identity or email.lower() in emails:
            store.execute(
                "DELETE FROM claim_owners WHERE decision_id IN "
                "(SELECT decision_id FROM decision_identities WHERE email = ?)",
                [email],
            )
            store.execute(
                "UPDATE decision_identities SET name = '', email = ? WHERE name = ? AND email = ?",
                ["" if pseudonym == identity else pseudonym.email, name, email],
            )
    written = store.execute(
        f"SELECT id, value FROM decisions WHERE action {_AMONG}", [as_list(WRITTEN)]
    )
    store.execute_many(
        "UPDATE decisions SET value = ? WHERE id = ?",
        [(forgotten.redact(value), each) for each, value in written.fetchall()],
    )
    decisions.reattach_all(store)


def _erase_profile_decisions(store: Store, forgotten: Forgotten) -> None:
    """Delete forgotten people's achievements and summaries, which describe nothing but them."""
    theirs = [
        each.id
        for each in decisions.by_action(store, ABOUT_A_PROFILE, undone_too=True)
        if any(map(forgotten.number_of, each.identities))
    ]
    naming = ("decision_identities", "decision_commits", "project_text_repos", "summary_tickets")
    for table, column in (*((each, "decision_id") for each in naming), ("decisions", "id")):
        store.execute(f"DELETE FROM {table} WHERE {column} {_AMONG}", [as_list(theirs)])


def _erase_members(store: Store, member_ids: Collection[str]) -> None:
    ids = [as_list(member_ids)]
    store.execute(
        f"UPDATE decisions SET actor_name = '', actor_email = '' WHERE actor {_AMONG}", ids
    )
    about_them = store.column(
        "UPDATE decisions SET value = '' WHERE id IN (SELECT decision_id FROM decision_identities) "
        f"AND value {_AMONG} RETURNING id",
        ids,
    )
    # An address that they only claimed may be someone else's, so it is deleted but not hashed.
    store.execute(
        "DELETE FROM decision_identities WHERE decision_id IN "
        f"(SELECT id FROM decisions WHERE id {_AMONG} AND action IN ('claim', 'refuse_claim'))",
        [as_list(about_them)],
    )
    for table, column in _ACTOR_COLUMNS:
        store.execute(f"UPDATE {table} SET {column} = '' WHERE {column} {_AMONG}", ids)
    notes = f"SELECT id FROM deliveries WHERE place {_AMONG}"
    for table in ("posts", "digest_commits"):
        store.execute(f"DELETE FROM {table} WHERE delivery_id IN ({notes})", ids)
    for table, column in (*_MEMBER_ROWS, ("deliveries", "place")):
        store.execute(f"DELETE FROM {table} WHERE {column} {_AMONG}", ids)


def erase_from_commits(store: Store, forgotten: Forgotten) -> None:
    """Remove forgotten people's names from commits, pull requests and descriptions.

    The months that change are marked stale. The caller holds the sync lock.
    """
    for batch in _all_commits(store):
        changed = []
        for stored in batch:
            commit = forgotten.redact_commit(stored.commit)
            fingerprint = commit_fingerprint(
                commit.author.email, commit.authored_at, commit.subject
            )
            if commit != stored.commit or fingerprint != stored.fingerprint:
                changed.append((stored._replace(commit=commit, fingerprint=fingerprint), stored))
        if changed:
            with store.writing():
                for after, _ in changed:
                    _rewrite(store, after)
                _replace_fingerprints(
                    store, {old.fingerprint: new.fingerprint for new, old in changed}
                )
    descriptions.erase_from_descriptions(store, forgotten)
    imported = store.execute("SELECT commit_id, imported_to FROM entries WHERE imported_to != ''")
    if named := [each for each, folder in imported if forgotten.redact(folder) != folder]:
        with store.writing():
            commits.mark_rewritten(store, named)
    for repo_id, number, record in store.execute(
        "SELECT repo_id, number, record FROM pulls"
    ).fetchall():
        fields = json.loads(record)
        title, branch, labels, issue_labels = fields[1:5]
        fields[1:3] = map(forgotten.redact, (title, branch))
        fields[3:5] = (list(map(forgotten.redact, each)) for each in (labels, issue_labels))
        fields[7:8] = ([k for k in keys if forgotten.redact(k) == k] for keys in fields[7:8])
        if fields != json.loads(record):
            with store.writing():
                store.execute(
                    "UPDATE pulls SET record = ? WHERE repo_id = ? AND number = ?",
                    [json.dumps(fields, separators=(",", ":")), repo_id, number],
                )
                pull_requests.mark_months_stale(store, repo_id, [fields[5]])


def _all_commits(store: Store) -> Iterator[list[StoredCommit]]:
    last = commits.count_commits(store)
    for first in range(1, last + 1, _COMMITS_PER_TRANSACTION):
        yield commits.commits_by_id(store, range(first, first + _COMMITS_PER_TRANSACTION))


def _rewrite(store: Store, stored: StoredCommit) -> None:
    commit = stored.commit
    topic = short_hash(commit_revert_key(commit))
    store.execute(
        "UPDATE commits SET fingerprint = ?, subject = ?, topic = ?, utc_offset = ? WHERE id = ?",
        [stored.fingerprint, commit.subject, topic, commit.utc_offset, stored.id],
    )
    store.execute(
        "UPDATE commit_details SET body = ?, files = ?, name_parts = ? WHERE commit_id = ?",
        [
            commit.body,
            commits.encode_files(commit.files),
            commits.searched_parts(commit),
            stored.id,
        ],
    )
    file_contents.replace(store, {stored.id: commit.contents})
    renames.replace(store, {stored.id: commit.renames})
    copies.refresh_sources(store, stored.id)
    commits.mark_rewritten(store, [stored.id])


def _replace_fingerprints(store: Store, renamed: dict[str, str]) -> None:
    """Replace old fingerprints with new ones in decisions, digests and pull requests.

    A fingerprint is an unsalted hash of its author's address, so it changes with the author.
    """
    old = [as_list(renamed)]
    for table in ("decision_commits", "digest_commits"):
        held = f"SELECT DISTINCT fingerprint FROM {table} WHERE fingerprint {_AMONG}"
        store.execute_many(
            f"UPDATE {table} SET fingerprint = ? WHERE fingerprint = ?",
            [(renamed[each], each) for each in store.column(held, old)],
        )
    marks = store.execute(
        "SELECT json_extract(m.value, '$[1]'), repo_id, number "
        "FROM pulls, json_each(record, '$[6]') m "
        "WHERE json_extract(m.value, '$[1]') IN (SELECT value FROM json_each(?))",
        old,
    )
    store.execute_many(
        "UPDATE pulls SET record = replace(record, ?, ?) WHERE repo_id = ? AND number = ?",
        [(mark, renamed[mark], *pull_key) for mark, *pull_key in marks.fetchall()],
    )


def subjects_with(store: Store, word: str) -> list[str]:
    """Return the subjects that contain the word, even inside a longer one. Merges are left out."""
    query = "SELECT subject FROM commits WHERE subject LIKE ? AND NOT instr(parents, ' ')"
    return store.column(query, [f"%{word}%"])


def purge_deleted_text(store: Store) -> None:
    """Empty the caches, then rewrite the file and its log, in which deleted text lingers."""
    with store.writing():
        narratives.clear_rewrites(store)
        search_index.rewrite_index(store)
    store.execute("PRAGMA secure_delete = ON")
    store.execute("VACUUM")
    if store.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise ContribotError(
            f"Another program keeps reading {store.path}, so erased text may remain in the file: "
            "close it, then run the same command again."
        )
