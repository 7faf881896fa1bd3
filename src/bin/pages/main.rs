//! Trunk's hook. It writes the parts of the site that never change, so that they cost the player's
//! WASM nothing and read without JavaScript.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

mod front;
mod plain;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use stuckpod::stories::STORIES;

/// Where `index.html` wants the list of stories.
const PLACE: &str = "<div id=\"stories\"></div>";

fn main() -> Result<(), Box<dyn Error>> {
    let site = env::var_os("TRUNK_STAGING_DIR").ok_or("Trunk runs this: use scripts/build")?;
    let site = PathBuf::from(site);
    let index = fs::read_to_string(site.join("index.html"))?;
    let (before, after) = index.split_once(PLACE).ok_or(format!("index.html lacks {PLACE}"))?;
    fs::write(site.join("index.html"), [before, &front::stories(), after].concat())?;

    fs::create_dir_all(site.join("stories"))?;
    for story in STORIES {
        fs::write(site.join(plain::path(story)), plain::page(story))?;
    }
    Ok(())
}
