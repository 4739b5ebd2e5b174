"""Sequences that repeat and neighbours that share an operand, in programs built to have them."""

import pytest

from structure_cases import record, text_report

PRODUCT = """
def product(m, k, n):
    return normal(m, k) @ normal(k, n)
"""


def motifs(script, kind, **settings):
    found = record(PRODUCT + script, **settings)["motifs"]
    return [motif for motif in found if motif["kind"] == kind]


def sizes(found):
    return [(motif["length"], motif["count"]) for motif in found]


def test_layers_are_found_inside_iterations():
    found = motifs(
        """
product(9, 9, 9)
for step in range(5):
    for layer in range(4):
        product(2, 3, 4), product(2, 4, 5), product(2, 5, 3)
    product(2, 3, 7)
""",
        "sequence",
    )
    assert sizes(found) == [(13, 5), (3, 20)]
    layer = 4 * (12 + 20 + 15)
    assert [motif["flops"] for motif in found] == [5 * (4 * layer + 84), 20 * layer]
    assert found[1]["cost_share"] == pytest.approx(20 * layer / (1458 + 20 * layer + 420))
    assert found[1]["description"] == "dgemm 2x3x4, 2x4x5, 2x5x3"
    assert "sequence of 13 calls, 5 times" in text_report("--report", "motifs")


def test_calls_without_a_pattern_have_no_motifs():
    assert record(PRODUCT + "for m in range(2, 40): product(m, 3, 3)")["motifs"] == []
    assert text_report("--report", "motifs").count("None found") == 2


def test_threads_do_not_mix():
    found = motifs(
        """
import threading
turn = threading.Barrier(2)
def work(widths):
    for width in widths:
        product(2, 2, width)
        turn.wait()
other = threading.Thread(target=work, args=([5, 6, 7] * 400,))
other.start()
work([3, 4] * 600)
other.join()
""",
        "sequence",
    )
    assert sizes(found) == [(3, 400), (2, 600)]


LONG_LOOP = """
lhs, others = normal(2, 2), [normal(2, width) for width in range(2, 9)]
for step in range(15000):
    for rhs in others:
        lhs @ rhs
"""


def test_a_long_trace_is_counted_exactly():
    assert sizes(motifs(LONG_LOOP, "sequence", detail="full")) == [(7, 15000)]


def test_sampled_calls_give_an_estimate():
    (found,) = motifs(LONG_LOOP, "sequence")
    assert (found["length"], found["estimated"]) == (7, True)
    assert found["count"] == pytest.approx(15000, rel=0.15)


def test_neighbours_that_share_a_factor_could_be_one_product():
    found = motifs(
        """
for layer in range(3):
    x = normal(8, 16)
    x @ normal(16, 16), x @ normal(16, 4), x @ normal(16, 4)
    w = normal(5, 6)
    normal(2, 5) @ w, normal(3, 5) @ w
""",
        "shared-operand",
    )
    assert sizes(found) == [(3, 3), (2, 3)]
    assert [(motif["operand"], motif["merged"]) for motif in found] == [
        ("lhs", {"m": 8, "k": 16, "n": 24}),
        ("rhs", {"m": 5, "k": 5, "n": 6}),
    ]


def test_repeats_transposes_and_distant_calls_share_nothing():
    script = """
x, w = normal(8, 8), normal(8, 8)
x @ w, x @ w
x.T @ normal(8, 8)
product(8, 8, 8)
x.T @ normal(8, 8)
"""
    assert motifs(script, "shared-operand") == []
