//! This follows `nodeports/node_ports.go`, v1.34.

use super::{ClusterEvent, Filter, NodeInfo, Plugin, PreFilter, Refusal, Snapshot};
use crate::cluster::{HostPort, Pod};

pub static FILTER: Filter = Filter {
    plugin: Plugin::NodePorts,
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::AssignedPodDeleted],
};

fn clash(a: &HostPort, b: &HostPort) -> bool {
    a.port == b.port
        && a.protocol == b.protocol
        && (a.ip.is_none() || b.ip.is_none() || a.ip == b.ip)
}

fn ports<'a>(snapshot: &Snapshot, pod: &'a Pod) -> impl Iterator<Item = &'a HostPort> {
    let counts_sidecars = snapshot.version.sidecars_hold_ports;
    pod.spec.host_ports.iter().filter(move |port| counts_sidecars || !port.of_sidecar)
}

fn is_held(snapshot: &Snapshot, info: &NodeInfo, wanted: &HostPort) -> bool {
    let mut held = info.pods.iter().flat_map(|pod| ports(snapshot, pod));
    held.any(|port| clash(port, wanted))
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    if pod.spec.host_ports.is_empty() {
        return PreFilter::Skip;
    }
    PreFilter::refuse_if(Refusal::HostPortInUse, |info| {
        ports(snapshot, pod).any(|wanted| is_held(snapshot, info, wanted))
    })
}
