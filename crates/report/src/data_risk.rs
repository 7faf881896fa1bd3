//! Whether the data on a disk may have been corrupted.

use model::cluster::{Cluster, Name, PersistentVolume};
use model::sim::{Condition, Key, Moment, State, Trace, What};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DataRisk {
    /// A Pod that has been given up for lost writes to the disk beside another.
    TwoWriters,
    /// The disk was once forced away from a machine that was still writing to it.
    TakenFromWriter,
}

pub fn data_risk(trace: &Trace, moment: Moment, volume: &PersistentVolume) -> Option<DataRisk> {
    if has_two_writers(trace.state(moment), volume) {
        return Some(DataRisk::TwoWriters);
    }
    if trace.latest(&[What::DataAtRisk], Key::Volume(&volume.name), moment.state).is_some() {
        return Some(DataRisk::TakenFromWriter);
    }
    None
}

/// Returns whether a Node has the volume attached, or needs no attach to use it.
pub fn can_write(cluster: &Cluster, node: Name, volume: &PersistentVolume) -> bool {
    match cluster.attachments.get_in(&volume.name, &node) {
        Some(attachment) => attachment.attached,
        None => !cluster.needs_attach(volume),
    }
}

fn has_two_writers(state: &State, volume: &PersistentVolume) -> bool {
    let cluster = &state.cluster;
    let mut writers = 0;
    let mut is_one_lost = false;
    for machine in &state.machines {
        if !can_write(cluster, machine.name, volume) {
            continue;
        }
        for local in &machine.pods {
            if local.running && cluster.uses(&local.pod, &volume.name) {
                let is_given_up = cluster.current(&local.pod).is_none_or(|pod| pod.terminating);
                is_one_lost |= is_given_up && machine.condition != Condition::Up;
                writers += 1;
            }
        }
    }
    writers > 1 && is_one_lost
}
