//! The page for a link that can't be opened.

use stories::Story;
use yew::prelude::{Html, Properties, classes, component, html};

use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct ProblemProps {
    pub title: &'static str,
    pub message: String,
    /// This is the one that the link names. With none, `static/site.css` shows the front page's
    /// posters.
    pub story: Option<Same<&'static Story>>,
}

#[component]
pub fn Problem(ProblemProps { title, message, story }: &ProblemProps) -> Html {
    html! {
        <div class={classes!("broken-link", if story.is_none() { "no-story" } else { "" })}>
            <h1>{ *title }</h1>
            <p class="lead" role="alert">{ message }</p>
            if let Some(story) = story {
                <p>
                    <a href={format!("?story={}", story.id)}>
                        { format!("Open “{}” with its default settings", story.title) }
                    </a>
                    { ", or go to a step:" }
                </p>
                <ol>
                    for (step, number) in story.steps.iter().zip(1..) {
                        <li>
                            <a href={format!("?story={}&step={number}", story.id)}>
                                { step.title }
                            </a>
                        </li>
                    }
                </ol>
            }
        </div>
    }
}
