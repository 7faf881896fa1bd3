//! The answer for a whole snapshot.

use std::ops::Range;
use std::rc::Rc;

use explain::Plan;
use explain::page::{Group, SnapshotAnswer};
use web_sys::HtmlElement;
use yew::prelude::{
    Callback, ContextProvider, Html, MouseEvent, Properties, TargetCast, component, html,
    use_effect_with, use_mut_ref, use_state,
};

use super::blocks::{Blocks, Title, fact, printable};
use super::capacity::Nodes;
use super::list::{Filter, Pages, finds};
use super::pictures::waiting_pod;
use super::rehearsal::PlanButton;
use crate::ui::same::Same;

/// Up to this many Pods need no filter, and up to this many names no fold.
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
    // The button that opened an answer in front gets the focus back when that is closed.
    let opener = use_mut_ref(|| None::<HtmlElement>);
    use_effect_with(*hidden, {
        let opener = opener.clone();
        move |hidden| _ = opener.borrow_mut().take_if(|_| !hidden).map(|button| button.focus())
    });
    let onclick = move |event: MouseEvent| drop(opener.replace(event.target_dyn_into()));

    let is_found = |group: &Group| finds(&typed, group.pods.iter().chain([&group.keywords]));
    let found: Vec<_> =
        (0..answer.groups.len()).filter(|index| is_found(&answer.groups[*index])).collect();
    let count = found.len();
    let draw = {
        let (answer, on_open) = (answer.clone(), on_pod.clone());
        Callback::from(move |range: Range<usize>| {
            let card = |index: &usize| html! { <Card key={*index} group={answer.groups[*index].clone()} on_open={&on_open} /> };
            found[range].iter().map(card).collect::<Html>()
        })
    };
    let on_change = {
        let typed = typed.setter();
        move |text| typed.set(text)
    };
    html! {
        <div hidden={*hidden} {onclick}>
            <Title text={answer.heading.clone()} />
            <ContextProvider<Plan> context={Plan { title: "The cluster".into(), ..Plan::default() }}>
                <Blocks blocks={answer.lead.clone()} />
            </ContextProvider<Plan>>
            if answer.groups.iter().map(|group| group.pods.len()).sum::<usize>() > FEW {
                <div class="controls">
                    <Filter label="Filter by Pod, Node, status or cause" value={(*typed).clone()} {on_change} />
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

#[derive(PartialEq, Properties)]
struct CardProps {
    group: Group,
    on_open: Callback<String>,
}

#[component]
fn Card(CardProps { group, on_open }: &CardProps) -> Html {
    let (first, others) = (group.pods[0].clone(), &group.pods[1..]);
    let plan = Plan::watch(&first);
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
                    <button type="button" onclick={on_open.reform(move |_| first.clone())}>
                        { "Try it on every Node" }
                    </button>
                }
            </div>
        </section>
    }
}
