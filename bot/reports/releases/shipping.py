"""Find the release that first shipped a commit, and the commits that a release brought."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from itertools import accumulate

from bot.core.versions import Version, version_of
from bot.reports.reader import Reader
from bot.store import releases
from bot.store.network import paths_of
from bot.store.releases import BEFORE_ALL, PlacedCommit, ReleaseRow
from bot.store.repos import Repo

_DAY = 86_400
# A package with no release for this long is taken to ship with the repository as a whole.
_MAX_IDLE_SECONDS = 365 * _DAY


def version_in(tag: str) -> Version:
    """Return the version that a stored release's tag names."""
    return version_of(tag) or Version("", (), False)


def package_of(repo: Repo, tag: str) -> str:
    """Return the package that a release's tag names, or "" if it is the repository itself."""
    package = version_in(tag).package
    return "" if _folder_of(package) == _folder_of(repo.name) else package


def may_name(reader: Reader, tag: str) -> bool:
    """Return whether the tag neither names a hidden person nor gives away a withheld title."""
    return reader.privacy.may_describe(tag) and not reader.privacy.masks(tag)


def first_releases(reader: Reader, repo_id: int, written_at: Mapping[str, int]) -> dict[str, str]:
    """Return by SHA the tag of the release that first shipped each commit, if one may be named.

    `written_at` has the commits' author times, by SHA.
    """
    tags = shipping_in(reader, repo_id).first_releases(written_at)
    named = {tag for tag in set(tags.values()) if tag and may_name(reader, tag)}
    return {sha: tag for sha, tag in tags.items() if tag in named}


def shipping_in(reader: Reader, repo_id: int) -> "Shipping":
    cached: dict[int, Shipping] = reader.store.cache_for(Shipping)
    if repo_id not in cached:
        cached[repo_id] = Shipping(reader, repo_id)
    return cached[repo_id]


class Shipping:
    """One repository's releases, each package's apart."""

    def __init__(self, reader: Reader, repo_id: int) -> None:
        self._store, self._repo = reader.store, reader.repos[repo_id]
        self._by_package: dict[str, list[ReleaseRow]] = defaultdict(list)
        for release in releases.releases_of(self._store, [repo_id]):
            self._by_package[package_of(self._repo, release.name)].append(release)
        # For each release, how far it or an earlier one of its package reaches.
        self._reach = {
            package: list(accumulate((each.base for each in series), max))
            for package, series in self._by_package.items()
        }
        self._by_folder = {_folder_of(package): package for package in self._reach if package}
        self._other_shas = cache(partial(releases.other_shas, self._store))

    def first_releases(self, written_at: Mapping[str, int]) -> dict[str, str]:
        """Return by SHA the tag of the first release of each commit's package that holds it."""
        if not self._reach:
            return {}
        commits = releases.placed_commits(self._store, self._repo.id, written_at)
        packages = self._packages_of(commits)
        return {
            each.sha: self._first_release(each, packages[each.id], written_at[each.sha])
            for each in commits
        }

    def _first_release(self, commit: PlacedCommit, package: str, written_at: int) -> str:
        if not (series := self._by_package.get(package)):
            return ""
        reaching = bisect_left(self._reach[package], commit.place)
        # A release branch may have shipped it sooner.
        since = bisect_left(series, written_at - _DAY, key=lambda each: each.released_at)
        for release in series[since:reaching]:
            if commit.sha in self._other_shas(release):
                return release.name
        return series[reaching].name if reaching < len(series) else ""

    def brought_by(self, release: ReleaseRow) -> list[PlacedCommit]:
        """Return the landed commits that the release holds and no lower version held before it.

        A final release also brings what its prereleases held.
        """
        package = package_of(self._repo, release.name)
        earlier = [
            each
            for each in self._by_package[package]
            if each.released_at <= release.released_at
            and _version_order(each) < _version_order(release)
            and (version_in(release.name).is_prerelease or not version_in(each.name).is_prerelease)
        ]
        after = max((each.base for each in earlier), default=BEFORE_ALL)
        held = releases.commits_between(self._store, self._repo.id, after, release.base)
        for sha in self._other_shas(release):
            commit = releases.placed_commit(self._store, self._repo.id, sha)
            held += [commit] if commit and commit.place > max(after, release.base) else []
        shipped = set[str]().union(*map(self._other_shas, earlier))
        new = [commit for commit in held if commit.sha not in shipped]
        packages = self._packages_of(new)
        # A package need not be named after its folder.
        return [commit for commit in new if packages[commit.id] == package] or new

    def _packages_of(self, commits: Iterable[PlacedCommit]) -> dict[int, str]:
        """Return for each commit the package whose folder holds most of its files, or ""."""
        landed_at = {commit.id: commit.landed_at for commit in commits}
        if len(self._reach) == 1:
            return dict.fromkeys(landed_at, next(iter(self._reach)))
        found = dict.fromkeys(landed_at, "")
        for commit_id, paths in paths_of(self._store, landed_at):
            votes = Counter(self._package_at(path, landed_at[commit_id]) for path in paths)
            found[commit_id] = max(sorted(votes), key=votes.__getitem__, default="")
        return found

    def _package_at(self, path: str, time: int) -> str:
        for folder in path.lower().split("/")[:-1]:
            if package := self._by_folder.get(folder):
                is_idle = time - self._by_package[package][-1].released_at > _MAX_IDLE_SECONDS
                return "" if is_idle else package
        return ""


def _folder_of(package: str) -> str:
    return package.rpartition("/")[2].lower()


def _version_order(release: ReleaseRow) -> tuple[tuple[int, ...], bool, int]:
    version = version_in(release.name)
    return version.numbers, not version.is_prerelease, release.released_at
