//! `volumebinding/volume_binding.go` and `binder.go`, v1.34.

use super::{ClusterEvent, Filter, Plugin, PreFilter, Refusal, Rejection, Snapshot};
use crate::cluster::{
    Cluster, NO_PROVISIONER, Name, Node, NodeSelectorTerm, PersistentVolume, PersistentVolumeClaim,
    Pod, StorageClass,
};

pub(super) static FILTER: Filter = Filter {
    plugin: Plugin::VolumeBinding,
    pre_filter,
    requeue_on: &[
        ClusterEvent::NodeAdded,
        ClusterEvent::NodeUpdated,
        ClusterEvent::ClaimAdded,
        ClusterEvent::ClaimUpdated,
        ClusterEvent::StorageChanged,
    ],
};

/// Upstream shows the terms only the Node's labels, so any `matchFields` passes.
pub fn reaches(volume: &PersistentVolume, node: &Node) -> bool {
    let matches = |term: &NodeSelectorTerm| {
        !term.is_empty()
            && term.match_expressions.iter().all(|rule| rule.accepts(node.labels.get(&rule.key)))
    };
    volume.node_affinity.as_ref().is_none_or(|terms| terms.iter().any(matches))
}

fn pre_filter<'a>(snapshot: &'a Snapshot, pod: &'a Pod) -> PreFilter<'a> {
    let cluster = snapshot.cluster;
    let claims = pod.spec.claims.iter().map(|name| usable_claim(cluster, pod, *name));
    let claims = match claims.collect::<Result<Vec<_>, _>>() {
        Ok(claims) if claims.is_empty() => return PreFilter::Skip,
        Ok(claims) => claims,
        Err(reason) => return PreFilter::Reject(reason),
    };
    let (mut bound, mut unbound) = (Vec::new(), Vec::new());
    for claim in claims {
        match (&claim.volume_name, cluster.class_of(claim)) {
            (Some(volume), _) if !claim.bind_pending => bound.push(cluster.volumes.get(volume)),
            (None, Some(class)) if class.waits_for_first_consumer => {
                unbound.push(Unbound::new(cluster, claim, class));
            }
            _ => return PreFilter::Reject(Rejection::UnboundImmediateClaim),
        }
    }
    unbound.sort_by_key(|unbound| unbound.claim.wants.bytes);
    PreFilter::Check(Box::new(move |info| {
        let conflict = bound.iter().find_map(|volume| match volume {
            Some(volume) if reaches(volume, info.node) => None,
            Some(_) => Some(Refusal::VolumeElsewhere),
            None => Some(Refusal::VolumeMissing),
        });
        let mut refusals = Vec::from_iter(conflict);
        if match_claims(&unbound, info.node).is_none() {
            refusals.push(Refusal::NoVolumeToBind);
        }
        refusals
    }))
}

fn usable_claim<'a>(
    cluster: &'a Cluster,
    pod: &Pod,
    name: Name,
) -> Result<&'a PersistentVolumeClaim, Rejection> {
    let is_ephemeral = pod.spec.ephemeral_claims.contains(&name);
    match cluster.claims.get_in(&pod.namespace, &name) {
        None if is_ephemeral => Err(Rejection::EphemeralClaimNotFound(name)),
        None => Err(Rejection::ClaimNotFound(name)),
        Some(claim) if claim.lost => {
            Err(Rejection::ClaimLost { claim: name, volume: claim.volume_name.unwrap_or_default() })
        }
        Some(claim) if claim.terminating => Err(Rejection::ClaimTerminating(name)),
        Some(claim) if is_ephemeral && claim.controller != Some(pod.uid) => {
            Err(Rejection::ClaimOfAnotherPod {
                namespace: pod.namespace,
                claim: name,
                pod: pod.name,
            })
        }
        Some(claim) => Ok(claim),
    }
}

/// A claim that waits for its first consumer.
struct Unbound<'a> {
    claim: &'a PersistentVolumeClaim,
    class: &'a StorageClass,
    /// The volumes that would do on a Node that they reach, the smallest first.
    candidates: Vec<&'a PersistentVolume>,
}

impl<'a> Unbound<'a> {
    /// `FindMatchingVolume` in `component-helpers/storage/volume/pv_helpers.go`.
    fn new(
        cluster: &'a Cluster,
        claim: &'a PersistentVolumeClaim,
        class: &'a StorageClass,
    ) -> Self {
        let volumes = cluster.volumes.iter().map(|volume| &**volume);
        let is_reserved = |volume: &&PersistentVolume| {
            volume.is_reserved_for(claim)
                && volume.is_big_enough_for(claim)
                && volume.offers.class == claim.wants.class
        };
        let mut candidates = match volumes.clone().find(is_reserved) {
            _ if claim.selected_node.is_some() => Vec::new(),
            Some(reserved) => vec![reserved],
            None => volumes.filter(|volume| volume.is_free_for(claim)).collect(),
        };
        candidates.sort_by_key(|volume| volume.offers.bytes);
        Self { claim, class, candidates }
    }

    fn can_provision(&self, node: &Node) -> bool {
        let topologies = &self.class.allowed_topologies;
        *self.class.provisioner != *NO_PROVISIONER
            && self.claim.selected_node.as_ref().is_none_or(|selected| *selected == node.name)
            && (topologies.is_empty() || topologies.iter().any(|term| term.matches(node)))
    }
}

/// A claim, and the volume that it takes. With none, it has one made.
pub type Match<'a> = (&'a PersistentVolumeClaim, Option<&'a PersistentVolume>);

/// Each claim takes a volume that no earlier one took, or else has one made.
fn match_claims<'a>(claims: &[Unbound<'a>], node: &Node) -> Option<Vec<Match<'a>>> {
    let mut matches: Vec<Match> = Vec::new();
    for unbound in claims {
        let is_taken =
            |name| matches.iter().any(|(_, own)| own.is_some_and(|own| own.name == name));
        let mut candidates = unbound.candidates.iter().copied();
        let found = candidates.find(|volume| !is_taken(volume.name) && reaches(volume, node));
        if found.is_none() && !unbound.can_provision(node) {
            return None;
        }
        matches.push((unbound.claim, found));
    }
    Some(matches)
}

/// `AssumePodVolumes`: what becomes of a Pod's unbound claims, on a Node that passed the filter.
pub fn assume_pod_volumes<'a>(cluster: &'a Cluster, pod: &Pod, node: &Node) -> Vec<Match<'a>> {
    let claims = pod.spec.claims.iter().filter_map(|c| cluster.claims.get_in(&pod.namespace, c));
    let mut unbound: Vec<_> = claims
        .filter(|claim| claim.volume_name.is_none())
        .filter_map(|claim| Some(Unbound::new(cluster, claim, cluster.class_of(claim)?)))
        .collect();
    unbound.sort_by_key(|unbound| unbound.claim.wants.bytes);
    match_claims(&unbound, node).unwrap_or_default()
}
