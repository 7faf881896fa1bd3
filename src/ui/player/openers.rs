//! The buttons that open a panel, take over, and share.

use player::Input;
use yew::prelude::{Callback, Html, MouseEvent, Properties, component, html};

use super::icon::{self, icon};
use crate::ui::state::{Action, Panel};

#[derive(PartialEq, Properties)]
pub struct OpenersProps {
    pub open: Option<Panel>,
    /// How many the reader has made, if they have taken over.
    pub moves: Option<usize>,
    pub has_settings: bool,
    /// The panels are all in view then, and need no buttons.
    pub two_columns: bool,
    pub compact: bool,
    pub with_kubectl: bool,
    pub dispatch: Callback<Action>,
}

/// Each has the name of the part that it opens, so that a page which hides the one hides both.
#[component]
pub fn Openers(props: &OpenersProps) -> Html {
    let &OpenersProps { open, moves, two_columns, compact, with_kubectl, ref dispatch, .. } = props;
    let opener = |panel, part: &'static str, label: Html| {
        let is_open = open == Some(panel);
        let onclick = dispatch.reform(move |_| Action::Show((!is_open).then_some(panel)));
        html! { <button {part} aria-expanded={is_open.to_string()} {onclick}>{ label }</button> }
    };
    let send = |input: Input| dispatch.reform(move |_| Action::Input(input.clone()));
    let has_more = !two_columns && !compact;
    html! {
        <>
            if moves.is_some() {
                <button part="desk opener" aria-label="Return to the story"
                    onclick={send(Input::Return)}>
                    { "Return" }<span class="wordy">{ " to the story" }</span>
                </button>
            } else if has_more {
                { opener(Panel::Steps, "steps opener", "Steps".into()) }
            }
            if has_more && props.has_settings {
                { opener(Panel::WhatIf, "settings opener", "What if…".into()) }
            }
            if moves.is_none() {
                <button part="desk opener" title="Act on the cluster yourself"
                    onclick={send(Input::TakeOver)}>
                    { "Take over" }
                </button>
            } else if let Some(count) = moves && !two_columns {
                { opener(Panel::Desk, "desk opener", moves_label(count)) }
                { opener(Panel::Prompt, "desk opener", prompt_label()) }
            }
            if has_more && with_kubectl {
                { opener(Panel::Kubectl, "kubectl opener", "kubectl".into()) }
            }
        </>
    }
}

fn moves_label(count: usize) -> Html {
    html! { <>{ "Moves" } if count > 0 { { " " }<span class="count">{ count }</span> }</> }
}

fn prompt_label() -> Html {
    html! { <><span class="unseen">{ "Prompt" }</span><code aria-hidden="true">{ ">_" }</code></> }
}

pub fn share_button(onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="share" part="desk opener" aria-label="Share" {onclick}>
            { icon(icon::SHARE) }<span class="wordy">{ "Share" }</span>
        </button>
    }
}
