import pytest

from bot.analysis.kinds import Change, Classifier, strip_signal
from bot.analysis.kinds.translations import translated_verdict


@pytest.mark.parametrize(
    ("subject", "kind", "rest"),
    [
        ("修复: 登录后页面空白", "bug", "登录后页面空白"),
        ("功能: 订单可以导出为表格", "feature", "订单可以导出为表格"),
        ("重构：拆分订单模块", "upkeep", "拆分订单模块"),
        ("fix：购物车数量错误", "bug", "购物车数量错误"),
        ("feat（订单）：导出", "feature", "导出"),
        ("【新增】导出订单", "feature", "导出订单"),
        ("[修復] 登入失敗", "bug", "登入失敗"),
        ("文档(api): 补充示例", "upkeep", "补充示例"),
        ("【功能修复】订单：金额丢失", "bug", "订单：金额丢失"),
        ("【代码优化】拆分订单模块", "upkeep", "拆分订单模块"),
        ("【依赖优化】换用新版本", "upkeep", "换用新版本"),
        ("[Bug修复]: 金额丢失", "bug", "金额丢失"),
        ("バグ修正: ログイン画面", "bug", "ログイン画面"),
        ("기능: 주문 내보내기", "feature", "주문 내보내기"),
        ("Исправление: пустая страница", "bug", "пустая страница"),
        ("Correção: página em branco", "bug", "página em branco"),
        ("Ajout : export des commandes", "feature", "export des commandes"),
    ],
)
def test_a_prefix_in_another_language(subject, kind, rest):
    verdict = Classifier().classify(Change(subject))
    assert (verdict.kind, verdict.source, strip_signal(subject)) == (kind, "prefix", rest)


@pytest.mark.parametrize(
    ("subject", "kind"),
    [
        ("修复登录后页面空白 (#3)", "bug"),
        ("新增订单导出", "feature"),
        ("重构订单模块", "upkeep"),
        ("#268 修复删除用户的接口问题", "bug"),
        ("订单：增加导出", "feature"),
        ("订单列表支持导出", "feature"),
        ("导出订单时报错", "bug"),
        ("升级日志库到新版本", "upkeep"),
        ("修复导出失败：金额为空", "bug"),
        ("解决冲突", "upkeep"),
        ("添加单元测试", "upkeep"),
        ("ログイン画面の不具合を修正", "bug"),
        ("注文のエクスポートを追加しました。", "feature"),
        ("로그인 버그 수정 (#4)", "bug"),
        ("주문 내보내기 추가", "feature"),
        ("Исправлена пустая страница", "bug"),
        ("Agregar exportación de pedidos", "feature"),
        ("Corrige o login", "bug"),
        ("Absturz beim Start behoben", "bug"),
    ],
)
def test_a_verb_in_another_language_gives_a_kind_and_stays_in_the_title(subject, kind):
    verdict = Classifier().classify(Change(subject))
    assert (verdict.kind, verdict.source, strip_signal(subject)) == (kind, "keyword", subject)


@pytest.mark.parametrize(
    "subject",
    [
        "功能开关默认关闭",
        "旧版本不支持导出",
        "Correction of the gamma curve",
        "Add Señor mode",
        "Fix login",
    ],
)
def test_other_words_are_left_to_the_model(subject):
    assert translated_verdict(subject) is None
