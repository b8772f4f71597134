#!/bin/sh
# ./build.sh run ARGUMENTS...   builds the calculator (build/release/kvsize), and runs it
# ./build.sh test               builds and runs the tests
# ./build.sh bench              builds and runs the benchmarks
# ./build.sh web [--build-only] builds the web page (build/web/site), and serves it on this machine
set -eu
root=$(cd "$(dirname "$0")" && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

# On Debian, installs those of these packages that are missing. Where it cannot, CMake fetches the libraries.
install() {
    command -v apt-get >/dev/null || return 0
    missing=$(for package; do dpkg -s "$package" >/dev/null 2>&1 || printf '%s ' "$package"; done)
    [ -n "$missing" ] || return 0
    echo "Installing $missing"
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    # shellcheck disable=SC2086
    { $sudo apt-get update -qq && $sudo apt-get install -qq -y --no-install-recommends $missing >/dev/null; } || echo "Could not install them."
}

build() {
    preset=$1
    shift
    install g++ cmake make nlohmann-json3-dev libcli11-dev libfmt-dev libyaml-dev "$@"
    [ -f "$root/build/$preset/compile_commands.json" ] || echo "Building in build/$preset"
    (cd "$root" && cmake --preset "$preset" && cmake --build --preset "$preset" -j "$jobs") >/dev/null
} >&2

command=${1:-}
[ $# = 0 ] || shift
case $command in
    run) build release; exec "$root/build/release/kvsize" "$@" ;;
    test) build test doctest-dev libbenchmark-dev python3 git; cd "$root"; exec ctest --preset test -j "$jobs" "$@" ;;
    bench) build test doctest-dev libbenchmark-dev python3; exec python3 -B "$root/bench/run.py" "$root/build/test" "$@" ;;
    web)
        command -v emcmake >/dev/null || install emscripten >&2
        command -v npm >/dev/null || install npm >&2
        install cmake make nlohmann-json3-dev libcli11-dev libfmt-dev >&2
        exec "$root/tools/web/build.sh" "$@" ;;
    *) sed -n '2,5s/^# //p' "$0" >&2; exit 2 ;;
esac
