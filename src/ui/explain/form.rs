//! The part of the page that takes the input.

use explain::page::{EXAMPLES, MOST_BYTES, TIME_FIELD};
use explain::{Command, holds_objects, some_of};
use gloo_utils::window;
use js_sys::{Array, Date};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Event, File, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::{
    Callback, Html, InputEvent, Properties, SubmitEvent, TargetCast, component, html, use_state,
};

use super::blocks::{CommandLine, printable};
use super::worker::Submission;
use crate::ui::files::{chosen, use_dropped_files, use_leave_warning};

#[derive(Clone, Default, PartialEq)]
struct Draft {
    text: String,
    /// While there are any, they are read and the text is not.
    files: Vec<File>,
    now: String,
}

impl Draft {
    /// Whether the box holds something of the reader's own.
    fn has_own_text(&self) -> bool {
        !self.text.trim().is_empty() && EXAMPLES.iter().all(|(_, text, _)| *text != self.text)
    }

    /// For other input, to which an example's time must not carry over.
    fn with(&self, text: String, files: Vec<File>) -> Self {
        let is_examples =
            EXAMPLES.iter().any(|(_, text, now)| *text == self.text && *now == self.now);
        Self { text, files, now: if is_examples { String::new() } else { self.now.clone() } }
    }

    fn submission(&self) -> Submission {
        let typed =
            || File::new_with_str_sequence(&Array::of1(&self.text.as_str().into()), "the text");
        let files =
            if self.files.is_empty() { vec![typed().unwrap_throw()] } else { self.files.clone() };
        let is_now = matches!(&*self.now.trim().to_lowercase(), "" | "now");
        let now = if is_now { Date::new_0().to_iso_string().into() } else { self.now.clone() };
        Submission { files, now }
    }
}

#[derive(PartialEq, Properties)]
pub struct FormProps {
    pub on_explain: Callback<Submission>,
}

#[component]
pub fn Form(FormProps { on_explain }: &FormProps) -> Html {
    let draft = use_state(Draft::default);
    let submit = {
        let (draft, on_explain) = (draft.setter(), on_explain.clone());
        Callback::from(move |next: Draft| {
            on_explain.emit(next.submission());
            draft.set(next);
        })
    };
    let on_files = {
        let draft = draft.clone();
        submit.filter_reform(move |files: Vec<File>| {
            (!files.is_empty()).then(|| draft.with(draft.text.clone(), files))
        })
    };
    let on_files = Callback::from(move |files| _ = on_files.emit(files));
    use_dropped_files(on_files.clone());
    use_leave_warning(draft.has_own_text() || !draft.files.is_empty());

    let onsubmit = {
        let draft = draft.clone();
        submit.reform(move |event: SubmitEvent| {
            event.prevent_default();
            (*draft).clone()
        })
    };
    let on_text = {
        let draft = draft.clone();
        move |event: InputEvent| {
            draft.set(
                draft
                    .with(event.target_unchecked_into::<HtmlTextAreaElement>().value(), Vec::new()),
            );
        }
    };
    let on_time = {
        let draft = draft.clone();
        move |event: InputEvent| {
            draft.set(Draft {
                now: event.target_unchecked_into::<HtmlInputElement>().value(),
                ..(*draft).clone()
            });
        }
    };
    let on_folder = on_files.reform(|event: Event| {
        let mut files = chosen(&event);
        // A folder with no objects is still read, so that the answer can say what it holds.
        if files.iter().any(|file| holds_objects(&file.name())) {
            files.retain(|file| holds_objects(&file.name()));
        }
        files
    });
    let forget_files = {
        let draft = draft.clone();
        move |_| draft.set(Draft { files: Vec::new(), ..(*draft).clone() })
    };
    let example = |(title, text, now): (&'static str, &'static str, &'static str)| {
        let (draft, submit) = (draft.clone(), submit.clone());
        let onclick = move |_| {
            let asks = || window().confirm_with_message("Replace your text with the example?");
            if !draft.has_own_text() || asks().unwrap_or(false) {
                submit.emit(Draft { text: text.into(), files: Vec::new(), now: now.into() });
            }
        };
        html! { <button type="button" {onclick}>{ title }</button> }
    };
    html! {
        <form class="card" {onsubmit}>
            <label>
                <span>{ "Paste what kubectl printed: describe, get, events, a drain or a snapshot" }</span>
                <textarea name="text" rows="7" spellcheck="false" autocapitalize="off" value={draft.text.clone()} oninput={on_text} />
            </label>
            if !draft.files.is_empty() {
                <p class="aside files">
                    <span>{ format!("Reading {}, and not the box.", printable(&some_of(draft.files.iter().map(File::name)))) }</span>
                    <button type="button" onclick={forget_files}>{ "Use the box" }</button>
                </p>
            }
            <div class="controls">
                <button class="primary">{ "Explain" }</button>
                <label class="chooser">
                    { "Choose files" }
                    <input type="file" name="files" multiple=true onchange={on_files.reform(|event| chosen(&event))} />
                </label>
                <label class="chooser">
                    { "Choose a dump's folder" }
                    <input type="file" name="folder" webkitdirectory=true onchange={on_folder} />
                </label>
                <label>
                    <span>{ TIME_FIELD }</span>
                    <input name="now" placeholder="now, or 2026-03-01T14:05:00Z" autocomplete="off" value={draft.now.clone()} oninput={on_time} />
                </label>
            </div>
            <div class="controls">
                <span class="soft">{ "Try:" }</span>
                { for EXAMPLES.map(example) }
            </div>
            <p class="soft">{ format!(
                "A snapshot tells more than a message. Take one with this command, and drop it \
                 here (up to {} MB):",
                MOST_BYTES / 1_000_000
            ) }</p>
            <CommandLine text={Command::SAVE_SNAPSHOT.template()} />
        </form>
    }
}
