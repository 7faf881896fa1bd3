//! How full each Node is.

use model::cluster::{Cluster, Name, Node, Pod};
use model::scheduler::node_volume_limits::Slots;
use model::scheduler::{NodeInfo, Snapshot};
use model::sim::{DRIVER, Moment, Trace};

/// The slots that the filter counts on each Node, with those that a Pending Pod would add. Of
/// several drivers, it is the one with the least room.
pub fn slots(trace: &Trace, moment: Moment, pod: Option<&Pod>) -> Vec<(Name, Slots)> {
    let cluster = &trace.state(moment).cluster;
    let snapshot = Snapshot::new(cluster, trace.config.version);
    let fullest = |info: &NodeInfo| {
        let count = |driver: &str| Slots::count(&snapshot, info, driver, pod);
        let drivers = cluster.csi_nodes.get(&info.node.name).into_iter().flat_map(|it| &it.drivers);
        let room =
            |it: &Slots| i64::from(it.limit.unwrap_or(u32::MAX)) - i64::from(it.held() + it.new);
        drivers.map(|driver| count(&driver.name)).min_by_key(room).unwrap_or_else(|| count(DRIVER))
    };
    snapshot.nodes.iter().map(|info| (info.node.name, fullest(info))).collect()
}

/// A sum over the Pods that hold a place on a Node.
pub fn total(cluster: &Cluster, node: &Node, amount: impl Fn(&Pod) -> i64) -> i64 {
    let own = cluster.pods.iter().filter(|pod| pod.is_on(&node.name) && !pod.is_finished());
    own.fold(0, |sum, pod| sum.saturating_add(amount(pod)))
}

/// How much of a resource the Node's Pods request.
pub fn percent(cluster: &Cluster, node: &Node, resource: &str) -> i64 {
    total(cluster, node, |pod| pod.spec.requests.get(resource)).saturating_mul(100)
        / node.allocatable.get(resource).max(1)
}
