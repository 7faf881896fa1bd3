//! Why the scheduler finds no Node for a Pod, in plain words. Each is the end of a template.

use model::cluster::{CPU, Kind, NOT_READY, Name, Pod, Reference, UNREACHABLE};
use model::scheduler::Refusal;
use model::sim::Moment;
use report::{Barred, ClaimFault, NoNode, Place};

use super::names::Names;
use super::prose::{code, name, some, text};
use super::sentence::{Statement, Statements};

pub fn why_claim(names: &Names, pod: &Pod, claim: Name, fault: ClaimFault) -> String {
    let subject = match fault {
        ClaimFault::Missing => format!("the claim {}", code(&claim)),
        _ => names.object(Reference::new(Kind::PersistentVolumeClaim, pod.namespace, claim)).words,
    };
    format!("{subject} {}", fault.predicate(|it| code(&it)))
}

pub fn why_no_node(pod: &Pod, no_node: &NoNode) -> String {
    if no_node.decision.verdicts.is_empty() {
        return "there are no Nodes".into();
    }
    let clauses = clauses(&no_node.barred);
    if no_node.is_tied {
        why_tied(pod, no_node, &clauses)
    } else if pod.spec.never_preempts {
        format!("{clauses}, and <it|they> may not preempt")
    } else if no_node.outranks_some {
        format!("{clauses}, and preempting would not help")
    } else {
        clauses
    }
}

fn why_tied(pod: &Pod, no_node: &NoNode, clauses: &str) -> String {
    let (disks, are) = if pod.spec.claims.len() > 1 {
        ("<its|their> disks", "<its|their> disks are")
    } else {
        ("<its disk|their disks>", "<its disk is|their disks are>")
    };
    let place = |(Place::Zone(place) | Place::Node(place)): &Place| name(place);
    let places = some(&Vec::from_iter(no_node.homes.iter().map(place)));
    match (&no_node.homes[..], no_node.barred.is_empty()) {
        ([], true) => format!("no Node can reach {disks}"),
        ([], false) => format!("{clauses}, and no other Node can reach {disks}"),
        ([Place::Zone(_)], true) => format!("{are} in {places}, which has no Node"),
        ([Place::Zone(_)], false) => format!("{are} in {places}, where {clauses}"),
        ([Place::Node(_)], true) => format!("{are} on {places}, which is not in the cluster"),
        ([Place::Node(_)], false) => format!("{are} on {places}, and {clauses}"),
        (_, true) => format!("{are} in {places}, and no Node can reach them all"),
        (_, false) => format!("{are} tied to {places}, and {clauses}"),
    }
}

/// Nodes that are refused for the same reason share a clause.
fn clauses(barred: &[Barred]) -> String {
    let mut clauses = Statements::default();
    for barred in barred {
        clauses.add(Moment::default(), Statement::new(clause(barred), name(&barred.node)));
    }
    let clauses: Vec<_> = clauses.into_sentences().into_iter().map(|it| it.text).collect();
    match &clauses[..] {
        [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
        _ => clauses.concat(),
    }
}

fn clause(barred: &Barred) -> String {
    let template = match barred.failure.first() {
        Refusal::Cordoned => "@ <is|are> cordoned",
        Refusal::Taint(taint) if [NOT_READY, UNREACHABLE].contains(&&*taint.key) => {
            "@ <is|are> NotReady"
        }
        Refusal::Taint(taint) => &format!("@ <has|have> the taint {}", code(&taint.key)),
        Refusal::NodeAffinity | Refusal::NotNamed => {
            "@ <does|do> not match the Node selector or affinity"
        }
        Refusal::HostPortInUse => "@ <has|have> the host port in use",
        Refusal::TooManyPods | Refusal::Insufficient { .. } => {
            let lacking: Vec<_> = barred.failure.refusals.iter().map(lacking).collect();
            &format!("@ <has|have> too little free {}", some(&lacking))
        }
        Refusal::InlineDiskInUse => "@ <has|have> a Pod that uses the same disk",
        Refusal::ReadWriteOncePodInUse => "another Pod has the ReadWriteOncePod claim",
        Refusal::VolumeLimit => "@ <has|have> no free slot for another disk",
        Refusal::VolumeElsewhere | Refusal::VolumeZone => "@ <is|are> outside the disk's zone",
        Refusal::VolumeMissing => "a claim is bound to a volume that does not exist",
        Refusal::NoVolumeToBind if barred.is_outside_class => {
            "the StorageClass allows no disk where @ <is|are>"
        }
        Refusal::NoVolumeToBind => "there is no free volume for the claim on @",
        Refusal::Spread => "@ would break the topology spread",
        Refusal::SpreadLabelMissing => "@ <lacks|lack> the label that the spread goes by",
        Refusal::PodAffinity => "Pod affinity rules out @",
        Refusal::PodAntiAffinity | Refusal::ExistingAntiAffinity => "anti-affinity rules out @",
        Refusal::Rejected(rejection) => {
            &format!("the scheduler says “{}”", text(&rejection.to_string()))
        }
    };
    template.into()
}

fn lacking(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Insufficient { resource, .. } if **resource == *CPU => "CPU".into(),
        Refusal::Insufficient { resource, .. } => text(resource),
        _ => "room for Pods".into(),
    }
}
