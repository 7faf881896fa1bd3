#!/usr/bin/env bash
# Trunk's hook: writes the site's plain pages, and shrinks what an embed loads.
set -euo pipefail

# The settings of lean.sh are for the WASM alone.
unset RUSTC_BOOTSTRAP CARGO_UNSTABLE_BUILD_STD CARGO_UNSTABLE_BUILD_STD_FEATURES
cargo run --quiet --profile=pages --no-default-features --features=site --bin=pages

if [ "$TRUNK_PROFILE" = release ] && command -v esbuild >/dev/null && command -v wasm-opt >/dev/null; then
  "$(dirname "$0")/shrink.sh" "$TRUNK_STAGING_DIR"
fi
