//! Which Pod took the place of which, and for how long none of them served.

use std::collections::BTreeMap;
use std::rc::Rc;

use model::cluster::{Kind, Name, Pod, Reference, Time, Uid};
use model::sim::{Moment, State, Trace, What, target_node};

/// A Pod and its replacements, in order. It is never empty.
pub struct Lineage(pub Vec<Rc<Pod>>);

impl Lineage {
    pub fn first(&self) -> &Rc<Pod> {
        &self.0[0]
    }

    pub fn last(&self) -> &Rc<Pod> {
        &self.0[self.0.len() - 1]
    }
}

/// With the indexes of the changes that made it and that ended its service.
struct Life {
    pod: Rc<Pod>,
    made: Option<usize>,
    left: Option<usize>,
}

/// Pods can replace each other only if they have this in common.
fn seat(pod: &Pod) -> Option<(Reference, Option<Name>)> {
    let workload = pod.workload()?;
    Some(match workload.kind {
        Kind::StatefulSet => (workload, Some(pod.name)),
        Kind::DaemonSet => (workload, target_node(pod)),
        _ => (workload, None),
    })
}

/// Of every Pod that changed after a moment, and of some others.
pub fn lineages(trace: &Trace, since: Moment, others: &[Rc<Pod>]) -> Vec<Lineage> {
    let (start, end) = (&trace.state(since).cluster, &trace.state(trace.end()).cluster);
    let mut lives = BTreeMap::new();
    let life = |pod: &Rc<Pod>| {
        let pod = start.current(pod).unwrap_or(pod).clone();
        // Any other that was Terminating has had its replacement.
        let has_seat = seat(&pod).is_some_and(|(_, place)| place.is_some());
        Life { left: (pod.terminating && has_seat).then_some(0), made: None, pod }
    };
    for (index, change) in
        trace.changes.iter().enumerate().filter(|(_, it)| it.at.state > since.state)
    {
        let Some(pod) = change.about.pod.as_ref().filter(|_| change.what != What::PodUnschedulable)
        else {
            continue;
        };
        let life = lives.entry(pod.uid).or_insert_with(|| life(pod));
        match change.what {
            What::PodCreated => life.made = Some(index),
            What::PodTerminating | What::PodFailed => life.left = life.left.or(Some(index)),
            _ => {}
        }
    }
    for pod in end.pods.touched_since(&start.pods).chain(others) {
        lives.entry(pod.uid).or_insert_with(|| life(pod));
    }
    let next = successors(&lives);
    let replacements: std::collections::BTreeSet<_> = next.values().collect();
    let follow = |uid: &Uid| {
        let uids = std::iter::successors(Some(uid), |uid| next.get(uid));
        Lineage(uids.map(|uid| lives[uid].pod.clone()).collect())
    };
    lives.keys().filter(|uid| !replacements.contains(uid)).map(follow).collect()
}

/// Each Pod that leaves takes the first new one that came after it, or that surged ahead of it.
fn successors(lives: &BTreeMap<Uid, Life>) -> BTreeMap<Uid, Uid> {
    let mut new: BTreeMap<_, Vec<&Life>> = BTreeMap::new();
    for life in lives.values().filter(|life| life.made.is_some()) {
        new.entry(seat(&life.pod)).or_default().push(life);
    }
    let mut leaving: Vec<_> =
        lives.values().filter(|life| life.left.is_some() && life.pod.owner.is_some()).collect();
    leaving.sort_by_key(|life| life.left);
    let successor = |old: &Life| {
        let free = new.get_mut(&seat(&old.pod))?;
        let index = free.iter().position(|it| {
            let is_other_revision = it.pod.owner != old.pod.owner
                || it.pod.owner.is_some_and(|it| it.kind == Kind::DaemonSet);
            let surged = is_other_revision
                && it.made > old.made
                && it.left.is_none_or(|left| Some(left) > old.left);
            it.made > old.left || surged
        })?;
        Some((old.pod.uid, free.remove(index).pod.uid))
    };
    leaving.into_iter().filter_map(successor).collect()
}

fn any_serves(state: &State, pods: &[Rc<Pod>]) -> bool {
    pods.iter().any(|pod| state.cluster.current(pod).is_some_and(|pod| state.serves(pod)))
}

/// For how long after a moment none of these Pods served. `None` if none does in the end.
pub fn downtime(trace: &Trace, since: Moment, pods: &[Rc<Pod>]) -> Option<Time> {
    let lasting = trace.states[since.state..].windows(2).filter(|pair| pair[0].time < pair[1].time);
    let down = lasting.filter(|pair| !any_serves(&pair[0], pods));
    any_serves(trace.state(trace.end()), pods)
        .then(|| down.fold(Time::ZERO, |sum, pair| sum + pair[1].time - pair[0].time))
}
