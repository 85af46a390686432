"""What a path says about its file: the language, the role, the area and the component."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from bot.analysis.commits.languages import NOT_CODE, is_ambiguous_code, language_of
from bot.analysis.patterns import compiled, word_set

Role = Literal[
    "source", "tests", "docs", "changelog", "examples", "benchmarks", "CI", "build", "other"
]
ROLES: tuple[Role, ...] = get_args(Role)


class PathInfo(NamedTuple):
    role: Role
    # The folder of the product that the file belongs to or tests. Empty if the path does not say.
    area: str
    language: str
    # The area or, in a flat layout, the module. It is finer, and is never shown.
    component: str = ""


ROOT_AREA = "root folder"


_CI_ROOTS = word_set(
    ".circleci .buildkite .ci ci .travis .azure-pipelines .gitlab .woodpecker .kokoro"
)
_FORGE_ROOTS = word_set(".github .gitea .forgejo")
_CI_FILE = (
    r"\.(?:travis|gitlab-ci|cirrus|drone|woodpecker|zuul)\b.*|\.?(?:appveyor|codecov)\..*"
    r"|(?:azure|bitbucket)-pipelines.*|jenkinsfile.*|dependabot\.ya?ml|cloudbuild.*\.ya?ml"
)
_BUILD_ROOTS = word_set(
    "cmake m4 gradle buildsrc build-logic build build-aux requirements packaging debian winbuild"
)
_BUILD_FILE = (
    r"(?:gnu)?makefile(?:\..*)?|cmakelists\.txt|meson[._](?:build|options.*)|configure(?:\.ac|\.in)?"
    r"|(?:build|workspace|module)\.bazel|build|workspace|sconstruct|sconscript|kbuild|justfile"
    r"|setup\.cfg|pyproject\.toml|tox\.ini|noxfile\.py|manifest\.in|pipfile|environment\.ya?ml"
    r"|[\w-]*requirements[\w-]*\.(?:txt|in)|package\.(?:json|swift)|[tj]sconfig[\w.-]*\.json"
    r"|cargo\.toml|go\.(?:mod|work)|pom\.xml|gemfile|rakefile|podfile|composer\.json|mix\.exs"
    r"|pubspec\.yaml|gradle\.properties|libs\.versions\.toml|pnpm-workspace\.yaml|go\.sum"
    r"|_*version_*\.(?:py|rb)|__about__\.py"
    r"|(?:docker|container)file(?:\..*)?|(?:docker-)?compose[\w.-]*\.ya?ml"
    r"|.*\.lock|.*-lock\.(?:json|yaml)|\.pre-commit-config\.yaml"
    r"|(?:webpack|rollup|vite|vitest|babel|eslint|prettier|jest|next|nuxt|tsup|postcss|commitlint)"
    r"\.config\..*|\.(?:eslint|prettier|babel)rc\.c?js"
    r"|.*\.(?:cmake|mk|m4|bzl|gradle|gradle\.kts|gemspec|podspec|sbt|sln|\w\wproj|vcxproj|pbxproj)"
)
_TEST_DIRECTORY = (
    r"tests?|spec|__(?:tests|mocks|snapshots)__|testdata|testsuite|e2e|cypress|unittests?"
    r"|[\w.-]+[_.-]tests?|tests?[_-](?:data|suite|cases|fixtures)"
)
_TEST_AFFIX = r"^tests?[_-]|[_.-](?:tests?|spec|unittest)$|(?<=[a-z0-9])Tests?$"
_DOC_DIRECTORIES = word_set("doc docs documentation")
_DOC_FILE = r"(?:readme|contributing|install|todo|faq)(?:\.txt)?|.*\.(?:pod|rdoc)|mkdocs\.ya?ml"
_CHANGELOG_ROOTS = word_set("changelog changelog.d changelogs .changes .changeset newsfragments")
_CHANGELOG_FILE = r"(?:changelog|changes|news|history|release[-_]?notes)(?:\.(?:txt|md|rst))?"
_CREDITS_FILE = r"(?:authors|contributors|thanks|licen[cs]e|copying)(?:\.(?:txt|md|rst))?"
_EXAMPLE_ROOTS = word_set("example examples sample samples demo demos")
_BENCHMARK_DIRECTORIES = word_set("bench benches benchmark benchmarks")
# Directories that contain components and are not components themselves.
_CONTAINERS = word_set(
    "src source sources lib libs pkg internal packages crates apps app modules include cmd main"
    " java kotlin scala python services components plugins drivers features feature csrc contrib"
)
# Those of them that say nothing of what their own files do.
_SOURCE_ROOTS = word_set("src source sources main java kotlin scala python")
# At the top level these are components. Any other directory of Python files there is the package.
_TOP_COMPONENTS = word_set(
    "scripts script bin tools tooling utils hack release deploy infra docker config migrations"
)
# Sub-modules that take their component's name from the directory above them.
_SUBMODULE_NAMES = word_set("api impl")
_TRANSLATIONS = word_set("locale locales translations i18n l10n po")
_JVM_ROOTS = word_set("java kotlin scala groovy")
_DOMAINS = word_set("com org net io dev")
_GENERIC_STEMS = word_set("init index main mod lib conftest")
# Each of several packages under src/ has these, so there they name a layer, not a component.
_LAYERS = word_set(
    "models model views schemas schema serializers routes router routers urls handlers api service"
    " repository tasks forms admin settings utils util constants types core base common"
)
_MARKUP = frozenset(("Markdown", "reStructuredText", "AsciiDoc"))
_PYTHON = frozenset(("Python", "Cython"))


class _Directory(NamedTuple):
    role: Role | None
    # The directories above the one that gave the role, without those in `_CONTAINERS`.
    names: tuple[str, ...]
    # Whether the first name stands where a Python project keeps its one package.
    may_be_package: bool
    is_under_src: bool = False
    # The innermost directory, if `names` leaves it out.
    container: str = ""


@lru_cache(maxsize=65_536)
def role_of(path: str, language: str = "") -> Role:
    """Return a file's role. `language` is the one that its content shows, if any."""
    parent, _, name = path.rpartition("/")
    if compiled(_CHANGELOG_FILE).fullmatch(name.lower()):
        return "changelog"
    return _directory(parent).role or _file_role(
        parent, name.lower(), _language(name, language), _module(name) != _stem(name)
    )


def path_info(path: str, language: str = "") -> PathInfo:
    """Return what the path says. `language` is the one that the file's content shows, if any."""
    # The cache keeps `role_of(path)` apart from `role_of(path, "")`, and others call the first.
    role = role_of(path, language) if language else role_of(path)
    parent, _, name = path.rpartition("/")
    directory = _directory(parent)
    language, module = _language(name, language), _module(name)
    if role == "other":
        is_translation = not _TRANSLATIONS.isdisjoint(directory.names)
        return PathInfo(
            role, "translations" if is_translation else "".join(directory.names[:1]), ""
        )
    if role == "source" or (role == "tests" and (directory.names or not directory.role)):
        area = _area(directory, language) if role == "source" or directory.names else ""
        return PathInfo(role, area, language, _component(directory, module, language))
    return PathInfo(role, "", "" if role == "changelog" else language)


def _language(name: str, shown: str) -> str:
    return "" if shown == NOT_CODE else shown or language_of(name)


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


@lru_cache(maxsize=16_384)
def _module(name: str) -> str:
    """Return the name without its ending, and without the affix that marks a test."""
    return compiled(_TEST_AFFIX).sub("", _stem(name))


def _area(directory: _Directory, language: str) -> str:
    names, container = directory.names, directory.container
    if not names:
        return container or ROOT_AREA
    if not (directory.may_be_package and language in _PYTHON):
        return names[0]
    part = names[1] if len(names) > 1 else container
    is_layer = directory.is_under_src and part in _LAYERS
    return names[0] if not part or is_layer or part in _SOURCE_ROOTS else part


def _component(directory: _Directory, module: str, language: str) -> str:
    names = directory.names
    module = module.lstrip("._").partition(".")[0].rstrip("_") or module
    if names and not (directory.may_be_package and language in _PYTHON):
        return names[0]
    part = names[1] if len(names) > 1 else module
    is_generic = len(names) == 1 and module in _GENERIC_STEMS
    is_layer = directory.is_under_src and part in _LAYERS
    return names[0] if names and (is_generic or is_layer) else part


def _file_role(parent: str, name: str, language: str, named_as_test: bool) -> Role:
    if compiled(_CI_FILE).fullmatch(name):
        return "CI"
    if compiled(_BUILD_FILE).fullmatch(name) or (name == "setup.py" and not parent):
        return "build"
    if parent in ("news", "changes") and (language in _MARKUP or not language):
        return "changelog"
    if compiled(_CREDITS_FILE).fullmatch(name):
        return "other"
    if parent.startswith("."):
        if not language or language in _MARKUP:
            return "other"
        # A program here serves a forge's workflows, or a tool such as a git hook.
        return "CI" if parent.partition("/")[0] in _FORGE_ROOTS else "build"
    if language in _MARKUP or compiled(_DOC_FILE).fullmatch(name):
        return "docs"
    if not language and not is_ambiguous_code(name):
        return "other"
    return "tests" if named_as_test or name in ("conftest.py", "tests.py") else "source"


@lru_cache(maxsize=16_384)
def _directory(path: str) -> _Directory:
    parts = _without_jvm_package(path.split("/")) if path else []
    role: Role | None = None
    for depth in range(len(parts)):
        if role := _directory_role(parts, depth):
            parts = parts[:depth]
            break
    if not parts or parts[0].startswith("."):
        return _Directory(role, (), may_be_package=False)
    if "src" in parts[2:]:
        # core/data/src/... is the module `data`.
        module = parts.index("src", 2) - 1
        parts = parts[module - (parts[module] in _SUBMODULE_NAMES) :]
        may_be_package = False
    else:
        top = parts[0].lower()
        may_be_package = top in ("src", "lib", "python") or not (
            top in _CONTAINERS or top in _TOP_COMPONENTS
        )
    fallback = parts[0]
    if parts[0] == "include" and len(parts) > 1:
        # Public headers lie under the project's name.
        parts = parts[2:]
    if "pages" in parts and parts[(pages := parts.index("pages")) + 1 :][:1] == ["api"]:
        # A Next.js endpoint goes by its route.
        fallback = "api"
        parts = [part for part in parts[pages + 2 :] if not compiled(r"v\d+").fullmatch(part)]
    bare = (part.strip("_") or part for part in parts)
    names = tuple(name for name in bare if name.lower() not in _CONTAINERS)
    innermost = parts[-1].strip("_") if parts else fallback
    # src/main/java is no better a name than src.
    if innermost in _SOURCE_ROOTS and "src" in parts:
        innermost = "src"
    container = "" if innermost in names else innermost
    return _Directory(role, names, may_be_package, path.startswith("src/"), container)


def _directory_role(parts: list[str], depth: int) -> Role | None:
    name = parts[depth].lower()
    if depth == 0:
        if name in _CI_ROOTS or (
            name in _FORGE_ROOTS and parts[1:2] in (["workflows"], ["actions"])
        ):
            return "CI"
        if name in _BUILD_ROOTS:
            return "build"
        if name in _EXAMPLE_ROOTS:
            return "examples"
        if name in _CHANGELOG_ROOTS:
            return "changelog"
        if name == "testing":
            return "tests"
    if name in _DOC_DIRECTORIES and "src" not in parts[:depth]:
        return "docs"
    if name in _BENCHMARK_DIRECTORIES:
        return "benchmarks"
    if compiled(_TEST_DIRECTORY).fullmatch(name) or parts[depth].endswith(("Test", "Tests")):
        return "tests"
    return None


def _without_jvm_package(parts: list[str]) -> list[str]:
    """Drop `com/acme/shop` from `src/main/java/com/acme/shop/cart`."""
    for depth, part in enumerate(parts[:-1]):
        if part in _JVM_ROOTS and parts[depth + 1] in _DOMAINS:
            # An organisation may file its products under `apps`, at any depth.
            product = parts.index("apps", depth) + 1 if "apps" in parts[depth:] else depth + 3
            return parts[:depth] + parts[product + 1 :]
    return parts
