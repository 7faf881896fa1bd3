//! Nodes, slots and gauges, in the stories' shapes and their classes (`static/picture.css`).

use explain::{DriverSlots, Holder, outline};
use model::phrases::plural;
use yew::prelude::{Html, Properties, component, html};

use super::blocks::{printable, view_block};

/// If there are more slots or Nodes than these, a bar stands for them.
const MOST_SLOTS_DRAWN: u32 = 32;
const MOST_NODES_DRAWN: u32 = 48;

pub fn bar(percent: i64, class: &'static str) -> Html {
    html! {
        <svg class="bar" height="8" aria-hidden="true">
            <rect class="track" width="100%" height="8" rx="4" />
            <rect {class} width={format!("{}%", percent.clamp(0, 100))} height="8" rx="4" />
        </svg>
    }
}

pub fn waiting_pod() -> Html {
    html! {
        <svg viewBox="0 0 20 22" width="20" height="22" aria-hidden="true">
            <path class="wait tint dashed" d="M10 1l8.5 5v10l-8.5 5l-8.5-5v-10z" />
        </svg>
    }
}

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub nodes: u32,
    pub total: Option<u32>,
}

/// This draws the Nodes, and crosses out as many as `nodes`.
#[component]
pub fn Share(&ShareProps { nodes, total }: &ShareProps) -> Html {
    let count = total.unwrap_or(0).max(nodes);
    let words = match total {
        Some(total) => format!("{nodes} of {}", plural(total, "Node")),
        None => plural(nodes, "Node"),
    };
    let picture = if count > MOST_NODES_DRAWN {
        let percent = i64::from(nodes) * 100 / i64::from(count);
        bar(percent.max(1), "bad solid")
    } else {
        (0..count).map(|index| node_icon(index < nodes)).collect()
    };
    html! { <div class="share"><strong>{ words }</strong>{ picture }</div> }
}

fn node_icon(is_crossed_out: bool) -> Html {
    const CARD: &str = "M5 1h14q4 0 4 4v18q0 4-4 4h-14q-4 0-4-4v-18q0-4 4-4z";
    html! {
        <svg viewBox="0 0 24 28" width="24" height="28" aria-hidden="true">
            <path class="steel" d={CARD} />
            if is_crossed_out {
                <path class="bad stroke lit" d="M8 10l8 8m0-8l-8 8" />
            }
        </svg>
    }
}

fn slot(holder: Option<&Holder>) -> Html {
    const DISK: &str = "M8 26a7 2.5 0 0 1 14 0v11a7 2.5 0 0 1-14 0z";
    const LID: &str = "M8 26a7 2.5 0 0 1 14 0a7 2.5 0 0 1-14 0";
    // A disk that no Pod uses is a leftover, and its socket stands out.
    let has_pod = holder.is_some_and(|holder| !holder.pods.is_empty());
    let socket = if holder.is_some() && !has_pod { "wait solid lit" } else { "socket lit" };
    html! {
        <svg viewBox="0 0 30 46" width="30" height="46" aria-hidden="true">
            <rect class="steel" x="1" y="1" width="28" height="44" rx="6" />
            <rect class={socket} x="6" y="37" width="18" height="4" rx="2" />
            if holder.is_some() {
                <path class="disk body" d={DISK} />
                <path class="sheen" d={LID} />
            }
            if has_pod {
                <path class="disk stroke thin lit" d="M15 19v5" />
                <path class="pod body" d="M15 5l6 3.5v7l-6 3.5l-6-3.5v-7z" />
            }
        </svg>
    }
}

#[derive(PartialEq, Properties)]
pub struct SlotsProps {
    pub slots: DriverSlots,
}

#[component]
pub fn Slots(SlotsProps { slots }: &SlotsProps) -> Html {
    let count = slots.limit.unwrap_or(0).max(slots.held);
    html! {
        <div>
            <p class="split">
                <span class="soft">{ printable(&slots.driver) }</span>
                <strong>{ slots.words() }</strong>
            </p>
            if count > MOST_SLOTS_DRAWN {
                { bar(slots.percent(), "disk solid") }
            } else {
                <div class="slots">
                    for index in 0..count as usize {
                        { slot(slots.holders.get(index)) }
                    }
                </div>
            }
            if let Some(table) = outline::holders(slots) {
                <details>
                    <summary>{ "Who holds each slot" }</summary>
                    { view_block(&table) }
                </details>
            }
        </div>
    }
}
