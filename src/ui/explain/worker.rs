//! Both ends of the line between the page and its worker.

use explain::page::{Answer, Question, Session};
use gloo_events::EventListener;
use import::{Source, progress};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{JsCast, UnwrapThrowExt, wasm_bindgen};
use web_sys::{File, MessageEvent, Worker};
use yew::prelude::Callback;

/// The worker gives one answer or one problem for each question, in their order.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Progress(String),
    Answer(Answer),
    Problem(String),
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// What the reader gave, and the time as of which to read it.
#[derive(Clone, Default, PartialEq)]
pub struct Submission {
    pub files: Vec<File>,
    pub now: String,
}

/// The files are read by the worker, so that the page never holds their text.
pub fn ask(worker: &Worker, question: &Question, Submission { files, now }: &Submission) {
    let message = Array::of3(&json(question).into(), &Array::from_iter(files), &now.into());
    worker.post_message(&message).unwrap_throw();
}

pub fn listen(worker: &Worker, on_reply: Callback<Reply>) -> [EventListener; 2] {
    let on_error = on_reply.clone();
    let lost = "The worker could not be loaded again. Check the connection, and reload.";
    [
        EventListener::new(worker, "error", move |_| on_error.emit(Reply::Problem(lost.into()))),
        EventListener::new(worker, "message", move |event| {
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            on_reply.emit(serde_json::from_str(&text).expect("the worker posts only replies"));
        }),
    ]
}

fn question(text: &str) -> Question {
    serde_json::from_str(text).expect("the page posts only questions")
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post(reply: &str);
}

/// The worker's end.
#[wasm_bindgen]
#[derive(Default)]
pub struct Explainer(Session);

#[wasm_bindgen]
impl Explainer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        progress::listen(|words| post(&json(&Reply::Progress(words.into()))));
        Self::default()
    }

    #[wasm_bindgen(js_name = needsFiles)]
    pub fn needs_files(&self, asked: &str) -> bool {
        self.0.needs_sources(&question(asked))
    }

    pub fn answer(&mut self, asked: &str, names: Vec<String>, texts: Vec<String>, now: &str) {
        let sources = names.into_iter().zip(texts).map(|(name, text)| Source { name, text });
        let reply = self.0.answer(question(asked), sources.collect(), now);
        post(&json(&reply.map_or_else(Reply::Problem, Reply::Answer)));
    }
}
