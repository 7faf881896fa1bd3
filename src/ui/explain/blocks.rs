//! An outline's blocks.

use explain::Fix;
use explain::outline::{Block, OTHER_WAYS, is_unprintable};
use gloo_timers::callback::Timeout;
use web_sys::{HtmlElement, Node};
use yew::platform::spawn_local;
use yew::prelude::{
    AttrValue, Html, Properties, component, html, use_effect_with, use_node_ref, use_state,
};

use super::pictures::{Share, Slots};
use super::rehearsal::TryIt;
use crate::ui::browser::copy;

/// How long the Copy button tells what it did.
const COPIED_MS: u32 = 2000;

pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

/// Text in which backticks mark code.
fn prose(text: &str) -> Html {
    let text = printable(text);
    if text.matches('`').count() % 2 == 1 {
        return text.into();
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.into(),
        _ => html! { <code>{ piece }</code> },
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn fact(label: &str, text: &str) -> Html {
    html! { <p><strong>{ format!("{}: ", printable(label)) }</strong>{ prose(text) }</p> }
}

fn fix(fix: &Fix) -> Html {
    html! {
        <>
            <p>{ prose(&fix.action) }</p>
            if let Some(command) = &fix.command {
                <CommandLine text={command.clone()} />
            }
            <div class="soft">
                { fix.cost.as_ref().map(|cost| fact("Cost", cost)) }
                { fix.risk.as_ref().map(|risk| fact("Risk", risk)) }
            </div>
        </>
    }
}

fn fixes(label: &str, all: &[Fix]) -> Html {
    let list = html! {
        <@{if all.len() > 1 { "ol" } else { "ul" }}>
            for one in all {
                <li>
                    { fix(one) }
                    <TryIt fix={one.clone()} />
                    { for std::iter::successors(one.then.as_deref(), |it| it.then.as_deref()).map(fix) }
                </li>
            }
        </@>
    };
    // A Pod's card would otherwise bury the next Pod's.
    match label == OTHER_WAYS {
        true => {
            html! { <details><summary>{ format!("{label} ({})", all.len()) }</summary>{ list }</details> }
        }
        false => html! { <>{ fact(label, "") }{ list }</> },
    }
}

pub fn block(one: &Block) -> Html {
    match one {
        Block::Heading(text) => html! { <h2>{ printable(text) }</h2> },
        Block::Text(text) => html! { <p>{ prose(text) }</p> },
        Block::Fact(label, text) => fact(label, text),
        Block::Note(text) => html! { <p class="aside">{ prose(text) }</p> },
        Block::Quote(text) => html! { <blockquote>{ printable(text) }</blockquote> },
        Block::Command(text) => html! { <CommandLine text={text.clone()} /> },
        Block::Share(nodes, total) => html! { <Share nodes={*nodes} total={*total} /> },
        Block::Fixes(label, all) => fixes(label, all),
        // In a tab of its own, since leaving this one would lose the input.
        Block::Story(story) => html! {
            <a class="story" href={story.link.clone()} target="_blank">
                { format!("Watch it in a story: {}", story.title) }
            </a>
        },
        Block::Table(rows) => html! {
            <table>
                for (index, row) in rows.iter().enumerate() {
                    <tr>
                        for cell in row {
                            <@{if index == 0 { "th" } else { "td" }}>{ printable(cell) }</@>
                        }
                    </tr>
                }
            </table>
        },
        Block::Card(title, inner) => html! {
            <section class="card"><h3><span>{ prose(title) }</span></h3>{ for inner.iter().map(block) }</section>
        },
        Block::Slots(_, slots) => html! { <Slots slots={slots.clone()} /> },
    }
}

#[derive(PartialEq, Properties)]
pub struct BlocksProps {
    pub blocks: Vec<Block>,
}

#[component]
pub fn Blocks(BlocksProps { blocks }: &BlocksProps) -> Html {
    blocks.iter().map(block).collect()
}

#[derive(PartialEq, Properties)]
pub struct TextProps {
    pub text: AttrValue,
}

/// The heading of an answer. It takes the focus on arrival, which also brings it into view.
#[component]
pub fn Title(TextProps { text }: &TextProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(heading) = node.cast::<HtmlElement>() {
            _ = heading.focus();
            heading.scroll_into_view();
        }
    });
    html! { <h2 ref={node} tabindex="-1">{ printable(text) }</h2> }
}

#[component]
pub fn CommandLine(TextProps { text }: &TextProps) -> Html {
    let (code, outcome) = (use_node_ref(), use_state(|| None));
    use_effect_with(outcome.clone(), |outcome| {
        let setter = outcome.setter();
        let timer = outcome.map(|_| Timeout::new(COPIED_MS, move || setter.set(None)));
        move || drop(timer)
    });
    let onclick = {
        let (text, code, outcome) = (text.clone(), code.clone(), outcome.setter());
        move |_| {
            let (text, code, outcome) = (text.clone(), code.clone(), outcome.clone());
            spawn_local(async move {
                let worked = copy(&text).await;
                let selection = gloo_utils::window().get_selection().ok().flatten();
                if let Some((selection, code)) =
                    selection.zip(code.cast::<Node>()).filter(|_| !worked)
                {
                    _ = selection.select_all_children(&code);
                }
                outcome.set(Some(if worked { "Copied" } else { "Selected" }));
            });
        }
    };
    html! {
        <div class="command">
            <code ref={code}>{ printable(text) }</code>
            <button type="button" {onclick}>{ outcome.unwrap_or("Copy") }</button>
        </div>
    }
}
