"""R, Octave and Julia."""

from binding_cases import Workshop
from harness import cached_file, mine, need_command, need_file, profile, run_unharmed, sites
from host_checks import check_every_lapack_routine, figures, using_blas, using_lapack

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


def test_factorizations_in_r():
    script = """
        set.seed(1); a <- crossprod(matrix(runif(9e4), 300)); x <- matrix(runif(3e4), 1000)
        for (i in 1:10) cat(sprintf("%a", c(
            eigen(a)$values[1], solve(a, runif(300))[1], coef(lm(runif(1000) ~ x))[1],
            qr(a)$qr[9])))
    """
    report = profile([need_command("Rscript", "r-base-core"), "-e", script])
    eigen, solve, fit, qr = (
        max(sites(report, routine=name), key=lambda site: site["flops"])
        for name in ("dsyevr", "dgesv", "dqrls", "dqrdc2")
    )
    assert (eigen["repeats"], eigen["cache_results"], qr["repeats"]) == (9, 1, 9)
    for site, remedy in (solve, "solve(f, b)"), (fit, "qr.coef"):
        assert site["evidence"].startswith("9 of 10 calls solve") and remedy in site["advice"]


def test_the_routines_of_r():
    library = need_file("/usr/lib/R/lib/libR.so", "r-base-core")
    for exercise in "spellings", "each_input", "same_matrix":
        options = ["--r", "--conventions", "fortran"]
        check_every_lapack_routine(exercise, library, *options, env=using_lapack("netlib"))


def test_a_backslash_in_octave():
    script = """
        rand("seed", 1); a = rand(100) + 100 * eye(100); u = rand(100, 1);
        for step = 1:50 u = 100 * (a \\ u); end; disp(num2hex(sum(u)))
    """
    report = profile(
        [need_command("octave-cli", "octave"), "--norc", "--no-history", "--eval", script]
    )
    counts = {
        name: (calls, repeats) for name, (calls, _, repeats) in figures(report["sites"]).items()
    }
    assert counts == {"dgetrf": (50, 49), "dgecon": (50, 49), "dgetrs": (50, 0)}
    assert "[L, U, P] = lu(A)" in report["sites"][0]["advice"]


def test_a_backslash_in_julia():
    script = "a = [sin(i * j) + 9(i == j) for i in 1:50, j in 1:50]; "
    script += "foreach(i -> println(sum(a \\ fill(1 / i, 50))), 1:5)"
    first = profile([cached_file("julia", "bin/julia"), "--startup-file=no", "-e", script])[
        "sites"
    ][0]
    assert (first["routine"], first["calls"], first["repeats"]) == ("dgetrf", 5, 4)
    assert "F = lu(A)" in first["advice"]
