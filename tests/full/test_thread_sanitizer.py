"""Runs the tests marked `threaded` on a build with ThreadSanitizer."""

import os
import platform
import sys

import pytest

from harness import BUILD, ROOT, need_command, run


@pytest.mark.unsanitized
def test_threaded_cases():
    build = BUILD / "tsan"
    run(["cmake", "-S", ROOT, "-B", build, "-DOPSCOPE_SANITIZE=thread"])
    targets = ["--target", "opscope_shim", "opscope-mine", "test_hosts"]
    run(["cmake", "--build", build, "--parallel", os.cpu_count(), *targets], timeout=900)

    # Older runtimes cannot start where the kernel randomizes more address bits than they expect.
    fixed_addresses = [need_command("setarch", "util-linux"), platform.machine(), "-R"]
    if run([*fixed_addresses, "true"], check=False).returncode != 0:
        fixed_addresses = []
    tests = [sys.executable, "-m", "pytest", "-m", "threaded", ROOT / "tests" / "integration"]
    result = run([*fixed_addresses, *tests], env={"OPSCOPE_TEST_BUILD": build}, timeout=900)
    assert " passed" in result.stdout
