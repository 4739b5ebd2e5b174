"""R, Octave and Julia."""

from binding_cases import Workshop
from harness import cached_file, mine, need_command, profile, run_unharmed
from host_checks import figures, using_blas

# Five rounds of a (16×24) times b (24×8), a times a vector, and a's Gram matrix.
EXPECTED = {
    "dgemm": (5, 5 * 2 * 16 * 24 * 8, 4),
    "dgemv": (5, 5 * 2 * 16 * 24, 4),
    "dsyrk": (5, 5 * 16 * 24 * 25, 4),
}


def test_r():
    script = """
        a <- matrix(sin(1:384), 16); b <- matrix(cos(1:192), 24); v <- sqrt(1:24)
        for (i in 1:5) cat(sprintf("%a", c(sum(a %*% b), sum(a %*% v), sum(crossprod(a)))), "\n")
    """
    command = [need_command("R", "r-base-core"), "--vanilla", "--no-echo"]
    report = profile(command, stdin=script, env=using_blas("openblas"))
    assert figures(report["sites"]) == EXPECTED
    assert report["complete"]


def test_octave():
    script = """
        a = reshape(sin(1:384), 16, 24); b = reshape(cos(1:192), 24, 8); v = sqrt(1:24)';
        for i = 1:5
            disp(num2hex([sum(vec(a * b)), sum(a * v), sum(vec(a' * a))]))
        end
    """
    command = [need_command("octave-cli", "octave"), "--norc", "--no-history", "--eval", script]
    report = profile(command, env=using_blas("openblas"))
    assert figures(report["sites"]) == EXPECTED
    assert report["complete"]


def test_r_names_its_real_blas():
    script = 'cat(extSoftVersion()[["BLAS"]], La_library(), sep = "\\n")'
    command = [need_command("Rscript", "r-base-core"), "-e", script]
    blas, lapack = run_unharmed(command, env=using_blas("openblas")).stdout.split()
    assert "openblas" in blas and "openblas" in lapack


def test_julia():
    script = """
        a = reshape(sin.(1:384), 16, 24); b = reshape(cos.(1:192), 24, 8); v = sqrt.(1:24)
        for i in 1:5
            println(bitstring.([sum(a * b), sum(a * v), sum(a' * a)]))
        end
    """
    report = profile([cached_file("julia", "bin/julia"), "--startup-file=no", "-e", script])
    assert figures(report["sites"]) == EXPECTED
    assert report["complete"]


def test_libblastrampoline_does_not_forward_to_itself(tmp_path):
    folder = cached_file("julia", "lib/julia")
    linking = [f"-L{folder}", "-lblastrampoline", f"-Wl,-rpath,{folder}"]
    workshop = Workshop(tmp_path)
    workshop.library("liblapack_on_top.so", "trampoline.c", "-DAS_LAPACK", *linking)
    workshop.program("app", "trampoline.c", *linking)
    assert workshop.record("app").stdout == "6\n"
    assert figures(mine()["sites"]) == {"dgemm": (1, 2, 0)}
