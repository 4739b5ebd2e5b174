"""The field set. Each row is a program that we did not write, on inputs that a package brings."""

from typing import Any

from workload import Workload


def espresso(name: str, example: str, about: str, **more: Any) -> Workload:
    """An example's own script, which reads its paths from a file three folders up."""
    return Workload(
        name,
        f"Quantum ESPRESSO, {about}",
        debian="quantum-espresso",
        unpacked="quantum-espresso-data",
        setup=f"""
            mkdir -p a/b/example
            zcat -f "$SHARE"/doc/quantum-espresso/examples/{example}/run_example* >a/b/example/run
            echo 'BIN_DIR=/usr/bin PSEUDO_DIR=$SHARE/espresso/pseudo TMP_DIR=$PWD/scratch WGET=false
                  check_failure() {{ test $1 = 0 || exit $1; }}' >environment_variables
        """,
        command="bash a/b/example/run",
        results="a/b/example/results/*",
        ignore=r"^.*(starts on|terminated on|cpu time|CPU|WALL|available memory).*$",
        **more,
    )


def elk(name: str, example: str, about: str, **more: Any) -> Workload:
    return Workload(
        name,
        f"Elk, {about}",
        debian="elk-lapw",
        unpacked="elk-lapw",
        setup=f"""
            zcat -f "$SHARE"/doc/elk-lapw/examples/{example}/elk.in* |
                sed 's,../../../species/,species/,' >elk.in
            cp -r "$SHARE/elk-lapw/species" .
        """,
        command="elk-lapw",
        results="TOTENERGY.OUT EIGVAL.OUT STATE.OUT",
        **more,
    )


def molecule(path: str) -> str:
    """Writes molecule.xyz. MOPAC's and DFTB+'s packages hold no inputs, so they borrow this one."""
    atom = r'.*elementType="(\w+)".* x3="(\S+)" y3="(\S+)" z3="([^"]+)".*'
    return rf"""
        sed -nE 's/{atom}/\1 \2 \3 \4/p' "$SHARE/chemical-structures/{path}.cml" >atoms
        (wc -l <atoms; echo; cat atoms) >molecule.xyz
    """


MICE = 'cp "$SHARE"/doc/gemma/example/mouse_hs1940.{bed,bim,fam}.gz .; gunzip *.gz'

NATIVE = [
    espresso("espresso-md", "PW/example03", "molecular dynamics of silicon with pw.x"),
    espresso("espresso-phonons", "PHonon/example05", "the Raman tensor of AlAs with ph.x"),
    elk("elk-aluminium", "basic/Al", "the ground state of aluminium", ci=True),
    elk("elk-silicon", "basic/Si", "the bands of silicon"),
    Workload(
        "csdp",
        "CSDP, the Lovász number of a graph from its own generator",
        debian="coinor-csdp",
        setup="csdp-randgraph graph 100 0.3 1; csdp-graphtoprob graph problem",
        command="csdp problem solution",
        results="solution",
        ci=True,
        threads=2,
    ),
    Workload(
        "nwchem",
        "NWChem, the geometry of water by density functional theory",
        debian="nwchem-openmpi",
        unpacked="nwchem",
        setup='zcat -f "$SHARE"/doc/nwchem/examples/h2o_diag_opt.nw* >input.nw',
        command="nwchem.openmpi input.nw",
        results="*.movecs *.hess",
        ignore=r"\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}",
    ),
    Workload(
        "dftbplus",
        "DFTB+, the energy and forces of a fat with GFN2-xTB",
        conda="dftbplus=*=nompi*",
        unpacked="chemical-structures-data",
        setup=molecule("esters/linolein")
        + r"""
            printf '%s\n' 'Geometry = xyzFormat {' '<<< molecule.xyz' '}' \
                'Hamiltonian = xTB { Method = GFN2-xTB }' \
                'Analysis { PrintForces = Yes }' 'Options { WriteResultsTag = Yes }' >dftb_in.hsd
        """,
        command="dftb+",
        results="results.tag charges.bin",
    ),
    Workload(
        "mopac",
        "MOPAC, the geometry of a dye with PM7",
        debian="mopac",
        unpacked="chemical-structures-data",
        setup=molecule("aromatics/tris_4-dimethylaminophenyl_methanol")
        + "(printf 'PM7 AUX(PRECISION=9)\\n\\n\\n'; cat atoms) >molecule.mop",
        command="mopac molecule.mop",
        results="molecule.aux",
        ignore=r"^.*(DATE|CPU_TIME).*$",
    ),
    Workload(
        "freefem",
        "FreeFem++, complex eigenvalues of the Laplacian",
        debian="freefem++",
        unpacked="freefem++-doc",
        setup="""
            echo 'cout.precision(17);' >input.edp
            cat "$SHARE/doc/freefem++/examples/eigen/LapComplexEigenValue.edp" >>input.edp
        """,
        command="FreeFem++-nw -nw -ne input.edp",
        ignore=r"^times: .*$",
        ci=True,
    ),
    Workload(
        "gemma",
        "GEMMA, relatedness and a mixed model for its mice",
        debian="gemma",
        unpacked="gemma-doc",
        setup=MICE,
        command="""
            gemma -bfile mouse_hs1940 -gk -o mice
            gemma -bfile mouse_hs1940 -k output/mice.cXX.txt -lmm -o mice
        """,
        results="output/mice.cXX.txt output/mice.assoc.txt",
        threads=2,
    ),
    Workload(
        "plink2",
        "plink2, principal components of GEMMA's mice",
        debian="plink2",
        unpacked="gemma-doc",
        setup=MICE,
        command="""
            plink2 --bfile mouse_hs1940 --nonfounders --pca \\
                --threads "${OMP_NUM_THREADS:-$(nproc)}" --memory 1024 --seed 1
        """,
        results="plink2.eigenval plink2.eigenvec",
        ci=True,
        threads=2,
    ),
]


def scikit_learn(name: str, *examples: str, **more: Any) -> Workload:
    paths = " ".join(f'"$SHARE/doc/python-sklearn-doc/examples/{e}.py"' for e in examples)
    return Workload(
        f"sklearn-{name}",
        f"scikit-learn's {', '.join(example.partition('/')[2] for example in examples)}",
        debian="python3-sklearn python3-matplotlib python3-pandas",
        unpacked="python-sklearn-doc",
        # Workers would draw random numbers that no seed of ours reaches.
        command=f'JOBLIB_MULTIPROCESSING=0 python3 "$RUNNERS/examples.py" scripts {paths}',
        **more,
    )


def statsmodels(name: str, example: str, about: str, **more: Any) -> Workload:
    path = f'"$SHARE/doc/python-statsmodels-doc/examples/python/{example}.py"'
    return Workload(
        f"statsmodels-{name}",
        f"statsmodels' {example}, {about}",
        debian="python3-statsmodels python3-matplotlib",
        unpacked="python-statsmodels-doc",
        command=f'python3 "$RUNNERS/examples.py" scripts {path}',
        ignore=r"(Date|Time): +(\w+, \d+ \w+ \d+|[\d:]+)",
        **more,
    )


def docstrings(name: str, names: str, **more: Any) -> Workload:
    return Workload(
        name,
        f"the examples in the docstrings of {', '.join(names.split())}",
        command=f'python3 "$RUNNERS/examples.py" docstrings {names}',
        **more,
    )


WHEELS = "numpy scipy scikit-learn matplotlib pytest hypothesis"

PYTHON = [
    scikit_learn("gaussian-process", "gaussian_process/plot_gpr_noisy"),
    scikit_learn("pca-grid", "compose/plot_digits_pipe"),
    scikit_learn(
        "factor-analysis", "decomposition/plot_pca_vs_fa_model_selection", threads=2, ci=True
    ),
    scikit_learn("mixture", "mixture/plot_concentration_prior"),
    scikit_learn("manifold", "manifold/plot_compare_methods"),
    scikit_learn("rbm", "neural_networks/plot_rbm_logistic_classification", ignore="time = .*"),
    statsmodels("arima", "tsa_arma_0", "ARIMA fits of sunspots", ci=True),
    statsmodels("seasonal", "statespace_seasonal", "unobserved components"),
    statsmodels("quantiles", "quantile_regression", "of household spending", threads=2),
    docstrings("scipy-linalg", "scipy.linalg scipy.sparse.linalg", pypi=WHEELS, ci=True),
    docstrings("scipy-interpolate", "scipy.interpolate", pypi=WHEELS, threads=2),
    docstrings("torch-linalg", "torch.linalg", debian="python3-torch", ci=True),
    docstrings(
        "torch-layers",
        "torch.nn.TransformerEncoderLayer torch.nn.LSTM torch.nn.GRU torch.nn.Bilinear",
        debian="python3-torch",
        threads=2,
    ),
    docstrings("pyscf-scf", "pyscf.scf.hf pyscf.mcscf.CASSCF", pypi="pyscf"),
    Workload(
        "pyscf-cc",
        "pyscf, the example in its module for unrestricted coupled clusters",
        pypi="pyscf",
        command="python3 -m pyscf.cc.uccsd_slow",
    ),
]


def r_examples(package: str, topics: str = "", *, debian: str, **more: Any) -> Workload:
    return Workload(
        f"r-{package.lower()}",
        f"R, the help pages of {package}{topics and ' on '}{', '.join(topics.split())}",
        debian=debian,
        command=f'Rscript --vanilla "$RUNNERS/examples.R" {package} {topics}',
        results="stdout values",
        **more,
    )


def octave_tests(name: str, functions: str, **more: Any) -> Workload:
    return Workload(
        f"octave-{name}",
        f"Octave, the tests of {', '.join(functions.split())}",
        debian="octave",
        command=f'octave-cli --norc --no-history "$RUNNERS/tests.m" {functions}',
        **more,
    )


LANGUAGES = [
    r_examples(
        "stats",
        "lm glm nls prcomp princomp factanal cancor cmdscale arima loess",
        debian="r-base-core",
        ci=True,
    ),
    r_examples("MASS", debian="r-recommended"),
    r_examples("mgcv", "gam", debian="r-cran-mgcv", threads=2),
    octave_tests("dense", "expm logm null orth cond condest normest1 polyfit sqp lsqnonneg fsolve"),
    octave_tests("sparse", "eigs svds gmres", threads=2, ci=True),
    Workload(
        "julia",
        "Julia, the examples in the docstrings of LinearAlgebra's factorizations",
        conda="julia",
        command='julia --startup-file=no "$RUNNERS/examples.jl" lu qr svd eigen cholesky schur',
    ),
]


def suite(name: str, module: str, **more: Any) -> Workload:
    return Workload(
        f"tests-{name}",
        f"the tests of {module}",
        pypi=WHEELS,
        command=f'python3 "$RUNNERS/outcomes.py" {module}',
        results="outcomes",
        suite=True,
        **more,
    )


SUITES = [
    suite("numpy-linalg", "numpy.linalg", ci=True),
    suite("scipy-linalg", "scipy.linalg"),
    suite("sklearn-decomposition", "sklearn.decomposition"),
    suite("sklearn-linear-model", "sklearn.linear_model"),
]

WORKLOADS = [*NATIVE, *PYTHON, *LANGUAGES, *SUITES]
