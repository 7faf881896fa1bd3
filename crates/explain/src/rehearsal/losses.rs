//! The data that the commands delete, doom or put at risk.

use std::collections::BTreeSet;
use std::rc::Rc;

use model::cluster::{Cluster, Kind, Name, PersistentVolume, PersistentVolumeClaim, Pod};
use model::sim::{Change, Trace, What};

use super::affected::{Effect, Outcome};
use super::caveats::listed;
use super::start_of;
use crate::pod::full_name;

/// Returns a sentence for each kind of loss. `alone` is the run with no command, if anything
/// happens in it, and `snapshot` has the objects that are known and not inferred.
pub(super) fn losses(
    trace: &Trace,
    alone: Option<&Trace>,
    effects: &[Effect],
    snapshot: &Cluster,
) -> Vec<String> {
    // What would be lost with no command is not the commands' doing.
    let caused = |find: &dyn Fn(&Trace) -> BTreeSet<String>| {
        let anyway = alone.map(find).unwrap_or_default();
        Vec::from_iter(find(trace).difference(&anyway).cloned())
    };
    let is_known = |volume: &PersistentVolume| snapshot.volumes.get(&volume.name).is_some();
    let is_erased = |volume: &PersistentVolume| volume.deleted_on_release && is_known(volume);
    let erased = caused(&|run| given_up(run, &is_erased));
    let in_doubt = caused(&|run| given_up(run, &|volume| !is_known(volume)));
    // Where the volume is deleted too, the first two sentences have said so.
    let parted =
        if erased.is_empty() && in_doubt.is_empty() { caused(&parted) } else { Vec::new() };
    let gone = effects.iter().filter(|effect| effect.outcome == Outcome::Gone);
    let gone = gone.map(|effect| full_name(effect.lineage.first())).collect();
    let losses = [
        (
            "The volumes of these claims are deleted, with their data, once nothing holds them",
            erased,
        ),
        (
            "These claims are deleted, and the snapshot lacks their volumes, which may go with \
             them",
            in_doubt,
        ),
        (
            "These Pods lose the volume that they have, now or when they are next replaced, and \
             come back without its data",
            parted,
        ),
        (
            "All that these namespaces hold is deleted, with what no snapshot shows, such as \
             Secrets",
            caused(&namespaces),
        ),
        (
            "A disk is pulled from a machine that may still be writing to it, which can corrupt it",
            caused(&torn_away),
        ),
        (
            "These are taken out of the API while they may still run, so two Pods can have one \
             identity and its data",
            caused(&doubled),
        ),
        ("These have no controller, and are gone for good", gone),
        ("These lose what their emptyDir volumes hold", emptied(trace, effects)),
    ];
    let sentence = |(loss, names)| Some(format!("{loss}: {}.", listed::<String>(names)?));
    losses.into_iter().filter_map(sentence).collect()
}

/// Lists the Pods with an emptyDir that were staying at the start, and are not in the end.
fn emptied(trace: &Trace, effects: &[Effect]) -> Vec<String> {
    let stays = |moment, pod: &Pod| {
        trace.state(moment).cluster.current(pod).is_some_and(|pod| !pod.terminating)
    };
    let mut all = Vec::new();
    for pod in effects.iter().map(|effect| effect.lineage.first()) {
        if pod.spec.has_empty_dir && stays(start_of(trace), pod) && !stays(trace.end(), pod) {
            all.push(full_name(pod));
        }
    }
    all
}

fn changes(trace: &Trace, what: What) -> impl Iterator<Item = &Change> {
    let since = start_of(trace).state;
    trace.changes.iter().filter(move |change| change.what == what && change.at.state > since)
}

/// Returns whether a claim is being deleted, or will be with an owner that is.
fn is_leaving(cluster: &Cluster, claim: &PersistentVolumeClaim) -> bool {
    let Some(owner) = claim.owner else { return claim.terminating };
    let pod = cluster.pods.get_in(&owner.namespace, &owner.name);
    claim.terminating
        || owner.kind == Kind::Pod && pod.is_some_and(|pod| pod.terminating)
        || cluster.workload(owner).is_some_and(|workload| workload.terminating)
}

/// Returns the volume as it is in the end, or else as it last was, if nothing is to keep it then.
fn if_given_up<'a>(trace: &'a Trace, name: &Name) -> Option<&'a PersistentVolume> {
    let end = &trace.state(trace.end()).cluster;
    let Some(volume) = end.volumes.get(name) else {
        let last = trace.states.iter().rev().find_map(|state| state.cluster.volumes.get(name));
        return last.map(|volume| &**volume);
    };
    let is_unclaimed = volume.claim_ref.is_some_and(|claim_ref| {
        let claim = end.claims.get_in(&claim_ref.namespace, &claim_ref.name);
        claim_ref.uid.is_some()
            && claim.is_none_or(|it| !volume.is_reserved_for(it) || is_leaving(end, it))
    });
    if volume.terminating || is_unclaimed { Some(volume) } else { None }
}

/// Names the claims of the volumes that `counts` picks, if they are newly given up in the end.
fn given_up(trace: &Trace, counts: &dyn Fn(&PersistentVolume) -> bool) -> BTreeSet<String> {
    let start = &trace.state(start_of(trace)).cluster;
    let was_doomed = |volume: &PersistentVolume| {
        let claim = volume.claim_ref.map(|it| start.claims.get_in(&it.namespace, &it.name));
        let is_unclaimed = claim.is_some_and(|claim| claim.is_none_or(|it| it.terminating));
        // A claim that is being deleted keeps its data for as long as a Pod holds it.
        let remains = trace.state(trace.end()).cluster.volumes.get(&volume.name).is_some();
        counts(volume) && (is_unclaimed || volume.terminating) && remains
    };
    let kept = start.volumes.iter().filter(|volume| !was_doomed(volume));
    let lost = kept.filter_map(|volume| if_given_up(trace, &volume.name)).filter(|it| counts(it));
    let label = |volume: &PersistentVolume| match volume.claim_ref {
        Some(claim) => format!("{}/{}", claim.namespace, claim.name),
        None => volume.name.to_string(),
    };
    lost.map(label).collect()
}

/// Lists the Pods that are there in the end, and whose claim is no longer sure of its volume.
fn parted(trace: &Trace) -> BTreeSet<String> {
    let start = &trace.state(start_of(trace)).cluster;
    let end = &trace.state(trace.end()).cluster;
    let lasting_volume = |cluster: &Cluster, pod: &Pod, claim: &Name| {
        let claim = cluster.claims.get_in(&pod.namespace, claim).filter(|it| !it.terminating)?;
        cluster.volumes.get(&claim.volume_name?).filter(|it| !it.terminating).map(|it| it.name)
    };
    let is_parted = |pod: &&Rc<Pod>| {
        pod.spec.named_claims().any(|claim| {
            let had = lasting_volume(start, pod, claim);
            had.is_some() && had != lasting_volume(end, pod, claim)
        })
    };
    end.pods
        .iter()
        .filter(|pod| pod.is_active())
        .filter(is_parted)
        .map(|pod| full_name(pod))
        .collect()
}

fn namespaces(trace: &Trace) -> BTreeSet<String> {
    let deleted = changes(trace, What::Terminating).filter_map(|change| change.about.object);
    deleted.filter(|it| it.kind == Kind::Namespace).map(|it| it.name.to_string()).collect()
}

fn torn_away(trace: &Trace) -> BTreeSet<String> {
    let writers = changes(trace, What::DataAtRisk).filter_map(|change| change.about.pod.as_ref());
    writers.map(|pod| full_name(pod)).collect()
}

/// A StatefulSet promises one Pod for each name, and can keep that only while the object stays
/// until its containers have stopped.
fn doubled(trace: &Trace) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for change in changes(trace, What::PodGone) {
        let Some(pod) = &change.about.pod else { continue };
        let machine = pod.node_name.and_then(|node| trace.state(change.at).machine(&node));
        let mut local = machine.iter().flat_map(|machine| &machine.pods);
        let is_stateful = pod.owner.is_some_and(|owner| owner.kind == Kind::StatefulSet);
        if is_stateful && local.any(|it| it.running && it.pod.uid == pod.uid) {
            all.insert(full_name(pod));
        }
    }
    all
}
