"""The manual's Python examples run, its links lead somewhere, and its generated pages are current."""

import re
import runpy
import subprocess
import sys
from difflib import SequenceMatcher
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TRANSCRIPTS = runpy.run_path(str(ROOT / "tools" / "transcripts.py"))
# An example that needs a server or a key is marked `<!-- not run -->`, and is only compiled.
EXAMPLE = re.compile(r"(<!-- not run -->\n)?```python\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_a_pages_examples_run_in_order(page, tmp_path):
    examples = EXAMPLE.findall(page.read_text())
    for _, code in examples:
        compile(code, page.name, "exec")
    script = "\n".join(code for marked, code in examples if not marked)
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", TRANSCRIPTS["pages"](), ids=lambda page: page.name)
def test_a_pages_commands_print_much_what_it_shows(page):
    """A model words the memories, so the output need not match to the letter."""

    def output(text):
        blocks = "".join(TRANSCRIPTS["BLOCK"].findall(text))
        return re.findall(r"\b[^\W\d]+\b", TRANSCRIPTS["COMMAND"].sub("", blocks))

    shown, printed = output(page.read_text()), output(TRANSCRIPTS["rerun"](page))
    assert shown and SequenceMatcher(None, shown, printed, autojunk=False).ratio() >= 0.85, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_nothing_says_to_install_quoth_by_its_bare_name():
    """It is in no registry, so that could fetch someone else's package."""
    files = [*PAGES, *(ROOT / "src").rglob("*.py"), *(ROOT / "examples").rglob("*.py")]
    assert [file.name for file in files if re.search(r"""(pipx? install|uv add) ['"]?quoth""", file.read_text())] == []


def test_the_reference_pages_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    for path, text in runpy.run_path(str(ROOT / "tools" / "reference.py"))["pages"]().items():
        assert path.read_text() == text, "run `make docs`"


def test_the_demo_runs():
    shown = subprocess.run([sys.executable, ROOT / "examples" / "demo.py"], capture_output=True, text=True, check=True)
    before, _, after = shown.stdout.partition("--yes")
    assert "(outdated)" in before and "tulip" not in shown.stdout
    assert "Bergen" in before and "Bergen" not in after
