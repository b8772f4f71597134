#!/bin/sh
# Builds the site in build/web/site and, without --build-only, serves it. `./build.sh web` installs what this needs.
set -eu
cd "$(dirname "$0")"
built=$(cd ../.. && pwd)/build/web
site=$built/site
case ${1:-} in "" | --build-only) ;; *) echo "usage: ./build.sh web [--build-only]" >&2; exit 2 ;; esac

# Debian's Emscripten needs Debian's Node.js modules, where another Node.js does not look.
export NODE_PATH="${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs"

[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --no-audit --no-fund >&2
if [ ! -f "$built/wasm/CMakeCache.txt" ]; then
    echo "Building in build/web" >&2
    emcmake cmake -S . -B "$built/wasm" -DCMAKE_BUILD_TYPE=MinSizeRel >/dev/null
fi
cmake --build "$built/wasm" -j "$(getconf _NPROCESSORS_ONLN)" >/dev/null

rm -rf "$site"
npx esbuild page/main.ts page/worker.ts page/main.css --bundle --minify --format=esm --target=es2022 \
    --alias:kvsize-wasm="$built/wasm/kvsize.js" --outdir="$site" --log-level=warning
cp page/index.html page/icon.svg "$built/wasm/kvsize.wasm" "$site"
[ $# = 0 ] || exit 0
exec npx esbuild --servedir="$site" --serve="127.0.0.1${PORT:+:$PORT}" --serve-forever
