"""The profile's first screen: a card that computes only what it shows."""

from bot.core.english import count_of, percent
from bot.reports.items.work_items import items_of
from bot.reports.people.reviews import avatar_of
from bot.reports.profile.breakdowns import languages_in
from bot.reports.profile.citations import latest_of
from bot.reports.profile.scopes import Scope
from bot.reports.profile.sole_areas import sole_areas
from bot.reports.profile.summary import summary_of
from bot.reports.projects.routine_counts import routine_counts
from bot.reports.reader import Reader
from bot.reports.render.phrases import lines_left_out
from bot.reports.work import Totals
from bot.slack.items.item_blocks import item_blocks
from bot.slack.profile.achievements import add_buttons, latest_achievements
from bot.slack.profile.base import ProfileScreen, citation, name_list
from bot.slack.profile.export import export_button
from bot.slack.profile.history import history_screen_for
from bot.slack.profile.projects import leading_projects
from bot.slack.profile.summary import edit_summary_buttons
from bot.slack.runtime.blocks import (
    Block,
    SlackPage,
    context,
    divider,
    escape,
    fields,
    option,
    prose,
    section,
)
from bot.slack.runtime.charts import activity_chart
from bot.slack.runtime.screens import picker, share_button

_LATEST_ITEMS = 3
_MAX_NAMED = 4
_MAX_IMAGE_URL_LENGTH = 3_000


class CardScreen(ProfileScreen):
    name = "card"

    def page(self, reader: Reader, scope: Scope) -> SlackPage:
        work = scope.work
        summary = summary_of(reader, scope, brief=True)
        top = [*self.heading(reader, scope), section(prose(summary), _avatar(reader, scope))]
        leading = leading_projects(reader, scope, self) + latest_achievements(reader, scope, self)
        top += [*leading, divider()] if leading else []
        if work.commits or work.coauthored:
            top.append(
                fields(_statistics(work.totals)) | {"accessory": self._figure_menu(reader, scope)}
            )
        if notes := [*lines_left_out(work.totals), *scope.notes]:
            top.append(context(escape(" ".join(notes))))
        bottom = []
        if lines := _summary_lines(reader, scope):
            bottom.append(section("\n".join(lines)))
        if work.item_commits:
            bottom += [divider(), context("*Latest work*")]
        for item in items_of(reader, work, work.item_commits[: -_LATEST_ITEMS - 1 : -1]):
            bottom += item_blocks(item, self, with_repo=len(work.commits_by_repo) > 1)
        buttons = (
            edit_summary_buttons(reader, scope, self)
            + add_buttons(reader, scope, self)
            + self._export_and_share_buttons(reader)
        )
        bottom += self.footer(reader, scope, *buttons)

        if len(work.by_month) < 2 or not work.item_commits:
            return SlackPage(summary.marked_text, top + bottom)
        by_month = {month: part.totals for month, part in work.by_month.items()}
        chart, text_chart = activity_chart("Work items", by_month)
        return SlackPage(summary.marked_text, [*top, chart, *bottom], [*top, text_chart, *bottom])

    def _figure_menu(self, reader: Reader, scope: Scope) -> Block:
        work, totals = scope.work, scope.work.totals
        counts = {
            ("Features", "kind:feature"): totals.features,
            ("Bugs", "kind:bug"): totals.bugs,
            ("Upkeep", "kind:upkeep"): totals.upkeep,
            ("Reverted", "reverted"): totals.reverted,
            ("Co-authored", "coauthored"): totals.coauthored_commits,
            ("Lines left out", "left out"): totals.excluded_lines,
            ("Highlights", "highlights"): len(work.highlighted_ids),
        }
        options = [option("All commits", "all")]
        options += [option(*choice) for choice, count in counts.items() if count]
        routine = routine_counts(scope.sorted_work(reader))
        options += [option(each.text, f"routine:{each.sort}") for each in routine]
        return picker("Open a figure", history_screen_for(self), "only", options=options)

    def _export_and_share_buttons(self, reader: Reader) -> list[Block]:
        buttons = [export_button(self)]
        if reader.audience.member and reader.audience.channel_id:
            buttons.append(share_button(self))
        return buttons


def _statistics(totals: Totals) -> list[str]:
    share = (
        "none" if totals.feature_share is None else f"*{percent(totals.feature_share)}* features"
    )
    figures = [
        _figure(totals.commits, "commit"),
        _figure(totals.features, "feature"),
        _figure(totals.lines, "line"),
        _figure(totals.bugs, "bug"),
        _figure(totals.active_months, "active month"),
        f"*{totals.upkeep:,}* upkeep" if totals.upkeep else "",
        _figure(totals.coauthored_commits, "co-authored commit") * bool(totals.coauthored_commits),
        f"Feature vs Bugs: {share}",
        f"*{totals.reverted:,}* reverted" if totals.reverted else "",
    ]
    return list(filter(None, figures))


def _figure(number: int, noun: str) -> str:
    return "*" + count_of(number, noun).replace(" ", "* ", 1)


def _summary_lines(reader: Reader, scope: Scope) -> list[str]:
    work = scope.work
    commits = work.commits_by_repo
    repos = sorted(commits, key=lambda each: (-commits[each], reader.repos[each].name))
    sole = [] if scope.person else sole_areas(reader, scope, examples=0)
    starred = work.of_items(work.highlighted_ids)
    lists = {
        "Languages": name_list(list(languages_in(work)), _MAX_NAMED),
        "Repositories": name_list([reader.repos[each].name for each in repos], _MAX_NAMED),
        "Known by one person": name_list([each.area for each in sole], _MAX_NAMED),
        "Highlights": "; ".join(map(citation, latest_of(reader, starred, _LATEST_ITEMS))),
    }
    if scope.kind == "repo":
        del lists["Repositories"]
    return [f"*{title}:* {text}" for title, text in lists.items() if text]


def _avatar(reader: Reader, scope: Scope) -> Block | None:
    url = avatar_of(reader, scope.person) if scope.person else None
    if not url or len(url) > _MAX_IMAGE_URL_LENGTH:
        return None
    return {"type": "image", "image_url": url, "alt_text": "Avatar"}
