# shellcheck shell=bash
# Installs what packages.txt lists, and builds. Sourced by the other scripts.

package_list=$(dirname "${BASH_SOURCE[0]}")/packages.txt

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

is_installed() {
    # Many have Node and npm from elsewhere, which Debian's npm would remove.
    if [ "$1" = npm ] && command -v npm >/dev/null; then return; fi
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# apt_install PACKAGE...
apt_install() {
    # One broken source fails the update, though Debian's own lists may have come.
    as_root apt-get -qq update || true
    if as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "$@" </dev/null; then return; fi
    echo "They could not be installed. Run this as root, then try again:" >&2
    echo "  apt-get update; apt-get install --no-install-recommends $*" >&2
    return 1
}

# install_packages GROUP...
install_packages() {
    local group name why missing=() reasons=() services=()
    while read -r group name why || [ -n "$name" ]; do
        if [[ " $* " != *" $group "* || " ${missing[*]} " = *" $name "* ]]; then continue; fi
        if is_installed "$name"; then continue; fi
        missing+=("$name")
        reasons+=("$(printf '  %-24s %s' "$name" "$why")")
        if [[ $group = service || $group = cluster ]]; then services+=("$name"); fi
    done <"$package_list"
    if [ ${#missing[@]} = 0 ]; then return; fi

    if ! is_debian_12; then
        echo "This is not Debian 12, so nothing will be installed. Meadow needs the equivalents of:"
        printf '%s\n' "${reasons[@]}" "Going on, in case they are there."
        return
    fi
    echo "Installing these Debian packages, with sudo unless you are root:"
    printf '%s\n' "${reasons[@]}"
    if [ ${#services[@]} != 0 ]; then
        echo "Debian also starts these as system services, now and at each boot: ${services[*]}."
        echo "Meadow runs its own copies, so you can 'systemctl disable --now' each of them."
    fi
    apt_install "${missing[@]}"
}

# build_meadow CHECKOUT LOG: shows the log only if the build fails.
build_meadow() {
    echo "Building into $1/build. The first time can take a few minutes." >&2
    if {
        cmake -S "$1" -B "$1/build" -DMEADOW_CLIENT_ONLY=OFF &&
            cmake --build "$1/build" --parallel "$(getconf _NPROCESSORS_ONLN)"
    } >"$2" 2>&1; then return; fi
    cat "$2" >&2
    echo "The build failed." >&2
    return 1
}
