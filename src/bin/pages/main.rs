//! Trunk's hook. It writes the parts of the site that never change, so that they cost the player's
//! WASM nothing and read without JavaScript.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

mod front;
mod plain;
mod poster;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use stories::STORIES;

fn main() -> Result<(), Box<dyn Error>> {
    let site = env::var_os("TRUNK_STAGING_DIR").ok_or("Trunk runs this: use scripts/build")?;
    let site = PathBuf::from(site);
    let mut index = fs::read_to_string(site.join("index.html"))?;
    for (place, html) in [
        ("<template id=\"opening\"></template>", front::opening()?),
        ("<template id=\"cards\"></template>", front::stories()?),
    ] {
        let (before, after) = index.split_once(place).ok_or(format!("index.html lacks {place}"))?;
        index = [before, &html, after].concat();
    }
    fs::write(site.join("index.html"), index)?;

    fs::create_dir_all(site.join("stories"))?;
    fs::create_dir_all(site.join("posters"))?;
    fs::write(site.join("stuckpod.css"), poster::room_css()?)?;
    for story in STORIES {
        fs::write(site.join(format!("posters/{}.json", story.id)), poster::json(story))?;
        fs::write(site.join(plain::path(story)), plain::page(story))?;
    }
    Ok(())
}
