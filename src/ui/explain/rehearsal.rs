//! A rehearsal with its player, and the buttons that ask for one.

use std::rc::Rc;

use explain::outline::Block;
use explain::page::RehearsalAnswer;
use explain::{Fix, Plan};
use yew::prelude::{
    AttrValue, Callback, ContextProvider, Html, Properties, component, html, use_context,
};

use super::blocks::{Blocks, Title, printable, view_block};
use crate::ui::same::Same;

const FILE_NOTE: &str = "The file plays in the lab, in the element and with `stuckpod export`. It \
    has your cluster's names, labels and images, and no Secret, ConfigMap, environment, arguments \
    or messages.";

#[derive(Clone, PartialEq)]
pub struct OnPlan(pub Callback<Plan>);

#[derive(PartialEq, Properties)]
pub struct PlanButtonProps {
    pub label: AttrValue,
    /// This tells a screen reader what the button acts on, where only its place shows that.
    #[prop_or_default]
    pub subject: Option<String>,
    pub plan: Plan,
}

#[component]
pub fn PlanButton(PlanButtonProps { label, subject, plan }: &PlanButtonProps) -> Html {
    let on_plan = use_context::<OnPlan>();
    let plan = plan.clone();
    let onclick = move |_| {
        if let Some(OnPlan(on_plan)) = &on_plan {
            on_plan.emit(plan.clone());
        }
    };
    let name = subject.as_ref().map(|subject| format!("{label} {}", printable(subject)));
    html! { <button type="button" aria-label={name} {onclick}>{ printable(label) }</button> }
}

#[derive(PartialEq, Properties)]
pub struct TryItProps {
    pub fix: Fix,
}

/// The button appears only in the context of a `Plan`, if the model can run the fix after it.
#[component]
pub fn TryIt(TryItProps { fix }: &TryItProps) -> Html {
    let plan = use_context::<Plan>().and_then(|plan| plan.then(fix));
    html! {
        if let Some(plan) = plan {
            <p><PlanButton label="Try it" {plan} /></p>
        }
    }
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
        Ok(replay) => player(&replay.file, &replay.notes, on_download),
        Err(why) => view_block(&Block::Note(why.to_string())),
    };
    html! {
        <div class="rehearsal">
            <div class="split">
                <Title text={plan.title()} />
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

fn player(file: &str, notes: &[String], on_download: &Callback<String>) -> Html {
    let download = file.to_owned();
    let onclick = on_download.reform(move |_| download.clone());
    html! {
        <>
            <stuckpod-player><script type="text/yaml">{ file }</script></stuckpod-player>
            for note in notes {
                { view_block(&Block::Note(note.clone())) }
            }
            <div class="controls">
                <button type="button" {onclick}>{ "Download as a scenario" }</button>
                <div class="soft">{ view_block(&Block::Text(FILE_NOTE.into())) }</div>
            </div>
        </>
    }
}
