//! Puts one Pod's filters to a Node as it is, or as it would be with other Pods on it
//! (`RunFilterPluginsWithNominatedPods` in `pkg/scheduler/framework/runtime/framework.go`).

use super::{
    Check, Failure, NodeInfo, Plugin, Profile, Rejection, Snapshot, inter_pod_affinity,
    pod_topology_spread, volume_restrictions,
};
use crate::cluster::Pod;

pub(super) struct Trial<'a> {
    snapshot: &'a Snapshot<'a>,
    profile: &'a Profile,
    pod: &'a Pod,
    checks: Vec<(Plugin, Check<'a>)>,
    /// The nominated Pods whose places this one must respect.
    nominated: Vec<&'a Pod>,
    /// Whether a check counts Pods across the cluster, and so must be made anew if one moves.
    counts_pods: bool,
}

fn first_refusal(checks: &[(Plugin, Check)], info: &NodeInfo) -> Option<Failure> {
    let mut results =
        checks.iter().map(|(plugin, check)| Failure { plugin: *plugin, refusals: check(info) });
    results.find(|failure| !failure.refusals.is_empty())
}

impl<'a> Trial<'a> {
    /// An error is a PreFilter's name, and why it rejects the Pod as a whole.
    pub fn new(
        snapshot: &'a Snapshot<'a>,
        profile: &'a Profile,
        pod: &'a Pod,
        nominated: &[&'a Pod],
    ) -> Result<Self, (Plugin, Rejection)> {
        let checks = snapshot.pre_filter(profile, pod)?;
        let outranks =
            |other: &&Pod| other.uid != pod.uid && other.spec.priority >= pod.spec.priority;
        let nominated: Vec<_> = nominated.iter().copied().filter(outranks).collect();
        let counting = [
            &inter_pod_affinity::FILTER,
            &pod_topology_spread::FILTER,
            &volume_restrictions::FILTER,
        ];
        let counts_pods = checks.iter().any(|(name, _)| counting.iter().any(|f| f.plugin == *name))
            || nominated.iter().any(|other| !other.spec.pod_affinity.is_empty());
        Ok(Self { snapshot, profile, pod, checks, nominated, counts_pods })
    }

    /// Of the Node at this index, with its own Pods or else with these. It must pass both with and
    /// without the Pods that are nominated for it, since they may yet go elsewhere.
    pub fn refusal(&self, index: usize, pods: Option<&[&'a Pod]>) -> Option<Failure> {
        let info = &self.snapshot.nodes[index];
        let here = self.nominated.iter().filter(|pod| pod.nominated_node == Some(info.node.name));
        if here.clone().next().is_some() {
            let all = pods.unwrap_or(&info.pods).iter().chain(here).copied().collect();
            if let Some(refused) = self.refusal_with(index, all) {
                return Some(refused);
            }
        }
        match pods {
            Some(pods) => self.refusal_with(index, pods.to_vec()),
            None => first_refusal(&self.checks, info),
        }
    }

    fn refusal_with(&self, index: usize, pods: Vec<&'a Pod>) -> Option<Failure> {
        let NodeInfo { node, attachments, .. } = &self.snapshot.nodes[index];
        let info = NodeInfo { node, pods, attachments: attachments.clone() };
        if !self.counts_pods {
            return first_refusal(&self.checks, &info);
        }
        let mut altered = Snapshot { nodes: self.snapshot.nodes.clone(), ..*self.snapshot };
        altered.nodes[index] = info;
        match altered.pre_filter(self.profile, self.pod) {
            Ok(checks) => first_refusal(&checks, &altered.nodes[index]),
            Err((plugin, rejection)) => Some(Failure::rejection(plugin, rejection)),
        }
    }
}
