//! Which Pods would find no place if one Node failed.

use serde_derive::Serialize;

use super::{Examination, doubts};
use crate::cluster::{CPU, MEMORY, Pod};
use crate::explain::advice::some_of;
use crate::explain::order::Order;
use crate::explain::pod::{ALL_TRIED_UP_TO, full_name};
use crate::explain::progress;
use crate::scheduler::{DEFAULT_PROFILE, NodeInfo, Snapshot};
use crate::stories::excerpt;

#[derive(Serialize)]
pub struct Failure {
    pub node: String,
    /// How many of its Pods would find a place.
    pub placed: usize,
    pub homeless: Vec<Homeless>,
    /// The Pods with no controller, which nothing would make again.
    pub unowned: Vec<String>,
    pub certain: bool,
    pub caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct Homeless {
    pub pod: String,
    pub message: String,
}

/// The best of the first feasible Nodes from `start` on, as the real scheduler samples them.
fn choose(snapshot: &Snapshot, pod: &Pod, start: &mut usize) -> Option<usize> {
    let (checks, nodes) = (snapshot.pre_filter(&DEFAULT_PROFILE, pod).ok()?, &snapshot.nodes);
    let order = (*start..nodes.len()).chain(0..*start);
    let fits = |index: &usize| checks.iter().all(|(_, check)| check(&nodes[*index]).is_none());
    let mut feasible: Vec<_> = order.filter(fits).take(ALL_TRIED_UP_TO).collect();
    *start = *feasible.last()?;
    feasible.order_by(|index| *index);
    let infos: Vec<_> = feasible.iter().map(|index| &nodes[*index]).collect();
    let mut totals = vec![0; infos.len()];
    // That one visits every Pod of the cluster, only to express a preference.
    for scorer in DEFAULT_PROFILE.scorers.iter().filter(|scorer| scorer.name != "InterPodAffinity")
    {
        let scores = (scorer.score)(snapshot, pod, &infos).unwrap_or_default();
        totals.iter_mut().zip(scores).for_each(|(total, score)| *total += score * scorer.weight);
    }
    feasible.into_iter().zip(totals).min_by_key(|(_, total)| -total).map(|(index, _)| index)
}

impl Examination<'_> {
    /// Of the biggest Node that has not failed already, unless one is named. `None` if there are no Nodes.
    pub fn if_failed(&self, name: Option<&str>) -> Result<Option<Failure>, String> {
        let nodes = &self.snapshot.nodes;
        let size = |info: &&NodeInfo| {
            let allocatable = &info.node.allocatable;
            let ready = !self.is_lost(&info.node.name);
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

    fn failure(&self, failed: &NodeInfo) -> Failure {
        let others = self.snapshot.nodes.iter().filter(|info| info.node.name != failed.node.name);
        let nodes = others.map(|info| NodeInfo {
            node: info.node,
            pods: info.pods.clone(),
            attachments: info.attachments.clone(),
        });
        let mut snapshot = Snapshot { nodes: nodes.collect(), ..self.snapshot };
        let mut pods = failed.pods.clone();
        pods.retain(|pod| !pod.terminating && !self.inventory.about(pod).is_tied_to_node());
        pods.order_by(|pod| std::cmp::Reverse((pod.spec.priority, pod.spec.requests.get(CPU))));
        let (mut homeless, mut caveats, mut start) = (Vec::new(), Vec::new(), 0);
        // With no placed Pods to look through, so that each Pod costs nothing more.
        let own_doubts = Snapshot { nodes: Vec::new(), ..self.snapshot };
        for (index, pod) in pods.iter().enumerate() {
            progress::report(format_args!(
                "Placing Pod {} of {} from {}",
                index + 1,
                pods.len(),
                failed.node.name
            ));
            match choose(&snapshot, pod, &mut start) {
                Some(node) => snapshot.nodes[node].pods.push(pod),
                None => {
                    let message =
                        snapshot.schedule(&DEFAULT_PROFILE, pod).outcome.err().unwrap_or_default();
                    homeless.push(Homeless { pod: full_name(pod), message });
                }
            }
            caveats.extend(
                doubts(&own_doubts, pod).into_iter().map(|doubt| doubt.replace("The Pod", "A Pod")),
            );
        }
        caveats.extend(self.snapshot.cluster.pods.is_empty().then(|| super::gaps::PODS.sentence()));
        caveats.order_by(String::clone);
        caveats.dedup();
        Failure {
            node: failed.node.name.to_string(),
            placed: pods.len() - homeless.len(),
            homeless,
            unowned: pods
                .iter()
                .filter(|pod| pod.owner.is_none())
                .map(|pod| full_name(pod))
                .collect(),
            certain: caveats.is_empty(),
            caveats,
        }
    }
}
