"""The examples in docs/python.md run, or are excerpts of files that other tests run."""

import doctest
import re

import pytest
from conftest import ROOT

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("path", "code"), re.findall(r"(?:<!-- from: (\S+) -->\n+)?```python\n(.*?)```", PAGE, re.S))
def test_an_excerpt_is_in_its_file(path, code):
    assert " ".join(code.split()) in " ".join((ROOT / path).read_text(encoding="utf-8").split())


def test_the_sessions_give_their_results():
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE, re.S))
    examples = doctest.DocTestParser().get_doctest(sessions, {}, "docs/python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0 and failed == 0
