"""Small numpy programs with known BLAS calls. The first argument names the one to run."""

import ctypes
import hashlib
import multiprocessing
import sys
import threading
import warnings

import numpy as np

random = np.random.default_rng(1).random
A, B, V = random((16, 24)), random((24, 8)), random(24)


def show(*results):
    print(hashlib.sha256(b"".join(result.tobytes() for result in results)).hexdigest())


def routines():
    for dtype in np.float32, np.float64, np.complex64, np.complex128:
        a, b, v = A.astype(dtype), B.astype(dtype), V.astype(dtype)
        for _ in range(5):
            show(a @ b, a @ v, a.T @ a)


def helper():
    return A @ B  # site: helper


def generator(count):
    for _ in range(count):
        yield A @ B  # site: generator


class Layer:
    def __init__(self):
        self.result = A @ B  # site: constructor


def lines():
    show(A @ B)  # site: plain
    for _ in range(2):
        show(helper())  # site: first caller
    for _ in range(3):
        show(helper())  # site: second caller
    show(*generator(4))
    # Often enough for the interpreter to specialize the calls.
    show(*[Layer().result for _ in range(300)])
    show(
        np.dot(A, B),  # site: continuation
    )
    for _ in range(6):
        show(np.linalg.multi_dot([A, B]))  # site: library


def recycled_code():
    """Each code object is freed before the next is made, and so tends to get its address."""
    addresses = []
    for number in range(1, 31):
        # Equal bytecode, in one of two files, on ever later lines.
        code = compile("\n" * number + "A @ B", f"généré_{number % 2}.py", "exec")
        addresses.append(id(code))
        exec(code)
        del code
    # A free-threaded build frees code objects only much later.
    assert len(set(addresses)) < len(addresses) or "t" in sys.abiflags


def long_streaks():
    """numpy makes a call for each matrix of a stack, all under one path. Then the path changes."""
    stack, out = random((2, 3000, 4, 4))

    def inner():
        np.matmul(stack, stack[0].copy(), out=out)

    def one():
        inner()

    def other():
        inner()

    def generate():
        yield inner()

    for _ in range(20):
        one()
        other()
        next(generate())
        one()
    for number in range(1, 11):
        exec(compile("\n" * number + "inner()", "<string>", "exec"), {"inner": inner})


def far_lines():
    """Line tables encode long jumps, backward jumps and wide instructions in other forms."""
    source = "x = 0\n" + "x += 1\n" * 400 + "\n" * 5000 + "for _ in range(2):\n A @ B\n"
    exec(compile(source + "\n" * 300 + " A @ B\n", "far.py", "exec"), {"A": A, "B": B})


def deep():
    def descend(depth):
        return descend(depth - 1) if depth else helper()

    show(descend(500))


def threads():
    """A thread that only wants the GIL, beside two that multiply."""
    done = threading.Event()

    def spin():
        while not done.is_set():
            pass

    def work():
        for _ in range(50):
            A @ B  # site: thread

    spinner, *workers = (threading.Thread(target=task) for task in (spin, work, work))
    for thread in spinner, *workers:
        thread.start()
    for thread in workers:
        thread.join()
    done.set()


def daemon_threads():
    started = threading.Barrier(3)

    def work():
        helper()  # site: daemon
        started.wait()
        while True:
            helper()

    for _ in range(2):
        threading.Thread(target=work, daemon=True).start()
    started.wait()


def three_products():
    for _ in range(3):
        A @ B  # site: worker


def workers(method):
    context = multiprocessing.get_context(method)
    processes = [context.Process(target=three_products) for _ in range(2)]
    three_products()
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    print([process.exitcode for process in processes])


def native_thread(plugin):
    ctypes.CDLL(plugin).plugin_digest_on_thread()


def own_library(plugin):
    ctypes.CDLL(plugin).plugin_digest()


def labels():
    label = getattr(ctypes.CDLL(None), "opscope_label", lambda text: None)
    for text in b"encode", b"decode", b"decode":
        label(text)
        helper()


def special_values():
    """numpy would turn a flag that the shim left raised into a warning."""
    warnings.simplefilter("error")
    np.seterr(all="warn")
    for value in 1e300, 1e-300, 5e-324, np.nan:
        show(np.full((32, 32), value) @ np.zeros((32, 32)))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
