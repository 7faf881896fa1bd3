//! Nodes, slots and gauges, in the stories' shapes and their classes (`static/picture.css`).

use explain::{DriverSlots, Holder, outline};
use model::phrases::plural;
use yew::prelude::{Html, Properties, component, html};

use super::blocks::{block, printable};

/// Past these, slots and Nodes become a counted bar.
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
            <path class="wait tint" d="M10 1l8.5 5v10l-8.5 5l-8.5-5v-10z" stroke-dasharray="3 2" />
        </svg>
    }
}

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub nodes: u32,
    pub total: Option<u32>,
}

/// So many Nodes crossed out, of the total.
#[component]
pub fn Share(&ShareProps { nodes, total }: &ShareProps) -> Html {
    const CARD: &str = "M5 1h14q4 0 4 4v18q0 4-4 4h-14q-4 0-4-4v-18q0-4 4-4z";
    let all = total.unwrap_or(0).max(nodes);
    let words = total.map_or_else(
        || plural(nodes, "Node"),
        |total| format!("{nodes} of {}", plural(total, "Node")),
    );
    html! {
        <div class="share">
            <strong>{ words }</strong>
            if all > MOST_NODES_DRAWN {
                { bar((i64::from(nodes) * 100 / i64::from(all)).max(1), "bad solid") }
            } else {
                for index in 0..all {
                    <svg viewBox="0 0 24 28" width="24" height="28" aria-hidden="true">
                        <path class={if index < nodes { "bad tint" } else { "sunk" }} d={CARD} />
                        if index < nodes {
                            <path class="bad stroke" d="M8 10l8 8m0-8l-8 8" />
                        }
                    </svg>
                }
            }
        </div>
    }
}

fn slot(holder: Option<&Holder>) -> Html {
    const DISK: &str = "M8 27a7 2.5 0 0 1 14 0v11a7 2.5 0 0 1-14 0zm0 0a7 2.5 0 0 0 14 0";
    let frame =
        |class: &'static str| html! { <rect {class} x="1" y="1" width="28" height="44" rx="6" /> };
    let shapes = match holder {
        None => frame("bare vacant dashed"),
        Some(holder) if holder.pods.is_empty() => html! {
            <>{ frame("wait tint dashed") }<path class="wait tint" d={DISK} /></>
        },
        Some(_) => html! {
            <>
                { frame("plain") }
                <path class="disk stroke thin" d="M15 19v6" />
                <path class="pod tint" d="M15 5l6 3.5v7l-6 3.5l-6-3.5v-7z" />
                <path class="disk tint" d={DISK} />
            </>
        },
    };
    html! { <svg viewBox="0 0 30 46" width="30" height="46" aria-hidden="true">{ shapes }</svg> }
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
                <div class="slots">{ for (0..count as usize).map(|index| slot(slots.holders.get(index))) }</div>
            }
            if let Some(table) = outline::holders(slots) {
                <details><summary>{ "Who holds each slot" }</summary>{ block(&table) }</details>
            }
        </div>
    }
}
