//! What helps a Pod whose disks are the reason that no change to one Node would place it.

use model::cluster::{Node, PersistentVolume, Pod};
use model::scheduler::volume_binding::reaches;
use model::scheduler::{NodeInfo, Snapshot};

use super::trial;
use crate::advice::{Fix, counted, some_of};
use crate::diagnosis::capacity::{DriverSlots, driver_slots};

/// Returns a sentence on the first of the Pod's volumes that not every Node reaches, and the fix
/// if none does.
pub fn whereabouts(snapshot: &Snapshot, pod: &Pod) -> Option<(String, Option<Fix>)> {
    for volume in snapshot.cluster.volumes_of(pod) {
        let Some(place) = place_of(volume) else { continue };
        let near = snapshot.nodes.iter().filter(|info| reaches(volume, info.node));
        let near: Vec<_> = near.map(|info| info.node.name).collect();
        if near.len() == snapshot.nodes.len() {
            continue;
        }
        if near.is_empty() {
            let action =
                format!("Add a Node {place}, or bring one back. No Node elsewhere can help.");
            let fix =
                Fix { trial: trial::add_node_for(snapshot.cluster, volume), ..Fix::new(action) };
            return Some((format!("Its disk is {place}, and there is no Node there."), Some(fix)));
        }
        let count = counted(near.len(), "Node");
        return Some((
            format!("Its disk is {place}, which leaves {count}: {}.", some_of(near)),
            None,
        ));
    }
    None
}

/// Returns where a disk of the Pod is that no Ready Node reaches.
pub fn stranded(snapshot: &Snapshot, pod: &Pod) -> Option<String> {
    let is_reached = |volume: &PersistentVolume| {
        snapshot.nodes.iter().any(|info| info.node.ready && reaches(volume, info.node))
    };
    let volumes = snapshot.cluster.volumes_of(pod).into_iter();
    volumes.filter(|volume| !is_reached(volume)).find_map(place_of)
}

/// Returns words such as `in zone eu-1a`.
fn place_of(volume: &PersistentVolume) -> Option<String> {
    let rules = || volume.node_affinity.iter().flatten().flat_map(|term| &term.match_expressions);
    let rule = rules().find(|rule| rule.key.ends_with("zone")).or_else(|| rules().next())?;
    let values =
        some_of(rules().filter(|other| other.key == rule.key).flat_map(|rule| &rule.values));
    if rule.key.ends_with("zone") {
        Some(format!("in zone {values}"))
    } else {
        Some(format!("where {} is {values}", rule.key))
    }
}

pub fn slots_if_empty(snapshot: &Snapshot, node: &Node, pod: &Pod) -> Vec<DriverSlots> {
    let empty = NodeInfo { node, pods: Vec::new(), attachments: Vec::new() };
    driver_slots(snapshot, &empty, Some(pod))
}

/// No wait and no move helps a Pod that would pass the limit of every Node, even an empty one.
pub fn too_many_disks(snapshot: &Snapshot, pod: &Pod) -> Option<Fix> {
    let mut limits_and_needs = Vec::new();
    for info in &snapshot.nodes {
        let slots = slots_if_empty(snapshot, info.node, pod);
        let exceeded = slots.into_iter().find(DriverSlots::exceeded)?;
        limits_and_needs.push((exceeded.limit?, exceeded.new));
    }
    let (limit, needed) = limits_and_needs.into_iter().max()?;
    Some(Fix::new(format!(
        "Give it fewer claims, or use machines with a higher limit. It alone needs {}, and no Node \
         has more than {limit}.",
        counted(needed as usize, "slot")
    )))
}
