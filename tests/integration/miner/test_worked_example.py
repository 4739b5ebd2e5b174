"""The example of docs/findings.md: the predicted saving is the one that the fix brings."""

import re
from pathlib import Path

from pytest import approx

from harness import ROOT, mine, need_python, run_shimmed


def test_following_the_advice_saves_what_was_predicted():
    page = (ROOT / "docs" / "findings.md").read_text()
    Path("model.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    command = [need_python("numpy"), "model.py"]
    output, before = run_shimmed(command).stdout, mine()
    fixed_output, after = run_shimmed([*command, "--fixed"]).stdout, mine()

    syrk, gemv, row = 4000 * 400 * 401, 2 * 4000 * 400, 2 * 400 * 400
    saved = 29 * (syrk + gemv) + 69 * 450 * row
    assert fixed_output == output
    assert before["exact_savings"] * before["flops"] == approx(saved)
    assert before["flops"] - after["flops"] == saved
    assert after["exact_savings"] == 0
    assert len(before["targets"]) == 3
    for target in before["targets"]:
        assert f"model.py:{target['edit']['line']}" in page
        assert target["advice"][:60] in page
