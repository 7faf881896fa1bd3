//! The root: the form, the state of the work, and the answer.

use std::cell::RefCell;
use std::rc::Rc;

use explain::check_size;
use explain::page::{MOST_BYTES, Question};
use gloo_events::EventListener;
use gloo_utils::{history, window};
use wasm_bindgen::prelude::{JsValue, UnwrapThrowExt};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition, Worker};
use yew::prelude::{
    Callback, ContextProvider, Html, Properties, UseReducerHandle, classes, component, hook, html,
    use_callback, use_effect_with, use_mut_ref, use_node_ref, use_reducer, use_state,
};

use super::blocks::{Blocks, Title, printable};
use super::form::Form;
use super::overview::Overview;
use super::pod::PodReport;
use super::rehearsal::{OnPlan, Rehearsal};
use super::state::{DetailAnswer, MainAnswer, PageAction, PageState};
use super::worker::{Submission, ask, json, listen};
use crate::ui::class::class_if;
use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub worker: Worker,
    pub spawn: Callback<(), Worker>,
    pub on_download: Callback<String>,
}

/// Returns the question whose answer this entry of the history shows in front of the snapshot. It
/// is kept in the entry's state, so that the cluster's names stay out of the address.
fn question_in_history() -> Option<Question> {
    let text = history().state().ok()?.as_string()?;
    serde_json::from_str(&text).ok()
}

/// Gives each detail an entry in the history, and follows Back and Forward.
#[hook]
fn use_history(state: &UseReducerHandle<PageState>, send: &Callback<Question>) {
    use_effect_with(state.detail.as_ref().map(DetailAnswer::question), |shown| {
        if let Some(question) = shown
            && *shown != question_in_history()
        {
            history().push_state(&json(question).into(), "").unwrap_throw();
        }
    });
    let has_snapshot = matches!(state.main, MainAnswer::Snapshot(_));
    use_effect_with((send.clone(), state.dispatcher(), has_snapshot), |captured| {
        let (send, state, has_snapshot) = captured.clone();
        let listener = EventListener::new(&window(), "popstate", move |_| {
            if has_snapshot && let Some(question) = question_in_history() {
                send.emit(question);
            } else {
                state.dispatch(PageAction::CloseDetail);
            }
        });
        move || drop(listener)
    });
}

/// Passes the worker's replies to the state, and returns the callback that asks it a question.
#[hook]
fn use_worker(
    worker: &Worker,
    state: &UseReducerHandle<PageState>,
    submission: Rc<RefCell<Submission>>,
) -> Callback<Question> {
    use_effect_with((worker.clone(), state.dispatcher()), |(worker, state)| {
        let on_reply = state.to_callback().reform(PageAction::Replied);
        let listeners = listen(worker, on_reply);
        move || drop(listeners)
    });
    use_callback((worker.clone(), state.dispatcher()), move |question, (worker, state)| {
        state.dispatch(PageAction::Asked { about_new_input: question == Question::Explain });
        ask(worker, &question, &submission.borrow());
    })
}

#[component]
pub fn Page(PageProps { worker, spawn, on_download }: &PageProps) -> Html {
    let state = use_reducer(PageState::default);
    let worker = use_state(|| worker.clone());
    let submission = use_mut_ref(Submission::default);
    let send = use_worker(&worker, &state, submission.clone());
    use_history(&state, &send);

    let dependencies = (send.clone(), state.dispatcher());
    let on_explain = use_callback(dependencies, move |input: Submission, (send, state)| {
        let bytes = input.files.iter().map(|file| file.size() as u64).sum();
        if let Err(error) = check_size(bytes, MOST_BYTES) {
            state.dispatch(PageAction::Refused(error.to_string()));
            return;
        }
        if question_in_history().is_some() {
            history().replace_state(&JsValue::UNDEFINED, "").unwrap_throw();
        }
        submission.replace(input);
        send.emit(Question::Explain);
    });
    let on_pod = use_callback(send.clone(), |pod, send| send.emit(Question::Pod(pod)));
    let on_plan = use_callback(send, |plan, send| send.emit(Question::Rehearse(plan)));
    let on_back = use_callback((), |(), ()| history().back().unwrap_throw());
    // Nothing else stops a worker in the middle of its work.
    let on_cancel = {
        let spawn = spawn.clone();
        let state = state.dispatcher();
        Callback::from(move |()| {
            worker.terminate();
            worker.set(spawn.emit(()));
            state.dispatch(PageAction::Cancelled);
        })
    };

    html! {
        <div class={classes!("explain", class_if(state.is_busy(), "busy"))}>
            <h1>{ "Explain my stuck Pod" }</h1>
            <p class="lead">{
                "Nothing leaves this machine: what you paste or drop is read by your browser, and \
                 is neither sent nor stored."
            }</p>
            <Form {on_explain} />
            { status_line(&state, &on_cancel) }
            <Problem text={state.problem.clone()} />
            <div class="answer">
                if let MainAnswer::Messages(blocks) = &state.main {
                    <Title text="What the text says" />
                    <Blocks blocks={blocks.clone()} />
                }
                <ContextProvider<OnPlan> context={OnPlan(on_plan)}>
                    if let Some(detail) = &state.detail {
                        { view_detail(detail, &on_back, on_download) }
                    }
                    // The overview is only hidden, so that it keeps its filters and pages.
                    if let MainAnswer::Snapshot(answer) = &state.main {
                        <Overview
                            answer={Same(answer.clone())}
                            hidden={state.detail.is_some()}
                            {on_pod}
                        />
                    }
                </ContextProvider<OnPlan>>
            </div>
        </div>
    }
}

fn status_line(state: &PageState, on_cancel: &Callback<()>) -> Html {
    let progress = if state.is_busy() { state.progress.as_str() } else { "" };
    html! {
        <p class="status">
            <progress aria-label="Working" />
            <span role="status">{ progress }</span>
            if state.is_busy() {
                <button type="button" onclick={on_cancel.reform(|_| ())}>{ "Cancel" }</button>
            }
        </p>
    }
}

fn view_detail(
    detail: &DetailAnswer,
    on_back: &Callback<()>,
    on_download: &Callback<String>,
) -> Html {
    match detail {
        DetailAnswer::Pod(answer) => html! {
            <PodReport key={answer.pod.clone()} answer={Same(answer.clone())} {on_back} />
        },
        DetailAnswer::Rehearsal(answer) => html! {
            <Rehearsal
                key={json(&answer.plan)}
                answer={Same(answer.clone())}
                {on_back}
                {on_download}
            />
        },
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
        if text.is_some()
            && let Some(element) = node.cast::<Element>()
        {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    let text = text.as_deref().map(printable);
    html! { <p ref={node} class="problem" role="alert">{ text }</p> }
}
