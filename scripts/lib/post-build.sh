#!/usr/bin/env bash
# Trunk's hook: writes the site's plain pages, and minifies what an embed loads.
set -euo pipefail

# The settings of lean.sh are for the WASM alone.
unset RUSTC_BOOTSTRAP CARGO_UNSTABLE_BUILD_STD CARGO_UNSTABLE_BUILD_STD_FEATURES
cargo run --quiet --profile=pages --no-default-features --features=site --bin=pages

if [ "$TRUNK_PROFILE" = release ] && command -v esbuild >/dev/null; then
  cd "$TRUNK_STAGING_DIR"
  esbuild stuckpod.js mount.js player.js --minify --format=esm --target=es2022 --outdir=. --allow-overwrite --log-level=warning
fi
