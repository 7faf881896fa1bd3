//! The list of steps, and the ways for a reader to test themselves.

use std::ops::RangeInclusive;

use player::Input;
use stories::Story;
use yew::prelude::{Callback, Html, Properties, component, html};

use super::on_click;
use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct StepsProps {
    pub titles: Vec<String>,
    pub offered: RangeInclusive<usize>,
    pub current: usize,
    pub on_input: Callback<Input>,
}

#[component]
pub fn Steps(StepsProps { titles, offered, current, on_input }: &StepsProps) -> Html {
    html! {
        <div class="steps" part="steps">
            <p class="eyebrow">{ "Play from step" }</p>
            <ol>
                for step in offered.clone() {
                    <li>{ step_button(step, &titles[step], step == *current, on_input) }</li>
                }
            </ol>
        </div>
    }
}

fn step_button(step: usize, title: &str, is_current: bool, on_input: &Callback<Input>) -> Html {
    let number = step + 1;
    let current = if is_current { Some("step") } else { None };
    html! {
        <button
            aria-label={format!("Play from step {number}: {title}")}
            aria-current={current}
            onclick={on_click(on_input, Input::PlayFrom(step))}
        >
            <span>{ number }</span>{ " " }{ title }
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct ChallengesProps {
    pub story: Same<&'static Story>,
    pub questions: bool,
    pub on_input: Callback<Input>,
}

#[component]
pub fn Challenges(ChallengesProps { story, questions, on_input }: &ChallengesProps) -> Html {
    html! {
        <details class="challenges">
            <summary>{ "Test yourself" }</summary>
            { challenge_buttons(story, on_input) }
            <button class="switch" role="switch" aria-checked={questions.to_string()}
                onclick={on_click(on_input, Input::Questions(!questions))}>
                { "Ask me to predict" }
            </button>
        </details>
    }
}

pub fn challenge_buttons(story: &Story, on_input: &Callback<Input>) -> Html {
    html! {
        for (index, goal) in story.goals.iter().enumerate() {
            <button class="choice" onclick={on_click(on_input, Input::Challenge(index))}>
                <b>{ "Challenge: " }</b>{ goal.title }
            </button>
        }
    }
}
