"""Find the language of a file from its name or, where that cannot tell, its first bytes."""

from functools import cache
from io import BytesIO

from bot.analysis.patterns import compiled

# In place of a language: the content is data, though the name is that of code.
NOT_CODE = "-"
HEAD_BYTES = 8_000

# Tags of `identify` that only need a capital first letter to be a language's name.
_CAPITALISED_TAGS = (
    "astro bazel batch clojure crystal cython dart dockerfile elixir elm erlang fortran gherkin"
    " gleam go groovy handlebars haskell idris java jinja jsonnet julia kotlin lean less liquid"
    " lua luau makefile markdown meson metal nim nix pascal perl pug puppet python r ruby rust sass"
    " scala scheme shell solidity svelte swift terraform thrift twig vala verilog vue zig"
)
_UPPER_CASE_TAGS = "css cuda cue hcl hlsl html php qml scss sql"
# A file with several of these tags takes the first.
_SPELLINGS = {
    "objective-c++": "Objective-C++",
    "c": "C",
    "c++": "C++",
    "c#": "C#",
    "f#": "F#",
    "asciidoc": "AsciiDoc",
    "asm": "Assembly",
    "bitbake": "BitBake",
    "cmake": "CMake",
    "coffee": "CoffeeScript",
    "erb": "Ruby",
    "gdscript": "GDScript",
    "graphql": "GraphQL",
    "javascript": "JavaScript",
    "jsx": "JavaScript",
    "jupyter": "Jupyter Notebook",
    "m4": "M4",
    "mdx": "Markdown",
    "objective-c": "Objective-C",
    "ocaml": "OCaml",
    "powershell": "PowerShell",
    "proto": "Protocol Buffers",
    "purescript": "PureScript",
    "pyi": "Python",
    "rst": "reStructuredText",
    "system-verilog": "SystemVerilog",
    "tex": "TeX",
    "ts": "TypeScript",
    "tsx": "TypeScript",
    "vb": "Visual Basic",
    "vhdl": "VHDL",
    "vim": "Vim Script",
    "xaml": "XAML",
    **{tag: tag.capitalize() for tag in _CAPITALISED_TAGS.split()},
    **{tag: tag.upper() for tag in _UPPER_CASE_TAGS.split()},
}
# Extensions that `identify` does not know.
_MORE_EXTENSIONS = {
    "COBOL": "cbl cob",
    "Devicetree": "dts dtsi",
    "Fortran": "f f77",
    "GLSL": "glsl vert frag comp",
    "HIP": "hip",
    "Lisp": "lisp el",
    "LLVM IR": "ll",
    "MLIR": "mlir",
    "OpenCL": "cl",
    "TableGen": "td",
    "Tcl": "tcl",
    "TypeScript": "mts cts",
    "VHDL": "vhdl",
    "WGSL": "wgsl",
}
# These describe or build a program, and nearly everyone who programs also changes them.
SUPPORTING_LANGUAGES = frozenset(
    {
        *("AsciiDoc", "Markdown", "reStructuredText", "TeX"),
        *("Bazel", "BitBake", "CMake", "Dockerfile", "M4", "Makefile", "Meson"),
    }
)
_PREFIXES = ("Containerfile", "Dockerfile", "Jenkinsfile", "Makefile")
# The tags of interpreters that `identify` does not know.
_RUNNERS = {
    "uv": "python",
    "deno": "ts",
    "tsx": "ts",
    "ts-node": "ts",
    "lua": "lua",
    "Rscript": "r",
}
# Headers are many, and a pattern that starts with a character is found sooner than one with `^`.
_OBJECTIVE_C = r"\n(?:@(?:interface|implementation|protocol|import)|#import)\b"
# For each ending that languages share, what only one of them has. The first match decides.
_SHARED_ENDINGS = {
    "h": {
        "Objective-C": _OBJECTIVE_C,
        "C++": r"\n[ \t]*(?:template ?<|namespace\b[\w: ]*\s*\{|class \w[\w ]*\s*[:{;]"
        r"|(?:public|private):|#include <\w+>)|std::(?<!\wstd::)",
        "C": "",
    },
    "m": {
        "Objective-C": _OBJECTIVE_C,
        "Wolfram Language": r"^(?:\(\*|BeginPackage\[)",
        "MATLAB": r"^[ \t]*(?:%|(?:function|classdef|end|clear|clc)\b)",
    },
    "pl": {"Perl": r"^(?:#!.*perl|use \w|my [$@%]|sub \w)", "Prolog": r"^(?:[a-z]\w*.*)?:-"},
    "v": {
        "Coq": r"^(?:Require|From \S+ Require|Theorem|Lemma|Inductive|Definition)\b",
        "V": r"^(?:pub )?fn ",
        "Verilog": r"^[ \t]*(?:module\b|`\w)",
    },
    "ts": {NOT_CODE: r"\A\s*<(?:\?xml|!DOCTYPE TS)"},
    "fs": {"GLSL": r"^(?:#version|uniform|precision|varying)\b"},
    "pp": {"Pascal": r"^(?i:program|unit) [\w.]+;"},
    "cl": {"Lisp": r"^\((?:defun|defpackage|in-package)\b"},
    "cls": {"TeX": r"^\\\w", "Visual Basic": r"^Attribute VB_", "Apex": r"\bclass \w"},
    "inc": {"PHP": r"^<\?php"},
}


def language_of(name: str) -> str:
    """Return the language of a file name, or "" for data, plain text and ambiguous code."""
    if is_ambiguous_code(name):
        return ""
    names, extensions = _tables()
    if name in names:
        return names[name]
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return ""
    # Dockerfile.dev and Makefile.am go by their first word.
    return extensions.get(extension.lower()) or (names[stem] if stem in _PREFIXES else "")


def language_in(name: str, content: bytes) -> str:
    """Return the language that a file's first bytes show, or "" if its name tells as much."""
    named = language_of(name)
    if patterns := _SHARED_ENDINGS.get(name.rpartition(".")[2] if "." in name else ""):
        text = "\n" + content[:HEAD_BYTES].decode("utf-8-sig", "replace")
        shown = (each for each in patterns if compiled(f"(?m){patterns[each]}").search(text))
        language = next(shown, named)
        return "" if language == named else language
    if named or not content.startswith(b"#!"):
        return ""
    from identify.identify import parse_shebang, tags_from_interpreter

    command = parse_shebang(BytesIO(content[:HEAD_BYTES].replace(b"\r", b"")))
    # Runners such as `uv run` and `npx tsx` stand where an interpreter would.
    tags = {_RUNNERS.get(word, "") for word in command}
    return _spelling(tags | tags_from_interpreter(command[0])) if command else ""


def is_ambiguous_code(name: str) -> bool:
    """Return whether the file is code whose language cannot be told from its name.

    A header may be C or C++. A `.m` file may be MATLAB, unless it is named as a class is.
    """
    return name.endswith(".h") or (name.endswith(".m") and not name[0].isupper())


def is_binary(path: str) -> bool:
    """Return whether the ending is that of a picture, an archive or the like."""
    from identify.extensions import EXTENSIONS

    return "binary" in EXTENSIONS.get(path.rpartition(".")[2].lower(), ())


def languages_signature() -> str:
    """Return the language tables as text, since a newer `identify` may change them."""
    return repr(_tables())


def _spelling(tags: set[str]) -> str:
    known = tags & _SPELLINGS.keys()
    return _SPELLINGS[min(known, key=list(_SPELLINGS).index)] if known else ""


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    from identify.extensions import EXTENSIONS, NAMES

    def spelled(table: dict[str, set[str]]) -> dict[str, str]:
        return {key: name for key, tags in table.items() if (name := _spelling(tags))}

    more = {key: name for name, keys in _MORE_EXTENSIONS.items() for key in keys.split()}
    return spelled(NAMES), spelled(EXTENSIONS) | more
