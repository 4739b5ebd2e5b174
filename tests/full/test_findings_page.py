"""Each example of docs/findings.md gets the finding that it shows, and its mended code does not."""

import os
import pickle
import re
from pathlib import Path

import pytest

from harness import ROOT, cached_python, mine, run, tool

PAGE = (ROOT / "docs/findings.md").read_text()
PRELUDE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
EXAMPLE = r"### `([\w-]+)`\n.*?```python\n(.*?)```\n```text\n(.*?)```\n```(\w+)\n(.*?)```"
EXAMPLES = {kind: parts for kind, *parts in re.findall(EXAMPLE, PAGE, re.DOTALL)}
# A sample keeps the comparison quick, and free of numpy.
SAVE = """
import pickle
pickle.dump(np.ravel(np.asarray(result, float))[::97].tolist(), open("result", "wb"))
"""


def record(kind, code, settings):
    """The advice for each kind that is found, and the result."""
    Path("example.py").write_text(PRELUDE + code + SAVE)
    env = {"OPENBLAS_NUM_THREADS": 1} | dict(re.findall(r"([A-Z_]+)=(\w+)", settings))
    run([tool("opscope"), "record", cached_python(), "example.py"], env=env)
    report = mine("trace.csv", with_threads=kind == "threads")
    advice = {site["pattern"]: site["advice"] for site in report["sites"] if not site["exact"]}
    advice |= {target["kind"]: target["advice"] for target in report["targets"]}
    return report, advice, pickle.loads(Path("result").read_bytes())


def words(text):
    return re.findall(r"\b[a-z]{4,}\b", text)


def test_every_kind_has_an_example():
    tables = "".join(path.read_text() for path in ROOT.glob("miner/analysis/*.inc"))
    kinds = re.findall(r'(?:FACTS\(|CAUSE\(\w+, )"(.*?)"', tables)
    assert set(EXAMPLES) == set(kinds) - {"none"}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_an_example_is_found_and_mended(kind):
    slow, shown, language, mended = EXAMPLES[kind]
    settings = "".join(re.findall(r"# Run with (.*)", slow))
    report, advice, result = record(kind, slow, settings)
    # These rest on what not every machine has or allows.
    is_blind = {
        "outside-blas": report["elsewhere"] is None,
        "unread": any("watch" in note for note in report["notes"]),
        "threads": len(os.sched_getaffinity(0)) < 2,
        "library": "avx2" not in Path("/proc/cpuinfo").read_text(),
    }
    if not is_blind.get(kind):
        first_sentence = advice[kind].partition(". ")[0]
        assert set(words(first_sentence)) <= set(words(shown)), advice[kind]
    remedy = (slow, mended) if language == "sh" else (mended, settings)
    _, advice, mended_result = record(kind, *remedy)
    assert kind not in advice
    assert mended_result == pytest.approx(result, rel=1e-6, abs=1e-9)
