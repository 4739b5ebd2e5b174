"""The manual says what the product does."""

import os
import re
from pathlib import Path

import pytest
from pytest import approx

from harness import BUILD, ROOT, mine, need_python, run, tool

DOCS = ROOT / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text()
REFERENCE = (DOCS / "reference.md").read_text()


@pytest.mark.unsanitized
def test_the_tutorial_runs_and_its_edit_saves_what_was_predicted():
    Path("model.py").write_text(re.search(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)[1])
    path = f"{BUILD / 'bin'}:{need_python('numpy').parent}:{os.environ['PATH']}"
    printed = set()
    for command in re.findall(r"^\$ (.*)", TUTORIAL, re.MULTILINE):
        result = run(["sh", "-c", command], env={"PATH": path}, check=False)
        assert result.returncode == command.endswith("# exits 1"), (command, result.stderr)
        if "model.py" in command and "--prove" not in command:
            printed.add(result.stdout)
    assert len(printed) == 1

    before, after = mine("trace.csv"), mine("fixed.csv")
    syrk, gemv, row = 4000 * 400 * 401, 2 * 4000 * 400, 2 * 400 * 400
    saved = 29 * (syrk + gemv) + 69 * 450 * row
    assert before["exact_savings"] * before["flops"] == approx(saved)
    assert before["flops"] - after["flops"] == saved
    assert not before["estimated"]
    assert after["exact_savings"] == 0
    sure = [target for target in before["targets"] if not target["condition"]]
    assert len(sure) == 3
    for target in sure:
        assert f"model.py:{target['edit']['line']}" in TUTORIAL
        assert target["advice"][:60] in TUTORIAL


@pytest.mark.parametrize(
    "command", ["", "record", "mine", "diff", "check", "run", "doctor", "tune", "cache"]
)
def test_the_reference_has_each_commands_help(command):
    assert run([tool("opscope"), *command.split(), "--help"]).stdout in REFERENCE


def test_the_reference_has_each_setting():
    read = re.findall(r'"(OPSCOPE_[A-Z_]+)"', (ROOT / "shim/host/settings.c").read_text())
    listed = re.findall(r"`(OPSCOPE_[A-Z_]+)`", REFERENCE.partition("## Settings")[2])
    assert set(read) == set(listed) and read


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [text.lower().replace(" ", "-").replace("'", "") for text in headings]
