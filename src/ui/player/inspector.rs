//! The object that the reader has selected: what can be done to it, and how it came to be so.

use std::rc::Rc;

use model::sim::{Moment, State, Trace};
use player::{Input, Move, Sandbox};
use report::{Object, Situation, chain, state_of};
use yew::prelude::{Callback, Html, Properties, component, html};

use super::on_click;
use super::select::Select;
use crate::ui::same::Same;

/// Besides the one that the words give.
const MOST_WAITS: usize = 4;

/// A run that is asked which moves it refuses. That depends on its moves and on the second shown.
pub struct Offering(pub Sandbox);

impl PartialEq for Offering {
    fn eq(&self, Self(other): &Self) -> bool {
        (self.0.moves(), self.0.now()) == (other.moves(), other.now())
    }
}

#[derive(PartialEq, Properties)]
pub struct ActionsProps {
    pub trace: Same<Rc<Trace>>,
    pub moment: Moment,
    pub selected: Option<Object>,
    pub sandbox: Offering,
    pub on_input: Callback<Input>,
}

#[component]
pub fn Actions(props: &ActionsProps) -> Html {
    let ActionsProps { trace, moment, selected, sandbox, on_input } = props;
    let state = trace.state(*moment);
    let objects = objects(state, selected.as_ref());
    let named = objects
        .iter()
        .map(|object| (object.name().to_string(), format!("{} {}", object.kind(), object.name())));
    let options: Vec<_> =
        [(String::new(), "Select an object…".into())].into_iter().chain(named).collect();
    let value = selected.as_ref().map(|object| object.name().to_string()).unwrap_or_default();
    let on_change = on_input.reform(move |name: String| {
        Input::Select(objects.iter().find(|object| **object.name() == name).cloned())
    });
    let offer = |action: Move| {
        let refusal = sandbox.0.refusal(&action);
        html! {
            <button aria-disabled={refusal.is_some().to_string()}
                onclick={on_click(on_input, Input::Act(action.clone()))}>
                { action.label() }
                if let Some(command) = action.command() {
                    { " " }<code>{ command }</code>
                }
                if let Some(why) = refusal {
                    <small>{ format!(" ({why})") }</small>
                }
            </button>
        }
    };
    let prompt = sandbox.0.namespace();
    let creations = Move::on_cluster(state, prompt).into_iter().filter(|it| sandbox.0.offers(it));
    html! {
        <>
            <Select label="Object to act on" {options} {value} {on_change} />
            if let Some(object) = selected {
                <div class="inspector">
                    <div class="offers">
                        { for Move::on(state, object.name(), prompt).into_iter().map(offer) }
                    </div>
                    <p>
                        <strong>{ object.name().to_string() }</strong>
                        { format!(": {}", state_of(trace, *moment, object)) }
                    </p>
                </div>
            }
            <div class="offers">{ for creations.map(offer) }</div>
        </>
    }
}

/// Every Node and Pod. Of the volumes, which may be hundreds, only those that stand out.
fn objects(state: &State, selected: Option<&Object>) -> Vec<Object> {
    let cluster = &state.cluster;
    let nodes = state.machines.iter().map(|machine| Object::Node(machine.name));
    let mut objects: Vec<_> =
        nodes.chain(cluster.pods.iter().map(|pod| Object::Pod(pod.name))).collect();
    let only = cluster.volumes.first().filter(|_| cluster.volumes.len() == 1);
    let leaving = cluster.attachments.iter().filter(|attachment| attachment.detaching);
    let volumes = only.map(|volume| volume.name).into_iter().chain(leaving.map(|a| a.volume));
    for object in volumes.map(Object::Volume).chain(selected.cloned()) {
        if !objects.contains(&object) {
            objects.push(object);
        }
    }
    objects
}

#[derive(PartialEq, Properties)]
pub struct CausesProps {
    pub trace: Same<Rc<Trace>>,
    pub moment: Moment,
    pub selected: Option<Object>,
}

#[component]
pub fn Causes(CausesProps { trace, moment, selected }: &CausesProps) -> Html {
    let situation = Situation::at(trace, *moment);
    let waits = situation.diagnose_pods();
    html! {
        <>
            if let Some(object) = selected {
                <p class="eyebrow">{ format!("How {} came to this", object.name()) }</p>
                <ol class="timeline" aria-label="How it came to this">
                    for (time, words) in chain(trace, *moment, object) {
                        <li>
                            <span>{ time.map_or("earlier".into(), |time| time.to_string()) }</span>
                            <p>{ words }</p>
                        </li>
                    }
                </ol>
            }
            if waits.len() > 1 {
                <p class="eyebrow">{ "Also waiting" }</p>
                for diagnosis in waits.iter().skip(1).take(MOST_WAITS) {
                    <p class="hint">{ situation.sentence(diagnosis) }</p>
                }
            }
        </>
    }
}
