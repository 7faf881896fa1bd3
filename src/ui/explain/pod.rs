//! The answer for one Pod: every filter on every Node.

use std::ops::Range;
use std::rc::Rc;

use explain::Plan;
use explain::page::{PodAnswer, Verdict};
use yew::prelude::{Callback, ContextProvider, Html, Properties, component, html, use_state};

use super::blocks::{Blocks, Title, fact, printable};
use super::list::{Filter, PER_PAGE, Pages, finds};
use super::pictures::Slots;
use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct PodReportProps {
    pub answer: Same<Rc<PodAnswer>>,
    pub on_back: Callback<()>,
}

#[component]
pub fn PodReport(PodReportProps { answer, on_back }: &PodReportProps) -> Html {
    let typed = use_state(String::new);
    let all = &answer.verdicts;
    let is_found = |verdict: &Verdict| {
        finds(&typed, verdict.facts.iter().map(|(filter, _)| filter).chain([&verdict.node]))
    };
    let found: Vec<_> = (0..all.len()).filter(|index| is_found(&all[*index])).collect();
    let count = found.len();
    let draw = {
        let answer = answer.clone();
        Callback::from(move |range: Range<usize>| {
            html! { <ul class="nodes">{ for found[range].iter().map(|index| card(&answer.verdicts[*index])) }</ul> }
        })
    };
    let setter = typed.setter();
    html! {
        <div>
            <Title text={answer.pod.clone()} />
            <p><button type="button" onclick={on_back.reform(|_| ())}>{ "Back to the whole snapshot" }</button></p>
            <ContextProvider<Plan> context={Plan::watch(&answer.pod)}>
                <Blocks blocks={answer.blocks.clone()} />
            </ContextProvider<Plan>>
            if !all.is_empty() {
                <h2>{ "Every filter on every Node, the nearest miss first" }</h2>
                if all.len() > PER_PAGE {
                    <div class="controls">
                        <Filter label="Filter by Node or filter" value={(*typed).clone()} on_change={move |text| setter.set(text)} />
                    </div>
                }
                <div><Pages key={(*typed).clone()} {count} if_none="No Node matches." {draw} /></div>
            }
            <div class="soft"><Blocks blocks={answer.basis.clone()} /></div>
        </div>
    }
}

fn card(verdict: &Verdict) -> Html {
    let (tone, words) = if verdict.fits { ("chip disk", "Fits") } else { ("chip bad", "Refused") };
    html! {
        <li class="node">
            <p class="split"><strong>{ printable(&verdict.node) }</strong><span class={tone}>{ words }</span></p>
            { for verdict.facts.iter().map(|(label, text)| fact(label, text)) }
            for slots in &verdict.slots {
                <Slots slots={slots.clone()} />
            }
        </li>
    }
}
