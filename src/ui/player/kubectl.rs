//! The strip that shows what `kubectl get` would print for the picture.

use std::rc::Rc;

use model::sim::{Moment, Trace};
use player::{Input, Player};
use report::Listing;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::{
    Callback, Html, Properties, classes, component, html, use_effect_with, use_node_ref,
};

use super::{on_click, whole_second};
use crate::ui::same::Same;

/// A longer listing is cut around its subject.
const MOST_ROWS: usize = 200;

pub fn kubectl(player: &Player, on_input: &Callback<Input>) -> Html {
    let (listing, shot) = (player.listing(), &player.frame().0.shot);
    let selected = player.sandbox.as_ref().and_then(|sandbox| sandbox.selected.as_ref());
    let names = selected.map_or_else(|| shot.focus.clone(), |it| vec![it.name().to_string()]);
    html! {
        <div class="kubectl" part="kubectl">
            <Tabs {listing} {on_input} />
            <Output
                {listing}
                trace={Same(shot.trace.clone())}
                moment={whole_second(player)}
                {names}
                beat={player.beat}
            />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct TabsProps {
    listing: Listing,
    on_input: Callback<Input>,
}

#[component]
fn Tabs(TabsProps { listing, on_input }: &TabsProps) -> Html {
    html! {
        <div class="command">
            <span>{ "$ kubectl get" }</span>
            for other in Listing::ALL {
                <button aria-pressed={(other == *listing).to_string()}
                    onclick={on_click(on_input, Input::List(other))}>
                    { other.resource() }
                </button>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct OutputProps {
    listing: Listing,
    trace: Same<Rc<Trace>>,
    moment: Moment,
    /// What the words speak of, or what the reader has selected.
    names: Vec<String>,
    beat: usize,
}

#[component]
fn Output(OutputProps { listing, trace, moment, names, beat }: &OutputProps) -> Html {
    let table = listing.table(trace, *moment, names);
    let output = use_node_ref();
    use_effect_with((output.clone(), *listing, *beat, table.subject), |(output, ..)| {
        output.cast::<HtmlElement>().iter().for_each(scroll_to_subject);
    });
    let count = table.rows.len();
    let end = table.subject.map_or(count, |row| (row + MOST_ROWS / 2).max(MOST_ROWS).min(count));
    let shown = end.saturating_sub(MOST_ROWS)..end;
    let left_out = count - shown.len();
    let class = classes!("output", (*listing == Listing::Events).then_some("wraps"));
    html! {
        <div ref={output} {class} tabindex="0" role="group" aria-label="Output of kubectl">
            <div>
                <pre class={classes!((count > 0).then_some("columns"))}>{ &table.header }</pre>
                for index in shown {
                    <pre class={classes!((table.subject == Some(index)).then_some("subject"))}>
                        { &table.rows[index] }
                    </pre>
                }
                if left_out > 0 {
                    <pre>{ format!("({left_out} more rows are not shown)") }</pre>
                }
            </div>
        </div>
    }
}

/// Puts the subject at the foot of the strip, or its start at the top if it is too long for that.
/// With no subject the listing ends there, as in a terminal. The page itself must not scroll.
fn scroll_to_subject(output: &HtmlElement) {
    let find = |selector| output.query_selector(selector).ok()??.dyn_into::<HtmlElement>().ok();
    let header = find(".columns").map_or(0, |header| header.offset_height());
    output.set_scroll_left(0);
    output.set_scroll_top(find(".subject").map_or(output.scroll_height(), |row| {
        let at_foot = row.offset_top() + row.offset_height() - output.client_height();
        at_foot.min(row.offset_top() - header)
    }));
}
