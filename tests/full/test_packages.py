"""Installs from a clone, from the .deb and from the tarball, with the checkout gone."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness import VERSION, need_command, run
from install_support import assert_is_whole, publish, run_main_job

JOBS = str(os.cpu_count())


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with the clone's installation in prefix/ and its packages in packages/."""
    need_command("dpkg-shlibdeps", "dpkg-dev")
    folder = tmp_path_factory.mktemp("packages")
    clone = folder / "a clone"
    run(["git", "clone", publish(folder / "origin.git"), clone])
    run(["cmake", "-S", ".", "-B", "build", "-DBUILD_TESTING=OFF"], cwd=clone)
    run(["cmake", "--build", "build", "--parallel", JOBS], cwd=clone, timeout=900)
    run(["cmake", "--install", "build", "--prefix", folder / "prefix"], cwd=clone)
    run(["cpack", "--config", "build/CPackConfig.cmake", "-B", folder / "packages"], cwd=clone)
    shutil.rmtree(clone)
    return folder


def test_installed_from_a_clone(made):
    run_main_job(made / "prefix")
    assert_is_whole(made / "prefix")


def test_installed_from_the_tarball(made):
    [tarball] = made.glob(f"packages/opscope-{VERSION}-linux-*.tar.gz")
    run(["tar", "-xzf", tarball])
    prefix = Path(tarball.name.removesuffix(".tar.gz")).resolve()
    run_main_job(prefix)
    assert_is_whole(prefix)


def test_installed_from_the_deb(made):
    [package] = made.glob(f"packages/opscope_{VERSION}_*.deb")
    depends = run(["dpkg-deb", "--field", package, "Depends"]).stdout
    assert {"libc6", "libdw1", "libjansson4"} <= set(re.findall(r"lib[\w.-]+", depends))
    assert "blas" in depends

    root = Path("root").resolve()
    (root / "var/lib/dpkg/updates").mkdir(parents=True)
    (root / "var/lib/dpkg/status").touch()
    # The dependencies are outside this root. Configuring would only run ldconfig.
    dpkg = ["dpkg", f"--root={root}", "--log=dpkg.log", "--force-depends,not-root,bad-path"]
    run([*dpkg, "--unpack", package])
    run_main_job(root / "usr")
    assert_is_whole(root / "usr")
