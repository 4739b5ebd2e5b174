# shellcheck shell=bash
# Set-up shared by the scripts in this folder. Source it; it changes to the repository's root.
# packages/README.md describes the lists that it reads.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

cache=${XDG_CACHE_HOME:-$HOME/.cache}/opscope
jobs=$(nproc)

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Prints the entries of these list files, without comments and blank lines.
entries() {
    sed -e 's/[[:space:]]*#.*//' -e '/^$/d' "$@"
}

has_command() {
    command -v "$1" >/dev/null
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

is_available() {
    LC_ALL=C apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@")
    if ((EUID != 0)); then
        command=(sudo "${command[@]}")
    fi
    "${command[@]}" >&2
}

# Installs those of these Debian packages that are missing; on other systems, lists them.
install_system_packages() {
    local package missing=() available=()
    if ! has_command apt-get || ! has_command dpkg-query; then
        say "This needs your system's equivalents of these Debian packages: $*"
        return
    fi
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)) && ! has_command sudo; then
        die "packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
    fi
    say "Installing with apt-get: ${missing[*]}"
    # One unreachable third-party source fails the update, though the others are usable.
    apt_as_root update || say "apt-get update failed; trying the package lists as they are"
    for package in "${missing[@]}"; do
        if is_available "$package"; then
            available+=("$package")
        else
            say "This distribution has no package $package; going on without it"
        fi
    done
    ((${#available[@]})) || return 0
    apt_as_root install --yes --no-install-recommends "${available[@]}" ||
        die "could not install the packages. As root, run: apt-get install ${available[*]}"
}

# Installs the system packages for these purposes: build, test, full or lint.
need_packages() {
    local purpose lists=() packages
    for purpose; do
        lists+=(scripts/packages/"$purpose"*.txt)
    done
    mapfile -t packages < <(entries "${lists[@]}" | sort -u)
    install_system_packages "${packages[@]}"
}

# Whether cached environment $1 was last made from the list $2, and still has its interpreter.
is_current() {
    [[ (-x $cache/$1/bin/python || -x $cache/$1/bin/${1%%[0-9]*}) && -f $cache/$1/made-from && $(<"$cache/$1/made-from") == "$2" ]]
}

# Makes the virtual environment $1 on the interpreter $2, from packages/$1*.pip.
need_venv() {
    local name=$1 python=$2 requirements
    requirements=$(entries scripts/packages/"$name"*.pip)
    is_current "$name" "$requirements" && return
    say "Installing from PyPI into $cache/$name: ${requirements//$'\n'/ }"
    [[ -x $cache/$name/bin/pip && -x $cache/$name/bin/python ]] ||
        "$python" -m venv --clear "$cache/$name"
    "$cache/$name/bin/python" -m pip install --quiet --requirement /dev/stdin <<<"$requirements"
    printf '%s\n' "$requirements" >"$cache/$name/made-from"
}

conda_client() {
    command -v micromamba || command -v mamba || command -v conda
}

# Makes every environment of packages/$1.envs.
need_conda_environments() {
    local name wanted specs
    while read -r -u 3 name wanted; do
        is_current "$name" "$wanted" && continue
        conda_client >/dev/null || install_system_packages micromamba
        conda_client >/dev/null ||
            die "this needs micromamba, mamba or conda: see https://mamba.readthedocs.io"
        say "Installing from conda-forge into $cache/$name: $wanted"
        read -r -a specs <<<"$wanted"
        rm -rf "${cache:?}/$name"
        "$(conda_client)" create --quiet --yes --prefix "$cache/$name" \
            --override-channels --channel conda-forge "${specs[@]}"
        printf '%s\n' "$wanted" >"$cache/$name/made-from"
    done 3< <(entries "scripts/packages/$1.envs")
}

# Configures a preset of CMakePresets.json. .ci/run sets OPSCOPE_WERROR=ON.
configure() {
    cmake --preset "$1" --log-level=WARNING -DOPSCOPE_WERROR="${OPSCOPE_WERROR:-OFF}" \
        -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF >/dev/null
}

# Configures and builds a preset; further arguments go to cmake --build.
build() {
    say "Building the $1 preset"
    configure "$1"
    cmake --build --preset "$1" --parallel "$jobs" "${@:2}" >&2
}
