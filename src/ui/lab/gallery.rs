//! The controls that change which text is open: the list of examples and drafts, files, and Delete.

use gloo_utils::window;
use import::scenario::EXAMPLES;
use js_sys::{Date, Promise};
use web_sys::{Event, File, HtmlSelectElement};
use yew::platform::spawn_local;
use yew::prelude::{
    Callback, Html, Properties, TargetCast, component, html, use_effect, use_node_ref,
};

use super::drafts;
use super::opening::{latest, leave_link, may_replace, open_files, stored};
use super::state::{Action, Text};
use crate::ui::files::{chosen, use_dropped_files};

const LINES_SEARCHED_FOR_TITLE: usize = 200;
const LONGEST_TITLE: usize = 60;

/// The title is read off the text, since that may not parse.
fn title(text: &str) -> String {
    for line in text.lines().take(LINES_SEARCHED_FOR_TITLE) {
        if let Some(title) = line.strip_prefix("title:") {
            return title.trim().trim_matches(['"', '\'']).chars().take(LONGEST_TITLE).collect();
        }
    }
    "Untitled".into()
}

fn draft_label(key: &str) -> String {
    let title = title(&drafts::lasting_text(key).unwrap_or_default());
    let begun = Date::new(&drafts::begun_ms(key).unwrap_or_default().into());
    format!("{title} ({})", begun.to_locale_string("default", &Default::default()))
}

#[derive(PartialEq, Properties)]
pub struct GalleryProps {
    pub open: Text,
    pub read: Callback<File, Promise>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Gallery(props: &GalleryProps) -> Html {
    let GalleryProps { open, dispatch, .. } = props;
    let select = use_node_ref();
    use_effect({
        let select = select.clone();
        let id = open.id.clone();
        move || {
            if let Some(select) = select.cast::<HtmlSelectElement>() {
                select.set_value(&id);
            }
        }
    });
    let on_files = file_opener(props);
    use_dropped_files(on_files.clone());
    let keys = drafts::keys();
    html! {
        <>
            <select ref={select} aria-label="Examples and drafts" onchange={chooser(props)}>
                <option value="" hidden=true disabled=true>{ "Examples and drafts" }</option>
                <optgroup label="Examples">
                    for (id, text) in EXAMPLES {
                        <option value={id}>{ title(text) }</option>
                    }
                </optgroup>
                if !keys.is_empty() {
                    <optgroup label="Your drafts">
                        for key in keys {
                            <option value={key.clone()}>{ draft_label(&key) }</option>
                        }
                    </optgroup>
                }
            </select>
            <label class="chooser">
                { "Open a file" }
                <input type="file" multiple=true
                    onchange={on_files.reform(|event: Event| chosen(&event))} />
            </label>
            if drafts::is_key(&open.id) {
                { delete_button(open, dispatch) }
            }
        </>
    }
}

fn chooser(GalleryProps { open, dispatch, .. }: &GalleryProps) -> Callback<Event> {
    let open = open.clone();
    let dispatch = dispatch.clone();
    Callback::from(move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        if may_replace(&open)
            && let Some(text) = stored(&select.value())
        {
            dispatch.emit(Action::Open(leave_link(text)));
        } else {
            select.set_value(&open.id);
        }
    })
}

fn file_opener(GalleryProps { open, read, dispatch }: &GalleryProps) -> Callback<Vec<File>> {
    let open = open.clone();
    let read = read.clone();
    let dispatch = dispatch.clone();
    Callback::from(move |files: Vec<File>| {
        if !files.is_empty() && may_replace(&open) {
            let opening = open_files(files, read.clone());
            let dispatch = dispatch.clone();
            spawn_local(async move { dispatch.emit(opening.await) });
        }
    })
}

fn delete_button(open: &Text, dispatch: &Callback<Action>) -> Html {
    let key = open.id.clone();
    let dispatch = dispatch.clone();
    let onclick = move |_| {
        if window().confirm_with_message("Delete this draft for good?").unwrap_or(false) {
            drafts::delete(&key);
            dispatch.emit(Action::Open(leave_link(latest())));
        }
    };
    html! { <button {onclick}>{ "Delete draft" }</button> }
}
