//! A Pod that waits for one of its claims.

use model::cluster::{Name, PersistentVolumeClaim, Pod};
use report::ClaimFault;

use super::Examiner;
use super::status::most_telling;
use crate::diagnosis::finding::{Finding, WaitingFor};
use crate::kinds::{ProblemKind, Stage};

/// Returns `None` for a claim that is not there, since a snapshot may only have left it out.
pub fn examine(examiner: &Examiner, pod: &Pod, claim: Name, fault: ClaimFault) -> Option<Finding> {
    let claim = examiner.inventory.cluster.claims.get_in(&pod.namespace, &claim)?;
    let has_classes = !examiner.inventory.cluster.storage_classes.is_empty();
    let mut kind = ProblemKind::of_claim_fault(fault);
    let predicate = match fault {
        ClaimFault::Missing => return None,
        ClaimFault::Terminating => being_deleted(examiner, claim),
        ClaimFault::Lost => "has lost its volume.".into(),
        ClaimFault::NoConsumer => "waits for the scheduler to choose a Node, which never happens: \
                                   the Pod's nodeName bypasses the scheduler."
            .into(),
        _ if let Some((of_event, predicate)) = from_events(examiner, claim) => {
            kind = of_event;
            predicate
        }
        ClaimFault::NoDefaultClass | ClaimFault::DefaultClassDue | ClaimFault::NoClass => {
            "has no volume, and no StorageClass to make one.".into()
        }
        ClaimFault::UnknownClass(class) if has_classes => {
            format!("has no volume, and its StorageClass, {class}, doesn't exist.")
        }
        ClaimFault::Provisioning { node: Some(node) } => {
            format!("waits for the provisioner to make its volume, for {node}.")
        }
        // A snapshot with no classes at all may only have left this one out.
        ClaimFault::UnknownClass(_) | ClaimFault::Provisioning { node: None } => {
            kind = ProblemKind::ClaimPending;
            "has no volume yet.".into()
        }
        ClaimFault::NamedVolume { .. }
        | ClaimFault::NoProvisioner
        | ClaimFault::ProvisionerDown(_)
        | ClaimFault::Selector => format!("{}.", fault.predicate(|it| it.to_string())),
    };
    Some(of_claim(examiner, pod, claim, kind, &predicate))
}

/// A provisioner that fails sends the Pod back to the scheduler, so only the claim's Events show
/// why a Pod that fits has no Node.
pub fn failed_provisioning(examiner: &Examiner, pod: &Pod) -> Option<Finding> {
    let claims = &examiner.inventory.cluster.claims;
    for name in &pod.spec.claims {
        if let Some(claim) = claims.get_in(&pod.namespace, name)
            && !claim.is_bound()
            && let Some((kind, predicate)) = from_events(examiner, claim)
        {
            return Some(of_claim(examiner, pod, claim, kind, &predicate));
        }
    }
    None
}

fn of_claim(
    examiner: &Examiner,
    pod: &Pod,
    claim: &PersistentVolumeClaim,
    kind: ProblemKind,
    predicate: &str,
) -> Finding {
    let mut about = examiner.examination.about(pod);
    about.names.claim = Some(claim.name);
    about.names.volume = claim.volume_name;
    let wait = if pod.node_name.is_some() { WaitingFor::Other } else { WaitingFor::Scheduler };
    Finding::guided(pod, wait, format!("Its claim {} {predicate}", claim.name), kind.guide(&about))
}

fn being_deleted(examiner: &Examiner, claim: &PersistentVolumeClaim) -> String {
    let volume = claim.volume_name.and_then(|name| examiner.inventory.facts.volumes.get(&name));
    let data = match volume {
        Some(volume) if volume.is_retained => " Its volume is set to Retain, so the data stays.",
        Some(_) => " Its volume is not set to Retain, so the data will go with it.",
        None => "",
    };
    format!("is being deleted.{data}")
}

/// Returns the cause that the claim's Events give. A wait for its Pod does not count as one.
fn from_events(
    examiner: &Examiner,
    claim: &PersistentVolumeClaim,
) -> Option<(ProblemKind, String)> {
    let is_cause = |kind: ProblemKind| {
        kind.stage() == Stage::Claim
            && !matches!(kind, ProblemKind::WaitsForScheduling | ProblemKind::WaitsForConsumer)
    };
    let (kind, event) = most_telling(examiner.inventory.events_of(claim).rev(), is_cause)?;
    Some((kind, format!("has no volume. {}: {}", kind.title(), event.message)))
}
