"""opscope-replay, opscope-sweep and opscope-demo, as a user runs them."""

import os
from pathlib import Path

import pytest

from harness import BUILD, VERSION, mine, need_command, only_site, run, run_shimmed, tool

DRIVERS = ["opscope-replay", "opscope-sweep", "opscope-demo"]


def drive(name, *arguments, **options):
    return run([tool(f"opscope-{name}"), *arguments], **options)


def layers(report):
    return [only_site(report, label=f"layer{number}") for number in range(4)]


def test_replay_of_a_pool_says_memoize():
    assert "memoize" in drive("replay").stdout
    report = mine("opscope_replay.csv")
    assert (report["calls"], report["flops"]) == (80, 20 * 2 * 32 * 64 * 2 * (128 + 512))
    assert [site["cost_share"] for site in layers(report)] == [0.1, 0.1, 0.4, 0.4]
    for site in layers(report):
        assert (site["verdict"], site["exact"], site["repeats"]) == ("memoize", True, 16)
        assert [site["operands"][role]["stationary"] for role in ("lhs", "rhs")] == [False, True]


def test_replay_of_a_walk_says_approximate_delta():
    drive("replay", 30, 0, "walk.csv")
    for site in layers(mine("walk.csv")):
        assert (site["verdict"], site["exact"], site["calls"]) == ("delta", False, 30)
        assert site["drift"] == pytest.approx(0.03, abs=0.012)
        assert site["operands"]["rhs"]["stationary"]


def test_sweep_recognises_every_distribution():
    drive("sweep", env={"OPSCOPE_SKETCH": "off"})
    report = mine("opscope.csv")
    expected = {
        **{"gaussian": "dense", "uniform": "dense", "sparse90": "sparse", "lowrank": "low-rank"},
        **{"outlier": "outliers", "quantized": "lut", "coherent": "coherent-rows"},
    }
    for role in ("lhs", "rhs"):
        found = {site["label"]: site["operands"][role] for site in report["sites"]}
        assert {label: operand["exploit"] for label, operand in found.items()} == expected
        assert all(operand["sketches"] == operand["versions"] == 9 for operand in found.values())
    shapes = {(shape["m"], shape["k"], shape["n"]): shape["calls"] for shape in report["shapes"]}
    assert shapes == {(128, 128, 128): 21, (256, 64, 256): 21, (64, 256, 128): 21}


@pytest.mark.parametrize(("kind", "length"), [("mlp", 1), ("transformer", 8), ("moe", 7 + 16 * 2)])
def test_demo_repeats_once_a_layer(kind, length):
    printed = drive("demo", kind).stdout
    assert "Hot shapes" in printed
    assert f"sequence of {length} call" in printed
    report = mine("opscope_demo.csv")
    first = report["motifs"][0]
    assert report["calls"] == 6 * length
    assert (first["kind"], first["length"], first["count"]) == ("sequence", length, 6)


def test_the_transformer_shares_one_operand_between_q_k_and_v():
    drive("demo", "transformer", 300, "deep.csv")
    report = mine("deep.csv")
    assert [(m["kind"], m["length"], m["count"]) for m in report["motifs"]] == [
        ("sequence", 8, 300),
        ("shared-operand", 3, 300),
    ]
    assert report["motifs"][1]["merged"] == {"m": 16, "k": 64, "n": 192}
    assert all(site["operands"]["out"]["nan"] == 0 for site in report["sites"])


def test_workloads_are_seeded():
    first, again, longer = (drive("replay", "--workload", steps).stdout for steps in (5, 5, 6))
    assert first == again != longer
    assert os.listdir() == []


def test_a_changed_result_fails_the_driver():
    Path("wrong.c").write_text("void cblas_sgemm(void) {}\n")
    run([need_command("cc"), "-shared", "-fPIC", "-o", "wrong.so", "wrong.c"])
    for arguments in (["replay"], ["sweep"], ["demo", "mlp"]):
        result = drive(*arguments, env={"OPSCOPE_BLAS": Path("wrong.so").resolve()}, check=False)
        assert (result.returncode, result.stdout) == (1, "")
        assert "differ" in result.stderr


def test_an_outer_run_does_not_steer_a_driver():
    stray = {"OPSCOPE_TRACE": "outer.csv", "OPSCOPE_RUN": "outer", "OPSCOPE_LABEL": "outer"}
    for _ in range(2):
        run_shimmed([tool("opscope-demo"), "mlp", 3, "100%p.csv"], env=stray | {"PMI_RANK": "3"})
    assert sorted(os.listdir()) == ["100%p.csv", "100%p.csv.old"]
    assert only_site(mine("100%p.csv"), label="")["calls"] == 3


def test_only_a_trace_is_replaced():
    Path("notes.csv").write_text("mine\n")
    result = drive("sweep", "notes.csv", check=False)
    assert (result.returncode, os.listdir()) == (2, ["notes.csv"])
    assert "not a trace" in result.stderr
    assert Path("notes.csv").read_text() == "mine\n"


def test_an_earlier_trace_that_cannot_be_set_aside_is_not_reported_as_new():
    drive("demo", "mlp")
    Path("opscope_demo.csv.old").write_text("mine\n")
    result = drive("demo", "moe", check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert Path("opscope_demo.csv.old").read_text() == "mine\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["replay", "0"],
        ["replay", "5", "many"],
        ["replay", "5", "2", "missing/out.csv"],
        ["sweep", "a.csv", "b.csv"],
        ["demo"],
        ["demo", "cnn"],
        ["demo", "mlp", "-1"],
    ],
)
def test_bad_usage_exits_2(arguments):
    result = drive(*arguments, check=False)
    assert (result.returncode, result.stdout, os.listdir()) == (2, "", [])
    assert f"opscope-{arguments[0]}: " in result.stderr


@pytest.mark.parametrize("name", DRIVERS)
def test_help_and_version(name):
    assert run([tool(name), "--help"]).stdout.startswith(f"Usage: {name}")
    assert run([tool(name), "--version"]).stdout == f"{name} {VERSION}\n"


def test_installed_drivers_need_no_environment():
    prefix = Path("my prefix").resolve()
    run([need_command("cmake"), "--install", BUILD, "--prefix", prefix])
    for name, arguments in zip(DRIVERS, ([], [], ["moe"]), strict=True):
        assert "bit-identical" in run(["env", "-i", prefix / "bin" / name, *arguments]).stdout
