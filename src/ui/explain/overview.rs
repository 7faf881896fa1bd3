//! The answer for a whole snapshot.

use std::ops::Range;
use std::rc::Rc;

use explain::Plan;
use explain::page::{Group, SnapshotAnswer};
use web_sys::HtmlElement;
use yew::prelude::{
    Callback, ContextProvider, Html, MouseEvent, Properties, TargetCast, component, hook, html,
    use_effect_with, use_mut_ref, use_state,
};

use super::blocks::{Blocks, Title, fact, printable};
use super::capacity::Nodes;
use super::list::{Filter, Pages, indexes_where, matches_filter};
use super::pictures::waiting_pod;
use super::rehearsal::PlanButton;
use crate::ui::same::Same;

/// Up to this many Pods need no filter, and up to this many names are not folded away.
const FEW: usize = 4;

#[derive(PartialEq, Properties)]
pub struct OverviewProps {
    pub answer: Same<Rc<SnapshotAnswer>>,
    pub hidden: bool,
    pub on_pod: Callback<String>,
}

#[component]
pub fn Overview(props: &OverviewProps) -> Html {
    let OverviewProps { answer, hidden, on_pod } = props;
    let typed = use_state(String::new);
    let onclick = use_opener_focus(*hidden);

    let found = indexes_where(&answer.groups, |group| {
        matches_filter(&typed, &group.pods) || matches_filter(&typed, [&group.keywords])
    });
    let count = found.len();
    let draw = {
        let answer = answer.clone();
        let on_pod = on_pod.clone();
        Callback::from(move |range: Range<usize>| cards(&answer.groups, &found[range], &on_pod))
    };
    let value = (*typed).clone();
    let on_change = {
        let typed = typed.setter();
        move |text| typed.set(text)
    };
    let pod_count: usize = answer.groups.iter().map(|group| group.pods.len()).sum();
    let cluster_plan = Plan { topic: "The cluster".into(), ..Plan::default() };
    html! {
        <div hidden={*hidden} {onclick}>
            <Title text={answer.heading.clone()} />
            <ContextProvider<Plan> context={cluster_plan}>
                <Blocks blocks={answer.lead.clone()} />
            </ContextProvider<Plan>>
            if pod_count > FEW {
                <div class="controls">
                    <Filter label="Filter by Pod, Node, status or cause" {value} {on_change} />
                </div>
            }
            if !answer.groups.is_empty() {
                <Pages key={(*typed).clone()} {count} if_none="No Pod matches." {draw} />
            }
            if !answer.nodes.is_empty() {
                <Nodes answer={answer.clone()} />
            }
            <h2>{ "What this rests on" }</h2>
            <div class="soft"><Blocks blocks={answer.basis.clone()} /></div>
        </div>
    }
}

/// The button that opened a detail gets the focus back when the overview is shown again. The
/// callback that this returns must hear every click, to know which button that was.
#[hook]
fn use_opener_focus(hidden: bool) -> Callback<MouseEvent> {
    let opener = use_mut_ref(|| None::<HtmlElement>);
    use_effect_with(hidden, {
        let opener = opener.clone();
        move |hidden| {
            if !hidden && let Some(button) = opener.take() {
                _ = button.focus();
            }
        }
    });
    Callback::from(move |event: MouseEvent| *opener.borrow_mut() = event.target_dyn_into())
}

fn cards(groups: &[Group], indexes: &[usize], on_open: &Callback<String>) -> Html {
    html! {
        for index in indexes {
            <Card key={*index} group={groups[*index].clone()} {on_open} />
        }
    }
}

#[derive(PartialEq, Properties)]
struct CardProps {
    group: Group,
    on_open: Callback<String>,
}

#[component]
fn Card(CardProps { group, on_open }: &CardProps) -> Html {
    let first = group.pods[0].clone();
    let others = &group.pods[1..];
    let plan = Plan::watch(&first);
    let onclick = on_open.reform(move |_| first.clone());
    let (named, folded) = others.split_at(others.len().min(FEW));
    html! {
        <section class="card">
            <h3>{ waiting_pod() }<span>{ printable(&group.title) }</span></h3>
            <ContextProvider<Plan> context={plan.clone()}>
                <Blocks blocks={group.blocks.clone()} />
            </ContextProvider<Plan>>
            if !named.is_empty() {
                { fact("Likewise", &named.join(", ")) }
            }
            if !folded.is_empty() {
                <details>
                    <summary>{ format!("And {} more", folded.len()) }</summary>
                    <p>{ printable(&folded.join(", ")) }</p>
                </details>
            }
            <div class="controls">
                <PlanButton label="Play from here" {plan} />
                if group.waits_for_a_node {
                    <button type="button" {onclick}>{ "Try it on every Node" }</button>
                }
            </div>
        </section>
    }
}
