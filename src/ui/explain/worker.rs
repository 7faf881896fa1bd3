//! What the explain page asks its worker, and how the worker answers.

use explain::page::{Answer, Question, Session};
use import::{Source, progress};
use js_sys::Array;
use wasm_bindgen::prelude::{UnwrapThrowExt, wasm_bindgen};
use web_sys::{File, Worker};

use crate::ui::worker::{from_json, post};
pub use crate::ui::worker::{json, listen};

pub type Reply = crate::ui::worker::Reply<Answer>;

/// This is what the reader gave, and the time as of which to read it.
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

/// `static/explain-worker.js` keeps one value of this type, and passes each question to it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Explainer(Session);

#[wasm_bindgen]
impl Explainer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        progress::listen(|words| post(&Reply::Progress(words.into())));
        Self::default()
    }

    #[wasm_bindgen(js_name = needsFiles)]
    pub fn needs_files(&self, asked: &str) -> bool {
        self.0.needs_sources(&from_json(asked))
    }

    pub fn answer(&mut self, asked: &str, names: Vec<String>, texts: Vec<String>, now: &str) {
        let sources = names.into_iter().zip(texts).map(|(name, text)| Source { name, text });
        match self.0.answer(from_json(asked), sources.collect(), now) {
            Ok(answer) => post(&Reply::Answer(answer)),
            Err(problem) => post(&Reply::Problem(problem.to_string())),
        }
    }
}
