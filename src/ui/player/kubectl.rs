//! The strip that shows what `kubectl get` would print for the picture.

use std::ops::Range;
use std::rc::Rc;

use model::sim::{Moment, Trace};
use player::{Input, Player};
use report::{Listing, PrintedListing};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement};
use yew::prelude::{
    Callback, Html, Properties, TargetCast, classes, component, html, use_effect_with,
    use_node_ref, use_state_eq,
};

use super::{on_click, whole_second};
use crate::ui::class::class_if;
use crate::ui::same::Same;

/// A longer listing is cut around its subject.
const MOST_ROWS: usize = 200;

#[derive(PartialEq, Properties)]
pub struct FoldedProps {
    pub children: Html,
}

/// The listing is drawn only while it is open, so that it opens scrolled to its subject.
#[component]
pub fn Folded(FoldedProps { children }: &FoldedProps) -> Html {
    let is_open = use_state_eq(|| false);
    let ontoggle = {
        let is_open = is_open.setter();
        move |event: Event| {
            is_open.set(event.target_unchecked_into::<HtmlElement>().has_attribute("open"));
        }
    };
    html! {
        <details class="kubectl" part="kubectl" {ontoggle}>
            <summary>{ "What kubectl shows" }</summary>
            if *is_open {
                { children.clone() }
            }
        </details>
    }
}

pub fn listing(player: &Player, on_input: &Callback<Input>) -> Html {
    let listing = player.listing();
    html! {
        <div>
            <Tabs {listing} {on_input} />
            <Output
                {listing}
                trace={Same(player.shot().trace.clone())}
                moment={whole_second(player)}
                names={player.listing_subjects()}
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
    /// These name what the words speak of, or what the reader has selected.
    names: Vec<String>,
    beat: usize,
}

#[component]
fn Output(OutputProps { listing, trace, moment, names, beat }: &OutputProps) -> Html {
    let table = listing.table(trace, *moment, names);
    let output = use_node_ref();
    let marked_rows = (table.subject, table.stuck);
    use_effect_with((output.clone(), *listing, *beat, marked_rows), |(output, ..)| {
        if let Some(output) = output.cast::<HtmlElement>() {
            scroll_to_subject(&output);
        }
    });
    let count = table.rows.len();
    let shown = rows_to_show(count, table.subject);
    let left_out = count - shown.len();
    let class = classes!("output", class_if(*listing == Listing::Events, "wraps"));
    html! {
        <div ref={output} {class} tabindex="0" role="group" aria-label="Output of kubectl">
            <div>
                <pre class={classes!(class_if(count > 0, "columns"))}>{ &table.header }</pre>
                for index in shown {
                    { row(&table, index) }
                }
                if left_out > 0 {
                    <pre>{ format!("({left_out} more rows are not shown)") }</pre>
                }
            </div>
        </div>
    }
}

fn row(table: &PrintedListing, index: usize) -> Html {
    let class = classes!(
        class_if(table.subject == Some(index), "subject"),
        class_if(table.stuck == Some(index), "stuck"),
    );
    html! { <pre {class}>{ &table.rows[index] }</pre> }
}

fn rows_to_show(count: usize, subject: Option<usize>) -> Range<usize> {
    let end = match subject {
        Some(row) => (row + MOST_ROWS / 2).max(MOST_ROWS).min(count),
        None => count,
    };
    end.saturating_sub(MOST_ROWS)..end
}

/// Puts the subject at the foot of the strip, or its start at the top if it is too long for that.
/// With no subject the listing ends there, as in a terminal. The page itself must not scroll.
fn scroll_to_subject(output: &HtmlElement) {
    output.set_scroll_left(0);
    let Some(row) = find(output, ".subject") else {
        output.set_scroll_top(output.scroll_height());
        return;
    };
    let header_height = find(output, ".columns").map_or(0, |header| header.offset_height());
    let at_top = row.offset_top() - header_height;
    // The row of a stuck Pod further down is pinned to the foot.
    let pinned_height = find(output, ".subject ~ .stuck").map_or(0, |stuck| stuck.offset_height());
    let at_foot = row.offset_top() + row.offset_height() + pinned_height - output.client_height();
    output.set_scroll_top(at_foot.min(at_top));
}

fn find(parent: &HtmlElement, selector: &str) -> Option<HtmlElement> {
    let found = parent.query_selector(selector).ok()?;
    found?.dyn_into().ok()
}
