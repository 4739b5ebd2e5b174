"""Inputs with known answers, for the tests of reports and of the input layer."""

import base64
import csv
import io
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from harness import program, run, run_shimmed, tool, trace_rows

# What hosts/three_sites.c does in 5 rounds: 2mkn FLOPs a call, and 4 of 5 calls repeated.
REPEATED_FLOPS, DRIFTING_FLOPS, FRESH_FLOPS = (5 * 2 * rows * 16 * 16 for rows in (32, 16, 8))
TOTAL_FLOPS = REPEATED_FLOPS + DRIFTING_FLOPS + FRESH_FLOPS
EXACT_SAVINGS = 4 / 5 * REPEATED_FLOPS / TOTAL_FLOPS

TRACE_HEADER = (
    "kind,process,thread,sequence,id,site,calls,flops,ns,m,k,n,flags,product,lhs,rhs,witnessed,"
    "weight,delta,reused,delta_weight,lhs_sample,rhs_sample,detail"
)

HOSTILE_NAMES = [
    "</script><script>document.title='broken'</script><!--",
    "<img src=x onerror=document.title='broken'>&amp;{{data}}",
    "a|b `c` *d* _e_ [f](http://g.example) www.h.example @i #1 ~~j~~ \\| $k$",
    '=HYPERLINK("x",1);+2;"-3"',
    " @SUM(1)",
    "\x1b[31mred\x07\r\n# heading",
    "größe 行列 7",
]


def shown(name):
    """A name as every report shows it: control characters become escapes."""
    return "".join(c if c >= " " else f"\\x{ord(c):02x}" for c in name)


def record_three_sites(path="trace.csv", calls=5, **settings):
    """Records hosts/three_sites.c, and returns the trace's path."""
    env = {"OPSCOPE_TRACE": path, "OPSCOPE_DETAIL": "full"} | settings
    run_shimmed([program("three_sites"), calls], env=env)
    return Path(path)


def record_every_layout(folder):
    """A trace of three_sites.c, its summary and its tidy form, by name."""
    trace = record_three_sites(folder / "trace.csv", OPSCOPE_SKETCH="all")
    run([tool("opscope-check"), "--save", folder / "summary.csv", trace])
    run([tool("opscope-mine"), "--format", "tidy", "-o", folder / "tidy.csv", trace])
    return {name: folder / f"{name}.csv" for name in ("trace", "summary", "tidy")}


def render(format_name, *arguments):
    """The finished run of opscope-mine in this format."""
    return run([tool("opscope-mine"), "--format", format_name, *arguments])


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


@dataclass
class Site:
    """`calls` products of rows x 8 x 8, which cycle through `inputs` different ones."""

    functions: list  # innermost first
    label: str = ""
    rows: int = 8
    calls: int = 4
    inputs: int = 1

    @property
    def flops(self):
        return self.calls * 2 * self.rows * 8 * 8


def _sample(seed):
    values = [(seed * 37 + 11 * i * i * (seed + 1)) % 19 - 9 for i in range(16)]
    return "s" + base64.urlsafe_b64encode(struct.pack("<17fx", *values, 20)).decode()


def _site_rows(number, site):
    frames = [f"function={quote(name)} file=a.c line=1 module=app" for name in site.functions]
    detail = " ".join([f"routine=sgemm label={quote(site.label)}", *frames])
    yield {"kind": "site", "id": number, "detail": detail}
    for call in range(site.calls):
        content = f"x{number:08x}{call % site.inputs:08x}"
        yield {
            **{"kind": "call", "thread": number, "sequence": call + 1, "id": number},
            **{"calls": 1, "flops": site.flops // site.calls, "ns": 1000, "delta": "none"},
            **{"m": site.rows, "k": 8, "n": 8, "flags": "row NN"},
            **{"product": content, "lhs": content, "rhs": f"x{number:016x}"},
            **{"lhs_sample": _sample(call % site.inputs), "rhs_sample": _sample(0)},
        }


def write_trace(sites, program_name="app", note=None):
    """Writes ./trace.csv as the shim would for these sites."""
    rows = [{"kind": "process", "detail": f"format=1.0 program={quote(program_name)}"}]
    rows += [{"kind": "note", "detail": f"text={quote(note)}"}] if note else []
    for number, site in enumerate(sites, 1):
        rows += _site_rows(number, site)
    with open("trace.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, TRACE_HEADER.split(","), lineterminator="\n")
        writer.writeheader()
        for row in [*rows, {"kind": "end"}]:
            writer.writerow({"process": 1, "calls": 0, "flops": 0, "ns": 0} | row)


def write_hostile_trace():
    """A site for each hostile name, which is its function and its label, ranked in that order."""
    sites = [Site([name, "main"], name, rows=20 - i) for i, name in enumerate(HOSTILE_NAMES)]
    write_trace(sites, program_name="<b onclick=x>{{script}}&lt;", note=" ".join(HOSTILE_NAMES))


def without_run_time(trace):
    """The headline then speaks of FLOPs, which are known by construction."""
    Path("untimed.csv").write_text(re.sub(r" began=\d+", "", Path(trace).read_text()))
    return "untimed.csv"


SECOND = 10**9
BEGAN = 1_700_000_000 * SECOND


def write_clocked_trace(path, threads, seconds=10, *, apart=False, rank=None, began=BEGAN):
    """Each thread is (from, to, seconds in calls, seconds delayed): ten calls of one product."""
    run_shimmed([program("host_processes"), "repeat", 1], env={"OPSCOPE_SKETCH": "off"})
    model = {row["kind"]: row for row in trace_rows()}
    rows = []
    for number, (first, last, in_calls, delayed) in enumerate(threads, 1):
        own = {"process": number if apart else 1, "thread": number}
        if apart or number == 1:
            detail = f"format=1.1 run=1 began={began}" + ("" if rank is None else f" rank={rank}")
            rows += [model["process"] | own | {"detail": detail}, model["site"] | own]
        rows.append(model["clock"] | own | {"start": first * SECOND + 1, "detail": ""})
        for call in range(10):
            start, ns = first * SECOND + 2 + call, int(in_calls * SECOND / 10)
            digest = f"x{number:016x}"
            rows.append(model["call"] | own | {"start": start, "ns": ns, "product": digest})
        running = (last - first - delayed) * SECOND
        detail = f"running={running} delayed={delayed * SECOND}"
        rows.append(model["clock"] | own | {"start": last * SECOND, "detail": detail})
        rows.append(model["end"] | own | {"start": seconds * SECOND})
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
