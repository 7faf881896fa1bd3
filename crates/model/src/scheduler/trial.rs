//! This puts one Pod's filters to a Node as it is, or as it would be with other Pods on it
//! (`RunFilterPluginsWithNominatedPods` in `pkg/scheduler/framework/runtime/framework.go`).

use super::{Check, Failure, NodeInfo, Plugin, Profile, Rejection, Snapshot};
use crate::cluster::Pod;

/// These plugins count Pods across the cluster.
const COUNTING_PLUGINS: [Plugin; 3] =
    [Plugin::InterPodAffinity, Plugin::PodTopologySpread, Plugin::VolumeRestrictions];

pub(super) struct Trial<'a> {
    snapshot: &'a Snapshot<'a>,
    profile: &'a Profile,
    pod: &'a Pod,
    checks: Vec<(Plugin, Check<'a>)>,
    /// These are the nominated Pods whose places this one must respect.
    nominated: Vec<&'a Pod>,
    /// A check counts Pods across the cluster, and so must be made anew if one of them moves.
    counts_pods: bool,
}

fn first_refusal(checks: &[(Plugin, Check)], info: &NodeInfo) -> Option<Failure> {
    for (plugin, check) in checks {
        let refusals = check(info);
        if !refusals.is_empty() {
            return Some(Failure { plugin: *plugin, refusals });
        }
    }
    None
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
        let mut nominated = nominated.to_vec();
        nominated.retain(|other| other.uid != pod.uid && other.spec.priority >= pod.spec.priority);
        let counts_pods = checks.iter().any(|(plugin, _)| COUNTING_PLUGINS.contains(plugin))
            || nominated.iter().any(|other| !other.spec.pod_affinity.is_empty());
        Ok(Self { snapshot, profile, pod, checks, nominated, counts_pods })
    }

    /// Tries the Node at this index with the given Pods, or else with its own. It must pass both
    /// with and without the Pods that are nominated for it, since they may yet go elsewhere.
    pub fn refusal(&self, index: usize, pods: Option<&[&'a Pod]>) -> Option<Failure> {
        let info = &self.snapshot.nodes[index];
        let is_for_this_node = |pod: &&Pod| pod.nominated_node == Some(info.node.name);
        let nominated: Vec<_> = self.nominated.iter().copied().filter(is_for_this_node).collect();
        if !nominated.is_empty() {
            let with_nominated = [pods.unwrap_or(&info.pods), &nominated].concat();
            if let Some(failure) = self.refusal_with(index, with_nominated) {
                return Some(failure);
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
