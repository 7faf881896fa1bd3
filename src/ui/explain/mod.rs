//! The page at `?view=explain`. It only asks and draws: a worker reads the input.

mod blocks;
mod capacity;
mod form;
mod list;
mod overview;
mod page;
mod pictures;
mod pod;
mod rehearsal;
mod state;
mod worker;

use js_sys::Function;
use page::{Page, PageProps};
use wasm_bindgen::prelude::{JsValue, UnwrapThrowExt, wasm_bindgen};
use web_sys::{Element, Worker};
use yew::{Callback, Html, Renderer, component};

use super::files::saver;

/// The players on this page reuse their roots, and so never have nearly this many.
const ROOTS_OF_PLAYERS: usize = 16;

/// `worker` runs `static/explain-worker.js`, and has started. `spawn` gives another, and `save`
/// downloads a text under a name.
#[wasm_bindgen(js_name = showExplain)]
pub fn show_explain(root: Element, worker: Worker, spawn: Function, save: Function) {
    let spawn = Callback::from(move |()| spawn.call0(&JsValue::NULL).unwrap_throw().into());
    let props = PageProps { worker, spawn, on_download: saver(save, "rehearsal.yaml") };
    skip_root_numbers();
    Renderer::<Page>::with_root_and_props(root, props).render();
}

/// A rehearsal's player is in another bundle, with its own copy of Yew. Each copy numbers its roots
/// from 1, and takes a click under a root of its own number for a click on one of its own buttons.
fn skip_root_numbers() {
    for _ in 0..ROOTS_OF_PLAYERS {
        let unseen = gloo_utils::document().create_element("div").unwrap_throw();
        Renderer::<Nothing>::with_root(unseen).render();
    }
}

#[component]
fn Nothing() -> Html {
    Html::default()
}
