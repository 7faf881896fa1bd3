//! What helps a Pod whose disks are the reason that no change to one Node would place it.

use model::cluster::{PersistentVolume, Pod};
use model::scheduler::volume_binding::reaches;
use model::scheduler::{NodeInfo, Snapshot};

use super::trial;
use crate::advice::{Fix, counted, some_of};
use crate::diagnosis::{DriverSlots, Examination};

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

/// No wait and no move helps a Pod that would pass the limit of an empty Node.
pub fn too_many_disks(examination: &Examination, pod: &Pod) -> Option<Fix> {
    let beyond = |info: &NodeInfo| {
        let slots =
            examination.slots_if_empty(info.node, pod).into_iter().find(DriverSlots::exceeded)?;
        Some((slots.limit?, slots.new))
    };
    let all: Option<Vec<_>> = examination.snapshot.nodes.iter().map(beyond).collect();
    let (limit, needed) = all?.into_iter().max()?;
    Some(Fix::new(format!(
        "Give it fewer claims, or use machines with a higher limit. It alone needs {}, and no Node \
         has more than {limit}.",
        counted(needed as usize, "slot")
    )))
}
