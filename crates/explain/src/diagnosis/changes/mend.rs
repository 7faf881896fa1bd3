//! For each filter, the edits that can make a Node pass it.

use model::cluster::quantity::amount;
use model::cluster::{CPU, MEMORY, Name, OUT_OF_SERVICE, Pod, Taint, UNSCHEDULABLE};
use model::scheduler::{Failure, NodeInfo, Plugin, Refusal, Rejection};
use model::sim::SpecEdit;

use super::plan::{DROP_RULE, EDIT_NODE, EDIT_POD, MOVE_POD, NEW_NODE, Plan, WAIT, remains};
use super::trial;
use crate::advice::some_of;
use crate::command::{Command, Names};
use crate::diagnosis::Examination;
use crate::diagnosis::filters::{Checks, barring, shortages};
use crate::kinds::Kind;

impl<'a> Examination<'a> {
    /// Each way to go on from `plan`, so that its Node passes one more filter.
    pub(super) fn mend(&self, plan: Plan<'a>, failure: &Failure, checks: &Checks) -> Vec<Plan<'a>> {
        let info = &self.snapshot.nodes[plan.index];
        let with_room = |plan| Vec::from_iter(self.make_room(plan, failure.plugin, checks));
        match failure.first() {
            Refusal::Cordoned => vec![uncordon(plan)],
            Refusal::Taint(_) => Vec::from_iter(
                barring(info.node, &plan.pod).into_iter().try_fold(plan, without_taint),
            ),
            Refusal::NodeAffinity
            | Refusal::NotNamed
            | Refusal::Rejected(Rejection::ConflictingNodeNames) => with_labels(plan),
            Refusal::TooManyPods | Refusal::Insufficient { .. } => {
                lower_requests(plan.clone(), info).into_iter().chain(with_room(plan)).collect()
            }
            Refusal::VolumeLimit => with_room(self.let_detach(plan, info)),
            Refusal::ReadWriteOncePodInUse => vec![self.free_sole_claims(plan)],
            Refusal::HostPortInUse | Refusal::InlineDiskInUse => with_room(plan),
            Refusal::Spread | Refusal::SpreadLabelMissing => vec![relax_spread(plan)],
            Refusal::ExistingAntiAffinity => vec![move_repelling(plan, info)],
            Refusal::PodAntiAffinity => {
                let relaxed = relax_affinity(plan.clone(), true);
                [relaxed].into_iter().chain(move_shunned(plan, info)).collect()
            }
            Refusal::PodAffinity => vec![relax_affinity(plan, false)],
            // Nothing done to a Node brings a volume to it, or a claim into being.
            Refusal::VolumeElsewhere
            | Refusal::VolumeMissing
            | Refusal::NoVolumeToBind
            | Refusal::VolumeZone
            | Refusal::Rejected(_) => Vec::new(),
        }
    }

    /// Frees the slots that only a VolumeAttachment holds.
    fn let_detach(&self, mut plan: Plan<'a>, info: &NodeInfo) -> Plan<'a> {
        let slots = self.slots(info, Some(&plan.pod));
        let holders = slots.iter().filter(|slots| slots.exceeded()).flat_map(|s| &s.holders);
        let leftovers: Vec<_> = holders.filter(|h| h.pods.is_empty()).map(|h| &h.volume).collect();
        plan.drained = true;
        if leftovers.is_empty() {
            return plan;
        }
        let words = format!("let {} detach from {}", some_of(leftovers), info.node.name);
        plan.step(WAIT, words, Vec::new())
    }

    /// Moves whichever Pods, on any Node, have the Pod's ReadWriteOncePod claims.
    fn free_sole_claims(&self, plan: Plan<'a>) -> Plan<'a> {
        let is_sole = |claim: &&Name| {
            let claim = self.snapshot.cluster.claims.get_in(&plan.pod.namespace, claim);
            claim.is_some_and(|claim| claim.wants.access_modes.contains(&"ReadWriteOncePod".into()))
        };
        let sole: Vec<_> = plan.pod.spec.claims.iter().filter(is_sole).collect();
        let uses = |pod: &&Pod| {
            pod.namespace == plan.pod.namespace && pod.spec.claims.iter().any(|c| sole.contains(&c))
        };
        let users = self.snapshot.placed().map(|(_, pod)| pod).filter(uses).collect();
        plan.moving(users)
    }

    /// Takes one Pod away if one will do, the smallest first. Otherwise it takes them all, and
    /// puts back each that can stay, as preemption does.
    fn make_room(&self, plan: Plan<'a>, filter: Plugin, checks: &Checks) -> Option<Plan<'a>> {
        let info = &self.snapshot.nodes[plan.index];
        let passes = |gone: &[&'a Pod]| {
            let gone = [&plan.gone, gone].concat();
            checks.passes(filter, &remains(info, &gone, plan.drained))
        };
        if passes(&[]) {
            return Some(plan);
        }
        let mut movable: Vec<_> = info.pods.iter().copied().filter(|pod| plan.keeps(pod)).collect();
        movable.retain(|pod| pod.terminating || !self.inventory.about(pod).is_tied_to_node());
        movable.retain(|pod| !plan.is_sibling(pod));
        movable.sort_by_key(|pod| {
            (
                !pod.terminating,
                pod.spec.priority,
                pod.spec.requests.get(CPU),
                pod.spec.requests.get(MEMORY),
            )
        });
        if !passes(&movable) {
            return None;
        }
        if let Some(one) = movable.iter().find(|pod| passes(&[**pod])) {
            return Some(plan.moving(vec![*one]));
        }
        let mut gone = movable.clone();
        for pod in movable
            .iter()
            .filter(|pod| !pod.terminating)
            .chain(movable.iter().filter(|pod| pod.terminating))
        {
            let fewer: Vec<_> =
                gone.iter().copied().filter(|other| !std::ptr::eq(*other, *pod)).collect();
            if passes(&fewer) {
                gone = fewer;
            }
        }
        Some(plan.moving(gone))
    }
}

fn uncordon(mut plan: Plan) -> Plan {
    let name = plan.node.name;
    plan.node.unschedulable = false;
    plan.uncordons = Some(name);
    plan.node.taints.retain(|taint| *taint.key != *UNSCHEDULABLE);
    let command = Command::UNCORDON.line(&Names { node: Some(name), ..Names::default() });
    plan.commands.push(command.clone());
    plan.step(EDIT_NODE, format!("uncordon {name}"), vec![command])
}

/// A taint that says how its Node is doing must go, since to tolerate it would only hide that.
/// `None` for a Node that is leaving.
fn without_taint<'a>(mut plan: Plan<'a>, taint: &Taint) -> Option<Plan<'a>> {
    let (name, kind) = (plan.node.name, Kind::of_taint(&taint.key));
    if kind == Kind::LeavingTaint {
        return None;
    }
    if kind.is_passing_taint() {
        plan.node.taints.retain(|other| other != taint);
        let words = if *taint.key == *OUT_OF_SERVICE {
            let untaint =
                Command::UNTAINT.line(&Names { lost_node: Some(name), ..Names::default() });
            if !plan.commands.contains(&untaint) {
                plan.commands.push(untaint);
            }
            format!("remove the taint {} once {name} is Ready and its disks have moved", taint.key)
        } else {
            format!("get {name} ready, so that it loses the taint {}", taint.key)
        };
        return Some(if plan.steps.contains(&words) {
            plan
        } else {
            plan.step(DROP_RULE, words, vec![trial::end_taint(name, taint)])
        });
    }
    let weight =
        if taint.key.starts_with("node-role.kubernetes.io/") { NEW_NODE + 1 } else { EDIT_POD };
    let words = format!("tolerate {taint}, if it belongs on such a Node");
    Some(plan.edit(weight, words, [SpecEdit::Tolerate(taint.clone())]))
}

/// A label that the Node lacks can be given. One that it has is a fact, such as its zone.
fn with_labels(plan: Plan) -> Vec<Plan> {
    let (node, spec) = (&plan.node, &plan.pod.spec);
    let lacking: Vec<_> =
        spec.node_selector.0.iter().filter(|pair| !node.labels.0.contains(pair)).cloned().collect();
    let pairs: Vec<_> = lacking.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let is_affine = spec.is_affine_to(node);
    let mut plans = Vec::new();
    if is_affine
        && lacking
            .iter()
            .all(|(key, _)| node.labels.get(key).is_none() && !key.contains("kubernetes.io/"))
    {
        let mut labelled = plan.clone();
        labelled.node.labels.0.extend(lacking.iter().cloned());
        let commands = Vec::from_iter(pairs.iter().map(|pair| {
            let (node, label) = (Some(node.name), Some(pair.as_str().into()));
            Command::LABEL_NODE.line(&Names { node, label, ..Names::default() })
        }));
        labelled.commands.extend(commands.clone());
        let words = format!("label {} with {}", node.name, pairs.join(", "));
        plans.push(labelled.step(EDIT_NODE, words, commands));
    }
    let selector =
        (!pairs.is_empty()).then(|| format!("{} from its nodeSelector", pairs.join(", ")));
    let dropped: Vec<_> = selector
        .into_iter()
        .chain((!is_affine).then(|| "its required node affinity".into()))
        .collect();
    let edits = lacking.iter().map(|(key, _)| SpecEdit::DropNodeSelector(*key));
    let edits = edits.chain((!is_affine).then_some(SpecEdit::DropNodeAffinity));
    plans.push(plan.edit(DROP_RULE, format!("drop {}", dropped.join(" and ")), edits));
    plans
}

/// A request cut by more than half is another workload, so that weighs more than moving a Pod.
fn lower_requests<'a>(mut plan: Plan<'a>, info: &NodeInfo) -> Option<Plan<'a>> {
    let pod = plan.pod.clone();
    let short = shortages(info, &pod);
    if short.is_empty() || short.iter().any(|(_, _, left)| *left == 0) {
        return None;
    }
    for (name, wanted, left) in short {
        let words = format!(
            "lower its {name} request from {} to {}",
            amount(name, wanted),
            amount(name, left)
        );
        let weight = if left >= wanted / 2 { EDIT_POD } else { DROP_RULE + MOVE_POD };
        plan = plan.edit(weight, words, [SpecEdit::Request(*name, left)]);
    }
    Some(plan)
}

fn relax_spread(plan: Plan) -> Plan {
    plan.edit(
        DROP_RULE,
        "set its spread constraints to ScheduleAnyway".into(),
        [SpecEdit::PreferSpread],
    )
}

fn relax_affinity(plan: Plan, anti: bool) -> Plan {
    let words = format!("make its Pod {}affinity a preference", if anti { "anti-" } else { "" });
    let edit = if anti { SpecEdit::PreferPodAntiAffinity } else { SpecEdit::PreferPodAffinity };
    plan.edit(DROP_RULE, words, [edit])
}

/// Whether a required anti-affinity term of `pod` selects the other's labels.
fn shuns(pod: &Pod, other: &Pod) -> bool {
    let mut terms = pod.spec.pod_affinity.iter().filter(|term| term.anti && term.weight.is_none());
    terms.any(|term| term.selector.as_ref().is_some_and(|s| s.matches(&other.labels)))
}

fn move_repelling<'a>(plan: Plan<'a>, info: &NodeInfo<'a>) -> Plan<'a> {
    let pods = info.pods.iter().copied().filter(|other| shuns(other, &plan.pod)).collect();
    plan.moving(pods)
}

fn move_shunned<'a>(plan: Plan<'a>, info: &NodeInfo<'a>) -> Option<Plan<'a>> {
    let mut pods = info.pods.clone();
    pods.retain(|other| other.namespace == plan.pod.namespace && shuns(&plan.pod, other));
    (!pods.is_empty()).then(|| plan.moving(pods))
}
