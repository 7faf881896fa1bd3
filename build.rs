//! Joins the player's style sheets without their comments and spacing, for the WASM to hold.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let mut all = String::new();
    for sheet in ["static/tokens.css", "static/picture.css", "static/player.css"] {
        println!("cargo::rerun-if-changed={sheet}");
        for piece in fs::read_to_string(sheet)?.split("/*") {
            let rules = piece.split_once("*/").map_or(piece, |(_, rules)| rules);
            all.extend(rules.lines().map(str::trim));
        }
    }
    for (wide, tight) in
        [(" {", "{"), ("{ ", "{"), ("; ", ";"), (";}", "}"), (": ", ":"), (", ", ",")]
    {
        all = all.replace(wide, tight);
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("player.css"), all)
}
