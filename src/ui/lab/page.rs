//! Places the lab's parts.

use gloo_timers::callback::Timeout;
use js_sys::Promise;
use web_sys::{Element, File};
use yew::prelude::{
    Callback, Html, MouseEvent, Properties, TargetCast, UseStateHandle, classes, component, html,
    use_reducer, use_state,
};

use super::drafts;
use super::editor::Editor;
use super::gallery::Gallery;
use super::jobs::Workers;
use super::opening::{latest, leave_link, use_links};
use super::state::{Action, Playing, Progress, SecretValues, State};
use super::tools::Tools;
use super::trial::{TrialNotice, use_trial};
use crate::ui::files::use_leave_warning;

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub read: Callback<File, Promise>,
    pub on_download: Callback<String>,
    pub workers: Workers,
}

#[component]
pub fn Page(PageProps { read, on_download, workers }: &PageProps) -> Html {
    let state = use_reducer(|| State { open: latest(), ..State::default() });
    // On a narrow screen there is room for only one of the text and the player.
    let shows_text = use_state(|| false);
    use_links(&state);
    use_leave_warning(!state.open.is_kept);
    use_trial(&state, workers);

    let dispatch = state.dispatcher().to_callback();
    let on_edit = {
        let open = state.open.clone();
        dispatch.reform(move |text| Action::Edit(leave_link(drafts::save(&open, text))))
    };
    html! {
        <div class={classes!("lab", if *shows_text { "shows-text" } else { "" })}>
            <h1>{ "The lab" }</h1>
            <p class="lead">
                { "Paste your manifests, list some kubectl commands, and see what Kubernetes \
                   would do. Your text stays in this browser." }
            </p>
            <Tools text={&state.open.text} {on_download} workers={workers.clone()}>
                <Gallery open={state.open.clone()} {read} dispatch={&dispatch} />
            </Tools>
            { storage_notices(&state) }
            <div class="tabs">
                { tab("Play", false, &shows_text) }
                { tab("Edit", true, &shows_text) }
            </div>
            <div class="bench">
                <TrialNotice progress={state.progress.clone()} {dispatch}
                    plays_earlier_text={state.plays_earlier_text()} />
                <Editor text={&state.open.text} mistake={state.mistake.clone()} {on_edit}
                    consequence={consequence(&state)} />
                <div class="preview">{ preview(&state) }</div>
            </div>
        </div>
    }
}

fn storage_notices(State { open, failure, .. }: &State) -> Html {
    let secrets_note = match open.secrets {
        SecretValues::AsTyped => None,
        SecretValues::InThisTab => Some(
            "The values of your Secrets last only as long as this tab. The draft is kept without \
             them, and Download has the text as you typed it.",
        ),
        SecretValues::Blank => Some(
            "The values of this draft's Secrets are blank here, as only the tab in which they \
             were typed keeps them. No picture depends on them.",
        ),
    };
    html! {
        <>
            <div class="problem" role="alert">
                if let Some(failure) = failure {
                    <p>{ failure }</p>
                } else if !open.is_kept {
                    <p>
                        { "This browser has no room to keep your text. Download it before you \
                           leave." }
                    </p>
                }
            </div>
            if let Some(note) = secrets_note {
                <p class="note secrets" role="status">{ note }</p>
            }
        </>
    }
}

fn tab(label: &'static str, is_text: bool, shows_text: &UseStateHandle<bool>) -> Html {
    let is_pressed = **shows_text == is_text;
    let shows_text = shows_text.setter();
    let onclick = move |event: MouseEvent| {
        shows_text.set(is_text);
        // The text and the player are each as high as the screen, less these buttons.
        let button: Element = event.target_unchecked_into();
        Timeout::new(0, move || button.scroll_into_view()).forget();
    };
    html! { <button aria-pressed={is_pressed.to_string()} {onclick}>{ label }</button> }
}

/// Returns what a mistake in the text means for the picture beside it.
fn consequence(state: &State) -> Option<&'static str> {
    if state.playing.is_none() || matches!(state.progress, Progress::TooSlow { .. }) {
        return None;
    }
    if state.plays_tried_text {
        Some("kubectl would refuse this, so the picture may not be what you meant.")
    } else {
        Some("The picture is of an earlier text.")
    }
}

fn preview(state: &State) -> Html {
    html! {
        if let Some(Playing { text, notes }) = &state.playing {
            <stuckpod-player key={state.openings}>
                <script type="text/yaml">{ text }</script>
            </stuckpod-player>
            <div>for note in notes { <p class="note">{ note }</p> }</div>
        } else if state.mistake.is_some() && state.progress == Progress::Done {
            <p class="note">{ "The picture comes as soon as the text plays." }</p>
        }
    }
}
