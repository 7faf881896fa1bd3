//! The page at `?view=lab`: a scenario's text beside its player.

mod drafts;
mod editor;
mod gallery;
mod page;
mod sharing;
mod state;

use js_sys::{Function, Promise};
use page::{Page, PageProps};
use wasm_bindgen::prelude::{JsValue, UnwrapThrowExt, wasm_bindgen};
use web_sys::{Element, File};
use yew::{Callback, Renderer};

/// What errors and downloads call the text.
const FILE_NAME: &str = "scenario.yaml";

/// `read` gives a promise of a file's `name`, with its `text` or a `failure`. `save` downloads a text
/// under a name.
#[wasm_bindgen(js_name = showLab)]
pub fn show_lab(root: Element, read: Function, save: Function) {
    let read = Callback::from(move |file: File| {
        Promise::from(read.call1(&JsValue::NULL, &file).unwrap_throw())
    });
    let on_download = super::files::saver(save, FILE_NAME);
    Renderer::<Page>::with_root_and_props(root, PageProps { read, on_download }).render();
}
