"""Every column that can hold text is accounted for, so that a new one cannot escape `forget`."""

from bot.store import open_store

# Rewritten, deleted or derived again by `forget`. Extend `bot.store.erasure` before this list.
SCRUBBED = {
    "accounts": "login name avatar_url",
    "batch_shapes": "counts",
    "batch_topics": "topic",
    "claim_owners": "member_id",
    "commit_details": "body files name_parts",
    "commit_search": "words",
    "commits": "fingerprint subject",
    "copy_sources": "source",
    "decision_commits": "fingerprint",
    "decision_identities": "name email",
    "decisions": "value actor actor_name actor_email undone_by",
    "deliveries": "place channel_id backdrop opened_by",
    "digest_commits": "fingerprint place",
    "credits": "facets item_title item_area",
    "entries": "imported_to",
    "file_contents": "path",
    "identities": "key name email",
    "item_edits": "title note",
    "item_shapes": "components",
    "item_tickets": "keys",
    "items": "title reason ticket branch labels area",
    "logins": "email login",
    "mailmap": "name email commit_name commit_email",
    "note_subscriptions": "member_id",
    "people": "key name emails",
    "person_terms": "term",
    "places": "place",
    "posts": "people",
    "pulls": "record description",
    "renames": "old_path new_path",
    "rewrites": "key text reason",
    "slack_members": "id name email",
    "summary_tickets": "key",
    "subscriptions": "subscriber changed_by",
    "user_group_members": "member_id",
    "tickets": "title url type description",
}
# Left as they are, and listed in docs/privacy.md: they name repositories, folders and teams.
OF_REPOSITORIES = {
    "deliveries": "subscription",
    "former_names": "name",
    "forge_repos": "problem",
    "releases": "name",
    "orgs": "name include exclude error",
    "repos": "name source web_url attributes error notice",
    "subscriptions": "team name repo_patterns",
    "tickets": "key parent milestone",
    "trackers": "state problem",
    "user_group_handles": "handle group_id",
    "user_groups": "id handle name",
}
IMPERSONAL = {
    "accounts": "forge",
    "batch_topics": "sort commit_ids",
    "batches": "month state recipe",
    "blames": "target",
    "commits": "sha parents coauthor_ids undo_clue gap",
    "credits": "item_kind",
    "decision_commits": "sha",
    "decisions": "action role",
    "deliveries": "month token decisions_seen",
    "digest_commits": "sha month kind kind_source fate",
    "entries": "via undoes",
    "file_contents": "language entry_kind",
    "forge_repos": "state",
    "forgotten": "hash",
    "habit_comparisons": "first_ids second_ids",
    "ignored_commits": "sha",
    "item_edits": "kind",
    "item_fates": "fate",
    "items": "kind kind_source grouped_by",
    "logins": "forge",
    "meta": "key value",
    "model_requests": "day",
    "orgs": "forge",
    "places": "problem",
    "posted_credits": "month kind fate",
    "posts": "state ts",
    "pulls": "merge_sha",
    "releases": "sha base_sha other_shas",
    "repos": "forge head shallow_edge timezone tags_hash",
    "reversals": "role",
    "slack_reads": "list problem",
    "stale_months": "month",
    "subscriptions": "channel_id repo_ids at timezone first_month state every covers_from skipped",
    "tickets": "tracker",
    "trackers": "name",
    "user_group_members": "group_id",
}


def test_each_text_column_is_scrubbed_or_declared(tmp_path):
    with open_store(tmp_path / "new.db", create=True) as store:
        found = store.column(
            "SELECT t.name || '.' || c.name FROM pragma_table_list t, pragma_table_info(t.name) c "
            "WHERE t.type IN ('table', 'virtual') AND t.name NOT LIKE 'sqlite%' "
            "AND c.type NOT IN ('INTEGER', 'REAL')"
        )
    declared = [
        f"{table}.{column}"
        for group in (SCRUBBED, OF_REPOSITORIES, IMPERSONAL)
        for table, columns in group.items()
        for column in columns.split()
    ]
    assert sorted(found) == sorted(declared)
