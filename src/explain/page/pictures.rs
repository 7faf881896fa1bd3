//! Nodes, slots and gauges, in the stories' shapes and their classes (`static/picture.css`).

use super::tree::{El, button, el};
use crate::explain::diagnosis::{Capacity, DriverSlots};
use crate::explain::outline;

/// Past these, slots and Nodes become a counted bar.
const MOST_SLOTS_DRAWN: u32 = 32;
const MOST_NODES_DRAWN: u32 = 48;

fn icon(class: &str, width: u32, height: u32) -> El {
    let svg = el(class).set("viewBox", format!("0 0 {width} {height}"));
    svg.set("width", width).set("height", height).set("aria-hidden", true)
}

fn path(class: &str, d: &str) -> El {
    el(class).set("d", d)
}

fn bar(percent: i64, class: &str) -> El {
    let part = |class, percent: i64| {
        el(class).set("width", format!("{percent}%")).set("height", 8).set("rx", 4)
    };
    let svg = el("svg.bar").set("height", 8).set("aria-hidden", true);
    svg.child(part("rect.track", 100)).child(part(class, percent.clamp(0, 100)))
}

pub fn waiting_pod() -> El {
    icon("svg", 20, 22).child(
        path("path.wait.tint", "M10 1l8.5 5v10l-8.5 5l-8.5-5v-10z").set("stroke-dasharray", "3 2"),
    )
}

/// So many Nodes crossed out, of the total.
pub fn share(nodes: u32, total: Option<u32>) -> El {
    let all = total.unwrap_or(0).max(nodes);
    let node = |index| {
        let (card, crossed) = (
            path(
                if index < nodes { "path.bad.tint" } else { "path.sunk" },
                "M5 1h14q4 0 4 4v18q0 4-4 4h-14q-4 0-4-4v-18q0-4 4-4z",
            ),
            index < nodes,
        );
        icon("svg", 24, 28)
            .child(card)
            .children(crossed.then(|| path("path.bad.stroke", "M8 10l8 8m0-8l-8 8")))
    };
    let picture = match all <= MOST_NODES_DRAWN {
        true => (0..all).map(node).collect(),
        false => vec![bar((i64::from(nodes) * 100 / i64::from(all)).max(1), "rect.bad.solid")],
    };
    let words = match total {
        Some(total) => format!("{nodes} of {total} Nodes"),
        None => crate::explain::advice::counted(nodes as usize, "Node"),
    };
    el("div.share").child(el("strong").text(words)).children(picture)
}

pub fn slots(slots: &DriverSlots) -> El {
    let label = el("p.split")
        .child(el("span.soft").text(&slots.driver))
        .child(el("strong").text(slots.words()));
    let count = slots.limit.unwrap_or(0).max(slots.held);
    if count > MOST_SLOTS_DRAWN {
        return el("div").child(label).child(bar(slots.percent(), "rect.disk.solid"));
    }
    let slot = |index: u32| {
        let frame = |class| {
            el(class).set("x", 1).set("y", 1).set("width", 28).set("height", 44).set("rx", 6)
        };
        let disk =
            |class| path(class, "M8 27a7 2.5 0 0 1 14 0v11a7 2.5 0 0 1-14 0zm0 0a7 2.5 0 0 0 14 0");
        let svg = icon("svg", 30, 46);
        let Some(holder) = slots.holders.get(index as usize) else {
            return svg.child(frame("rect.bare.vacant.dashed"));
        };
        let svg = svg.child(el("title").text(format!("{}: {}", holder.volume, holder.words())));
        match holder.pods.is_empty() {
            true => svg.child(frame("rect.wait.tint.dashed")).child(disk("path.wait.tint")),
            false => svg.children([
                frame("rect.plain"),
                path("path.disk.stroke.thin", "M15 19v6"),
                path("path.pod.tint", "M15 5l6 3.5v7l-6 3.5l-6-3.5v-7z"),
                disk("path.disk.tint"),
            ]),
        }
    };
    el("div").child(label).child(el("div.slots").children((0..count).map(slot)))
}

pub fn node(node: &Capacity, failing: bool) -> El {
    let tone = match (node.ready, node.cordoned) {
        (false, _) => "span.chip.bad",
        (true, true) => "span.chip.wait",
        (true, false) => "span.soft",
    };
    let gauges = node.resources.iter().flat_map(|usage| {
        [
            el("span.soft").text(&usage.resource),
            bar(usage.percent(), "rect.soft.solid"),
            el("span").text(usage.words()),
        ]
    });
    let fail = button("fail", &node.name, "What if it failed?").set("aria-pressed", failing);
    el("li.node")
        .child(
            el("p.split")
                .child(el("strong").text(&node.name))
                .child(el(tone).text(outline::state(node))),
        )
        .children(node.slots.iter().map(slots))
        .child(el("div.gauges").children(gauges))
        .child(el("p.soft").text(format!("Limits: {}", outline::limits(node))))
        .child(
            el("p.split")
                .child(fail)
                .children(node.zone.iter().map(|zone| el("span.soft").text(zone))),
        )
}
