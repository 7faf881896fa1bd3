//! The line between a page and its worker, which the explain page and the lab share.
//! `static/worker.js` has the worker's side of it that must be JavaScript.

use gloo_events::EventListener;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{JsCast, wasm_bindgen};
use web_sys::{MessageEvent, Worker};
use yew::prelude::Callback;

const NOT_LOADED: &str = "The worker could not be loaded again. Check the connection, and reload.";

/// A worker gives one answer or one problem for each question, in their order.
#[derive(Serialize, Deserialize)]
pub enum Reply<Answer> {
    Progress(String),
    Answer(Answer),
    Problem(String),
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).expect("both ends are the same bundle")
}

/// The page hears the worker until it drops the listeners.
pub fn listen<Answer: DeserializeOwned + 'static>(
    worker: &Worker,
    on_reply: Callback<Reply<Answer>>,
) -> [EventListener; 2] {
    let on_error = on_reply.reform(|()| Reply::Problem(NOT_LOADED.into()));
    [
        EventListener::new(worker, "error", move |_| on_error.emit(())),
        EventListener::new(worker, "message", move |event| {
            let data = event.unchecked_ref::<MessageEvent>().data();
            on_reply.emit(from_json(&data.as_string().unwrap_or_default()));
        }),
    ]
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(reply: &str);
}

/// Sends a reply from the worker to the page.
pub fn post<Answer: Serialize>(reply: &Reply<Answer>) {
    post_message(&json(reply));
}
