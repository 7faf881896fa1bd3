//! Both goals ask the reader to empty Nodes with no harm to the database.

use model::cluster::{Cluster, PersistentVolumeClaim};
use model::sim::{Moment, State, Trace};

use super::setup::{REPLICAS, serving_replicas};
use crate::goals::GoalResult;
use crate::moments::before_trouble;
use crate::web_app::{NODE_1, NODE_2};

const FEWEST_READY: u32 = 2;

pub fn second_node_emptied(trace: &Trace, moment: Moment) -> GoalResult {
    keeps_the_rules(trace, moment)?;
    if has_pods(trace.state(moment), NODE_2) {
        return Err("A Pod is still on node-2.");
    }
    Ok(())
}

pub fn both_nodes_emptied(trace: &Trace, moment: Moment) -> GoalResult {
    second_node_emptied(trace, moment)?;
    let state = trace.state(moment);
    if has_pods(state, NODE_1) {
        return Err("A Pod is on node-1.");
    }
    if serving_replicas(state) < REPLICAS {
        return Err("Only two Pods are ready.");
    }
    Ok(())
}

fn keeps_the_rules(trace: &Trace, moment: Moment) -> GoalResult {
    let start = before_trouble(trace);
    let now = &trace.state(moment).cluster;
    if !trace.state(start).cluster.claims.iter().all(|claim| has_kept(now, claim)) {
        return Err("A disk of the database was deleted. Undo that, and keep its data.");
    }
    let states = &trace.states[start.state..=moment.state];
    if states.iter().any(|state| serving_replicas(state) < FEWEST_READY) {
        return Err("Fewer than two Pods were ready. Undo that, and have only one down at a time.");
    }
    Ok(())
}

/// The volume is checked too, since a StatefulSet soon makes a new claim with the old one's name.
fn has_kept(cluster: &Cluster, old_claim: &PersistentVolumeClaim) -> bool {
    let claim = cluster.claims.get_in(&old_claim.namespace, &old_claim.name);
    let volume = old_claim.volume_name.and_then(|name| cluster.volumes.get(&name));
    let (Some(claim), Some(volume)) = (claim, volume) else { return false };
    claim.volume_name == old_claim.volume_name && !claim.terminating && !volume.terminating
}

/// A Pod whose object was force deleted counts for as long as the machine still runs it.
fn has_pods(state: &State, node: &str) -> bool {
    if state.cluster.pods.iter().any(|pod| pod.is_on(node)) {
        return true;
    }
    let Some(machine) = state.machine(node) else { return false };
    machine.pods.iter().any(|local| local.running)
}
