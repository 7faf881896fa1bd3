//! `pkg/controller/daemon/daemon_controller.go`, `update.go` and `util/daemonset_util.go`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::controller_utils::{
    claim_pods, create_pod, delete_pod, generate_name, is_available, last_edit, pod_from_template,
    record_revision, revision_of, truncate_history, work_queue,
};
use crate::cluster::{
    Effect, Kind, Meta, NOT_READY, Name, Node, NodeSelectorTerm, Pod, Requirement, Strategy,
    Toleration, UNREACHABLE, UNSCHEDULABLE, Workload,
};
use crate::scheduler::node_affinity;
use crate::sim::World;

pub fn sync(world: &mut World) {
    let mut queue = work_queue(world, Kind::DaemonSet);
    if world.has_changed(Kind::Node) {
        queue.extend(world.cluster.daemon_sets.iter().map(|set| set.reference()));
    }
    for reference in queue {
        if let Some(set) = world.cluster.workload(reference).cloned().filter(|set| !set.terminating)
        {
            let set = record_revision(world, &set);
            let set = truncate_history(world, &set);
            manage(world, &set);
        }
    }
}

/// A Pod of the template, with the tolerations that keep it on a Node in trouble.
fn new_pod(set: &Workload) -> Pod {
    let mut pod = pod_from_template(set, &set.template, set.name);
    let spec = Rc::make_mut(&mut pod.spec);
    let lasting = [NOT_READY, UNREACHABLE].map(|key| Toleration::no_execute(key, None));
    let keys = [
        "node.kubernetes.io/disk-pressure",
        "node.kubernetes.io/memory-pressure",
        "node.kubernetes.io/pid-pressure",
        UNSCHEDULABLE,
    ];
    let network = spec.host_network.then_some("node.kubernetes.io/network-unavailable");
    let no_schedule = keys.into_iter().chain(network).map(|key| Toleration {
        effect: Some(Effect::NoSchedule),
        ..Toleration::no_execute(key, None)
    });
    for added in lasting.into_iter().chain(no_schedule) {
        let is_same = |own: &&mut Toleration| {
            (own.key, own.value, own.effect) == (added.key, added.value, added.effect)
        };
        match spec.tolerations.iter_mut().find(is_same) {
            Some(own) => *own = added,
            None => spec.tolerations.push(added),
        }
    }
    pod
}

/// `NodeShouldRunDaemonPod`: whether a Pod should be made for the Node, and whether one that is
/// there may stay.
fn should_run(pod: &Pod, node: &Node) -> (bool, bool) {
    let fits = pod.spec.node_name.is_none_or(|name| name == node.name)
        && node_affinity::matches(pod, node);
    let bars =
        |effect| node.taints.iter().any(|taint| taint.effect == effect && !pod.tolerates(taint));
    let may_stay = fits && !bars(Effect::NoExecute);
    (may_stay && !bars(Effect::NoSchedule), may_stay)
}

/// The scheduler places the Pod, but its affinity leaves it only the one Node.
fn create_on(world: &mut World, set: &Workload, pod: &Pod, node: Name) {
    let mut pod =
        Pod { meta: Meta { name: generate_name(world, set), ..pod.meta.clone() }, ..pod.clone() };
    let match_fields = vec![Requirement::is("metadata.name", &node)];
    Rc::make_mut(&mut pod.spec).required_node_affinity =
        Some(vec![NodeSelectorTerm { match_expressions: Vec::new(), match_fields }]);
    create_pod(world, set, pod, last_edit(world, set));
}

/// The Node that a DaemonSet's Pod is on, or was made for.
pub fn target_node(pod: &Pod) -> Option<Name> {
    let terms = pod.spec.required_node_affinity.iter().flatten();
    pod.node_name
        .or_else(|| terms.flat_map(|term| &term.match_fields).next()?.values.first().copied())
}

/// A Node that should have a Pod or has any, with its active ones of the present template and of an
/// older.
struct Place {
    node: Name,
    should_run: bool,
    new: Option<Rc<Pod>>,
    old: Option<Rc<Pod>>,
}

fn manage(world: &mut World, set: &Workload) {
    let mut by_node = BTreeMap::<_, Vec<_>>::new();
    for pod in claim_pods(world, set).into_iter().filter(|it| !(it.terminating && it.is_finished()))
    {
        by_node.entry(target_node(&pod)).or_default().push(pod);
    }
    let (model, mut places) = (new_pod(set), Vec::new());
    for node in world.cluster.nodes.clone().iter() {
        let mut pods = by_node.remove(&Some(node.name)).unwrap_or_default();
        let (should_run, may_stay) = should_run(&model, node);
        // Even a Terminating Pod holds the place.
        if should_run && pods.is_empty() {
            create_on(world, set, &model, node.name);
        }
        pods.sort_by_key(|pod| (pod.node_name.is_none(), pod.uid));
        let has_pods = !pods.is_empty();
        let mut place = Place { node: node.name, should_run, new: None, old: None };
        for pod in pods.into_iter().filter(|pod| !pod.terminating) {
            let is_new = revision_of(&pod) == Some(set.template.hash);
            let seat = if is_new { &mut place.new } else { &mut place.old };
            if may_stay && !pod.is_finished() && seat.is_none() {
                *seat = Some(pod);
            } else {
                delete_pod(world, set, &pod);
            }
        }
        if should_run || has_pods {
            places.push(place);
        }
    }
    // Those of a missing Node that were bound are left to PodGC.
    for pod in by_node.values().flatten().filter(|pod| pod.node_name.is_none() && !pod.terminating)
    {
        delete_pod(world, set, pod);
    }
    if let Strategy::RollingUpdate { max_surge, max_unavailable } = set.strategy {
        let wanted = places.iter().filter(|place| place.should_run).count() as u32;
        match max_surge.rounded_up(wanted) {
            0 => roll_in_place(world, set, &places, max_unavailable.rounded_up(wanted).max(1)),
            surge => roll_with_surge(world, set, &model, &places, surge),
        }
    }
}

/// An old Pod that is not available is replaced at once, and the others as the limit allows.
fn roll_in_place(world: &mut World, set: &Workload, places: &[Place], max_unavailable: u32) {
    let (mut unavailable, mut candidates) = (0, Vec::new());
    for place in places {
        match (&place.new, &place.old) {
            (Some(new), None) if is_available(world, set, new) => continue,
            (None, Some(old)) if is_available(world, set, old) => {
                candidates.push(old);
                continue;
            }
            (_, Some(old)) => delete_pod(world, set, old),
            (_, None) => {}
        }
        unavailable += 1;
    }
    for old in candidates.into_iter().take(max_unavailable.saturating_sub(unavailable) as usize) {
        delete_pod(world, set, old);
    }
}

/// The new Pod starts beside the old one, which goes when the new one is available.
fn roll_with_surge(
    world: &mut World,
    set: &Workload,
    model: &Pod,
    places: &[Place],
    max_surge: u32,
) {
    let mut surging = 0;
    let mut available = 0_usize;
    let mut candidates = Vec::new();
    let mut unwanted = Vec::new();
    for Place { node, should_run, new, old } in places {
        let is_new_available = new.as_ref().is_some_and(|pod| is_available(world, set, pod));
        let is_old_available = old.as_ref().is_some_and(|pod| is_available(world, set, pod));
        available += usize::from(is_new_available || is_old_available);
        let Some(old) = old else { continue };
        match new {
            Some(_) if !old.ready || is_new_available => delete_pod(world, set, old),
            Some(_) => surging += 1,
            None if *should_run && is_old_available => candidates.push(*node),
            None if *should_run => create_on(world, set, model, *node),
            None if is_old_available => unwanted.push(old),
            None => delete_pod(world, set, old),
        }
    }
    // A Pod on a Node that is no longer wanted stays until the others are enough without it.
    let wanted = places.iter().filter(|place| place.should_run).count();
    for old in unwanted.into_iter().take(available.saturating_sub(wanted)) {
        delete_pod(world, set, old);
    }
    for node in candidates.into_iter().take(max_surge.saturating_sub(surging) as usize) {
        create_on(world, set, model, node);
    }
}
