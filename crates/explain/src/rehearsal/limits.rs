//! How much one rehearsal may do.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use model::cluster::{Cluster, Kind, Pod};
use model::scheduler::NotQueued;
use model::sim::{Action, Ending, Scenario, VERDICT_WORK};

/// Beyond those that the snapshot has.
const MOST_NEW_PODS: u64 = 5000;

/// Each try of a Pending Pod visits every Pod and Node, so a big cluster's are not all tried.
const VISITS: usize = 150_000;
const FEWEST_TRIED: usize = 5;

/// On top of a diagnosis's. It is enough for a third of 250 Nodes to fail.
const MORE_WORK: usize = 50_000_000;

/// Keeps all but the first few Pending Pods from the scheduler, and gives their number.
pub fn hold_back_pending(cluster: &mut Cluster) -> usize {
    let tried = (VISITS / (cluster.pods.len() + cluster.nodes.len())).max(FEWEST_TRIED);
    let mut pending: Vec<_> =
        cluster.pods.iter().filter(|pod| NotQueued::of(pod).is_none()).cloned().collect();
    pending.sort_by_key(|pod| (Reverse(pod.spec.priority), pod.created_at));
    for pod in pending.iter().skip(tried) {
        let mut pod = Pod::clone(pod);
        Rc::make_mut(&mut pod.spec).scheduling_gates.push("stuckpod/untried".into());
        cluster.pods.put(pod);
    }
    pending.len().saturating_sub(tried)
}

fn replicas_wanted(cluster: &Cluster) -> u64 {
    let workloads = Kind::WORKLOADS.iter().filter_map(|kind| cluster.workloads(*kind));
    let all = workloads.flat_map(|store| store.iter());
    let sum = |is_deployment| {
        all.clone()
            .filter(|it| (it.kind == Kind::Deployment) == is_deployment)
            .map(|it| u64::from(it.replicas))
            .sum::<u64>()
    };
    sum(true).max(sum(false))
}

fn too_many_pods() -> String {
    format!(
        "This asks for over {MOST_NEW_PODS} more Pods than the snapshot has, which is the limit."
    )
}

/// Sets the limits of a run, and refuses at once what is plainly past them.
pub fn apply(scenario: &mut Scenario) -> Result<(), String> {
    let cluster = &scenario.cluster;
    if replicas_wanted(cluster) > cluster.pods.len() as u64 + MOST_NEW_PODS {
        return Err(too_many_pods());
    }
    let for_new_nodes = (scenario.steps.len() * cluster.daemon_sets.len()) as u64;
    scenario.limits.pods = cluster.pods_wanted() + for_new_nodes + MOST_NEW_PODS;
    scenario.limits.work += MORE_WORK;

    let mut victims = BTreeSet::new();
    for action in scenario.steps.iter().flat_map(|step| &step.actions) {
        if let Action::Run(command) = action {
            victims.extend(command.victims().iter().copied());
        }
    }
    let is_lost = |pod: &&Rc<Pod>| pod.node_name.is_some_and(|node| victims.contains(&node));
    let (lost, nodes) = (cluster.pods.iter().filter(is_lost).count(), cluster.nodes.len());
    // Each replacement is tried on every Node, and about twice.
    let most = scenario.limits.work / (2 * VERDICT_WORK * nodes);
    match lost > most {
        true => Err(format!(
            "Those Nodes have {lost} Pods. Among {nodes} Nodes, the limit for one rehearsal is {most}. Rehearse fewer Nodes at a time."
        )),
        false => Ok(()),
    }
}

pub fn check_ending(ending: Ending) -> Result<(), String> {
    match ending {
        Ending::Rest | Ending::Repeats => Ok(()),
        Ending::TooManyPods => Err(too_many_pods()),
        Ending::TooMuchWork | Ending::OutOfTime => Err(
            "The cluster changes more often than one rehearsal can hold. Rehearse fewer Nodes or commands at a time.".into(),
        ),
    }
}
