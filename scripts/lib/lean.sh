# shellcheck shell=bash
# The compiler settings for the WASM that ships. docs/performance.md says what each is for.

# Exports them. Rebuilding the standard library takes unstable options, so a compiler that no
# longer knows them gives a bundle that is larger and works the same.
use_lean_wasm() {
  # Source paths should not name this machine's folders.
  local flags="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=deps"
  # The data follows the stack, and an address under 1 MiB is a byte shorter in the code.
  flags+=" -Clink-arg=-zstack-size=$((896 * 1024))"
  # One instruction to copy a value is shorter than a load and a store for each word.
  local unstable="-Cllvm-args=--max-store-memcpy=1 -Cllvm-args=--disable-lsr -Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none"

  [ -d "$(rustc --print sysroot)/lib/rustlib/src" ] || rustup component add rust-src || true
  # shellcheck disable=SC2086 # a list of options
  if [ -d "$(rustc --print sysroot)/lib/rustlib/src" ] && RUSTC_BOOTSTRAP=1 rustc $unstable --print sysroot >/dev/null; then
    flags+=" $unstable"
    export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_abort CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size
  else
    say "Using the stock standard library, so the player will be over its size budget"
  fi
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="${RUSTFLAGS:-} $flags"
  unset RUSTFLAGS
}
