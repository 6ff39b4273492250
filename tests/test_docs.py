"""The manual's Python examples run, its links lead somewhere, and its generated pages are current."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_nothing_says_to_install_quoth_by_its_bare_name():
    """It is in no registry, so that could fetch someone else's package."""
    files = [*PAGES, *(ROOT / "src").rglob("*.py"), *(ROOT / "examples").rglob("*.py")]
    assert [file.name for file in files if re.search(r"""(pipx? install|uv add) ['"]?quoth""", file.read_text())] == []


def test_the_reference_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "tools" / "reference.py"))["pages"]().items():
        assert path.read_text() == text, "run `make docs`"


def test_the_demo_runs():
    shown = subprocess.run([sys.executable, ROOT / "examples" / "demo.py"], capture_output=True, text=True, check=True)
    assert "(outdated)" in shown.stdout and "tulip" not in shown.stdout
