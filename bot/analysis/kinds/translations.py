"""The words for each kind of work in the common commit languages other than English."""

from bot.analysis.kinds.records import Verdict
from bot.analysis.patterns import compiled
from bot.core.records import Kind

# One line each: Chinese (both scripts), Japanese, Korean, Russian and Ukrainian, Spanish and
# Portuguese, French, German, then Italian, Polish, Dutch, Turkish and Indonesian.
# The words that say what was done, and so give a kind even without a colon.
_ACTIONS: dict[Kind, str] = {
    "feature": """
        新增 添加 增加 实现 實現 支持 支援 新功能 新特性 新加 接入 允许 允許
        追加 実装 新機能 機能追加
        추가 구현 기능추가
        добавить добавил добавила добавлен добавлена добавлено добавлены добавление реализован
        реализована реализовано реализовал додано додати додав
        añadir añade añadido agregar agrega agregado implementar implementa adicionar adiciona
        adicionado adicionando
        ajout ajoute ajouter ajouté
        hinzugefügt implementiert
        aggiungi aggiunto aggiunta dodano dodaj dodanie toegevoegd eklendi tambah menambahkan
    """,
    "bug": """
        修复 修復 修正 解决 解決 纠正 糾正 修bug 改bug 防止
        バグ修正 不具合修正
        버그수정 오류수정 해결
        исправить исправил исправила исправлен исправлена исправлено исправлены исправление
        исправления фикс починил виправлено виправити виправлення
        corregir corrige corregido corrección correccion arreglar arregla arreglo arreglado
        corrigir corrigido corrigindo correção correcao conserta
        corriger corrigé correctif
        behoben behebe behebt korrigiert fehlerbehebung korrektur
        corretto correzione naprawiono napraw poprawka opgelost düzeltildi düzeltme perbaiki
        perbaikan
    """,
    "upkeep": """
        重构 重構 格式化 清理 整理 回滚 回滾 简化 簡化 升级 升級 移除 去掉 去除 重命名
        代码优化 优化代码 代碼優化 優化代碼
        リファクタ リファクタリング
        리팩토링 리팩터링 정리
        рефакторинг откат
        refactorizar refactoriza refactorización limpieza refatorar refatora refatoração limpeza
        refactorisation refacto nettoyage
        refaktorisierung aufgeräumt aufräumen
        rifattorizzazione pulizia refaktoryzacja
    """,
}
# The words that name a kind only as a prefix. Elsewhere they may be a part of the product.
_TYPES: dict[Kind, str] = {
    "feature": """
        功能 特性 增强 完善 优化 優化 性能 效能 改进 改進
        機能 改善
        기능 개선
        фича функция улучшение
        funcionalidad característica mejora funcionalidade melhoria
        fonctionnalité amélioration
        neu funktion verbesserung
        funzionalità funkcja özellik fitur
    """,
    "bug": """
        缺陷 错误 錯誤 修补
        バグ 不具合
        버그 수정 오류
        баг ошибка
        correction bogue
        fehler
    """,
    "upkeep": """
        文档 文檔 测试 測試 样式 樣式 格式 构建 構建 建置 杂项 雜項 维护 維護 依赖 依賴 发布 發布
        评审 評審
        ドキュメント テスト 雑務
        문서 테스트 스타일 빌드
        документация тест тесты сборка
        documentación prueba pruebas mantenimiento documentação teste testes manutenção
        doku dokumentation wartung
        documentazione dokumentacja testy
    """,
}


def _kinds_by_word(lists: dict[Kind, str]) -> dict[str, Kind]:
    return {word: kind for kind, words in lists.items() for word in words.split()}


_ACTION_KINDS = _kinds_by_word(_ACTIONS)
_TYPE_KINDS = _ACTION_KINDS | _kinds_by_word(_TYPES)


def _unspaced(words: dict[str, Kind]) -> str:
    """Return a pattern for the Chinese and Japanese words, which no space sets apart."""
    return "|".join(
        sorted((word for word in words if "\u3040" <= word[0] <= "\u9fff"), reverse=True)
    )


_UNSPACED_ACTION = _unspaced(_ACTION_KINDS)
# The last word of a compound type such as 功能修复 or Bug修复 gives its kind.
_COMPOUND_TYPE = rf"(?:bug|..)??({_unspaced(_TYPE_KINDS)})"
_FIRST_WORD = rf"\d*\s*({_UNSPACED_ACTION}|\w+)"
# Japanese and Korean end with the verb, and so do German, Dutch and Turkish participles.
_LAST_WORD = (
    rf"({_UNSPACED_ACTION}|(?:버그|오류) 수정|\b[^\W\u3040-\u9fff]+)(?:した|しました|する)?$"
)
# Chinese often names the part of the product first, and the verb next. "Not supported" is no verb.
_INNER_WORD = rf"(?<![不未])({_UNSPACED_ACTION})"
# What a Chinese subject calls a fault, when it has no verb for fixing it.
_FAULT = (
    r"报错|報錯|崩溃|崩潰|空指针|空指針|失效|乱码|亂碼|不生效|漏洞|(?:问题|問題|bug|错误|錯誤)$"
)
_PULL_NUMBER = r"\(#?\w+\)$"
# Adding or fixing one of these changes no behaviour of the product.
_UPKEEP_OBJECT = (
    r"文档|文檔|单元测试|單元測試|单测|测试用例|測試案例|(?:测试|測試)$|注释|註釋|错别字|錯字|拼写"
    r"|^解决冲突|冲突解决|ドキュメント|テスト|誤字|문서|테스트|주석|오타"
    r"|\b(?:документац|тест|опечат|documenta|dokumenta|tippfehler|coquille)|readme|javadoc"
    r"|\b(?:teste?s?|pruebas?|typos?|docs)\b"
)
# Conventions, not measurements: a verb says less than a prefix does, and any other word still less.
_VERB_CONFIDENCE = 0.85
_HINT_CONFIDENCE = 0.65


def translated_type(word: str) -> Kind | None:
    """Return the kind that a lower-case word declares as a prefix."""
    if word in _TYPE_KINDS or word.isascii():
        return _TYPE_KINDS.get(word)
    compound = compiled(_COMPOUND_TYPE).fullmatch(word)
    if compound and (about := _TYPE_KINDS.get(word[:2])) == "upkeep":
        return about
    return _TYPE_KINDS[compound[1]] if compound else None


def translated_verdict(statement: str) -> Verdict | None:
    """Return the kind that the words of a subject give, which the model cannot read."""
    text = statement.lower()
    # Most subjects are English, and are dismissed without a search.
    if text.isascii() and _ACTION_KINDS.keys().isdisjoint(text.rstrip(".").split()):
        return None
    text = compiled(_PULL_NUMBER).sub("", text).rstrip(".。!！ ")
    about = compiled(_UPKEEP_OBJECT).search(text)
    for match, confidence in (
        (compiled(_FIRST_WORD).match(text), _VERB_CONFIDENCE),
        (compiled(_LAST_WORD).search(text), _VERB_CONFIDENCE),
        (compiled(_INNER_WORD).search(text), _HINT_CONFIDENCE),
    ):
        if match and (kind := _ACTION_KINDS.get(match[1].replace(" ", ""))):
            return (
                _verdict("upkeep", confidence, about[0])
                if about
                else _verdict(kind, confidence, match[1])
            )
    fault = compiled(_FAULT).search(text) if compiled("[\u4e00-\u9fff]").search(text) else None
    return _verdict("bug", _HINT_CONFIDENCE, fault[0]) if fault and not about else None


def _verdict(kind: Kind, confidence: float, word: str) -> Verdict:
    return Verdict(kind, confidence, "keyword", f'the subject says "{word}"')
