//! What becomes of each Pod that the commands touch.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use model::cluster::{Cluster, Kind, Name, Pod, Time};
use model::sim::{Condition, Trace, What};
use report::{Lineage, downtime, lineages};
use serde::Serialize;

use super::{seconds, start_of};
use crate::advice::Fix;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It or its replacement does not serve in the end, or its controller makes none.
    Stuck,
    /// A drain can't evict it.
    Blocked,
    /// It has gone, and has no controller.
    Gone,
    /// It has gone, and its controller is not modelled.
    Unknown,
    /// A new Pod serves in its place.
    Replaced,
    /// The same Pod serves, after a time in which it did not.
    Recovered,
    Added,
    /// Its controller no longer wants it.
    Removed,
}

#[derive(Serialize)]
pub struct Affected {
    pub namespace: &'static str,
    pub name: &'static str,
    pub owner: Option<&'static str>,
    pub outcome: Outcome,
    /// The name of the last Pod to take its place.
    pub replacement: Option<&'static str>,
    pub from: Option<&'static str>,
    pub to: Option<&'static str>,
    /// For how many seconds neither it nor a replacement served. `None` if none does in the end.
    pub down: Option<f64>,
    /// Whether it has a replacement, and stays Terminating itself.
    pub lingers: bool,
    pub newly_stuck: bool,
    pub cause: Option<String>,
    /// The scheduler's or the kubelet's own words.
    pub message: Option<String>,
    /// The smallest first.
    pub fixes: Vec<Fix>,
}

pub(super) struct Fate {
    pub lineage: Lineage,
    pub outcome: Outcome,
    /// The last of the lineage as it is in the end, unless it has gone.
    pub last: Option<Rc<Pod>>,
    /// An earlier one that is still there.
    pub lingering: Option<Rc<Pod>>,
    down: Option<Time>,
    is_new: bool,
    newly_stuck: bool,
}

impl Fate {
    fn node(&self) -> Option<Name> {
        self.last.as_ref()?.node_name
    }

    fn is_stuck(&self) -> bool {
        self.outcome == Outcome::Stuck || self.lingering.is_some()
    }

    /// With no cause yet.
    pub fn row(&self) -> Affected {
        let first = self.lineage.first();
        Affected {
            namespace: first.namespace.as_str(),
            name: first.name.as_str(),
            owner: first.workload().map(|owner| owner.name.as_str()),
            outcome: self.outcome,
            replacement: self
                .last
                .as_ref()
                .filter(|last| last.uid != first.uid)
                .map(|last| last.name.as_str()),
            from: first.node_name.filter(|_| !self.is_new).map(Name::as_str),
            to: self.node().map(Name::as_str),
            down: self.down.filter(|_| !self.is_new).map(seconds),
            lingers: self.lingering.is_some(),
            newly_stuck: self.newly_stuck,
            cause: None,
            message: None,
            fixes: Vec::new(),
        }
    }
}

/// Whether its controller lacks a Pod that would take its place.
fn is_missed(cluster: &Cluster, pod: &Pod) -> bool {
    let workload = pod.workload().and_then(|it| cluster.workload(it));
    let Some(workload) =
        workload.or_else(|| cluster.workload(pod.owner?)).filter(|it| !it.terminating)
    else {
        return false;
    };
    if workload.kind == Kind::StatefulSet {
        let index =
            workload.ordinal_of(pod).and_then(|it| it.checked_sub(workload.stateful.first_ordinal));
        return index.is_some_and(|index| index < workload.replicas);
    }
    let peers = cluster
        .pods
        .within(&pod.namespace)
        .iter()
        .filter(|it| it.is_active() && workload.selector.matches(&it.labels));
    (peers.count() as u32) < workload.replicas
}

fn all_fates(trace: &Trace) -> Vec<Fate> {
    let since = start_of(trace);
    let (start, end) = (trace.state(since), trace.state(trace.end()));
    let budgeted = trace
        .changes
        .iter()
        .filter(|it| it.what == What::EvictionRefused)
        .flat_map(|it| &it.about.pod);
    let refused = trace.commands.iter().flat_map(|it| &it.refused).map(|(pod, _)| pod);
    let mut others: Vec<_> = budgeted.chain(refused).cloned().collect();
    let refused: BTreeSet<_> = others.iter().map(|pod| pod.uid).collect();
    let failures = trace.changes.iter().filter(|it| What::FAILURES.contains(&it.what));
    let failed: BTreeSet<_> = failures.filter_map(|it| it.about.node).collect();
    others.extend(
        start
            .cluster
            .pods
            .iter()
            .filter(|pod| pod.node_name.is_some_and(|it| failed.contains(&it)))
            .cloned(),
    );
    let fate = |lineage: Lineage| {
        let (first, last) = (lineage.first(), end.cluster.current(lineage.last()).cloned());
        let is_new = start.cluster.current(first).is_none();
        let down = downtime(trace, since, &lineage.0);
        // A DaemonSet's Pod and a static one are part of their Node, and nothing waits for them.
        let is_part_of_node =
            first.owner.is_some_and(|it| matches!(it.kind, Kind::DaemonSet | Kind::Node));
        let machine = first.node_name.and_then(|node| end.machine(&node));
        if is_part_of_node && machine.is_some_and(|it| it.condition != Condition::Up) {
            return None;
        }
        let outcome = match (&last, lineage.last().owner.map(|owner| owner.kind)) {
            (Some(pod), _) if refused.contains(&pod.uid) && !pod.terminating => Outcome::Blocked,
            (None, _) if first.is_finished() => return None,
            (Some(pod), _) if pod.is_finished() && !pod.terminating => return None,
            (Some(pod), _) if !end.serves(pod) => Outcome::Stuck,
            (Some(_), _) if is_new => Outcome::Added,
            (Some(_), _) if lineage.0.len() > 1 => Outcome::Replaced,
            (Some(_), _) if down == Some(Time::ZERO) && start.serves(first) => return None,
            (Some(_), _) => Outcome::Recovered,
            (None, _) if is_missed(&end.cluster, lineage.last()) => Outcome::Stuck,
            (None, _) if is_new => return None,
            (None, _) if first.terminating => Outcome::Removed,
            (None, None) => Outcome::Gone,
            (None, Some(Kind::Other)) => Outcome::Unknown,
            (None, Some(_)) => Outcome::Removed,
        };
        let earlier = &lineage.0[..lineage.0.len() - 1];
        let lingering = earlier
            .iter()
            .find_map(|pod| end.cluster.current(pod))
            .filter(|pod| pod.terminating)
            .cloned();
        Some(Fate { lineage, outcome, last, lingering, down, is_new, newly_stuck: false })
    };
    lineages(trace, since, &others).into_iter().filter_map(fate).collect()
}

/// `alone` is the run with no command, if anything happens in it. The worst come first.
pub(super) fn fates(trace: &Trace, alone: Option<&Trace>) -> Vec<Fate> {
    let key = |fate: &Fate| fate.lineage.first().reference();
    let anyway: BTreeMap<_, _> =
        alone.map(all_fates).into_iter().flatten().map(|it| (key(&it), it)).collect();
    let (start, mut fates) = (trace.state(start_of(trace)), all_fates(trace));
    fates.retain_mut(|fate| {
        let (first, other) = (fate.lineage.first(), anyway.get(&key(fate)));
        let (was_stuck, had_node) = match other {
            Some(other) => (other.is_stuck(), other.node().is_some()),
            None => (!fate.is_new && !start.serves(first), first.node_name.is_some()),
        };
        let is_worse = had_node && fate.node().is_none()
            || other
                .is_some_and(|it| it.outcome != Outcome::Stuck && fate.outcome == Outcome::Stuck);
        let is_held = fate
            .lingering
            .as_ref()
            .or(fate.last.as_ref())
            .is_some_and(|pod| pod.terminating && !first.terminating);
        fate.newly_stuck =
            fate.is_stuck() && (!was_stuck || is_worse || is_held && other.is_none());
        let gist = |it: &Fate| (it.outcome, it.node(), it.lingering.is_some(), it.down.is_some());
        other.is_none_or(|other| gist(other) != gist(fate))
    });
    fates.sort_by_key(|fate| (!fate.newly_stuck, fate.outcome, key(fate)));
    fates
}

/// The retries and deadlines that come later change nothing.
pub(super) fn last_change(trace: &Trace) -> Time {
    let idle = [What::PodUnschedulable, What::ProgressDeadlineExceeded];
    trace.changes.iter().rfind(|it| !idle.contains(&it.what)).map_or(Time::ZERO, |it| it.at.time)
}
