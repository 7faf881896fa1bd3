//! A Pod that waits for one of its claims, or that its volume ties to one place.

use super::Examination;
use super::changes::trial;
use super::finding::{Finding, Wait};
use crate::advice::{Fix, counted, some_of};
use crate::kinds::{Kind, Stage};
use crate::squashed::Squashed;
use model::cluster::{PersistentVolume, PersistentVolumeClaim, Pod};
use model::scheduler::volume_binding::reaches;

impl Examination<'_> {
    /// `fits` is whether the Pod has a Node, or some Node would take it.
    pub(super) fn waiting_for_claim(&self, pod: &Pod, fits: bool) -> Option<Finding> {
        let claims = &self.snapshot.cluster.claims;
        let mut own = pod.spec.claims.iter().filter_map(|name| claims.get_in(&pod.namespace, name));
        let (claim, (kind, what)) =
            own.find_map(|claim| Some((claim, self.trouble_of(claim, pod, fits)?)))?;
        let mut about = self.about(pod);
        (about.names.claim, about.names.volume) = (Some(claim.name), claim.volume_name);
        let wait = if pod.node_name.is_some() { Wait::Other } else { Wait::Scheduler };
        let cause = format!("Its claim {} {what}", claim.name);
        Some(Finding::guided(pod, wait, cause, kind.guide(&about)))
    }

    /// The kind, and the rest of a sentence that starts with the claim's name.
    fn trouble_of(
        &self,
        claim: &PersistentVolumeClaim,
        pod: &Pod,
        fits: bool,
    ) -> Option<(Kind, String)> {
        let cluster = self.snapshot.cluster;
        let under = |reason, words| Kind::under(reason, &Squashed::new(words));
        if claim.deleting {
            let volume = claim.volume_name.and_then(|name| self.inventory.facts.volumes.get(&name));
            let fate = match volume {
                Some(volume) if volume.is_retained => {
                    " Its volume is set to Retain, so the data stays."
                }
                Some(_) => " Its volume is not set to Retain, so the data will go with it.",
                None => "",
            };
            return Some((Kind::general("claim/Terminating"), format!("is being deleted.{fate}")));
        }
        if claim.lost {
            return Some((Kind::general("claim/Lost"), "has lost its volume.".into()));
        }
        if claim.volume_name.is_some() && (!claim.bind_pending || pod.node_name.is_some()) {
            return None;
        }
        let class = cluster.class_of(claim);
        let awaits_a_node =
            class.is_some_and(|it| it.waits_for_first_consumer) && claim.selected_node.is_none();
        if awaits_a_node && pod.node_name.is_some() {
            let what = "waits for the scheduler to choose a Node, which never happens: the Pod's \
                        nodeName bypasses the scheduler.";
            return Some((under("pod/BypassesScheduler", what)?, what.into()));
        }
        let event = self.cause_among_events(claim).filter(|_| fits || !awaits_a_node);
        let name = claim.wants.class;
        Some(match (event, claim.selected_node) {
            (Some((kind, message)), _) => {
                (kind, format!("has no volume. {}: {message}", kind.title))
            }
            _ if awaits_a_node => return None,
            _ if name.is_empty() => (
                under("FailedBinding", "no storage class is set")?,
                "has no volume, and no StorageClass to make one.".into(),
            ),
            _ if class.is_none() && !cluster.storage_classes.is_empty() => (
                under("ProvisioningFailed", "storageclass.storage.k8s.io \"")?,
                format!("has no volume, and its StorageClass, {name}, doesn't exist."),
            ),
            (None, Some(node)) => (
                Kind::general("claim/Pending"),
                format!("waits for the provisioner to make its volume, for {node}."),
            ),
            (None, None) => (Kind::general("claim/Pending"), "has no volume yet.".into()),
        })
    }

    /// The latest that is a cause, or else the one that tells most. That it waits for its Pod is none.
    fn cause_among_events(&self, claim: &PersistentVolumeClaim) -> Option<(Kind, &str)> {
        let latest_first = self.inventory.events_of(claim).rev();
        let known = latest_first.filter_map(|event| {
            Some((Kind::of(Some(&event.reason), &Squashed::new(&event.message))?, &*event.message))
        });
        let causes = known
            .filter(|(kind, _)| kind.stage == Stage::Claim && kind.name != "waits-for-consumer");
        causes.min_by_key(|(kind, _)| (!kind.follows.is_empty()).then_some(*kind))
    }

    /// A sentence on the first of the Pod's volumes that not every Node reaches, and the fix if none does.
    pub(super) fn whereabouts(&self, pod: &Pod) -> Option<(String, Option<Fix>)> {
        let nodes = &self.snapshot.nodes;
        self.snapshot.cluster.volumes_of(pod).into_iter().find_map(|volume| {
            let place = place_of(volume)?;
            let near: Vec<_> = nodes
                .iter()
                .filter(|info| reaches(volume, info.node))
                .map(|info| info.node.name)
                .collect();
            match near.len() {
                all if all == nodes.len() => None,
                0 => {
                    let action = format!(
                        "Add a Node {place}, or bring one back. No Node elsewhere can help."
                    );
                    let fix = Fix {
                        trial: trial::add_node_for(self.snapshot.cluster, volume),
                        ..Fix::new(action)
                    };
                    Some((format!("Its disk is {place}, and there is no Node there."), Some(fix)))
                }
                count => {
                    let (count, names) = (counted(count, "Node"), some_of(near));
                    Some((format!("Its disk is {place}, which leaves {count}: {names}."), None))
                }
            }
        })
    }
}

/// As in `in zone eu-1a`.
fn place_of(volume: &PersistentVolume) -> Option<String> {
    let rules = || volume.node_affinity.iter().flatten().flat_map(|term| &term.match_expressions);
    let rule = rules().find(|rule| rule.key.ends_with("zone")).or_else(|| rules().next())?;
    let values = rules().filter(|other| other.key == rule.key).flat_map(|rule| &rule.values);
    Some(match rule.key.ends_with("zone") {
        true => format!("in zone {}", some_of(values)),
        false => format!("where {} is {}", rule.key, some_of(values)),
    })
}
