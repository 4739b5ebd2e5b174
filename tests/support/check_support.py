"""Records check_work, whose arguments name its work, and runs opscope-check."""

import csv
import json

from harness import program, run, run_shimmed, tool

PRODUCT_FLOPS = 2 * 32**3
PASSED, REGRESSION, CANNOT_JUDGE = 0, 1, 2


def record(trace, *steps, detail="auto", rank=None, size=None, **options):
    """Records these steps of tests/hosts/check_work.c, and returns the trace's name."""
    env = {"OPSCOPE_TRACE": trace, "OPSCOPE_DETAIL": detail, "OPSCOPE_SKETCH": "off"}
    env |= {"PMI_RANK": rank, "PMI_SIZE": size}
    run_shimmed([program("check_work"), *steps], env=env, **options)
    return trace if rank is None else trace.replace(".csv", f".{rank}.csv")


def end_run(trace, detail):
    """Appends the row by which a launcher tells how its program ended."""
    row = {"kind": "run", "process": 0, "calls": 0, "flops": 0, "ns": 0, "detail": detail}
    with open(trace, "r+", newline="", encoding="utf-8") as file:
        header, *_ = csv.reader(file)
        csv.DictWriter(file, header, lineterminator="\n").writerow(row)
    return trace


def check(*arguments, status=PASSED, **options):
    """Runs opscope-check, which must end with this status."""
    result = run([tool("opscope-check"), *arguments], check=False, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def save(summary, *arguments, **options):
    check("--save", summary, *arguments, **options)
    return summary


def judge(*arguments, status=PASSED, **options):
    """The JSON report, with its limits by name."""
    report = json.loads(check("--format", "json", *arguments, status=status, **options).stdout)
    assert report["verdict"] == ["passed", "failed", "undecided"][status]
    report["limits"] = {limit["limit"]: limit for limit in report["limits"]}
    return report


def verdicts(report):
    return {name: limit["verdict"] for name, limit in report["limits"].items()}
