//! The player's model without its picture, so that the benchmark can time that alone.
#![cfg(target_arch = "wasm32")]

use player::Link;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Simulates every run of a link's story and writes its words. Returns the number of beats.
#[wasm_bindgen]
pub fn tell(query: &str) -> Result<usize, JsError> {
    let link = Link::parse(query)?;
    let story = link.source.story().expect("a parsed link names a story");
    Ok(story.script(&link.settings).beats.len())
}
