import shutil
import tempfile

from jinja2 import DictLoader, Environment

from bot.reports.render.template_cache import TemplateCache


def rendered(cache, source):
    environment = Environment(loader=DictLoader({"page": source}), bytecode_cache=cache)
    return environment.get_template("page").render(n=2)


def test_a_kept_template_survives_an_edit_damage_and_a_cleaned_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    cache = TemplateCache()
    assert rendered(cache, "{{ n }} items") == "2 items"
    (kept,) = tmp_path.glob("*/contribot-*")

    assert rendered(cache, "{{ n }} fixes") == "2 fixes"
    kept.write_bytes(kept.read_bytes()[:30])
    assert rendered(cache, "{{ n }} fixes") == "2 fixes"
    shutil.rmtree(kept.parent)
    assert rendered(cache, "{{ n }} fixes") == "2 fixes"


def test_a_template_renders_without_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert rendered(TemplateCache(), "{{ n }} items") == "2 items"
