//! An outline's blocks.

use explain::Fix;
use explain::outline::{Block, OTHER_WAYS, is_unprintable};
use gloo_timers::callback::Timeout;
use web_sys::HtmlElement;
use yew::functional::UseStateSetter;
use yew::platform::spawn_local;
use yew::prelude::{
    AttrValue, Html, NodeRef, Properties, component, html, use_effect_with, use_node_ref, use_state,
};

use super::pictures::{Share, Slots};
use super::rehearsal::TryIt;
use crate::ui::browser::copy;
use crate::ui::code::with_code;

/// The Copy button tells what it did for this long.
const COPIED_MS: u32 = 2000;

pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

fn prose(text: &str) -> Html {
    with_code(&printable(text))
}

pub fn fact(label: &str, text: &str) -> Html {
    html! { <p><strong>{ format!("{}: ", printable(label)) }</strong>{ prose(text) }</p> }
}

fn fix_step(fix: &Fix) -> Html {
    html! {
        <>
            <p>{ prose(&fix.action) }</p>
            if let Some(command) = &fix.command {
                <CommandLine text={command.clone()} />
            }
            <div class="soft">
                if let Some(cost) = &fix.cost {
                    { fact("Cost", cost) }
                }
                if let Some(risk) = &fix.risk {
                    { fact("Risk", risk) }
                }
            </div>
        </>
    }
}

fn fix_item(fix: &Fix) -> Html {
    let mut later_steps = Vec::new();
    let mut next = &fix.then;
    while let Some(step) = next {
        later_steps.push(fix_step(step));
        next = &step.then;
    }
    html! {
        <li>
            { fix_step(fix) }
            <TryIt fix={fix.clone()} />
            { for later_steps }
        </li>
    }
}

fn fix_list(fixes: &[Fix]) -> Html {
    let tag = if fixes.len() > 1 { "ol" } else { "ul" };
    html! { <@{tag}>{ for fixes.iter().map(fix_item) }</@> }
}

/// The lesser fixes are folded away, or one Pod's card would bury the next Pod's.
fn folded_fixes(fixes: &[Fix]) -> Html {
    let summary = format!("{OTHER_WAYS} ({})", fixes.len());
    html! { <details><summary>{ summary }</summary>{ fix_list(fixes) }</details> }
}

/// Each cell carries its heading, for a screen that is too narrow for columns.
fn table(rows: &[Vec<String>]) -> Html {
    let Some((headings, rows)) = rows.split_first() else { return Html::default() };
    html! {
        <table>
            <tr>
                for heading in headings {
                    <th>{ printable(heading) }</th>
                }
            </tr>
            for row in rows {
                <tr>
                    for (cell, heading) in row.iter().zip(headings) {
                        <td data-heading={printable(heading)}>{ printable(cell) }</td>
                    }
                </tr>
            }
        </table>
    }
}

pub fn view_block(block: &Block) -> Html {
    match block {
        Block::Heading(text) => html! { <h2>{ printable(text) }</h2> },
        Block::Text(text) => html! { <p>{ prose(text) }</p> },
        Block::Fact(label, text) => fact(label, text),
        Block::Note(text) => html! { <p class="aside">{ prose(text) }</p> },
        Block::Quote(text) => html! { <blockquote>{ printable(text) }</blockquote> },
        Block::Command(text) => html! { <CommandLine text={text.clone()} /> },
        Block::Share(nodes, total) => html! { <Share nodes={*nodes} total={*total} /> },
        Block::Fixes(label, fixes) => html! { <>{ fact(label, "") }{ fix_list(fixes) }</> },
        Block::OtherFixes(fixes) => folded_fixes(fixes),
        // The story opens in a tab of its own, since leaving this one would lose the input.
        Block::Story(story) => html! {
            <a class="story" href={story.link.clone()} target="_blank">
                { format!("Watch it in a story: {}", story.title) }
            </a>
        },
        Block::Table(rows) => table(rows),
        Block::Card(title, blocks) => html! {
            <section class="card">
                <h3><span>{ prose(title) }</span></h3>
                { for blocks.iter().map(view_block) }
            </section>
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
    blocks.iter().map(view_block).collect()
}

#[derive(PartialEq, Properties)]
pub struct TextProps {
    pub text: AttrValue,
}

/// This is the heading of an answer. It takes the focus on arrival, and comes into view.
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
    let code = use_node_ref();
    // For a while after a click, the button says what the click did.
    let feedback = use_state(|| None);
    use_effect_with(feedback.clone(), |feedback| {
        let mut timer = None;
        if feedback.is_some() {
            let feedback = feedback.setter();
            timer = Some(Timeout::new(COPIED_MS, move || feedback.set(None)));
        }
        move || drop(timer)
    });
    let onclick = {
        let text = text.clone();
        let code = code.clone();
        let feedback = feedback.setter();
        move |_| spawn_local(copy_or_select(text.clone(), code.clone(), feedback.clone()))
    };
    html! {
        <div class="command">
            <code ref={code}>{ printable(text) }</code>
            <button type="button" {onclick}>{ feedback.unwrap_or("Copy") }</button>
        </div>
    }
}

/// Where the browser won't copy, this selects the code so that the reader can.
async fn copy_or_select(
    text: AttrValue,
    code: NodeRef,
    feedback: UseStateSetter<Option<&'static str>>,
) {
    if copy(&text).await {
        feedback.set(Some("Copied"));
        return;
    }
    if let Ok(Some(selection)) = gloo_utils::window().get_selection()
        && let Some(code) = code.get()
    {
        _ = selection.select_all_children(&code);
    }
    feedback.set(Some("Selected"));
}
