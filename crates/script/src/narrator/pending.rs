//! Why the scheduler found no Node for a Pod, in plain words.

use super::prose::{Facts, code, name, object, some, text};
use model::cluster::{Cluster, HOSTNAME, Name, Node, PersistentVolume, Pod, ZONE};
use model::scheduler::volume_binding::reaches;
use model::scheduler::{Decision, Refusal};
use model::sim::Moment;

/// The end of a sentence, as a template for the Pod and those like it.
pub fn why(cluster: &Cluster, pod: &Pod, decision: &Decision) -> String {
    if let Some(why) = pod.spec.claims.iter().find_map(|claim| unusable(cluster, pod, claim)) {
        return why;
    }
    let volumes = cluster.volumes_of(pod);
    let is_reached = |node: &Node| volumes.iter().all(|volume| reaches(volume, node));
    let (mut clauses, mut is_tied) = (Facts::default(), cluster.nodes.is_empty());
    for verdict in &decision.verdicts {
        let Some((node, (filter, refusal))) =
            cluster.nodes.get(&verdict.node).zip(verdict.refused.as_ref())
        else {
            continue;
        };
        // Whatever else is wrong with a Node, it is no use if the disk can't get there.
        match is_reached(node) {
            true => clauses.add(
                Moment::default(),
                clause(cluster, pod, node, filter, refusal),
                name(&node.name),
            ),
            false => is_tied = true,
        }
    }
    let clauses: Vec<_> = clauses.into_lines().into_iter().map(|line| line.text).collect();
    let joined = match &clauses[..] {
        [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
        _ => clauses.concat(),
    };
    let mut homes: Vec<_> = volumes.iter().filter_map(|volume| home(volume)).collect();
    homes.dedup();
    let disks =
        if volumes.len() > 1 { "<its|their> disks are" } else { "<its disk is|their disks are>" };
    let outranks_some = cluster
        .pods
        .iter()
        .any(|it| it.node_name.is_some() && it.spec.priority < pod.spec.priority);
    match (&homes[..], joined.is_empty()) {
        _ if cluster.nodes.is_empty() => "there are no Nodes".into(),
        _ if !is_tied && pod.spec.never_preempts => {
            format!("{joined}, and <it|they> may not preempt")
        }
        _ if !is_tied && outranks_some => format!("{joined}, and preempting would not help"),
        _ if !is_tied => joined,
        ([], true) => "no Node can reach <its disk|their disks>".into(),
        ([], false) => format!("{joined}, and no other Node can reach <its disk|their disks>"),
        ([(true, zone)], true) => format!("{disks} in {zone}, which has no Node"),
        ([(true, zone)], false) => format!("{disks} in {zone}, where {joined}"),
        ([(false, node)], true) => format!("{disks} on {node}, which is not in the cluster"),
        ([(false, node)], false) if joined.starts_with(node) => {
            format!("{disks} on {node}, which{}", &joined[node.len()..])
        }
        (_, false) => format!("{disks} tied to {}, and {joined}", places(&homes)),
        (_, true) => format!("{disks} in {}, and no Node can reach them all", places(&homes)),
    }
}

fn places(homes: &[(bool, String)]) -> String {
    some(&homes.iter().map(|(_, place)| place.clone()).collect::<Vec<_>>())
}

/// Whether a volume is tied to a zone, as against a Node, and which that is.
pub fn home(volume: &PersistentVolume) -> Option<(bool, String)> {
    let [term] = &volume.node_affinity.as_ref()?[..] else { return None };
    let [rule] = &term.match_expressions[..] else { return None };
    let [place] = &rule.values[..] else { return None };
    let is_zone = *rule.key == *ZONE;
    (is_zone || *rule.key == *HOSTNAME).then(|| (is_zone, name(place)))
}

fn unusable(cluster: &Cluster, pod: &Pod, claim: &Name) -> Option<String> {
    let Some(claim) = cluster.claims.get_in(&pod.namespace, claim) else {
        return Some(format!("the claim {} does not exist", code(claim)));
    };
    let why = match cluster.class_of(claim) {
        _ if claim.deleting => "is being deleted".into(),
        _ if claim.lost => "has lost its volume".into(),
        _ if claim.is_bound() => return None,
        _ if claim.volume_name.is_some() => "is not bound to the volume that it names".into(),
        Some(class) if class.waits_for_first_consumer => return None,
        Some(_) => "has no volume yet".into(),
        None if claim.takes_default_class && cluster.default_class().is_some() => {
            "has yet to be given the default StorageClass".into()
        }
        None if claim.takes_default_class => {
            "names no StorageClass, and there is no default".into()
        }
        None if claim.wants.class.is_empty() => "has no class, and no volume fits it".into(),
        None => {
            format!("names the StorageClass {}, which does not exist", code(&claim.wants.class))
        }
    };
    Some(format!("{} {why}", object(claim.reference())))
}

fn is_outside_class(cluster: &Cluster, pod: &Pod, node: &Node) -> bool {
    let claims = pod.spec.claims.iter().filter_map(|it| cluster.claims.get_in(&pod.namespace, it));
    let mut classes = claims.filter(|it| !it.is_bound()).filter_map(|it| cluster.class_of(it));
    classes.any(|class| {
        let terms = &class.allowed_topologies;
        !terms.is_empty() && !terms.iter().any(|term| term.matches(node))
    })
}

/// A template for the Nodes that one filter refused.
fn clause(cluster: &Cluster, pod: &Pod, node: &Node, filter: &str, refusal: &Refusal) -> String {
    let is_taken = |reason: &String| reason.contains("ReadWriteOncePod");
    match filter {
        "NodeUnschedulable" => "@ <is|are> cordoned".into(),
        "TaintToleration" if !node.ready => "@ <is|are> NotReady".into(),
        "TaintToleration" => match node.own_taints().find(|taint| !pod.tolerates(taint)) {
            Some(taint) => format!("@ <has|have> the taint {}", code(&taint.key)),
            None => "@ <is|are> tainted".into(),
        },
        "NodeAffinity" => "@ <does|do> not match the Node selector or affinity".into(),
        "NodePorts" => "@ <has|have> the host port in use".into(),
        "NodeResourcesFit" => {
            let lacking = |reason: &String| match reason.strip_prefix("Insufficient ") {
                Some("cpu") => "CPU".into(),
                Some(resource) => text(resource),
                None => "room for Pods".into(),
            };
            let lacking: Vec<_> = refusal.reasons.iter().map(lacking).collect();
            format!("@ <has|have> too little free {}", some(&lacking))
        }
        "NodeVolumeLimits" => "@ <has|have> no free slot for another disk".into(),
        "VolumeRestrictions" if refusal.reasons.iter().any(is_taken) => {
            "another Pod has the ReadWriteOncePod claim".into()
        }
        "VolumeRestrictions" => "@ <has|have> a Pod that uses the same disk".into(),
        "VolumeBinding" if is_outside_class(cluster, pod, node) => {
            "the StorageClass allows no disk where @ <is|are>".into()
        }
        "VolumeBinding" => "there is no free volume for the claim on @".into(),
        "VolumeZone" => "@ <is|are> outside the disk's zone".into(),
        "PodTopologySpread" if refusal.resolvable => "@ would break the topology spread".into(),
        "PodTopologySpread" => "@ <lacks|lack> the label that the spread goes by".into(),
        "InterPodAffinity" if refusal.resolvable => "anti-affinity rules out @".into(),
        "InterPodAffinity" => "Pod affinity rules out @".into(),
        other => format!("the filter {} rules out @", code(other)),
    }
}
