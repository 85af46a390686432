"""Load work items in full: their commits, links, kinds and what people decided about them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial
from itertools import chain

from pydantic import BaseModel

from bot.analysis.items.titles import gives_title
from bot.analysis.kinds import UNSURE_BELOW
from bot.core.decisions import Actor, CommitMark
from bot.core.errors import ContribotError
from bot.core.forge_urls import commit_url, pull_label, pull_url
from bot.core.records import Kind, Member
from bot.periods import Period, month_of
from bot.reports.reader import Reader
from bot.reports.releases.shipping import first_releases
from bot.reports.render.streaming import Lazy
from bot.reports.ticket_links import tracker_url
from bot.reports.work import ItemCommits, Work, work_of_people
from bot.store import decisions, items, members, reverts
from bot.store.experts import CommitCredit
from bot.store.items import HeldCommits, ItemCommit, ItemRow
from bot.store.repos import Repo
from bot.store.reverts import Relation

_AI_MARK = "AI-authored"


class Evidence(BaseModel):
    sha: str
    subject: str
    written: datetime
    lines: int
    url: str | None
    # The AI agent that git names as its author.
    ai_agent: str | None = None

    @property
    def ai_mark(self) -> str:
        return _AI_MARK if self.ai_agent is not None else ""


class Related(BaseModel):
    # "reverts", "reverted by", "relands", "relanded by" or, of a revert, "undoes", "undone by".
    relation: str
    title: str
    commit: str
    url: str | None


class Item(BaseModel):
    title: str
    kind: Kind
    # "tag" for a person's decision; otherwise the signal or "model".
    kind_source: str
    # Reads after "because".
    kind_reason: str
    confidence: float
    unsure: bool
    tagged_by: str | None
    repo: str
    # When the last of `commits` was written, and when the item landed.
    month: str
    landed_month: str
    # In a person's report, their own commits and lines.
    commits: list[str]
    lines: int
    evidence: list[Evidence]
    # Hidden people are left out.
    authors: list[str]
    area: str
    grouped_by: str
    pull_number: int | None
    ticket: str
    # The pull request, or failing that the commit that gives the title.
    url: str | None
    reverted: bool
    # "reverted", "partly reverted", "relanded" or empty.
    fate: str
    related: list[Related]
    note: str
    highlight: bool
    withheld: bool
    # Finds the item again after any rebuild or rebase. Buttons hold it.
    ref: str
    # The AI agents that wrote any of `commits`.
    ai_agents: list[str] = []
    # The page of `ticket`, if its tracker's address is set.
    ticket_url: str | None = None
    # The git tag of the first release that held the last of `commits`. Empty if there is none yet.
    release: str = ""
    # "github", "gitlab" and so on, or empty if it is not known.
    forge: str = ""

    @property
    def ai_mark(self) -> str:
        """Return "AI-authored", "partly AI-authored", or "" if no agent wrote a commit."""
        return ai_mark_of([each.ai_agent for each in self.evidence])

    @property
    def label(self) -> str:
        """Return the text of the item's link: `#123`, `!123` or a short SHA."""
        return item_label(self.forge, self.pull_number, cited_sha(self.title, self.evidence))


def ai_mark_of(agents: Sequence[str | None]) -> str:
    """Return an item's mark, given the AI agent, or None, that wrote each of its commits."""
    if all(agent is None for agent in agents):
        return ""
    return f"partly {_AI_MARK}" if None in agents else _AI_MARK


def item_label(forge: str, pull_number: int | None, sha: str) -> str:
    """Return `#123` or `!123` for an item with a pull request, or else the short SHA."""
    return pull_label(forge, pull_number) if pull_number else sha[:7]


def cited_sha(title: str, commits: Sequence[Evidence | ItemCommit]) -> str:
    """Return the SHA to link to: the commit that gave the title, or else the first."""
    if len(commits) == 1:
        return commits[0].sha
    giving = (each for each in commits if gives_title(each.subject, title))
    starting = (each for each in commits if each.subject.startswith(title))
    return next(chain(giving, starting, commits)).sha


def items_of(reader: Reader, work: Work, item_commits: Sequence[ItemCommits]) -> list[Item]:
    """Load some of the work's items in full, in the order given."""
    return load_items(reader, [item[-1].item_id for item in item_commits], work.identity_ids)


def all_items(reader: Reader, name: str | None, period: Period, repo: str | None) -> Lazy[Item]:
    """Return one person's items, or everyone's, newest first."""
    repo_ids = reader.repo_ids(repo)
    if name is None:
        item_ids = items.newest_items(reader.store, repo_ids, *period.bounds(reader.zone))
        return Lazy(item_ids, partial(load_items, reader))
    work = work_of_people(reader, [reader.person_named(name).id], period, repo_ids)
    item_ids = (item[-1].item_id for item in reversed(work.item_commits))
    return Lazy(item_ids, partial(load_items, reader, identity_ids=work.identity_ids))


def load_items(
    reader: Reader, item_ids: Sequence[int], identity_ids: Collection[int] | None = None
) -> list[Item]:
    """Load items in full, in the order given.

    With `identity_ids`, an item lists only those identities' commits, unless it has none of theirs.
    """
    store = reader.store
    commits = items.held_commits(store, item_ids)
    relations = _relations_of(reader, commits)
    commits |= items.held_commits(store, {each.other_item_id for each in relations} - {*commits})
    rows = items.items_by_id(store, commits)
    named = _names_of(reader, {each for held in commits.values() for each in held.person_ids})
    tag_ids = {row.tag_id for row in rows.values() if row.tag_id}
    actors = {tag.id: tag.actor for tag in decisions.by_id(store, tag_ids)}
    names = {actor: name_of_actor(reader, actor) for actor in set(actors.values())}

    related: dict[int, list[Related]] = defaultdict(list)
    for item_id, relation, other_id in relations:
        other = rows[other_id]
        sha = cited_sha(other.title, commits[other_id].all)
        if repo := reader.repos.get(other.repo_id):
            url = item_url(repo, other, sha)
            related[item_id].append(
                Related(relation=relation, title=reader.unnamed(other.title), commit=sha, url=url)
            )

    own_commits = {item_id: commits[item_id].by(identity_ids) for item_id in item_ids}
    last_written: dict[int, dict[str, int]] = defaultdict(dict)
    for item_id, (*_, last) in own_commits.items():
        last_written[rows[item_id].repo_id][last.sha] = last.authored_at
    shipped = {
        repo_id: first_releases(reader, repo_id, written_at)
        for repo_id, written_at in last_written.items()
        if repo_id in reader.repos
    }

    loaded = []
    for row in (rows[item_id] for item_id in item_ids):
        if (repo := reader.repos.get(row.repo_id)) is None:
            continue
        held, own = commits[row.id], own_commits[row.id]
        authors = dict.fromkeys(filter(None, map(named.get, held.person_ids)))
        tagger = names[actors[row.tag_id]] if row.tag_id else None
        loaded.append(
            Item(
                title=reader.unnamed(row.title),
                kind=row.kind,
                kind_source=row.kind_source,
                kind_reason=f"{tagger} tagged it" if tagger else _reason(reader, row),
                confidence=round(row.confidence, 3),
                unsure=row.confidence < UNSURE_BELOW,
                tagged_by=tagger,
                repo=repo.name,
                month=month_of(max(commit.authored_at for commit in own), reader.zone),
                landed_month=row.landed_month,
                commits=[commit.sha for commit in own],
                lines=sum(commit.lines for commit in own),
                evidence=[evidence_of(reader, repo, commit) for commit in own],
                authors=list(authors),
                area=reader.privacy.area(row.area),
                grouped_by=row.grouped_by,
                pull_number=row.pull_number,
                forge=repo.forge,
                ticket=(ticket := reader.unnamed(row.ticket)),
                ticket_url=tracker_url(reader.settings, ticket),
                url=item_url(repo, row, cited_sha(row.title, own)),
                reverted=row.fate == "reverted",
                fate=row.fate,
                related=related[row.id],
                note=reader.unnamed(row.note),
                highlight=row.highlight,
                withheld=row.withheld,
                ref=",".join(dict.fromkeys(each.mark.encode() for each in (own[0], own[-1]))),
                ai_agents=sorted({each.agent for each in own if each.agent is not None}),
                release=shipped[repo.id].get(own[-1].sha, ""),
            )
        )
    return loaded


def _relations_of(reader: Reader, commits: dict[int, HeldCommits]) -> list[Relation]:
    """Return the items' relations. Those of an item with many authors are read once."""
    store = reader.store
    cached: dict[int, list[Relation]] = store.cache_for(_relations_of)
    found = reverts.relations(store, [key for key in commits if not commits[key].has_many_authors])
    for item_id in (key for key in commits if commits[key].has_many_authors):
        if item_id not in cached:
            cached[item_id] = reverts.relations(store, [item_id])
        found += cached[item_id]
    return found


def _names_of(reader: Reader, person_ids: set[int]) -> dict[int, str]:
    """Return these people's names, and perhaps others'. A hidden person's is empty."""
    names: dict[int, str] = reader.store.cache_for(_names_of)
    unread = {each for each in person_ids if each not in names}
    found = reader.people(unread)
    names |= {each: found[each].name if each in found else "" for each in unread}
    return names


def _reason(reader: Reader, row: ItemRow) -> str:
    # A reason quotes a prefix, a label, a branch or single words, so a lone name counts.
    return "of how it is described" if reader.privacy.masks(row.reason) else row.reason


def item_id_of(reader: Reader, ref: str) -> int:
    if (item_id := find_item(reader, ref)) is None:
        raise ContribotError(
            "That work item is not available here any more: its commits may have left the branch. "
            "Open the profile again to see what is there now."
        )
    return item_id


def find_item(reader: Reader, ref: str) -> int | None:
    """Return the id of the item that now holds `ref`'s commits, unless restricted or hidden."""
    store = reader.store
    for mark in map(CommitMark.decode, ref.split(",")):
        item_id = items.item_holding(store, mark)
        if (
            item_id
            and items.items_by_id(store, [item_id])[item_id].repo_id in reader.repos
            and reader.people(items.people_of_items(store, [item_id])[item_id])
        ):
            return item_id
    return None


def name_of_actor(reader: Reader, actor: Actor) -> str:
    return actor.name if actor.name and not is_hidden(reader, actor) else "someone"


def is_hidden(reader: Reader, actor: Actor) -> bool:
    """Return whether the actor is hidden, by their own address or by one that they claimed."""
    if not reader.hidden_emails:
        return False
    own = members.person_ids_of_member(reader.store, Member(actor.id, actor.name, actor.email))
    return actor.email.lower() in reader.hidden_emails or len(reader.people(own)) < len(own)


def item_url(repo: Repo, row: ItemRow, sha: str) -> str | None:
    """Return the URL of the item's pull request or, if it has none, of the commit."""
    if row.pull_number:
        return pull_url(repo.web_url, repo.forge, row.pull_number)
    return commit_url(repo.web_url, repo.forge, sha)


def evidence_of(reader: Reader, repo: Repo, commit: ItemCommit | CommitCredit) -> Evidence:
    return Evidence(
        sha=commit.sha,
        subject=reader.unnamed(commit.subject),
        written=datetime.fromtimestamp(commit.authored_at, reader.zone),
        lines=commit.lines,
        url=commit_url(repo.web_url, repo.forge, commit.sha),
        ai_agent=commit.agent,
    )
