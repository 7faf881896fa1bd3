//! Places the lab's parts, and does what touches the browser: storage, the address, files and time.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use gloo_utils::{history, window};
use import::scenario::EXAMPLES;
use import::scenario::secrets::without_secret_values;
use import::scenario::share::unpack;
use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;
use yew::platform::spawn_local;
use yew::prelude::{
    AttrValue, Callback, Event, Html, MouseEvent, Properties, TargetCast, UseReducerHandle,
    classes, component, hook, html, use_effect_with, use_reducer, use_state,
};

use super::drafts;
use super::editor::Editor;
use super::gallery::Gallery;
use super::sharing::{Sharing, Way};
use super::state::{Action, State, Text};
use crate::ui::attributes::File;
use crate::ui::files::{chosen, use_dropped_files, use_leave_warning};
use crate::ui::same::Same;

/// The pause in typing after which the text is played.
const PAUSE_MS: u32 = 180;

/// An example or a draft.
fn stored(id: &str) -> Option<Text> {
    let example = EXAMPLES.iter().find(|(own, _)| *own == id).map(|(_, text)| text.to_string());
    let text = example.or_else(|| drafts::load(id))?;
    Some(Text { id: id.to_string().into(), text: text.into(), is_kept: true })
}

/// What this tab last had open, or else the newest draft, or else the first example.
fn latest() -> Text {
    let mut ids =
        drafts::last_open().into_iter().chain(drafts::keys()).chain([EXAMPLES[0].0.into()]);
    ids.find_map(|id| stored(&id)).unwrap_or_default()
}

fn saved(over: &Text, text: String) -> Text {
    let key = drafts::save(&over.id, &over.text, &text);
    Text { is_kept: key.is_some(), id: key.unwrap_or_default().into(), text: text.into() }
}

/// What the address's fragment asks for, if anything.
fn linked() -> Option<Action> {
    Some(match unpack(&window().location().hash().ok()?)? {
        Ok(text) => Action::Open(Text { text: text.into(), is_kept: true, ..Text::default() }),
        Err(message) => Action::Fail(message),
    })
}

#[hook]
fn use_address(state: &UseReducerHandle<State>) {
    let dispatch = state.dispatcher();
    use_effect_with((), move |()| {
        let follow = move || linked().into_iter().for_each(|action| dispatch.dispatch(action));
        follow();
        let listener = EventListener::new(&window(), "hashchange", move |_| follow());
        move || drop(listener)
    });
}

/// Notes what is open, and keeps the address from bringing back a link's text in its place.
fn leave_link(open: Text) -> Text {
    drafts::remember_open(&open.id);
    if window().location().hash().is_ok_and(|hash| !hash.is_empty()) {
        _ = history().replace_state_with_url(&JsValue::NULL, "", Some("?view=lab"));
    }
    open
}

/// Asks first, if the open text is kept nowhere.
fn may_replace(open: &Text) -> bool {
    let question = "Your text could not be kept in this browser. Replace it all the same?";
    open.is_kept || window().confirm_with_message(question).unwrap_or(false)
}

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub read: Callback<web_sys::File, Promise>,
    pub on_download: Callback<String>,
}

#[component]
pub fn Page(PageProps { read, on_download }: &PageProps) -> Html {
    let state = use_reducer(|| State { open: latest(), ..State::default() });
    // On a narrow screen there is room for one of the two.
    let shows_text = use_state(|| false);
    let State { open, openings, checked, error, good, failure } = &*state;
    let has_values_of_this_tab = drafts::lasting(&open.id).is_some_and(|text| text != *open.text)
        && without_secret_values(&open.text).is_some();
    use_address(&state);
    use_leave_warning(!open.is_kept);
    use_effect_with((open.text.clone(), *openings), {
        let (dispatch, wait_ms) =
            (state.dispatcher(), if checked.is_empty() { 0 } else { PAUSE_MS });
        move |_| {
            let timer = Timeout::new(wait_ms, move || dispatch.dispatch(Action::Check));
            move || drop(timer)
        }
    });

    let on_edit = {
        let state = state.clone();
        move |text| state.dispatch(Action::Edit(leave_link(saved(&state.open, text))))
    };
    let on_open = {
        let state = state.clone();
        move |id: String| match stored(&id).filter(|_| may_replace(&state.open)) {
            Some(text) => state.dispatch(Action::Open(leave_link(text))),
            None => state.dispatch(Action::Edit(state.open.clone())),
        }
    };
    let on_files = {
        let (state, read) = (state.clone(), read.clone());
        Callback::from(move |files: Vec<web_sys::File>| {
            if !files.is_empty() && may_replace(&state.open) {
                let (dispatch, read) = (state.dispatcher(), read.clone());
                spawn_local(async move { dispatch.dispatch(open_files(files, read).await) });
            }
        })
    };
    use_dropped_files(on_files.clone());
    let on_delete = {
        let state = state.clone();
        move |_| {
            if window().confirm_with_message("Delete this draft for good?").unwrap_or(false) {
                drafts::delete(&state.open.id);
                state.dispatch(Action::Open(leave_link(latest())));
            }
        }
    };
    let tab = |label: &'static str, is_text: bool| {
        let (pressed, shows_text) = ((*shows_text == is_text).to_string(), shows_text.setter());
        let onclick = move |event: MouseEvent| {
            shows_text.set(is_text);
            // The two are as high as the screen, less these buttons.
            let button: Element = event.target_unchecked_into();
            Timeout::new(0, move || button.scroll_into_view()).forget();
        };
        html! { <button aria-pressed={pressed} {onclick}>{ label }</button> }
    };
    html! {
        <div class={classes!("lab", shows_text.then_some("shows-text"))}>
            <h1>{ "The lab" }</h1>
            <p class="lead">
                { "Paste your manifests, list some kubectl commands, and see what Kubernetes would do. \
                   Your text stays in this browser." }
            </p>
            <Tools text={&open.text} {on_download}>
                <Gallery open={&open.id} {checked} {on_open} />
                <label class="chooser">
                    { "Open a file" }
                    <input type="file" multiple=true onchange={on_files.reform(|event: Event| chosen(&event))} />
                </label>
                if drafts::is_key(&open.id) {
                    <button onclick={on_delete}>{ "Delete draft" }</button>
                }
            </Tools>
            <div class="problem" role="alert">
                if let Some(failure) = failure {
                    <p>{ failure }</p>
                } else if !open.is_kept {
                    <p>{ "This browser has no room to keep your text. Download it before you leave." }</p>
                }
            </div>
            if has_values_of_this_tab {
                <p class="note" role="status">
                    { "The values of your Secrets last only as long as this tab. The draft is kept \
                       without them, and Download has the text as you typed it." }
                </p>
            }
            <div class="tabs">{ tab("Play", false) }{ tab("Edit", true) }</div>
            <div class="bench">
                <Editor text={&open.text} error={error.clone().map(Same)} {on_edit} />
                <div class="preview">
                    if let Some((text, notes)) = good {
                        <stuckpod-player key={*openings}>
                            <script type="text/yaml">{ text }</script>
                        </stuckpod-player>
                        <Notes notes={notes.to_vec()} />
                    } else if error.is_some() {
                        <p class="note">{ "The picture comes as soon as the text plays." }</p>
                    }
                </div>
            </div>
        </div>
    }
}

/// Several files are read as one.
async fn open_files(files: Vec<web_sys::File>, read: Callback<web_sys::File, Promise>) -> Action {
    let mut texts = Vec::new();
    for file in files {
        let answer = JsFuture::from(read.emit(file)).await.unwrap_or_default();
        match serde_wasm_bindgen::from_value(answer) {
            Ok(File { failure: None, text, .. }) => texts.push(text),
            Ok(File { failure: Some(failure), .. }) => return Action::Fail(failure),
            Err(error) => return Action::Fail(error.to_string()),
        }
    }
    Action::Open(leave_link(saved(&Text::default(), texts.join("\n---\n"))))
}

#[derive(PartialEq, Properties)]
struct NotesProps {
    notes: Vec<String>,
}

#[component]
fn Notes(NotesProps { notes }: &NotesProps) -> Html {
    html! { <div>for note in notes { <p class="note">{ note }</p> }</div> }
}

#[derive(PartialEq, Properties)]
struct ToolsProps {
    text: AttrValue,
    on_download: Callback<String>,
    children: Html,
}

#[component]
fn Tools(ToolsProps { text, on_download, children }: &ToolsProps) -> Html {
    // It closes when the text changes, so that it never offers an older one.
    let opened = use_state(|| None::<(Way, AttrValue)>);
    let way = opened.as_ref().filter(|(_, of)| of == text).map(|(way, _)| *way);
    let opener = |label: &'static str, own: Way| {
        let (opened, next) = (opened.setter(), (way != Some(own)).then(|| (own, text.clone())));
        html! {
            <button aria-expanded={(way == Some(own)).to_string()} onclick={move |_| opened.set(next.clone())}>
                { label }
            </button>
        }
    };
    let download = {
        let text = text.clone();
        on_download.reform(move |_| text.to_string())
    };
    html! {
        <div class="tools">
            <div class="row">
                { children.clone() }
                <span class="gap" />
                { opener("Share", Way::Link) }
                { opener("Embed", Way::Snippet) }
                <button onclick={download}>{ "Download" }</button>
            </div>
            if let Some(way) = way {
                <Sharing {way} {text} />
            }
        </div>
    }
}
