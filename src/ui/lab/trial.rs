//! Has a worker try the open text, and tells the reader how that is going.

use gloo_timers::callback::Timeout;
use yew::prelude::{
    Callback, Html, Properties, UseReducerHandle, classes, component, hook, html, use_effect_with,
    use_mut_ref,
};

use super::jobs::{Job, Workers};
use super::state::{Action, Progress, State};
use super::worker::Request;

/// A text is tried after a pause in typing of this length.
const PAUSE_MS: u32 = 180;
/// The page says that it is working once a trial has taken this long.
const PATIENCE_MS: u32 = 400;

#[hook]
pub fn use_trial(state: &UseReducerHandle<State>, workers: &Workers) {
    let job = use_mut_ref(|| None::<Job>);
    let state = state.clone();
    let workers = workers.clone();
    use_effect_with(state.attempt, move |&attempt| {
        let mut timers = Vec::new();
        if state.progress == Progress::Cancelled {
            job.take();
        } else {
            let pause_ms = if state.is_typed { PAUSE_MS } else { 0 };
            let on_lasting = state.dispatcher();
            let say_so = move || on_lasting.dispatch(Action::StillWorking);
            timers.push(Timeout::new(pause_ms + PATIENCE_MS, say_so));
            // An older job may end in the pause, and then its worker need not be replaced.
            timers.push(Timeout::new(pause_ms, move || {
                let request = Request::Try(state.open.text.to_string());
                let on_end = move |result| state.dispatch(Action::Tried { attempt, result });
                job.replace(Some(workers.ask(&request, on_end.into())));
            }));
        }
        move || drop(timers)
    });
}

#[derive(PartialEq, Properties)]
pub struct TrialNoticeProps {
    pub progress: Progress,
    pub plays_earlier_text: bool,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn TrialNotice(props: &TrialNoticeProps) -> Html {
    let TrialNoticeProps { progress, plays_earlier_text, dispatch } = props;
    let button = |label: &'static str, action: fn() -> Action| {
        html! { <button onclick={dispatch.reform(move |_| action())}>{ label }</button> }
    };
    let try_again = button("Try again", || Action::TryAgain);
    let play_anyway = button("Play anyway", || Action::PlayAnyway);
    let (words, buttons) = match progress {
        Progress::Begun | Progress::Done => (String::new(), Vec::new()),
        Progress::Working => {
            ("Working out what happens…".into(), vec![button("Cancel", || Action::Cancel)])
        }
        Progress::Cancelled => ("Cancelled. Your text is as you left it.".into(), vec![try_again]),
        Progress::TooSlow { took_ms, .. } => (too_slow(*took_ms), vec![play_anyway]),
        Progress::Broken(breakdown) => (
            format!("This text could not be tried. {}", breakdown.message),
            vec![try_again, play_anyway],
        ),
    };
    let has_stopped = !words.is_empty() && *progress != Progress::Working;
    html! {
        <div class={classes!("trial", if words.is_empty() { "quiet" } else { "" })}>
            <progress aria-label="Working" hidden={*progress != Progress::Working} />
            <p role="status">
                { words }
                if has_stopped && *plays_earlier_text {
                    <span class="earlier">{ " The picture is of an earlier text." }</span>
                }
            </p>
            { for buttons }
        </div>
    }
}

fn too_slow(took_ms: f64) -> String {
    let seconds = (took_ms / 100.0).round() / 10.0;
    format!(
        "This text took {seconds} s to work out, so it is not played unasked: playing it will \
         freeze this page for about as long."
    )
}
