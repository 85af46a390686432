"""The classes of words by which the checker tells free wording from a new fact."""

from bot.analysis.patterns import word_set
from bot.analysis.projects.word_lists import FUNCTION_WORDS, PRAISE

_COUNTING = (
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""",
    # "Second" is also a unit of time.
    "zeroth first - third fourth fifth sixth seventh eighth ninth tenth",
)
NUMBERS = {word: str(n) for words in _COUNTING for n, word in enumerate(words.split())}
# These may stand only where the evidence has the same word. By the reason for dropping.
GUARDED = {
    "number": word_set(
        """thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen
        half halved halving twice double doubled doubling triple tripled quarter tenfold percent"""
    ),
    "whose work": word_set(
        """he she his her him hers himself herself we our my you your led leader spearheaded
        oversaw overseeing architect mentor mentored mentoring coordinated coordinating supervised
        directed headed championed team teammate colleague coworker collaborated collaborating
        collaboration collaborator jointly partnered reviewed reviewer helped assisted assistance
        alone solely sole handedly singlehandedly personally unaided maintainer contributor
        contributed contribution community volunteer researcher engineer developer author intern
        newcomer designer stakeholder staff someone somebody others behalf asked suggested
        suggestion proposed proposal idea feedback advice urging complained complaint"""
    ),
    "unstated benefit": word_set(
        """customer revenue downtime uptime outage incident adoption satisfaction confusion
        overhead footprint burden effort risk bandwidth maintainable maintainability readable
        readability productivity"""
    ),
    "praise": PRAISE
    | word_set(
        """best greatest biggest largest busiest finest major breakthrough important critical
        essential masterful masterly skilful skillful skill thorough comprehensive clever careful
        superior sophisticated extensive huge quality perfect strong heroic exemplary flawless
        impeccable immaculate polished neat nice slick smart ingenious inspired thoughtful deft
        adept expert painstaking rigorous ambitious bold landmark milestone standout stunning
        striking splendid terrific magnificent marvelous extraordinary tremendous massive vast
        dramatic dramatically groundbreaking pioneering welcome praiseworthy laudable admirably
        commendably remarkably superbly impeccably craftsmanship diligence highly truly unmatched
        unrivaled mastery flair finesse talent brilliance elegance ingenuity
        sleek lovely delightful"""
    ),
}
GUARDED_PHRASES = {
    "whose work": r"\b(?:at (?:the )?[\w' ]{0,30}request|(?:requested|reported|written|led) by"
    r"|with (?:the )?help|(?:got|some|after) help from|guidance (?:from|of)"
    r"|work(?:ed|ing) with|paired with|took over|handed (?:over|off)"
    r"|(?:by|from|of) (?:an? |several |many )?users?\b(?![ -]\w)|users?'? (?:request|report))",
    "praise": r"\b(?:(?:well|much|best|world|cutting)-\w+|top-(?:notch|tier)|first-(?:rate|class)"
    r"|long-(?:awaited|overdue)|state-of-the-art|the most \w+)",
}
# A word before the bar may stand only if the evidence has one of its line, from either side.
_BENEFITS = (
    """fast faster speed sped speedup quick quicker performance performant efficient efficiency
    accelerate boost responsive snappy
    | perf optimize optimise slow slowdown 性能 速度 效率 高速""",
    "optimize optimise optimization | fast faster speed performance perf 优化",
    "secure security safe safer safety vulnerability harden attack exploit | cve 安全 漏洞",
    "reliable reliability stable stability stabilize robustness resilient | flaky flake 稳定",
    "easy easier easily ease usability friendly intuitive convenient experience smooth | 体验 方便",
    "simple simpler simplify simplicity streamline | 简化",
    "scalability scale |",
    "flexible flexibility | 灵活",
    "accurate accuracy | 准确",
    "protect protection prevent avoid guard | don instead stop reject disallow 防 避免 保护 不允许",
    "ensure guarantee enforce sure | strict require 确保 保证",
    "reduce reduction cut lower less fewer decrease shrink smaller minimize | 减少 降低",
    "increase raise higher larger grow | bump more 提高 提升",
    "save saving | 保存 节省",
    "latency | 延迟",
    "throughput |",
    "memory | allocation alloc mem 内存",
    "cost |",
    "crash | panic segfault 崩溃",
    "leak | 泄漏 泄露",
)
_KINDS_OF_WORK = (
    "downgrade | pin revert 降级 回退",
    "test | spec pytest coverage 测试",
    """documentation document doc | docstring readme changelog guide manual man comment mention
    clarify explain 文档 注释""",
)
# The words that make a claim and those that support it, by the reason for dropping.
CLAIMS = [
    (reason, word_set(line.partition("|")[0]), word_set(line.replace("|", "")))
    for reason, lines in (
        ("unstated benefit", _BENEFITS),
        ("words that its items lack", _KINDS_OF_WORK),
    )
    for line in lines
]
# These describe, and name nothing.
GENERIC_NAMES = word_set("API APIs UI")
REVERTS = word_set(
    """revert undo undid undone rollback withdraw withdrawn withdrew retract rescind reinstate
    restore abandon shelve 回滚 回退 撤销 还原 恢复"""
)
# A sentence that says only one of these of items that say only the other turns them around.
ADDING = word_set("add introduce implement create enable allow support build new")
REMOVING = word_set("remove drop delete disable disallow stop forbid deprecate revert 移除 删除")
# Words with which any change can be told. They state no fact of their own.
_WORDING = word_set(
    """add introduce implement create build built make made give gave given get got gain learn let
    bring brought put take took taken set keep kept become became come came go went begin began
    start follow cover deal dealt handle extend expand change update adjust refine rework rebuild
    rebuilt restructure reorganize move switch replace fix repair correct resolve sort tighten
    improve better support allow enable provide offer use run ran write wrote written include
    involve concern focus aim continue maintain apply choose choice work project feature option code
    tool package library module system logic method function type interface part piece side way form
    process flow step section behavior behaviour functionality capability ability mechanism goal
    mean item commit bug issue problem error test documentation document doc user setting
    configuration configure config control upkeep cleanup small new own other another further later
    earlier first last time various several multiple some many individual common similar same such
    like related existing current separate general main whose itself themselves alongside along
    around among beyond behind toward towards onto whether unless though although rather well longer
    altogether together one ones able s t ask omit treat tie pass rename tidy adopt show act accept
    receive require select appear available custom missing previous otherwise incorrect wrong
    argument parameter value check case detail initial basic extra additional optional dedicated
    specific corresponding accompanying plain stop explicit proper full partial direct successive
    decorator class helper variable field flag attribute property limit impact address develop
    broken break faulty affect despite combine combination supply version variant message final
    occur happen exist contain consist remain rely depend prepare complete finish revise revision
    modify alter adapt amend express describe mark note place position content entry element
    example usage operation action condition situation state status guidance"""
)
FREE = FUNCTION_WORDS | _WORDING | set(NUMBERS)
