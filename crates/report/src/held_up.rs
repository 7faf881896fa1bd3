//! What waits besides Pods: commands, workloads, claims and namespaces.

use super::waits::{Stuck, finalizers};
use model::cluster::{
    Kind, Name, PersistentVolumeClaim, Pod, Reference, Rollout, Strategy, Workload,
};
use model::phrases::{list, plural};
use model::sim::{Key, Moment, Trace, Wait};

/// Each `name` has the kind before it, as in `Deployment web`.
pub fn held_up(trace: &Trace, moment: Moment) -> Vec<Stuck<'_>> {
    let cluster = &trace.state(moment).cluster;
    let stuck = |object: Reference, why, clock: Option<_>| Stuck {
        name: format!("{} {}", object.kind.name(), object.name).into(),
        namespace: object.namespace,
        why,
        clock,
        refusal: None,
        // With no clock of its own, it may yet be moved on by a Pod's.
        settled: clock.is_some(),
    };
    let mut all = Vec::new();
    for clock in trace.clocks.iter().filter(|it| it.wait == Wait::Eviction && it.runs_at(moment)) {
        let Some(pod) = &clock.about.pod else { continue };
        for budget in cluster.budgets.iter().filter(|it| it.selects(pod.namespace, &pod.labels)) {
            let (healthy, desired) =
                (plural(budget.status.healthy, "healthy Pod"), budget.status.desired);
            let why =
                format!("has refused to let {} go: it has {healthy} and needs {desired}", pod.name);
            let reference = budget.reference();
            all.push(stuck(reference, why, Some(clock).filter(|it| it.deadline.is_some())));
        }
    }
    let mut pods = cluster.pods_by_owner();
    for workload in
        Kind::WORKLOADS.iter().filter_map(|kind| cluster.workloads(*kind)).flat_map(|it| it.iter())
    {
        let reference = workload.reference();
        let why = match trace.running(Wait::Admission, Key::Object(reference), moment) {
            Some(_) => last_event(trace, moment, reference, true)
                .map(|it| format!("can't make its Pods: {it}")),
            None => workload_wait(workload, &pods.remove(&reference).unwrap_or_default()),
        };
        all.extend(why.map(|why| stuck(workload.owner.unwrap_or(reference), why, None)));
    }
    for claim in cluster.claims.iter().filter(|claim| claim.status() != "Bound") {
        let key = Key::Object(claim.reference());
        let clock =
            [Wait::Provision, Wait::Resync].iter().find_map(|it| trace.running(*it, key, moment));
        all.push(stuck(claim.reference(), claim_wait(trace, moment, claim), clock));
    }
    for volume in cluster.volumes.iter().filter(|volume| volume.terminating) {
        let why = match volume.claim_ref.filter(|_| volume.finalizers.is_empty()) {
            Some(claim) => format!(
                "is Terminating, and is kept while it is attached or bound to {}",
                claim.name
            ),
            None => format!("is Terminating, and is kept by {}", finalizers(&volume.finalizers)),
        };
        all.push(stuck(Reference::global(Kind::PersistentVolume, volume.name), why, None));
    }
    for namespace in cluster.namespaces.iter().filter(|namespace| namespace.terminating) {
        let why = "is Terminating, until everything in it has gone".into();
        all.push(stuck(Reference::global(Kind::Namespace, namespace.name), why, None));
    }
    all
}

fn last_event(trace: &Trace, moment: Moment, about: Reference, warning: bool) -> Option<&str> {
    let object = format!("{}/{}", about.kind.singular(), about.name);
    let mut past = trace.events.iter().filter(|event| event.at.state <= moment.state);
    let event = past.rfind(|it| {
        (it.warning || !warning) && it.namespace == about.namespace && it.object == object
    })?;
    Some(event.message.split(". ").next()?.trim_end_matches('.'))
}

fn claim_wait(trace: &Trace, moment: Moment, claim: &PersistentVolumeClaim) -> String {
    let users = trace.state(moment).cluster.users_of(claim);
    let users: Vec<_> = users.map(|pod| pod.name.to_string()).collect();
    match last_event(trace, moment, claim.reference(), false) {
        _ if claim.deleting && !users.is_empty() => {
            format!("is Terminating, and is still used by {}", list(&users))
        }
        _ if claim.deleting => {
            format!("is Terminating, and is kept by {}", finalizers(&claim.finalizers))
        }
        Some(event) => format!("is {} ({event})", claim.status()),
        None => format!("is {}", claim.status()),
    }
}

fn workload_wait(workload: &Workload, pods: &[&Pod]) -> Option<String> {
    if workload.terminating {
        return Some(format!(
            "is Terminating, and is kept by {}",
            finalizers(&workload.finalizers)
        ));
    }
    if workload.kind == Kind::StatefulSet {
        return stateful_set_wait(workload, pods);
    }
    let progress =
        workload.status.progress.filter(|it| it.old > 0 && it.stage != Rollout::Complete)?;
    let late = if progress.stage == Rollout::DeadlineExceeded {
        ", and its progress deadline has passed"
    } else {
        ""
    };
    let (old, new) = (plural(progress.old, "old Pod"), progress.updated);
    Some(format!(
        "is rolling out, with {old} and {new} new, until more of them are available{late}"
    ))
}

/// It has something left to do, and waits for the first replica that is not ready.
fn stateful_set_wait(set: &Workload, pods: &[&Pod]) -> Option<String> {
    let unready = pods.iter().filter(|pod| !pod.ready || pod.terminating);
    let awaited: Name = unready.min_by_key(|pod| set.ordinal_of(pod))?.name;
    let is_outdated = |pod: &&Pod| {
        let Strategy::Partitioned(partition) = set.strategy else { return false };
        set.ordinal_of(pod) >= Some(set.stateful.first_ordinal + partition.unwrap_or(0))
            && pod.labels.get(model::cluster::REVISION_HASH) != Some(&set.template.hash)
    };
    match pods.len() == set.replicas as usize {
        false => Some(format!(
            "has {} of {}, and waits for {awaited} before it goes on",
            pods.len(),
            plural(set.replicas, "Pod")
        )),
        true => {
            pods.iter().any(is_outdated).then(|| format!("updates no Pod until {awaited} is ready"))
        }
    }
}
