#!/usr/bin/env bash
# Trunk's hook: writes the site's plain pages, and in a release minifies the scripts of an embed.
set -euo pipefail

cargo run --quiet --profile=pages --no-default-features --features=site --bin=pages

[ "$TRUNK_PROFILE" = release ] || exit 0
if ! command -v esbuild >/dev/null; then
  echo "esbuild is not on the PATH, so the scripts are not minified. They work the same." >&2
  exit 0
fi

cd "$TRUNK_STAGING_DIR"
minify=(esbuild --minify --format=esm --target=es2022 --outdir=. --allow-overwrite --log-level=warning)
"${minify[@]}" stuckpod.js
# With wasm-bindgen's glue inside it, the player takes one request less.
"${minify[@]}" mount.js --bundle
"${minify[@]}" scenario.js --bundle --external:./mount.js
rm player.js lab.js theme.js
