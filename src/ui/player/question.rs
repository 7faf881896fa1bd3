//! What takes the place of the words: a prediction, or the challenges at the story's end.

use std::rc::Rc;

use player::Input;
use stories::{Question, STEPS, Script, Story};
use web_sys::HtmlElement;
use yew::prelude::{
    AttrValue, Callback, Html, NodeRef, Properties, component, hook, html, use_effect_with,
    use_node_ref,
};

use super::on_click;
use super::steps::challenge_buttons;
use super::transcript::next_story;
use crate::ui::browser::{focus_in_place, focused_beside};
use crate::ui::keys::FIELDS;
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
    let answer = |index| {
        let (group, on_input) = (group.clone(), on_input.clone());
        Callback::from(move |_| {
            // The button is about to go, and Enter should then go on.
            group.cast::<HtmlElement>().iter().for_each(focus_in_place);
            on_input.emit(Input::Answer(index));
        })
    };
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
                    for (index, (label, _)) in question.choices.iter().enumerate() {
                        <button class="choice" aria-keyshortcuts={(index + 1).to_string()}
                            onclick={answer(index)}>
                            <kbd aria-hidden="true">{ index + 1 }</kbd>{ *label }
                        </button>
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

fn verdict(question: &Question, chosen: usize) -> Html {
    let right = question.choices[question.answer].0;
    let (tone, word, why) = if chosen == question.answer {
        ("disk", "Right.", format!(" {right}. Watch why."))
    } else {
        ("bad", "Not quite.", format!(" {} The answer: {right}.", question.choices[chosen].1))
    };
    html! { <p class="answer"><b class={tone}>{ word }</b>{ why }</p> }
}

/// Takes the focus from elsewhere in the player, and gives it back on leaving. It never takes it
/// from the page, nor from a field that the reader is typing in.
#[hook]
fn use_borrowed_focus(node: &NodeRef) {
    use_effect_with(node.clone(), |node| {
        let group: HtmlElement = node.cast().expect("the node is an element");
        let lender = focused_beside(&group).filter(|focused| focused.matches(FIELDS) != Ok(true));
        if lender.is_some() {
            focus_in_place(&group);
        }
        move || {
            let document = gloo_utils::document();
            let is_lost = document.active_element() == document.body().map(Into::into);
            let is_here = focused_beside(&group).is_some_and(|at| group.contains(Some(&at)));
            lender.iter().filter(|_| is_lost || is_here).for_each(focus_in_place);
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
