//! This follows `nodeunschedulable/node_unschedulable.go`, v1.34.

use super::{ClusterEvent, Filter, Plugin, PreFilter, Refusal, Snapshot};
use crate::cluster::{Effect, Pod, Taint, UNSCHEDULABLE};

pub static FILTER: Filter = Filter {
    plugin: Plugin::NodeUnschedulable,
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::NodeUpdated],
};

fn pre_filter<'a>(_: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let tolerated = pod.tolerates(&Taint::new(UNSCHEDULABLE, "", Effect::NoSchedule));
    PreFilter::refuse_if(Refusal::Cordoned, move |info| info.node.unschedulable && !tolerated)
}
