//! The answer for one Pod: every filter on every Node.

use std::ops::Range;
use std::rc::Rc;

use explain::Plan;
use explain::page::{PodAnswer, Verdict};
use yew::prelude::{Callback, ContextProvider, Html, Properties, component, html, use_state};

use super::blocks::{Blocks, Title, fact, printable};
use super::list::{Filter, PER_PAGE, Pages, indexes_where, matches_filter};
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
    let verdicts = &answer.verdicts;
    let found = indexes_where(verdicts, |verdict| {
        let filter_names = verdict.facts.iter().map(|(name, _)| name);
        matches_filter(&typed, filter_names) || matches_filter(&typed, [&verdict.node])
    });
    let count = found.len();
    let draw = {
        let answer = answer.clone();
        Callback::from(move |range: Range<usize>| cards(&answer.verdicts, &found[range]))
    };
    let key = (*typed).clone();
    let value = (*typed).clone();
    let on_change = Callback::from(move |text| typed.set(text));
    let onclick = on_back.reform(|_| ());
    html! {
        <div>
            <Title text={answer.pod.clone()} />
            <p><button type="button" {onclick}>{ "Back to the whole snapshot" }</button></p>
            <ContextProvider<Plan> context={Plan::watch(&answer.pod)}>
                <Blocks blocks={answer.blocks.clone()} />
            </ContextProvider<Plan>>
            if !verdicts.is_empty() {
                <h2>{ "Every filter on every Node, the nearest miss first" }</h2>
                if verdicts.len() > PER_PAGE {
                    <div class="controls">
                        <Filter label="Filter by Node or filter" {value} {on_change} />
                    </div>
                }
                <div><Pages {key} {count} if_none="No Node matches." {draw} /></div>
            }
            <div class="soft"><Blocks blocks={answer.basis.clone()} /></div>
        </div>
    }
}

fn cards(verdicts: &[Verdict], indexes: &[usize]) -> Html {
    html! {
        <ul class="nodes">
            for index in indexes {
                { card(&verdicts[*index]) }
            }
        </ul>
    }
}

fn card(verdict: &Verdict) -> Html {
    let tone = if verdict.fits { "chip disk" } else { "chip bad" };
    let words = if verdict.fits { "Fits" } else { "Refused" };
    html! {
        <li class="node">
            <p class="split">
                <strong>{ printable(&verdict.node) }</strong>
                <span class={tone}>{ words }</span>
            </p>
            { for verdict.facts.iter().map(|(label, text)| fact(label, text)) }
            for slots in &verdict.slots {
                <Slots slots={slots.clone()} />
            }
        </li>
    }
}
