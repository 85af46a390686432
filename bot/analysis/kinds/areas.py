"""Tell a prefix that names a part of the product from a type that is spelled the same."""

from collections.abc import Iterable, Sequence

from bot.analysis.commits.paths import role_of
from bot.analysis.kinds.diff_features import MAX_FILES
from bot.analysis.kinds.prefixes import Label, read_labels, read_type
from bot.analysis.patterns import word_set
from bot.core.records import FileChange

# Others, such as `style:` and `perf:`, are types even among areas, unless a path has their name.
_USUAL_AREAS = word_set("build feature features release test testing")
_MIN_AREA_SUBJECTS = 5
# Even where most subjects name areas, some contributors write `fix:`.
_MIN_AREAS_PER_TYPE = 4


def prefixes_are_areas(subjects: Iterable[str]) -> bool:
    """Return whether these subjects start with areas, as in `parser:`, far more than with types."""
    areas = types = 0
    for subject in subjects:
        if declared := read_type(subject):
            types += not declared.may_be_area
        else:
            areas += any(label.form == "name" for label in read_labels(subject))
    return areas >= max(_MIN_AREA_SUBJECTS, _MIN_AREAS_PER_TYPE * types)


def may_name_area(subject: str) -> bool:
    return (declared := read_type(subject)) is not None and declared.may_be_area


def names_area(label: Label, files: Sequence[FileChange], among_areas: bool) -> bool:
    """Return whether a label such as `build:` names the part of the product that was changed.

    Most of the change must be product code, and either that code lies in a folder or file of this
    name, or the subjects around it name areas.
    """
    if not label.may_be_area:
        return False
    name = label.name.lower()
    among_areas = among_areas and name in _USUAL_AREAS
    balance = 0
    for path, added, deleted in files[:MAX_FILES]:
        role = role_of(path)
        if role == "source":
            is_named = among_areas or name in path.lower().rpartition(".")[0].split("/")
            balance += (added + deleted) * (1 if is_named else -1)
        # Tests and docs come with any change, and count against it only when they are its subject.
        elif role not in ("tests", "docs") or role[:3] == name[:3]:
            balance -= added + deleted
    return balance > 0
