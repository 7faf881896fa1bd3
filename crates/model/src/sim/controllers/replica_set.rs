//! `pkg/controller/replicaset/replica_set.go`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::controller_utils::{
    claim_pods, create_pod, delete_pod, generate_name, last_edit, pod_from_template,
};
use crate::cluster::{Phase, Pod, Workload};
use crate::sim::{Key, What, World};

/// A Terminating or finished Pod does not count, so it is replaced at once. `related` are the
/// ReplicaSets of the same Deployment, with this one.
pub fn manage_replicas(world: &mut World, set: &Workload, related: &[Rc<Workload>]) {
    let mut pods = claim_pods(world, set);
    pods.retain(|pod| pod.is_active());
    if set.terminating {
        return;
    }
    let wanted = set.replicas as usize;
    for _ in pods.len()..wanted {
        let lost = |set: &Rc<Workload>| {
            world.latest(&[What::PodTerminating, What::PodFailed], Key::Object(set.reference()))
        };
        let cause = related.iter().filter_map(lost).max().max(last_edit(world, set));
        let pod = pod_from_template(set, &set.template, generate_name(world, set));
        if create_pod(world, set, pod, cause).is_none() {
            break;
        }
    }
    if pods.len() > wanted {
        sort_for_deletion(world, &mut pods, related);
        for pod in &pods[..pods.len() - wanted] {
            delete_pod(world, set, pod);
        }
    }
}

/// `ActivePodsWithRanks`: the least far along go first, then those on the most crowded Nodes, then
/// the newest.
fn sort_for_deletion(world: &World, pods: &mut [Rc<Pod>], related: &[Rc<Workload>]) {
    let mut on_node = BTreeMap::<_, u32>::new();
    let siblings = related.iter().flat_map(|set| world.pods_of(set.reference()).to_vec());
    for pod in siblings.filter(|pod| pod.is_active()) {
        *on_node.entry(pod.node_name).or_default() += 1;
    }
    pods.sort_by_key(|pod| {
        let progress = (pod.node_name.is_some(), pod.phase == Phase::Running, pod.ready);
        let crowding = on_node.get(&pod.node_name).copied();
        (
            progress,
            Reverse((crowding, pod.ready.then_some(pod.ready_since), pod.created_at, pod.uid)),
        )
    });
}
