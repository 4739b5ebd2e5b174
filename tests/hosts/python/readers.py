"""Reads some or all of each of 30 products: readers.py NAME"""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np


def on_new_thread(product):
    thread = threading.Thread(target=product.sum)
    thread.start()
    thread.join()


def in_child(product):
    if (child := os.fork()) == 0:
        os._exit(int(product.sum() == 0))
    os.waitpid(child, 0)


def closing_descriptors(product):
    os.closerange(3, 1000)
    with open("own.txt", "a") as file:
        file.write(f"{product.sum():.0f}\n")


READERS = {
    "diagonal": np.trace,
    "last row": lambda product: product[-1].sum(),
    "first column": lambda product: product[:, 0].sum(),
    "nothing": len,
    "all": np.sum,
    "in place": lambda product: np.negative(product, out=product),
    "next product": lambda product: np.tanh(product @ product),
    "file": lambda product: product.tofile("product.bin"),
    "pool": lambda product: pool.submit(product.sum).result(),
    "new thread": on_new_thread,
    "child": in_child,
    "closing": closing_descriptors,
}

pool = ThreadPoolExecutor(1)
if sys.argv[1] == "pool":
    pool.submit(int).result()
generator = np.random.default_rng(6)
result = np.empty((200, 200))
for _ in range(30):
    np.matmul(*generator.normal(size=(2, 200, 200)), out=result)
    READERS[sys.argv[1]](result)
