"""The words and emoji that declare a kind in a subject's prefix."""

import re
from functools import lru_cache

from bot.analysis.kinds.translations import translated_type
from bot.analysis.patterns import word_set
from bot.core.records import Kind


def by_word(feature: str, bug: str, upkeep: str) -> dict[str, Kind]:
    """Map each of the space-separated words to its kind."""
    lists: dict[Kind, str] = {"feature": feature, "bug": bug, "upkeep": upkeep}
    return {word: kind for kind, words in lists.items() for word in words.split()}


KIND_WORDS = by_word(
    feature="feat feature features enh enhance enhancement improvement perf performance",
    bug="fix fixes fixed bug bugs bugfix bugfixes hotfix",
    upkeep="""chore chores doc docs documentation test tests testing ci cicd build style lint
        refactor refactoring refact cleanup maint maintenance deps dependencies release revert
        housekeeping typo""",
)
# In lower case these are as likely to name a part of the product.
_CAPITALS = by_word(
    feature="FEA IMP OPTIM",
    bug="BF",
    upkeep="MNT TST BLD STY CLN REF RF REL TYP DEV UT NFC",
)
EMOJI_KINDS = by_word(
    feature="✨ :sparkles: 🆕 :new: ⚡ :zap: 🚸 :children_crossing:",
    bug="🐛 :bug: 🐞 🚑 :ambulance: 🩹 :adhesive_bandage:",
    upkeep="""📝 :memo: 📚 :books: 📖 :book: ♻ :recycle: ✅ :white_check_mark: 🧪 :test_tube:
        🎨 :art: 🔥 :fire: 💚 :green_heart: 👷 :construction_worker: ⬆ :arrow_up: ⬇ :arrow_down:
        📌 :pushpin: ➕ :heavy_plus_sign: ➖ :heavy_minus_sign: 🔧 :wrench: 🔨 :hammer:
        🔖 :bookmark: 🚨 :rotating_light: ✏ :pencil2: 🚚 :truck: ⏪ :rewind: 💡 :bulb:
        🙈 :see_no_evil: ⚰ :coffin: 🧹 :broom:""",
)
# `fix(ci):` fixes no behaviour of the product, and update bots write `fix(deps):`.
_UPKEEP_SCOPE = re.compile(r"deps(-dev)?|ci|docs?|tests?|lint|readme|typos?", re.I)
# What `New feature`, `Bug-fix`, `CI/CD` and `BUG/MINOR` have besides a type's letters.
_QUALIFIERS = re.compile(r"(?i:^new |(?<=^bug)[ -](?=fix)|(?<=^hot)[ -](?=fix))|/[A-Z]+$")
# Types that are also usual names for a part of a product, as in `build: add a --platform flag`.
POSSIBLE_AREAS = word_set("""
    build ci deps dependencies doc docs documentation feature features lint maintenance perf
    performance release style test testing tests dev ref rel rf
""")


@lru_cache(maxsize=4096)
def kind_of_type(name: str, scope: str = "") -> Kind | None:
    """Return the kind that a prefix's name declares: `fix`, `Bug Fix`, `BUG/MINOR`, `修复`."""
    word = _QUALIFIERS.sub("", name)
    lowered = word.lower()
    kind = KIND_WORDS.get(lowered) or _CAPITALS.get(word) or translated_type(lowered)
    return "upkeep" if kind and _UPKEEP_SCOPE.fullmatch(scope) else kind
