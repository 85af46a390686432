"""Stop following a repository. Decisions name commits, so they return when it does."""

from bot.settings import Settings
from bot.sources.git.mirror import remove_mirror
from bot.store import Store, batches, projects, pull_requests, releases, repos
from bot.sync.fetching import mirror_folder
from bot.sync.progress import Progress
from bot.sync.publication import Publication
from bot.sync.reanalyse import refresh_stale, sync_lock
from bot.sync.releases import OUTDATED
from bot.sync.tickets import drop_unneeded_tickets


def finish_removals(store: Store, settings: Settings, progress: Progress) -> None:
    """Delete the mirrors and the work of the repositories that are marked removed.

    The mark alone already hides them from readers. The caller holds the lock on sources. Every sync
    calls this, so a crash leaves nothing behind.
    """
    removed = [repo for repo in repos.all_repos(store, removed_too=True) if repo.removed]
    for repo in removed:
        if repo.is_mirrored:
            remove_mirror(mirror_folder(settings, repo.source))
    holding = [repo for repo in removed if repo.head or pull_requests.has_pulls(store, repo.id)]
    if not holding:
        return
    with sync_lock(store, progress), Publication(store, settings) as publication:
        for repo in holding:
            # The publication hands each shared commit to the next repository that has it.
            for month in batches.live_batches(store, repo.id):
                publication.stage(repo, month, [])
        with publication.publishing():
            for repo in holding:
                repos.replace_mailmap(store, repo.id, [])
                repos.update_repo(
                    store, repo.id, head="", synced_at=None, error="", notice="", tags_hash=OUTDATED
                )
                releases.replace_releases(store, repo.id, kept_names=())
                pull_requests.drop_pulls(store, repo.id)
                if not repo.restrictions_in(settings):
                    projects.drop_text_repo(store, repo.id)
            drop_unneeded_tickets(store, settings)
    refresh_stale(store, settings)
