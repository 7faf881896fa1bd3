//! The recap, which takes the picture's place at the story's end, and is in the transcript.

use stories::{Advice, Recap, unbreakable};
use yew::prelude::{Html, html};

use super::markup::sentence;

/// The recap can take the focus, so that keys can scroll it on a screen too short for it.
pub fn closing_recap(recap: &Recap) -> Html {
    html! {
        <div class="closing" role="group" aria-label="Recap" tabindex="0">
            <div>
                <p class="heading">{ "When you meet this" }</p>
                { recap_list(recap) }
            </div>
        </div>
    }
}

pub fn recap_list(recap: &Recap) -> Html {
    html! {
        <dl class="recap">
            for (label, advice) in recap.rows() {
                <div>
                    <dt>{ label }</dt>
                    { advice_entry(&advice) }
                </div>
            }
        </dl>
    }
}

fn advice_entry(advice: &Advice) -> Html {
    html! {
        <dd>
            { sentence(advice.words) }
            if let Some(risk) = advice.risk {
                <p class="risk"><strong>{ Recap::WARNING }</strong>{ " " }{ risk }</p>
            }
            if let Some(command) = advice.command {
                <pre>
                    for piece in unbreakable(command) {
                        <span>{ piece }</span>
                    }
                </pre>
            }
        </dd>
    }
}
