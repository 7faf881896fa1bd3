//! Which Pods would not come back by themselves if one Node failed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use import::progress;
use import::snapshot::inference;
use import::snapshot::owners::put_workloads;
use import::snapshot::running::edited;
use model::cluster::{
    CPU, Cluster, Containers, Kind, MEMORY, Meta, Name, Pod, PriorityClass, Reference, Strategy,
    Workload,
};
use model::phrases::excerpt;
use model::scheduler::{NodeInfo, Snapshot};
use model::sim::{Action, Command, Ending, Moment, Step, Trace, simulate};
use report::{Lineage, Situation, lineages};
use serde::Serialize;

use super::{Examination, doubts};
use crate::advice::some_of;
use crate::pod::full_name;

#[derive(Serialize)]
pub struct Failure {
    pub node: String,
    /// How many of its Pods would be replaced on other Nodes with no help.
    pub placed: usize,
    /// Those for which no Node has room.
    pub homeless: Vec<HeldUp>,
    /// Those that have room elsewhere, and would stay down until someone acts.
    pub waiting: Vec<HeldUp>,
    /// The Pods with no controller, which nothing would make again.
    pub unowned: Vec<String>,
    pub certain: bool,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct HeldUp {
    pub pod: String,
    pub message: String,
}

/// Leaves only the controllers of these Pods, with nothing to do but replace them. A controller
/// that is not modelled gets a ReplicaSet to stand in for it.
fn with_only_controllers_of(mut cluster: Cluster, moving: &[&Pod]) -> Cluster {
    let mut workloads = BTreeMap::new();
    for pod in moving {
        let Some(mut pod) = cluster.current(pod).map(|pod| Pod::clone(pod)) else { continue };
        let known =
            pod.owner.and_then(|owner| cluster.workload(owner)).map(|it| Workload::clone(it));
        let workload = known.or_else(|| {
            let stand_in = Reference::new(Kind::ReplicaSet, pod.namespace, pod.name);
            pod.owner = Some(stand_in);
            let workload = inference::workload(&cluster, stand_in, std::slice::from_mut(&mut pod));
            cluster.pods.put(pod);
            workload
        });
        workloads.extend(workload.map(|it| {
            (it.reference(), Workload { meta: Meta { owner: None, ..it.meta.clone() }, ..it })
        }));
    }
    let placed =
        cluster.pods.iter().filter(|pod| pod.node_name.is_some()).map(|pod| match pod.owner {
            Some(owner) if !workloads.contains_key(&owner) => Rc::new(Pod {
                meta: Meta {
                    owner: Some(Reference { kind: Kind::Other, ..owner }),
                    ..pod.meta.clone()
                },
                ..Pod::clone(pod)
            }),
            _ => pod.clone(),
        });
    cluster.pods = Vec::from_iter(placed).into();
    cluster.claims = edited(&cluster.claims, |claim| {
        claim.owner = claim.owner.filter(|it| it.kind == Kind::Pod)
    });
    let mut owned = cluster.pods_by_owner();
    for workload in workloads.values_mut() {
        let pods = owned.remove(&workload.reference()).into_iter().flatten();
        workload.replicas = match workload.kind {
            Kind::StatefulSet => {
                let last = pods.filter_map(|pod| workload.ordinal_of(pod)).max().unwrap_or(0);
                workload
                    .replicas
                    .min(last.saturating_sub(workload.stateful.first_ordinal).saturating_add(1))
            }
            _ => pods.filter(|pod| pod.is_active()).count() as u32,
        };
        // So that each Pod is tried, whatever becomes of those before it.
        (workload.strategy, workload.stateful.parallel) = (Strategy::OnDelete, true);
        Rc::make_mut(&mut Rc::make_mut(&mut workload.template).spec).other_scheduler = None;
    }
    // A Pod that took another's place would only pass its trouble on.
    if !cluster.priority_classes.iter().any(|class| class.global_default) {
        cluster.priority_classes.put(PriorityClass { global_default: true, ..Default::default() });
    }
    cluster.priority_classes =
        edited(&cluster.priority_classes, |class| class.never_preempts = true);
    put_workloads(&mut cluster, &Vec::from_iter(workloads.into_values().map(Rc::new)));
    Cluster { budgets: Default::default(), ..cluster }
}

impl Examination<'_> {
    /// Of the biggest Node that has not failed already, unless one is named. `None` if there are no Nodes.
    pub fn if_failed(&self, name: Option<&str>) -> Result<Option<Failure>, String> {
        let nodes = &self.snapshot.nodes;
        let size = |info: &&NodeInfo| {
            let allocatable = &info.node.allocatable;
            let ready = !self.inventory.is_lost(&info.node.name);
            (ready, allocatable.get(CPU), allocatable.get(MEMORY), info.pods.len())
        };
        let Some(name) = name else {
            return Ok(nodes.iter().rev().max_by_key(size).map(|info| self.failure(info)));
        };
        let info = nodes.iter().find(|info| *info.node.name == *name).ok_or_else(|| {
            let names = some_of(nodes.iter().map(|info| &info.node.name));
            let hint = match nodes.is_empty() {
                true => "It holds no Nodes at all".into(),
                false => format!("Its Nodes are {names}"),
            };
            format!("The snapshot has no Node {}. {hint}.", excerpt(name))
        })?;
        Ok(Some(self.failure(info)))
    }

    /// The machine loses power. Once all is at rest, someone force-deletes its Pods, which shows
    /// whether those that are still down have a place to go.
    fn play_failure(&self, node: Name, pods: &[&Pod]) -> Trace {
        progress::report(format_args!("Trying the failure of {node}"));
        let cluster = self.inventory.running(self.now).cluster;
        let mut scenario = self.scenario(with_only_controllers_of(cluster, pods));
        let deletes = Command::force_delete(pods.iter().map(|pod| pod.reference()).collect());
        let step = |command| Step { at: None, actions: vec![Action::Run(Rc::new(command))] };
        scenario.steps = vec![step(Command::power_off(node)), step(deletes)];
        simulate(&scenario)
    }

    /// Why a Pod is still down when its Node's failure has run its course, if it is.
    fn hindrance(&self, trace: &Trace, pod: &Pod, lineage: &Lineage) -> Option<String> {
        let moment = trace.after_step(0);
        let cluster = &trace.state(moment).cluster;
        let replacement = lineage.0[1..].iter().rev().find_map(|it| cluster.current(it));
        let why = match replacement {
            _ if cluster.current(pod).is_some_and(|pod| !pod.terminating) => {
                "It is never evicted from the failed Node"
            }
            Some(new) if new.containers != Containers::Running => {
                let why = Situation::at(trace, moment)
                    .diagnose(new)
                    .map_or("does not start".into(), |it| it.predicate());
                return Some(format!("Its replacement {why}"));
            }
            _ if self.about(pod).stateful => {
                "Its StatefulSet makes no replacement while the old Pod is Terminating"
            }
            None => "Its controller makes no replacement",
            Some(_) if self.has_unknown_disks(pod) => {
                "Its replacement gets a Node, but a disk may stay with the old Pod"
            }
            Some(_) => return None,
        };
        Some(why.into())
    }

    fn failure(&self, failed: &NodeInfo) -> Failure {
        let moving = failed
            .pods
            .iter()
            .filter(|pod| !pod.terminating && !self.inventory.about(pod).is_tied_to_node());
        let (pods, unowned): (Vec<&Pod>, Vec<_>) = moving.partition(|pod| pod.owner.is_some());
        let (mut homeless, mut waiting) = (Vec::new(), Vec::new());
        let mut caveats = self.doubts_of_failure(&pods);
        if !pods.is_empty() {
            let trace = self.play_failure(failed.node.name, &pods);
            if trace.ending == Ending::TooMuchWork {
                caveats.push("The failure changes more than one run can hold, so it was not played to its end.".into());
            }
            let all = lineages(&trace, Moment::default(), &[]);
            let all: BTreeMap<_, _> = all.iter().map(|it| (it.first().uid, it)).collect();
            for (pod, lineage) in pods.iter().filter_map(|pod| Some((pod, all.get(&pod.uid)?))) {
                let held_up = |message| HeldUp { pod: full_name(pod), message };
                let attempt = trace.last_attempt(lineage.last().uid, trace.end());
                match attempt.and_then(|attempt| attempt.decision.outcome.clone().err()) {
                    Some(refusal) => homeless.push(held_up(refusal.message)),
                    None => waiting.extend(self.hindrance(&trace, pod, lineage).map(held_up)),
                }
            }
        }
        Failure {
            node: failed.node.name.to_string(),
            placed: pods.len() - homeless.len() - waiting.len(),
            homeless,
            waiting,
            unowned: unowned.into_iter().map(full_name).collect(),
            certain: caveats.is_empty(),
            caveats,
        }
    }

    fn doubts_of_failure(&self, pods: &[&Pod]) -> Vec<String> {
        // With no placed Pods to look through, so that each Pod costs nothing more.
        let empty = Snapshot { nodes: Vec::new(), ..self.snapshot };
        let own = pods
            .iter()
            .flat_map(|pod| doubts(&empty, pod))
            .map(|doubt| doubt.replace("The Pod", "A Pod"));
        let owners = pods.iter().filter_map(|pod| self.inventory.about(pod).owner_kind);
        let unknown = owners.filter(|kind| {
            !["ReplicaSet", "ReplicationController", "StatefulSet"].contains(&&**kind)
        });
        let unknown = unknown
            .map(|kind| format!("Whether and when a {kind} makes its Pod again is not modelled."));
        let no_pods = self.snapshot.cluster.pods.is_empty().then(|| super::gaps::PODS.sentence());
        let all: BTreeSet<_> =
            own.chain(unknown).chain(no_pods).chain(self.basis.doubts.clone()).collect();
        all.into_iter().collect()
    }
}
