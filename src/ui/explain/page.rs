//! The root: the form, the state of the work, and the answer.

use explain::check_size;
use explain::page::{MOST_BYTES, Question};
use gloo_events::EventListener;
use gloo_utils::{history, window};
use wasm_bindgen::prelude::UnwrapThrowExt;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition, Worker};
use yew::prelude::{
    Callback, ContextProvider, Html, Properties, UseReducerHandle, classes, component, hook, html,
    use_callback, use_effect_with, use_mut_ref, use_node_ref, use_reducer, use_state,
};

use super::blocks::{Blocks, Title};
use super::form::Form;
use super::overview::Overview;
use super::pod::PodReport;
use super::rehearsal::{OnPlan, Rehearsal};
use super::state::{Action, Front, Shown, State};
use super::worker::{Submission, ask, json, listen};
use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub worker: Worker,
    pub spawn: Callback<(), Worker>,
    pub on_download: Callback<String>,
}

/// What this entry of the history shows in front of the snapshot. Names stay out of the address.
fn question_in_history() -> Option<Question> {
    serde_json::from_str(&history().state().ok()?.as_string()?).ok()
}

/// Gives each answer in front of the snapshot an entry, and follows Back and Forward.
#[hook]
fn use_history(state: &UseReducerHandle<State>, send: &Callback<Question>) {
    use_effect_with(state.front.as_ref().map(Front::question), |shown| {
        if let Some(shown) = shown.as_ref().filter(|_| *shown != question_in_history()) {
            history().push_state(&json(shown).into(), "").unwrap_throw();
        }
    });
    let has_snapshot = matches!(state.shown, Shown::Snapshot(_));
    use_effect_with((send.clone(), state.dispatcher(), has_snapshot), |captured| {
        let (send, state, has_snapshot) = captured.clone();
        let follow = move |_: &_| match question_in_history() {
            Some(question) if has_snapshot => send.emit(question),
            _ => state.dispatch(Action::CloseFront),
        };
        let listener = EventListener::new(&window(), "popstate", follow);
        move || drop(listener)
    });
}

#[component]
pub fn Page(PageProps { worker, spawn, on_download }: &PageProps) -> Html {
    let (state, worker) = (use_reducer(State::default), use_state(|| worker.clone()));
    let submission = use_mut_ref(Submission::default);
    let send = use_callback(((*worker).clone(), state.dispatcher()), {
        let submission = submission.clone();
        move |question: Question, (worker, state)| {
            state.dispatch(Action::Asked { anew: question == Question::Explain });
            ask(worker, &question, &submission.borrow());
        }
    });
    use_effect_with(((*worker).clone(), state.dispatcher()), |(worker, state)| {
        let state = state.clone();
        let listeners =
            listen(worker, Callback::from(move |reply| state.dispatch(Action::Heard(reply))));
        move || drop(listeners)
    });
    use_history(&state, &send);

    let on_explain =
        use_callback((send.clone(), state.dispatcher()), move |new: Submission, (send, state)| {
            if let Err(problem) =
                check_size(new.files.iter().map(|file| file.size() as u64).sum(), MOST_BYTES)
            {
                return state.dispatch(Action::Refused(problem));
            }
            if question_in_history().is_some() {
                history().replace_state(&Default::default(), "").unwrap_throw();
            }
            submission.replace(new);
            send.emit(Question::Explain);
        });
    let on_pod = use_callback(send.clone(), |pod, send| send.emit(Question::Pod(pod)));
    let on_plan = use_callback(send, |plan, send| send.emit(Question::Rehearse(plan)));
    let on_back = use_callback((), |(), ()| history().back().unwrap_throw());
    // Nothing else stops a worker in the middle of its work.
    let on_cancel = {
        let (worker, spawn, state) = (worker.clone(), spawn.clone(), state.dispatcher());
        move |_| {
            worker.terminate();
            worker.set(spawn.emit(()));
            state.dispatch(Action::Cancelled);
        }
    };

    let is_busy = state.unanswered > 0;
    html! {
        <div class={classes!("explain", is_busy.then_some("busy"))}>
            <h1>{ "Explain my stuck Pod" }</h1>
            <p class="lead">{
                "Nothing leaves this machine: what you paste or drop is read by your browser, and \
                 is neither sent nor stored."
            }</p>
            <Form {on_explain} />
            <p class="status">
                <progress aria-label="Working" />
                <span role="status">{ if is_busy { &state.progress } else { "" } }</span>
                if is_busy {
                    <button type="button" onclick={on_cancel}>{ "Cancel" }</button>
                }
            </p>
            <Problem text={state.problem.clone()} />
            <div class="answer">
                if let Shown::Messages(blocks) = &state.shown {
                    <Title text="What the text says" />
                    <Blocks blocks={blocks.clone()} />
                }
                <ContextProvider<OnPlan> context={OnPlan(on_plan)}>
                    if let Some(Front::Pod(pod)) = &state.front {
                        <PodReport key={pod.pod.clone()} answer={Same(pod.clone())} {on_back} />
                    } else if let Some(Front::Rehearsal(answer)) = &state.front {
                        <Rehearsal key={json(&answer.plan)} answer={Same(answer.clone())} {on_back} {on_download} />
                    }
                    // It is only hidden, so that its filters and pages are still there on return.
                    if let Shown::Snapshot(answer) = &state.shown {
                        <Overview answer={Same(answer.clone())} hidden={state.front.is_some()} {on_pod} />
                    }
                </ContextProvider<OnPlan>>
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ProblemProps {
    text: Option<String>,
}

#[component]
fn Problem(ProblemProps { text }: &ProblemProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), text.clone()), |(node, text)| {
        if let Some(element) = node.cast::<Element>().filter(|_| text.is_some()) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    html! { <p ref={node} class="problem" role="alert">{ text.as_deref().map(super::blocks::printable) }</p> }
}
