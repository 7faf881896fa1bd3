//! How full each Node is, with the buttons that rehearse its drain or its failure.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use explain::page::SnapshotAnswer;
use explain::{Capacity, DriverSlots, Plan, outline};
use web_sys::{Event, HtmlSelectElement};
use yew::prelude::{Callback, Html, Properties, TargetCast, component, html, use_state};

use super::blocks::{Blocks, printable};
use super::list::{Filter, Pages, finds};
use super::pictures::{Slots, bar};
use super::rehearsal::PlanButton;
use crate::ui::same::Same;

type Measure = fn(&Capacity) -> i64;

/// Each puts the highest first, and the rest in the order of fullness.
const SORTS: [(&str, Measure); 5] = [
    ("Fullest", |node| node.fullness),
    ("Slots", |node| node.slots.iter().map(DriverSlots::percent).max().unwrap_or(0)),
    ("CPU", |node| node.resources[0].percent()),
    ("Memory", |node| node.resources[1].percent()),
    ("Limits", |node| node.resources.iter().filter_map(|r| r.limits_percent()).max().unwrap_or(0)),
];

/// Its zone and its status.
fn groups_of(node: &Capacity) -> impl Iterator<Item = &str> {
    node.zone.as_deref().into_iter().chain([outline::state(node)])
}

fn select(
    label: &'static str,
    options: impl Iterator<Item = String>,
    on_change: Callback<usize>,
) -> Html {
    let onchange = on_change.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
    });
    html! {
        <label>
            <span>{ label }</span>
            <select {onchange}>
                for (index, option) in options.enumerate() {
                    <option selected={index == 0}>{ printable(&option) }</option>
                }
            </select>
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct NodesProps {
    pub answer: Same<Rc<SnapshotAnswer>>,
}

#[component]
pub fn Nodes(NodesProps { answer }: &NodesProps) -> Html {
    // The first choice of a group is all of them.
    let (sort, group, typed) = (use_state(|| 0), use_state(|| 0_usize), use_state(String::new));
    let all = &answer.nodes;
    let mut counts = BTreeMap::<_, usize>::new();
    all.iter().flat_map(groups_of).for_each(|group| *counts.entry(group).or_default() += 1);
    let chosen = group.checked_sub(1).and_then(|index| counts.keys().nth(index));
    let is_found = |node: &Capacity| {
        finds(&typed, [&node.name])
            && chosen.is_none_or(|group| groups_of(node).any(|own| own == *group))
    };
    let mut found: Vec<_> = (0..all.len()).filter(|index| is_found(&all[*index])).collect();
    found.sort_by_key(|index| Reverse(SORTS[*sort].1(&all[*index])));

    let count = found.len();
    let draw = {
        let answer = answer.clone();
        Callback::from(move |range: Range<usize>| {
            let card = |index: &usize| html! { <NodeCard key={*index} node={answer.nodes[*index].clone()} /> };
            html! { <ul class="nodes">{ for found[range].iter().map(card) }</ul> }
        })
    };
    let groups = [("All", all.len())]
        .into_iter()
        .chain(counts)
        .map(|(name, count)| format!("{name} ({count})"));
    let (set_sort, set_group, set_typed) = (sort.setter(), group.setter(), typed.setter());
    html! {
        <>
            <h2>{ "Capacity" }</h2>
            <div class="controls">
                { select("Sort by", SORTS.iter().map(|(name, _)| name.to_string()), Callback::from(move |index| set_sort.set(index))) }
                { select("Zone or status", groups, Callback::from(move |index| set_group.set(index))) }
                <Filter label="Filter by name" value={(*typed).clone()} on_change={move |text| set_typed.set(text)} />
            </div>
            <div><Pages key={format!("{} {} {}", *sort, *group, *typed)} {count} if_none="No Node matches." {draw} /></div>
            { zones(all) }
            <Blocks blocks={answer.failure.clone()} />
        </>
    }
}

fn zones(nodes: &[Capacity]) -> Html {
    let mut zones = BTreeMap::<_, Vec<_>>::new();
    for node in nodes {
        node.zone.iter().for_each(|zone| zones.entry(zone).or_default().push(&*node.name));
    }
    html! {
        if !zones.is_empty() {
            <div class="controls">
                <span class="soft">{ "A whole zone:" }</span>
                for (zone, nodes) in zones {
                    <PlanButton label={format!("Fail {zone}")} plan={Plan::fail(zone, nodes)} />
                }
            </div>
        }
    }
}

#[derive(PartialEq, Properties)]
struct NodeCardProps {
    node: Capacity,
}

#[component]
fn NodeCard(NodeCardProps { node }: &NodeCardProps) -> Html {
    let tone = match (node.ready, node.cordoned) {
        (false, _) => "chip bad",
        (true, true) => "chip wait",
        (true, false) => "soft",
    };
    let name = &node.name;
    html! {
        <li class="node">
            <p class="split">
                <strong>{ printable(&node.name) }</strong>
                <span class={tone}>{ outline::state(node) }</span>
            </p>
            for slots in &node.slots {
                <Slots slots={slots.clone()} />
            }
            <div class="gauges">
                for usage in &node.resources {
                    <span class="soft">{ printable(&usage.resource) }</span>
                    { bar(usage.percent(), "soft solid") }
                    <span>{ usage.words() }</span>
                }
            </div>
            <p class="soft">{ format!("Limits: {}", outline::limits(node)) }</p>
            <p class="split">
                <span class="rehearse">
                    <PlanButton label="Drain" subject={name.clone()} plan={Plan::drain(name)} />
                    <PlanButton label="Fail" subject={name.clone()} plan={Plan::fail(name, [&**name])} />
                </span>
                <span class="soft">{ node.zone.as_deref().map(printable) }</span>
            </p>
        </li>
    }
}
