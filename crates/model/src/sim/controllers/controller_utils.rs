//! What the workload controllers have in common (`pkg/controller/controller_utils.go`,
//! `controller_ref_manager.go` and `history/controller_history.go`).

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::cluster::syntax::LONGEST_LABEL;
use crate::cluster::{Kind, Meta, Name, Pod, REVISION_HASH, Reference, Template, Time, Workload};
use crate::sim::{About, ApiError, CreateRefusal, Key, StatusReason, Wait, What, World};

/// The controller manager makes 20 requests a second. Without some such limit, a Pod that is
/// deleted as soon as it is made would stop time.
const PASSES_PER_SECOND: u32 = 20;
const REAL_HASH_LETTERS: usize = 10;

#[derive(Default)]
pub struct Memory {
    /// By namespace and name, how many names have been made from it.
    names_made: BTreeMap<(Name, Name), usize>,
    /// When each workload last made Pods, and in how many passes at that very time.
    bursts: BTreeMap<Reference, (Time, u32)>,
}

/// The workloads of one kind that need another look: those that changed or whose Pods did, and
/// those with a clock.
pub fn work_queue(world: &World, kind: Kind) -> BTreeSet<Reference> {
    let Some((all, seen)) = world.cluster.workloads(kind).zip(world.seen().workloads(kind)) else {
        return BTreeSet::new();
    };
    if world.has_changed(Kind::PriorityClass) {
        return all.iter().map(|workload| workload.reference()).collect();
    }
    if all.is_empty() && seen.is_empty() {
        return BTreeSet::new();
    }
    let mut queue: BTreeSet<_> = all.touched_since(seen).map(|it| it.reference()).collect();
    for pod in world.touched_pods() {
        queue.extend(pod.owner);
        // An orphan may be adopted, or may have held a name that a StatefulSet needs.
        if pod.owner.is_none() {
            let concerned = all.within(&pod.namespace).iter().filter(|workload| {
                workload.selector.matches(&pod.labels) || workload.ordinal_of(pod).is_some()
            });
            queue.extend(concerned.map(|workload| workload.reference()));
        }
    }
    queue.extend(world.timed().filter_map(|about| about.object));
    queue.retain(|reference| reference.kind == kind);
    queue
}

/// `ClaimPods`: lets go of the Pods that no longer match, adopts the orphans that do, and returns
/// those that it then has.
pub fn claim_pods(world: &mut World, workload: &Workload) -> Vec<Rc<Pod>> {
    let (own, mut claimed) = (Some(workload.reference()), Vec::new());
    for pod in world.claimable_pods(workload.reference()).iter() {
        let matches = workload.selector.matches(&pod.labels)
            && (workload.kind != Kind::StatefulSet || workload.ordinal_of(pod).is_some());
        match (pod.owner.is_some(), matches) {
            (true, true) => claimed.push(pod.clone()),
            _ if workload.terminating => {}
            (true, false) => drop(world.update_pod(pod, |pod| pod.owner = None)),
            (false, true) if !pod.terminating => {
                claimed.push(world.update_pod(pod, |pod| pod.owner = own));
            }
            (false, _) => {}
        }
    }
    claimed
}

/// `IsPodAvailable`: ready, and for `minReadySeconds` or longer.
pub fn is_available(world: &mut World, workload: &Workload, pod: &Rc<Pod>) -> bool {
    let at = pod.ready_since + workload.min_ready;
    let about = || About { object: Some(workload.reference()), ..About::pod(pod) };
    pod.ready
        && pod.is_active()
        && (workload.min_ready == Time::ZERO || world.has_reached(Wait::MinReady, &about(), at))
}

/// A template that comes back is not a new revision: it takes the next number.
pub fn record_revision(world: &mut World, workload: &Rc<Workload>) -> Rc<Workload> {
    let latest = workload.status.history.last();
    if latest.is_some_and(|(_, template)| template.hash == workload.template.hash) {
        return workload.clone();
    }
    let number = latest.map_or(1, |(number, _)| number + 1);
    world.update_workload(workload, |new| {
        new.status.history.retain(|(_, template)| template.hash != workload.template.hash);
        new.status.history.push((number, workload.template.clone()));
    })
}

/// `truncateHistory`, for a StatefulSet or a DaemonSet. A revision that a Pod has is never dropped.
pub fn truncate_history(world: &mut World, workload: &Rc<Workload>) -> Rc<Workload> {
    let history = &workload.status.history;
    if history.len() <= workload.history_limit as usize + 1 {
        return workload.clone();
    }
    let mut live: BTreeSet<_> =
        world.pods_of(workload.reference()).iter().filter_map(|pod| revision_of(pod)).collect();
    live.insert(workload.template.hash);
    live.extend(workload.status.current.as_ref().map(|template| template.hash));
    let unused = history.iter().map(|(_, it)| it.hash).filter(|hash| !live.contains(hash));
    let surplus: Vec<_> = unused.rev().skip(workload.history_limit as usize).collect();
    world.update_workload(workload, |new| {
        new.status.history.retain(|(_, template)| !surplus.contains(&template.hash));
    })
}

pub fn revision_of(pod: &Pod) -> Option<Name> {
    pod.labels.get(REVISION_HASH).map(Name::from)
}

/// `GetPodFromTemplate`.
pub fn pod_from_template(workload: &Workload, template: &Template, name: Name) -> Pod {
    let mut labels = template.labels.clone();
    if workload.kind != Kind::ReplicaSet {
        labels.set(REVISION_HASH, &template.hash);
    }
    Pod {
        meta: Meta {
            namespace: workload.namespace,
            name,
            labels,
            owner: Some(workload.reference()),
            finalizers: template.finalizers.clone(),
            ..Meta::default()
        },
        spec: template.spec.clone(),
        ..Pod::default()
    }
}

/// web-a, web-b and so on, where a real name ends in a hash and five random letters.
pub fn generate_name(world: &World, workload: &Workload) -> Name {
    let (namespace, stem) = name_stem(workload);
    let made = world.controllers.names_made.get(&(namespace, stem)).copied().unwrap_or(0);
    let name = |index: usize| match (char::from(b'a' + (index % 26) as u8), index / 26) {
        (letter, 0) => format!("{stem}-{letter}"),
        (letter, round) => format!("{stem}-{letter}{round}"),
    };
    // One of these is free, as there are more of them than Pods.
    let mut names = (made..=made + world.cluster.pods.len()).map(name);
    names
        .find(|name| world.cluster.pods.get_in(&namespace, name).is_none())
        .unwrap_or_default()
        .into()
}

fn name_stem(workload: &Workload) -> (Name, Name) {
    (workload.namespace, workload.owner.map_or(workload.name, |deployment| deployment.name))
}

/// A real StatefulSet labels its Pods with its own name and a hash, which can be too long together.
fn check_revision_label(workload: &Workload, pod: &Pod) -> Result<(), ApiError> {
    let length = workload.name.len() + "-".len() + REAL_HASH_LETTERS;
    if workload.kind == Kind::StatefulSet && length > LONGEST_LABEL {
        let reason = StatusReason::InvalidValue {
            field: "metadata.labels",
            value: format!("{}-{:0>REAL_HASH_LETTERS$}", workload.name, workload.template.hash),
            rule: format!("must be no more than {LONGEST_LABEL} characters"),
        };
        return Err(ApiError { object: pod.reference(), reason });
    }
    Ok(())
}

/// `None` if the Pod is refused, for which the workload gets one warning, or must wait its turn.
pub fn create_pod(
    world: &mut World,
    workload: &Workload,
    pod: Pod,
    cause: Option<usize>,
) -> Option<Rc<Pod>> {
    let (reference, name) = (workload.reference(), pod.name);
    let about = About::object(reference);
    // The API server refuses it, and the controllers know better than to report that.
    if world.cluster.is_namespace_terminating(&workload.namespace) {
        return None;
    }
    let (last, passes) = world.controllers.bursts.get(&reference).copied().unwrap_or_default();
    let passes = if last == world.now { passes } else { 0 };
    let made_earlier = world.latest(&[What::PodCreated], Key::Object(reference));
    let is_new_pass =
        made_earlier.is_none_or(|index| world.trace.changes[index].at != world.moment());
    if is_new_pass && passes >= PASSES_PER_SECOND {
        world.wait_until(Wait::Throttle, &about, last + Time::seconds(1));
        return None;
    }
    let created = match world.cluster.pods.get_in(&pod.namespace, &name) {
        Some(_) => Err(ApiError { object: pod.reference(), reason: StatusReason::AlreadyExists }),
        None => check_revision_label(workload, &pod).and_then(|()| world.create_pod(pod, cause)),
    };
    let in_set = format!("create Pod {name} in StatefulSet {}", workload.name);
    let is_stateful = workload.kind == Kind::StatefulSet;
    match created {
        Ok(pod) => {
            world
                .controllers
                .bursts
                .insert(reference, (world.now, passes + u32::from(is_new_pass)));
            *world.controllers.names_made.entry(name_stem(workload)).or_default() += 1;
            let message = if is_stateful {
                format!("{in_set} successful")
            } else {
                format!("Created pod: {name}")
            };
            world.event(reference, "SuccessfulCreate", message);
            Some(pod)
        }
        Err(mut error) => {
            if !is_stateful {
                // The API server has yet to generate the rest of the name.
                error.object.name = format!("{}-", workload.name).into();
            }
            if world.starts_waiting(Wait::Admission, &about) {
                let message = if is_stateful {
                    format!("{in_set} failed error: {error}")
                } else {
                    format!("Error creating: {error}")
                };
                world.warn(reference, "FailedCreate", message);
            }
            let refusal = CreateRefusal { at: world.moment(), workload: reference, error };
            let earlier = world.trace.create_refusals.iter().rfind(|it| it.workload == reference);
            if earlier.is_none_or(|earlier| earlier.error != refusal.error) {
                world.trace.create_refusals.push(refusal);
            }
            None
        }
    }
}

pub fn delete_pod(world: &mut World, workload: &Workload, pod: &Rc<Pod>) {
    world.delete_pod(pod, last_edit(world, workload));
    let message = match workload.kind {
        Kind::StatefulSet => {
            format!("delete Pod {} in StatefulSet {} successful", pod.name, workload.name)
        }
        _ => format!("Deleted pod: {}", pod.name),
    };
    world.event(workload.reference(), "SuccessfulDelete", message);
}

/// The user's last change to a workload, or to its Deployment.
pub fn last_edit(world: &World, workload: &Workload) -> Option<usize> {
    let edited = workload.owner.unwrap_or(workload.reference());
    let edits = [What::Created, What::Updated, What::TemplateChanged];
    world.latest(&edits, Key::Object(edited))
}
