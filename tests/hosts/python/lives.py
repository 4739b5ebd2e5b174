"""A random life of threads, forks and blocks, whose calls are large enough for every detector.

It prints a digest of each step's results, and last how many calls it made.
usage: lives.py SEED plain|blocks
"""

import concurrent.futures
import contextlib
import hashlib
import multiprocessing
import os
import random
import sys
import threading

import numpy as np
import opscope

choices = random.Random(int(sys.argv[1]))
has_blocks = sys.argv[2] == "blocks"
calls = multiprocessing.Value("q")
standing = concurrent.futures.ThreadPoolExecutor(2)


def repeats(a, b):
    return [a @ b for _ in range(3)]


def old_rows(a, b):
    return [a[:rows] @ b for rows in range(len(a) - 5, len(a))]


def chain(a, b):
    return [(a @ b + 1) @ b @ a[0]] * 3


def solves(a, b):
    return [np.linalg.solve(a, row) for row in b[:4]]


def work(seed):
    """Each of these returns as many results as it makes calls."""
    own = random.Random(seed)
    side = own.choice([8, 48, 128, 200])
    a, b = np.random.default_rng(own.randrange(3)).normal(size=(2, side, side))
    results = own.choice([repeats, old_rows, chain, solves])(a, b)
    with calls.get_lock():
        calls.value += len(results)
    return hashlib.md5(b"".join(result.tobytes() for result in results)).hexdigest()


def seeds():
    return [choices.random() for _ in range(choices.randint(1, 3))]


def here(depth):
    print(*map(work, seeds()))


def on_new_threads(depth):
    digests = dict.fromkeys(seeds())
    threads = [
        threading.Thread(target=lambda seed=seed: digests.update({seed: work(seed)}))
        for seed in digests
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print(*digests.values())


def on_standing_threads(depth):
    print(*standing.map(work, seeds()))


def in_child(depth):
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        live([here, on_new_threads, in_child], depth + 1)
        sys.stdout.flush()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    choices.random()


def in_block(depth):
    records = choices.random() < 0.5
    block = opscope.record(detail="full") if records else opscope.cache(serve_all=True)
    before = calls.value
    with block if has_blocks else contextlib.nullcontext() as run:
        live([here, on_new_threads, on_standing_threads, in_child], depth + 1)
    if has_blocks and records:
        assert (run.findings["calls"], run.findings["complete"]) == (calls.value - before, True)


def live(steps, depth):
    for _ in range([14, 4, 2, 0][depth]):
        choices.choice(steps)(depth)


live([here, on_new_threads, on_standing_threads, in_child, in_block, in_block], 0)
print(calls.value)
