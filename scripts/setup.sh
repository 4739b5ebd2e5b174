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

offered_version() {
    LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p'
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@")
    if ((EUID != 0)); then
        command=(sudo "${command[@]}")
    fi
    "${command[@]}" >&2
}

update_package_lists() {
    # One unreachable third-party source fails the update, though the others are usable.
    apt_as_root update || say "apt-get update failed; trying the package lists as they are"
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
    update_package_lists
    for package in "${missing[@]}"; do
        if [[ -n $(offered_version "$package") ]]; then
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

# Whether the folder $1 of the cache was last made from $2.
is_current() {
    [[ -f $cache/$1/made-from && $(<"$cache/$1/made-from") == "$2" ]]
}

# Makes the virtual environment $1 on the interpreter $2, from the requirements $3, one a line.
make_venv() {
    local name=$1 python=$2 requirements=$3
    # Its interpreter is a link, which can outlive the one that it points to.
    [[ -x $cache/$name/bin/python ]] && is_current "$name" "$requirements" && return
    say "Installing from PyPI into $cache/$name: ${requirements//$'\n'/ }"
    [[ -x $cache/$name/bin/pip && -x $cache/$name/bin/python ]] ||
        "$python" -m venv --clear "$cache/$name"
    "$cache/$name/bin/python" -m pip install --quiet --requirement /dev/stdin <<<"$requirements"
    printf '%s\n' "$requirements" >"$cache/$name/made-from"
}

# Makes the virtual environment $1 on the interpreter $2, from packages/$1*.pip.
need_venv() {
    make_venv "$1" "$2" "$(entries scripts/packages/"$1"*.pip)"
}

conda_client() {
    command -v micromamba || command -v mamba || command -v conda
}

# Makes the environment $1 from the conda-forge packages $2.
make_conda_environment() {
    local name=$1 wanted=$2 specs
    [[ -d $cache/$name/bin ]] && is_current "$name" "$wanted" && return
    conda_client >/dev/null || install_system_packages micromamba
    conda_client >/dev/null ||
        die "this needs micromamba, mamba or conda: see https://mamba.readthedocs.io"
    say "Installing from conda-forge into $cache/$name: $wanted"
    read -r -a specs <<<"$wanted"
    rm -rf "${cache:?}/$name"
    "$(conda_client)" create --quiet --yes --prefix "$cache/$name" \
        --override-channels --channel conda-forge "${specs[@]}"
    printf '%s\n' "$wanted" >"$cache/$name/made-from"
}

# Makes every environment of packages/$1.envs.
need_conda_environments() {
    local name wanted
    while read -r -u 3 name wanted; do
        make_conda_environment "$name" "$wanted"
    done 3< <(entries "scripts/packages/$1.envs")
}

# Unpacks the Debian package $2 into the folder $1 of the cache. Unlike installing it, this brings
# no dependencies, and keeps the examples on systems that leave out /usr/share/doc.
unpack_system_package() {
    local name=$1 package=$2 folder=$cache/$1
    has_command apt-get || die "this needs apt-get, to fetch the Debian package $package"
    is_current "$name" "$package $(offered_version "$package")" && return
    say "Unpacking $package into $folder"
    rm -rf "${folder:?}"
    mkdir -p "$folder"
    local download=(env --chdir="$folder" apt-get -qq -o APT::Sandbox::User=root download "$package")
    if ! "${download[@]}" 2>/dev/null; then
        update_package_lists
        "${download[@]}" || die "could not download the package $package"
    fi
    dpkg-deb --extract "$folder"/*.deb "$folder"
    rm "$folder"/*.deb
    printf '%s\n' "$package $(offered_version "$package")" >"$folder/made-from"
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
