"""Signatures, calls and names, in code blocks and in inline code."""

from pathlib import Path

import pytest

from factwash_spacy import check_page

KILN = {
    "kiln/__init__.py": "from .oven import *\nfrom . import glaze\nfrom json import dumps\n",
    "kiln/glaze.py": "def mix(*colours, **options): ...\n",
    "kiln/_native.cpython-311-x86_64-linux-gnu.so": b"\x7fELF",
    "kiln/lazy.py": "def __getattr__(name):\n    return name\n",
    "kiln/oven.py": """
        import numpy
        from typing import overload

        DEFAULT_HEAT = 900
        scope = list(locals())

        class Base:
            def vent(self): ...

        class Oven(Base):
            shelves: int = 2
            def __init__(self, name, heat=DEFAULT_HEAT):
                self.name = name
            def __enter__(self):
                return self
            def fire(self, pot: str, hours: int = 8, *, cool=None) -> bool: ...

        class Shelf(numpy.ndarray): ...
        class Proxy:
            def __getattr__(self, name): ...
        class Cracked(ValueError): ...

        def light(name: str, heat: int = 900) -> Oven: ...
        @numpy.vectorize
        def scale(size): ...
        @overload
        def load(path: str): ...
        @overload
        def load(*, data: bytes): ...
    """,
}


def fenced(code, language="python"):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("import kiln.wheel", "missing_api", "wheel"),
        ("from kiln.wheel import spin", "missing_api", "wheel"),
        ("from kiln.oven import Oven, Wheel", "missing_api", "Wheel"),
        ("import kiln as k\nk.glaze.stir()", "missing_api", "stir"),
        ("import kiln\nkiln.light('é').melt()", "missing_api", "melt"),
        ("from kiln import Oven\nwith Oven('a') as oven:\n    oven.melt()", "missing_api", "melt"),
        (">>> import kiln\n>>> kiln.melt()\nTrue", "missing_api", "melt"),
        ("$ pip install kiln\nimport kiln\nkiln.melt()", "missing_api", "melt"),
        ("Oven('a').melt()", "missing_api", "melt"),
        ("class Oven:\n    def fire(self, pot): ...\n    def melt(self): ...", "missing_api", "melt"),
        ("def light(name: str) -> Oven\ndef douse(oven: Oven) -> None", "missing_api", "douse"),
        ("import kiln\nkiln.Oven('a', warmth=3)", "contradicted", "warmth"),
        ("import kiln\nkiln.light('a', 1, 2)", "contradicted", "kiln.light"),
        ("def light(name, heat=800): ...", "contradicted", "800"),
        ("def light(name: str, heat: int = 800) -> Oven", "contradicted", "800"),
        ("Oven.fire(pot: str, hours: int = 9, ...)", "contradicted", "9"),
        ("def light(name, warmth=900): ...", "contradicted", "warmth"),
        ("def light(heat, name): ...", "contradicted", "light"),
        ("def light(heat=900): ...", "contradicted", "light"),
        ("def light(name='a', heat=900): ...", "contradicted", "'a'"),
        ("def light(name: bytes): ...", "contradicted", "bytes"),
        ("class Oven:\n    def __init__(self, name, heat=1): ...", "contradicted", "1"),
        ("class Oven:\n    shelves: int = 3", "contradicted", "3"),
        ("DEFAULT_HEAT = 700", "contradicted", "700"),
    ],
)
def test_python_that_drifts(check, code, kind, words):
    report = check(fenced(code), KILN)
    assert [(drift.kind, drift.page.text) for drift in report.drifts] == [(kind, words)]
    assert report.verdict == "FAIL"


@pytest.mark.parametrize(
    "code",
    [
        "import os, numpy\nos.anything(numpy.whatever)",
        "kiln.dumps({}, indent=2).anything()",
        "from kiln import _native\n_native.anything()",
        "from kiln.lazy import anything",
        "kiln.Shelf().reshape(2)\nkiln.Proxy().anything",
        "kiln.Cracked('x').with_traceback(None)",
        "oven = kiln.Oven('a')\noven.vent()\noven.name.upper()",
        "oven = kiln.Oven('a')\noven.mine = 1\nprint(oven.mine)",
        "oven = kiln.Oven('a')\noven = other()\noven.anything()",
        "oven = kiln.Oven('a')\ndef use(oven):\n    oven.anything()",
        "oven = kiln.Oven('a')\n[oven.anything() for oven in others]",
        "kiln.glaze.mix(1, 2, 3, anything=4)\nkiln.scale(1, axis=0)\nkiln.load(data=b'')",
        "kiln.light(...)\nkiln.light('a', heat=5)\nkiln.Oven.fire(oven, 'pot', 2)",
        "def light(room):\n    return room.lamp\nlight(1, 2, 3)",
        "class Oven:\n    def bake(self, bread): ...\nOven().bake(1)",
        "class Mine(kiln.Oven):\n    def fire(self, pot, hours=1): ...",
        "def light(name, heat=900.0): ...",
        "def light(name: 'str', heat: int | None = ...): ...",
        "def light(name): ...",
        "from pathlib import Path as Oven\nOven('.').resolve()",
        "try:\n    from kiln import turbo\nexcept ImportError:\n    turbo = None",
        "with pytest.raises(TypeError):\n    kiln.light(warmth=1)",
    ],
)
def test_python_that_is_right_or_not_the_librarys(check, code):
    report = check(fenced(f"import kiln\nkiln.light\n{code}"), KILN)
    assert (report.verdict, report.drifts) == ("PASS", ())


def test_a_default_of_none_that_the_page_spells_out_is_low_and_passes(check):
    report = check(fenced("def fire(self, pot, hours=8, *, cool=True): ..."), KILN)
    assert (report.verdict, [drift.severity for drift in report.drifts]) == ("PASS", ["low"])


@pytest.mark.parametrize(
    ("prose", "words"),
    [
        ("See `kiln.melt` for more.", ["melt"]),
        ("`Oven.melt()` melts the glaze down.", ["melt"]),
        ("`kiln.melt()` will not harm your pots.", ["melt"]),
        ("Call `douse_oven()` at the end.", ["douse_oven"]),
        ("With `light`, `heat` defaults to 800.", ["800"]),
        ("With `light`, `heat` defaults to `900`.", []),
        ("`kiln.melt()` was removed.", []),
        ("Settings go in `kiln.toml`.", []),
        ("Call `sorted()` or `os.getcwd()`, and use `deepcopy()`.", []),
        ("Use `argsort()` from numpy.", []),
        ("Use `read_parquet()` from Polars.", []),
        ("Call `helper_fn()`.\n\n```python\ndef helper_fn():\n    return 1\n```", []),
        ("## Changelog\n\n- Added `kiln.melt()`.", []),
    ],
)
def test_inline_code(check, prose, words):
    assert [drift.page.text for drift in check(prose, KILN).drifts] == words


def test_a_default_in_a_subsection_is_held_against_the_code_of_its_section(check):
    page = f"## Lighting\n\n{fenced('light(name)')}\n{{}} Options\n\n`heat` defaults to 800.\n"
    assert len(check(page.format("###"), KILN).drifts) == 1
    assert not check(page.format("##"), KILN).drifts


def test_sources_are_never_run(check):
    report = check(fenced("from trap import bait"), {"trap.py": "open('ran', 'w')\nbait = 1\n"})
    assert report.verdict == "PASS"
    assert not Path("ran").exists()


def test_one_file_of_a_package_says_nothing_of_the_others(check):
    check(fenced("from kiln.oven import light\nfrom kiln import glaze"), KILN)
    assert check_page("page.md", ["src/kiln/__init__.py"], mode="rules").drifts == ()


@pytest.mark.parametrize(
    ("file", "source", "right", "wrong"),
    [
        (
            "a.scala",
            "object Net:\n  def dial[A](host: String)(tries: Int = 3)(using c: Ctx): Option[A] =\n    None\n",
            "def dial[A](host: String)(tries: Int = 3): Option[A]",
            "def dial[A](host: String)(tries: Int = 3): A",
        ),
        (
            "a.kt",
            'fun dial(host: String, via: Map<String, Int>, tag: String = "a,b"): Int { return 1 }\n',
            'fun dial(host: String, via: Map<String, Int>, tag: String = "a,b"): Int',
            'fun dial(host: String, via: Map<String, Int>, tag: String = "c"): Int',
        ),
        (
            "a.java",
            "public class Net {\n  public int dial(String host, int port) { return 1; }\n}\n",
            "Net net = new Net();\nnet.dial(null, 1);",
            "Net net = new Net();\nnet.hangUp();",
        ),
        (
            "a.ts",
            "export class Net {\n  dial(host: string, port: number = 80, tag?: string): void {\n    go()\n  }\n}\n",
            "dial(host: string, port: number = 80): void",
            "dial(host: string, port: number = 81): void",
        ),
        (
            "a.js",
            "export function dial(host, port = 80) {\n  return host\n}\n",
            "function dial(host, port = 80)",
            "function dial(host, port = 81)",
        ),
        (
            "a.go",
            "package net\n\nfunc (n *Net) Dial(host string, port int) error {\n\treturn nil\n}\n",
            "func (n *Net) Dial(host string, port int) error",
            "func (n *Net) Dial(host string, socket int) error",
        ),
        (
            "a.rs",
            "pub struct Net;\nimpl Net {\n    pub fn dial(&self, host: &str, port: u16) -> bool { true }\n}\n",
            "pub fn dial(&self, host: &str, port: u16) -> bool",
            "pub fn dial(&self, port: u16, host: &str) -> bool",
        ),
    ],
)
def test_other_languages(check, file, source, right, wrong):
    language = file.partition(".")[2]
    assert check(fenced(right, language), {file: source}).verdict == "PASS"
    assert check(fenced(wrong, language), {file: source}).verdict == "FAIL"


@pytest.mark.parametrize(
    "code",
    [
        "val pot = Pot(1)\npot.copy(size = 2).hashCode",
        "import io.circe.syntax._\nPot(1).asJson",
        "Rack().iterator",
        "implicit class Ops(pot: Pot) {\n  def twice: Int = pot.size * 2\n}\nPot(1).twice",
        'Pot(1) // pot.smash()\nprintln("Pot.smash()")',
        "val pot = Pot(1)\nothers.map(pot => pot.anything)",
    ],
)
def test_scala_that_is_right_or_not_the_librarys(check, code):
    source = "case class Pot(size: Int)\nclass Rack() extends Iterable[Pot]\n"
    assert check(fenced(code, "scala"), {"Pot.scala": source}).drifts == ()
