//! What takes the place of the words: a prediction, or the challenges at the story's end.

use std::rc::Rc;

use player::Input;
use stories::{Question, STEPS, Script, Story};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};
use yew::prelude::{
    AttrValue, Callback, Html, NodeRef, Properties, TargetCast, component, hook, html,
    use_effect_with, use_node_ref,
};

use super::on_click;
use super::steps::challenge_buttons;
use super::transcript::next_story;
use crate::ui::browser::{focus_in_place, focus_node_in_place, focused_beside, has_focus_within};
use crate::ui::keys::{self, FIELDS};
use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct PredictionProps {
    pub script: Same<Rc<Script>>,
    pub beat: usize,
    pub chosen: Option<usize>,
    pub on_input: Callback<Input>,
}

#[component]
pub fn Prediction(PredictionProps { script, beat, chosen, on_input }: &PredictionProps) -> Html {
    let group = use_node_ref();
    use_borrowed_focus(&group);
    let beat = &script.beats[*beat];
    let Some(question) = &beat.question else { return Html::default() };
    let on_answer = on_input.reform({
        let group = group.clone();
        move |index| {
            // The button is about to go, and Enter should then go on.
            focus_node_in_place(&group);
            Input::Answer(index)
        }
    });
    let go_on = on_click(on_input, Input::Next);
    html! {
        <div ref={&group} class="question" part="question" role="group" tabindex="-1"
            aria-labelledby="prompt">
            <p class="eyebrow">{ format!("Step {} of {STEPS} · Predict", beat.step + 1) }</p>
            <p id="prompt" class="prompt">{ &question.prompt }</p>
            <div class="row">
                if let Some(chosen) = chosen {
                    { verdict(question, *chosen) }
                    <button class="primary" onclick={&go_on}>{ "Continue" }</button>
                } else {
                    for (index, choice) in question.choices.iter().enumerate() {
                        { choice_button(index, choice.label, &on_answer) }
                    }
                }
            </div>
            <div class="ways-out">
                <button class="quiet" onclick={on_click(on_input, Input::Questions(false))}>
                    { "Turn questions off" }
                </button>
                if chosen.is_none() {
                    <button class="quiet" onclick={go_on}>{ "Skip" }</button>
                }
            </div>
        </div>
    }
}

fn choice_button(index: usize, label: &'static str, on_answer: &Callback<usize>) -> Html {
    let number = index + 1;
    let onclick = on_answer.reform(move |_| index);
    html! {
        <button class="choice" aria-keyshortcuts={number.to_string()} {onclick}
            onkeydown={move_among_choices}>
            <kbd aria-hidden="true">{ number }</kbd>{ label }
        </button>
    }
}

/// An arrow on a choice goes to its neighbour, and not past the question.
fn move_among_choices(event: KeyboardEvent) {
    if !keys::is_free(&event) {
        return;
    }
    let choice: Element = event.target_unchecked_into();
    let neighbour = match event.key().as_str() {
        "ArrowRight" | "ArrowDown" => choice.next_element_sibling(),
        "ArrowLeft" | "ArrowUp" => choice.previous_element_sibling(),
        _ => return,
    };
    event.prevent_default();
    if let Some(neighbour) = neighbour {
        focus_in_place(neighbour.unchecked_ref());
    }
}

fn verdict(question: &Question, chosen: usize) -> Html {
    let right_answer = question.choices[question.answer].label;
    if chosen == question.answer {
        let reason = format!(" {right_answer}. Watch why.");
        return html! { <p class="answer"><b class="disk">{ "Right." }</b>{ reason }</p> };
    }
    let why_wrong = question.choices[chosen].if_wrong;
    let reason = format!(" {why_wrong} The answer: {right_answer}.");
    html! { <p class="answer"><b class="bad">{ "Not quite." }</b>{ reason }</p> }
}

/// Takes the focus from elsewhere in the player, and gives it back on leaving. It never takes it
/// from the page, nor from a field that the reader is typing in.
#[hook]
fn use_borrowed_focus(node: &NodeRef) {
    use_effect_with(node.clone(), |node| {
        let group: HtmlElement = node.cast().expect("the node is an element");
        let previous = focused_beside(&group).filter(|focused| focused.matches(FIELDS) != Ok(true));
        if previous.is_some() {
            focus_in_place(&group);
        }
        move || {
            let Some(previous) = previous else { return };
            let document = gloo_utils::document();
            let is_lost = document.active_element() == document.body().map(Into::into);
            if is_lost || has_focus_within(&group) {
                focus_in_place(&previous);
            }
        }
    });
}

#[derive(PartialEq, Properties)]
pub struct EndingProps {
    pub story: Same<&'static Story>,
    pub site: Option<AttrValue>,
    pub on_input: Callback<Input>,
}

#[component]
pub fn Ending(EndingProps { story, site, on_input }: &EndingProps) -> Html {
    html! {
        <div class="question ending" part="question">
            <p class="eyebrow">{ "Your turn" }</p>
            <div class="row">{ challenge_buttons(story, on_input) }</div>
            { next_story(story, site.as_deref()) }
            <div class="ways-out">
                <button class="quiet" onclick={on_click(on_input, Input::Return)}>
                    { "Not now" }
                </button>
            </div>
        </div>
    }
}
