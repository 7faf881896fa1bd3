#!/usr/bin/env bash
# Shrinks the files that an embed loads, in the folder that is given.
set -euo pipefail
cd "$1"

# The passes that are skipped save raw bytes and cost more after gzip, which likes repetition. For
# the same reason, functions are sorted by name, which puts each beside its like.
wasm-opt player_bg.wasm -o player_bg.wasm --debuginfo --traps-never-happen --low-memory-unused --zero-filled-memory \
  --skip-pass=merge-similar-functions --skip-pass=local-cse --skip-pass=memory-packing \
  --one-caller-inline-max-function-size=60 \
  -Oz --flatten --rereloop -Oz -Oz --flatten --rereloop -Oz -Oz --reorder-functions-by-name
last=(wasm-opt player_bg.wasm --optimize-level=2 --shrink-level=2 --strip-debug --strip-producers --strip-target-features)

# The names that join the WASM to its glue end in hashes, which don't compress. They are shortened
# where wasm-opt lists the new ones as `long => short`, as version 121 does.
renames=$("${last[@]}" --minify-imports-and-exports-and-modules -o renamed.wasm |
  sed -nE 's|^(.*) => (.*)$|s/ \1:/ \2:/; s/wasm\\.\1([^_[:alnum:]])/wasm.\2\\1/g|p')
if [ -n "$renames" ]; then
  sed -E -e "$renames" -e 's|"./player_bg.js":|a:|' player.js >renamed.js
  mv renamed.js player.js
  mv renamed.wasm player_bg.wasm
else
  rm renamed.wasm
  "${last[@]}" -o player_bg.wasm
fi

minify=(esbuild --minify --format=esm --target=es2022 --pure:console.warn --outdir=. --allow-overwrite --log-level=warning)
"${minify[@]}" stuckpod.js
"${minify[@]}" mount.js --bundle
rm player.js
