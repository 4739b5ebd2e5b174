"""What the advice and the cache gain, and what the cache costs."""

import json
import shutil
import statistics
import subprocess

from figures import (
    BUILD,
    CACHE,
    DECODING,
    HERE,
    MINER,
    PYTHON,
    REMEDIES,
    SHIM,
    UNTRACED,
    Loop,
    name_of,
    show,
)
from turns import Run, race

CACHED = SHIM | UNTRACED | {"OPSCOPE_CACHE": "memory"}


def predictions(pairs):
    """The share of a run that the report says can be saved, and the share that the remedy saves."""
    for name in ("time_steps", "sampler", "exponential", "duplicates"):
        command = [PYTHON, REMEDIES, name]
        predicted, saved = [], []
        for _ in range(pairs):
            # Not in turns: a process that is stopped still ages.
            (plain,), (fixed,) = race(Run(command)), race(Run([*command, "--fixed"]))
            race(Run(command, SHIM | {"OPSCOPE_TRACE": f"{name}.csv"}))
            mined = subprocess.check_output([MINER, "--format", "json", f"{name}.csv"])
            predicted.append(100 - 100 / json.loads(mined)["predicted_speedup"])
            saved.append(100 - 100 * fixed / plain)
        real = statistics.median(saved)
        show(f"{name}: saved by the remedy", saved, digits=0, unit="%")
        show("  predicted", predicted, f"{0.6 * real:.0f} to {real + 5:.0f}%", 0, "%")


def rewrites(pairs):
    """The seconds that the report says a rewrite saves, and those that it does."""
    kinds = "order inverse symmetric transposed diagonal identity triangular constant zero batch"
    for kind in *kinds.split(), "unread":
        command = [PYTHON, HERE / "rewrites.py", kind]
        recording = SHIM | {"OPSCOPE_TRACE": f"{kind}.csv", "OPSCOPE_WATCH": int(kind == "unread")}
        predicted, saved = [], []
        for _ in range(pairs):
            race(timing := Run([*command, "--saving"]))
            race(Run(command, recording))
            mined = subprocess.check_output([MINER, "--format", "json", f"{kind}.csv"])
            targets = json.loads(mined)["targets"]
            predicted.append(sum(t["seconds"] for t in targets if t["kind"] == kind) * 1e3)
            saved.append(float(timing.output) * 1e3)
        show(f"{kind}: saved by the rewrite", saved, digits=0, unit=" ms")
        show("  predicted", predicted, f"{1.25 * statistics.median(saved):.0f} ms", 0, " ms")


def speed_ups(pairs, command, *options, threads=1, fresh_folder=False):
    """Of the whole process under opscope-run, whose output must be the same."""
    ratios = []
    for _ in range(pairs):
        if fresh_folder:
            shutil.rmtree("folder", ignore_errors=True)
        plain = Run(command, threads=threads)
        cached = Run([BUILD / "bin" / "opscope-run", *options, *command], UNTRACED, threads)
        # Not in turns: the cache would take a stop for the time of a call.
        ratios.append(race(plain)[0] / race(cached)[0])
        if plain.output != cached.output:
            raise SystemExit(f"{command} prints something else with the cache")
    return ratios


def cache(pairs):
    def program(*arguments):
        return [PYTHON, REMEDIES, *arguments]

    for name in ("time_steps", "sampler", "exponential", "neighbours_grid", "pca_grid"):
        show(f"{name}: times as fast", speed_ups(pairs, program(name)), digits=2)
    folder = ("--cache", "folder")
    workers = program("pca_grid", "--workers")
    ratios = speed_ups(pairs, workers, *folder, threads=2, fresh_folder=True)
    show("  two workers, --cache", ratios, digits=2)
    show(
        "  a second run, --cache", speed_ups(pairs + 1, program("pca_grid"), *folder)[1:], digits=2
    )
    show("Octave's solver.m", speed_ups(pairs, ["octave-cli", HERE / "solver.m"]), digits=2)
    ratios = speed_ups(pairs, program("duplicates"), "--allow-rounding")
    show("duplicates, --allow-rounding", ratios, digits=2)


def ways(pairs):
    levels = {
        "--allow-rounding": ("weighted_gram", "graph_walk", "clusters"),
        "--allow-equivalent": ("old_eigensolver", "general_eigensolver", "tall_svd"),
    }
    for level, names in levels.items():
        for name in names:
            ratios = speed_ups(pairs, [PYTHON, HERE / "faster.py", name], level)
            show(f"{name}, {level}: times as fast", ratios, digits=2)
    for side in 4, 16, 48:
        ratios = Loop((side,) * 3).ratios(pairs, CACHED | {"OPSCOPE_ROUNDING": 1})
        show(f"sgemm {side}^3, --allow-rounding: times as fast", [1 / r for r in ratios], digits=2)


def generation(pairs):
    command = [CACHE / "models" / "bin" / "python", HERE / "generate.py"]
    ratios = speed_ups(pairs, command, "--allow-rounding")
    show("distilgpt2 with no KV cache, --allow-rounding", ratios, digits=2)


def no_repeats(pairs):
    for shape in [(side,) * 3 for side in (4, 16, 40, 64, 256, 1024)] + [DECODING]:
        for edits, options in (("all rows new", ()), ("one element new", ("sparse-edits",))):
            ratios = Loop(shape, *options).ratios(pairs, CACHED)
            show(f"cache on, sgemm {name_of(shape)}, {edits}", ratios, 1.02)


def hits(pairs):
    for side in (128, 256, 1024):
        moving = Loop((side,) * 3, "unchanged", "move-only")
        served = Run([word for word in moving.run().command if word != "move-only"], CACHED)
        ratios = [race(served)[0] / race(moving.run())[0] for _ in range(pairs)]
        show(f"a hit on sgemm {side}^3, over a read and a copy", ratios, digits=2)
