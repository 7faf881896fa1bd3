//! A rehearsal with its player, and the buttons that ask for one.

use std::rc::Rc;

use explain::outline::Block;
use explain::page::RehearsalAnswer;
use explain::{Fix, Plan};
use yew::prelude::{
    AttrValue, Callback, ContextProvider, Html, Properties, component, html, use_context,
};

use super::blocks::{Blocks, Title, block, printable};
use crate::ui::same::Same;

const HAS_NAMES: &str = "The file plays in the lab, in the element and with `stuckpod export`. It \
    has your cluster's names, labels and images, and no Secret, ConfigMap, environment, arguments \
    or messages.";

#[derive(Clone, PartialEq)]
pub struct OnPlan(pub Callback<Plan>);

#[derive(PartialEq, Properties)]
pub struct PlanButtonProps {
    pub label: AttrValue,
    /// What it acts on, where the label leaves that to the button's place.
    #[prop_or_default]
    pub subject: Option<String>,
    pub plan: Plan,
}

#[component]
pub fn PlanButton(PlanButtonProps { label, subject, plan }: &PlanButtonProps) -> Html {
    let (on_plan, plan) = (use_context::<OnPlan>(), plan.clone());
    let onclick = move |_| on_plan.iter().for_each(|it| it.0.emit(plan.clone()));
    let name = subject.as_ref().map(|subject| format!("{label} {}", printable(subject)));
    html! { <button type="button" aria-label={name} {onclick}>{ printable(label) }</button> }
}

#[derive(PartialEq, Properties)]
pub struct TryItProps {
    pub fix: Fix,
}

/// Within a `Plan`'s context, for a fix that the model can run after that plan.
#[component]
pub fn TryIt(TryItProps { fix }: &TryItProps) -> Html {
    let plan = use_context::<Plan>().and_then(|plan| plan.then(fix));
    html! { if let Some(plan) = plan { <p><PlanButton label="Try it" {plan} /></p> } }
}

#[derive(PartialEq, Properties)]
pub struct RehearsalProps {
    pub answer: Same<Rc<RehearsalAnswer>>,
    pub on_back: Callback<()>,
    pub on_download: Callback<String>,
}

#[component]
pub fn Rehearsal(RehearsalProps { answer, on_back, on_download }: &RehearsalProps) -> Html {
    let RehearsalAnswer { plan, verdict, details, replay } = &*answer.0;
    let picture = match replay {
        Ok(replay) => {
            let file = replay.file.clone();
            html! {
                <>
                    <stuckpod-player><script type="text/yaml">{ &replay.file }</script></stuckpod-player>
                    { for replay.notes.iter().map(|note| block(&Block::Note(note.clone()))) }
                    <div class="controls">
                        <button type="button" onclick={on_download.reform(move |_| file.clone())}>
                            { "Download as a scenario" }
                        </button>
                        <div class="soft">{ block(&Block::Text(HAS_NAMES.into())) }</div>
                    </div>
                </>
            }
        }
        Err(why) => block(&Block::Note(format!("There is no picture of this. {why}"))),
    };
    html! {
        <div class="rehearsal">
            <div class="split">
                <Title text={plan.title.clone()} />
                <button type="button" onclick={on_back.reform(|_| ())}>{ "Back" }</button>
            </div>
            if !verdict.is_empty() {
                <div class="card verdict"><Blocks blocks={verdict.clone()} /></div>
            }
            { picture }
            <ContextProvider<Plan> context={plan.clone()}>
                <Blocks blocks={details.clone()} />
            </ContextProvider<Plan>>
        </div>
    }
}
