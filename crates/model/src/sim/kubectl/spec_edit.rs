//! The changes of `edit-spec`. It stands for an edit to a manifest, which a snapshot does not have.

use std::fmt;
use std::rc::Rc;

use super::CommandError;
use super::parse::{resource_amount, taint_parts};
use super::selection::is_label;
use crate::cluster::quantity::amount;
use crate::cluster::{AnyObject, Name, PodSpec, Taint, Toleration};
use crate::phrases::excerpt;

/// The most that the API lets a preferred term weigh.
const STRONGEST_PREFERENCE: i64 = 100;

/// A change that lets a Pod go to more Nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum SpecEdit {
    /// Of the Pod as a whole, in the units of `Resources`.
    Request(Name, i64),
    Tolerate(Taint),
    DropNodeSelector(Name),
    DropNodeAffinity,
    PreferSpread,
    PreferPodAffinity,
    PreferPodAntiAffinity,
}

/// Those that are always spelled the same.
const PLAIN: [SpecEdit; 4] = [
    SpecEdit::DropNodeAffinity,
    SpecEdit::PreferSpread,
    SpecEdit::PreferPodAffinity,
    SpecEdit::PreferPodAntiAffinity,
];

impl fmt::Display for SpecEdit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Request(name, units) => write!(f, "requests.{name}={}", amount(name, *units)),
            Self::Tolerate(taint) => write!(f, "toleration={taint}"),
            Self::DropNodeSelector(key) => write!(f, "nodeSelector.{key}-"),
            Self::DropNodeAffinity => f.write_str("nodeAffinity-"),
            Self::PreferSpread => f.write_str("topologySpreadConstraints=ScheduleAnyway"),
            Self::PreferPodAffinity => f.write_str("podAffinity=preferred"),
            Self::PreferPodAntiAffinity => f.write_str("podAntiAffinity=preferred"),
        }
    }
}

impl SpecEdit {
    pub(super) fn parse(word: &str) -> Result<Self, String> {
        let selector = word.strip_prefix("nodeSelector.").and_then(|it| it.strip_suffix('-'));
        if let Some(pair) = word.strip_prefix("requests.") {
            resource_amount(pair).map(|(name, units)| Self::Request(name, units))
        } else if let Some(key) = selector.filter(|key| is_label(key)) {
            Ok(Self::DropNodeSelector(key.into()))
        } else if let Some((key, value, Some(effect))) =
            word.strip_prefix("toleration=").map(taint_parts).transpose()?
        {
            Ok(Self::Tolerate(Taint::new(key, value, effect)))
        } else {
            PLAIN.into_iter().find(|edit| edit.to_string() == word).ok_or_else(|| {
                format!(
                    "{} is not one of requests.RESOURCE=AMOUNT, toleration=KEY=VALUE:EFFECT, \
                     nodeSelector.KEY-, {}",
                    excerpt(word),
                    PLAIN.map(|edit| edit.to_string()).join(", ")
                )
            })
        }
    }

    pub fn apply(&self, spec: &mut PodSpec) {
        match self {
            Self::Request(name, units) => {
                let all = [&mut spec.requests, &mut spec.non_zero_requests];
                for requests in all.into_iter().chain(&mut spec.container_requests) {
                    requests.set(*name, *units);
                }
            }
            Self::Tolerate(taint) => spec.tolerations.push(Toleration {
                key: Some(taint.key),
                value: Some(taint.value),
                effect: Some(taint.effect),
                seconds: None,
            }),
            Self::DropNodeSelector(key) => spec.node_selector.remove(key),
            Self::DropNodeAffinity => spec.required_node_affinity = None,
            Self::PreferSpread => {
                spec.topology_spread.iter_mut().for_each(|it| it.required = false)
            }
            Self::PreferPodAffinity => prefer(spec, false),
            Self::PreferPodAntiAffinity => prefer(spec, true),
        }
    }
}

fn prefer(spec: &mut PodSpec, anti: bool) {
    for term in spec.pod_affinity.iter_mut().filter(|term| term.anti == anti) {
        term.weight.get_or_insert(STRONGEST_PREFERENCE);
    }
}

/// A workload gets a new revision. A Pod with no Node is changed in place, as if it were made again.
pub(super) fn edit_spec(object: &mut AnyObject, edits: &[SpecEdit]) -> Result<(), CommandError> {
    let edit = |spec: &mut PodSpec| {
        edits.iter().for_each(|it| it.apply(spec));
        spec.edits.extend(edits.iter().map(|it| Name::from(it.to_string())));
    };
    match object {
        AnyObject::Workload(workload) => {
            workload.template = Rc::new(workload.template.edited(edit))
        }
        AnyObject::Pod(pod) if pod.node_name.is_none() => edit(Rc::make_mut(&mut pod.spec)),
        _ => {
            let name = object.reference();
            return Err(CommandError::client(format!(
                "{name} has a Node already, so edit its workload"
            )));
        }
    }
    Ok(())
}
