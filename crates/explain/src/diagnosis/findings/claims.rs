//! A Pod that waits for one of its claims.

use model::cluster::{Name, PersistentVolumeClaim, Pod};
use report::ClaimFault;

use super::Findings;
use super::status::most_telling;
use crate::diagnosis::finding::{Finding, Wait};
use crate::kinds::{Kind, Stage};
use crate::squashed::Squashed;

/// Returns `None` for a claim that is not there, since a snapshot may only have left it out.
pub fn finding(findings: &Findings, pod: &Pod, claim: Name, fault: ClaimFault) -> Option<Finding> {
    let claim = findings.inventory.cluster.claims.get_in(&pod.namespace, &claim)?;
    let under = |reason, words| Kind::under(reason, &Squashed::new(words));
    let has_classes = !findings.inventory.cluster.storage_classes.is_empty();
    let (kind, predicate) = match fault {
        ClaimFault::Missing => return None,
        ClaimFault::Terminating => {
            (Kind::general("claim/Terminating"), being_deleted(findings, claim))
        }
        ClaimFault::Lost => (Kind::general("claim/Lost"), "has lost its volume.".into()),
        ClaimFault::NoConsumer => {
            let words = "waits for the scheduler to choose a Node, which never happens: the Pod's \
                         nodeName bypasses the scheduler.";
            (under("pod/BypassesScheduler", words)?, words.into())
        }
        _ if let Some(found) = from_events(findings, claim) => found,
        ClaimFault::NoDefaultClass | ClaimFault::DefaultClassDue | ClaimFault::NoClass => (
            under("FailedBinding", "no storage class is set")?,
            "has no volume, and no StorageClass to make one.".into(),
        ),
        ClaimFault::UnknownClass(class) if has_classes => (
            under("ProvisioningFailed", "storageclass.storage.k8s.io \"")?,
            format!("has no volume, and its StorageClass, {class}, doesn't exist."),
        ),
        ClaimFault::Provisioning { node: Some(node) } => (
            Kind::general("claim/Pending"),
            format!("waits for the provisioner to make its volume, for {node}."),
        ),
        ClaimFault::UnknownClass(_) | ClaimFault::Provisioning { node: None } => {
            (Kind::general("claim/Pending"), "has no volume yet.".into())
        }
        ClaimFault::NamedVolume(_)
        | ClaimFault::NoProvisioner
        | ClaimFault::ProvisionerDown(_)
        | ClaimFault::Selector => {
            (Kind::general("claim/Pending"), format!("{}.", fault.predicate(|it| it.to_string())))
        }
    };
    Some(of_claim(findings, pod, claim, kind, &predicate))
}

/// A provisioner that fails sends the Pod back to the scheduler, so only the claim's Events show
/// why a Pod that fits has no Node.
pub fn failed_provisioning(findings: &Findings, pod: &Pod) -> Option<Finding> {
    let claims = &findings.inventory.cluster.claims;
    let own = pod.spec.claims.iter().filter_map(|name| claims.get_in(&pod.namespace, name));
    own.filter(|claim| !claim.is_bound()).find_map(|claim| {
        let (kind, predicate) = from_events(findings, claim)?;
        Some(of_claim(findings, pod, claim, kind, &predicate))
    })
}

fn of_claim(
    findings: &Findings,
    pod: &Pod,
    claim: &PersistentVolumeClaim,
    kind: Kind,
    predicate: &str,
) -> Finding {
    let mut about = findings.examination.about(pod);
    about.names.claim = Some(claim.name);
    about.names.volume = claim.volume_name;
    let wait = if pod.node_name.is_some() { Wait::Other } else { Wait::Scheduler };
    Finding::guided(pod, wait, format!("Its claim {} {predicate}", claim.name), kind.guide(&about))
}

fn being_deleted(findings: &Findings, claim: &PersistentVolumeClaim) -> String {
    let data = match claim.volume_name.and_then(|name| findings.inventory.facts.volumes.get(&name))
    {
        Some(volume) if volume.is_retained => " Its volume is set to Retain, so the data stays.",
        Some(_) => " Its volume is not set to Retain, so the data will go with it.",
        None => "",
    };
    format!("is being deleted.{data}")
}

/// That a claim waits for its Pod is no cause.
fn from_events(findings: &Findings, claim: &PersistentVolumeClaim) -> Option<(Kind, String)> {
    let is_cause = |kind: Kind| kind.stage == Stage::Claim && kind.name != "waits-for-consumer";
    let (kind, event) = most_telling(findings.inventory.events_of(claim).rev(), is_cause)?;
    Some((kind, format!("has no volume. {}: {}", kind.title, event.message)))
}
