"""The examples, docstrings and stubs are true."""

import doctest
import inspect
import re
import sys
from pathlib import Path

import pytest

import nqueens

ROOT = Path(__file__).parents[2]


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return "\n".join(found)


def test_the_readme_prints_what_it_says(python):
    code = examples("README.md", "python")
    assert python(code).splitlines() == re.findall(r"print.*# (.*)", code)


def test_the_manual():
    text = examples("docs/python.md", "pycon")
    test = doctest.DocTestParser().get_doctest(text, {}, "docs/python.md", None, None)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.parametrize("module", [nqueens, nqueens.inarow])
def test_each_name_has_a_true_docstring(module):
    for thing in [module, *(getattr(module, name) for name in module.__all__)]:
        assert thing.__doc__
        names = dict(vars(sys.modules[inspect.getmodule(thing).__name__]))
        test = doctest.DocTestParser().get_doctest(thing.__doc__, names, repr(thing), None, None)
        assert doctest.DocTestRunner().run(test).failed == 0


def test_the_stub_names_what_the_extension_has():
    stub = Path(nqueens.__file__).with_name("_core.pyi").read_text()
    named = set(re.findall(r"^(?:def |class )?(\w+)[(:]", stub, re.MULTILINE))
    assert named == {name for name in vars(nqueens._core) if not name.startswith("_")}


def test_no_page_installs_the_other_project_of_this_name():
    by_name = re.compile(r"(?:pipx?|uv|poetry|conda)\b[^`\n]* (?:install|add) (?:-\S+ )*nqueens\b")
    assert by_name.search("python -m pip install -U nqueens")
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    assert [page.name for page in pages if by_name.search(page.read_text())] == []


def test_each_library_in_the_wheel_has_its_licence():
    built_in = re.findall(r"release_of_\w+ \w+/(\w+) ", (ROOT / "cmake/Fetch.cmake").read_text())
    names = " ".join(file.name for file in (ROOT / "python/third-party").iterdir()).lower()
    assert built_in
    assert [name for name in [*built_in, "nanobind"] if name.lower() not in names] == []
