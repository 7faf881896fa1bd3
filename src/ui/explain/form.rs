//! The part of the page that takes the input.

use explain::page::{EXAMPLES, Example, MOST_BYTES, TIME_FIELD};
use explain::{Command, holds_objects, some_of};
use gloo_utils::window;
use js_sys::{Array, Date};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Event, File, HtmlTextAreaElement};
use yew::prelude::{
    Callback, Html, InputEvent, Properties, SubmitEvent, TargetCast, UseStateHandle, component,
    html, use_state,
};

use super::blocks::{CommandLine, printable};
use super::worker::Submission;
use crate::ui::browser::input_value;
use crate::ui::files::{chosen, use_dropped_files, use_leave_warning};

const BYTES_PER_MB: u64 = 1_000_000;

#[derive(Clone, Default, PartialEq)]
struct Draft {
    text: String,
    /// While there are any, they are read and the text is not.
    files: Vec<File>,
    now: String,
}

impl Draft {
    /// Returns whether the box holds something other than an example.
    fn has_readers_text(&self) -> bool {
        let is_example = EXAMPLES.iter().any(|example| example.text == self.text);
        !self.text.trim().is_empty() && !is_example
    }

    /// Returns a draft with other input, to which an example's time must not carry over.
    fn with_input(&self, text: String, files: Vec<File>) -> Self {
        let has_examples_time =
            EXAMPLES.iter().any(|example| example.text == self.text && example.now == self.now);
        let now = if has_examples_time { String::new() } else { self.now.clone() };
        Self { text, files, now }
    }

    fn submission(&self) -> Submission {
        let mut files = self.files.clone();
        if files.is_empty() {
            let parts = Array::of1(&self.text.as_str().into());
            files.push(File::new_with_str_sequence(&parts, "the text").unwrap_throw());
        }
        let is_now = matches!(self.now.trim().to_lowercase().as_str(), "" | "now");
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
        let draft = draft.setter();
        let on_explain = on_explain.clone();
        Callback::from(move |submitted: Draft| {
            on_explain.emit(submitted.submission());
            draft.set(submitted);
        })
    };
    let on_files = {
        let draft = draft.clone();
        let submit = submit.clone();
        Callback::from(move |files: Vec<File>| {
            if !files.is_empty() {
                submit.emit(draft.with_input(draft.text.clone(), files));
            }
        })
    };
    use_dropped_files(on_files.clone());
    use_leave_warning(draft.has_readers_text() || !draft.files.is_empty());

    let onsubmit = {
        let draft = draft.clone();
        submit.reform(move |event: SubmitEvent| {
            event.prevent_default();
            (*draft).clone()
        })
    };
    let snapshot_hint = format!(
        "A snapshot tells more than a message. Take one with this command, and drop it here \
         (up to {} MB):",
        MOST_BYTES / BYTES_PER_MB
    );
    html! {
        <form class="card" {onsubmit}>
            { text_box(&draft) }
            if !draft.files.is_empty() {
                { files_note(&draft) }
            }
            <div class="controls">
                <button class="primary">{ "Explain" }</button>
                { file_choosers(&on_files) }
                { time_field(&draft) }
            </div>
            <div class="controls">
                <span class="soft">{ "Try:" }</span>
                { example_buttons(&draft, &submit) }
            </div>
            <p class="soft">{ snapshot_hint }</p>
            <CommandLine text={Command::SAVE_SNAPSHOT.template()} />
        </form>
    }
}

fn text_box(draft: &UseStateHandle<Draft>) -> Html {
    let label = "Paste what kubectl printed: describe, get, events, a drain or a snapshot";
    let value = draft.text.clone();
    let draft = draft.clone();
    let oninput = move |event: InputEvent| {
        let text_area: HtmlTextAreaElement = event.target_unchecked_into();
        draft.set(draft.with_input(text_area.value(), Vec::new()));
    };
    html! {
        <label>
            <span>{ label }</span>
            <textarea
                name="text"
                rows="7"
                spellcheck="false"
                autocapitalize="off"
                {value}
                {oninput}
            />
        </label>
    }
}

fn files_note(draft: &UseStateHandle<Draft>) -> Html {
    let names = printable(&some_of(draft.files.iter().map(File::name)));
    let draft = draft.clone();
    let onclick = move |_| draft.set(Draft { files: Vec::new(), ..(*draft).clone() });
    html! {
        <p class="aside files">
            <span>{ format!("Reading {names}, and not the box.") }</span>
            <button type="button" {onclick}>{ "Use the box" }</button>
        </p>
    }
}

fn file_choosers(on_files: &Callback<Vec<File>>) -> Html {
    let on_folder = on_files.reform(|event: Event| files_to_read(chosen(&event)));
    let on_files = on_files.reform(|event: Event| chosen(&event));
    html! {
        <>
            <label class="chooser">
                { "Choose files" }
                <input type="file" name="files" multiple=true onchange={on_files} />
            </label>
            <label class="chooser">
                { "Choose a dump's folder" }
                <input type="file" name="folder" webkitdirectory=true onchange={on_folder} />
            </label>
        </>
    }
}

/// A folder with no objects is still read, so that the answer can say what it holds.
fn files_to_read(mut folder: Vec<File>) -> Vec<File> {
    if folder.iter().any(|file| holds_objects(&file.name())) {
        folder.retain(|file| holds_objects(&file.name()));
    }
    folder
}

fn time_field(draft: &UseStateHandle<Draft>) -> Html {
    let value = draft.now.clone();
    let draft = draft.clone();
    let oninput = move |event: InputEvent| {
        draft.set(Draft { now: input_value(&event), ..(*draft).clone() });
    };
    html! {
        <label>
            <span>{ TIME_FIELD }</span>
            <input
                name="now"
                placeholder="now, or 2026-03-01T14:05:00Z"
                autocomplete="off"
                {value}
                {oninput}
            />
        </label>
    }
}

fn example_buttons(draft: &Draft, submit: &Callback<Draft>) -> Html {
    let would_lose_text = draft.has_readers_text();
    let mut buttons = Vec::new();
    for Example { title, text, now } in EXAMPLES {
        let submit = submit.clone();
        let onclick = move |_| {
            if !would_lose_text || agrees_to_replace_text() {
                submit.emit(Draft { text: text.into(), files: Vec::new(), now: now.into() });
            }
        };
        buttons.push(html! { <button type="button" {onclick}>{ title }</button> });
    }
    Html::from_iter(buttons)
}

fn agrees_to_replace_text() -> bool {
    window().confirm_with_message("Replace your text with the example?").unwrap_or(false)
}
