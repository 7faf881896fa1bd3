//! `tainttoleration/taint_toleration.go`, v1.34.

use super::framework::normalize;
use super::{ClusterEvent, Filter, NodeInfo, PreFilter, Refusal, Scorer, Snapshot};
use crate::cluster::{Effect, Node, Pod, Taint};

pub static FILTER: Filter = Filter {
    name: "TaintToleration",
    pre_filter,
    requeue_on: &[ClusterEvent::NodeAdded, ClusterEvent::NodeUpdated],
};

pub static SCORER: Scorer = Scorer { name: "TaintToleration", weight: 3, score };

pub(super) fn untolerated<'a>(pod: &Pod, node: &'a Node) -> Option<&'a Taint> {
    node.taints
        .iter()
        .find(|taint| taint.effect != Effect::PreferNoSchedule && !pod.tolerates(taint))
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    PreFilter::Check(Box::new(|info| {
        let Taint { key, value, .. } = untolerated(pod, info.node)?;
        Some(Refusal::unresolvable(&match snapshot.version.names_taint {
            true => format!("node(s) had untolerated taint {{{key}: {value}}}"),
            false => "node(s) had untolerated taint(s)".into(),
        }))
    }))
}

fn score(_: &Snapshot, pod: &Pod, nodes: &[&NodeInfo]) -> Option<Vec<i64>> {
    let disliked =
        |taint: &&Taint| taint.effect == Effect::PreferNoSchedule && !pod.tolerates(taint);
    let counts = nodes.iter().map(|info| info.node.taints.iter().filter(disliked).count() as i64);
    Some(normalize(counts.collect(), true))
}
