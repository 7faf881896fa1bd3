//! The one place that decides why something waits, at a moment of a run or in a snapshot.

mod cause;
mod claims;
mod disks;
mod objects;
mod pods;
mod scheduling;
mod workloads;

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

pub use cause::{
    Barred, Cause, ClaimFault, Deadline, Diagnosis, DiskHold, DiskWait, NoNode, Place, Protection,
    Subject, WorkloadWait,
};
use model::cluster::{Cluster, Name, Pod};
use model::scheduler::Snapshot;
use model::sim::{Clock, Condition, Key, Moment, State, Trace, Wait};
pub use scheduling::home;

/// A moment that can be asked why things wait. It costs nothing until it is asked.
pub struct Situation<'a> {
    pub trace: &'a Trace,
    pub moment: Moment,
    /// A snapshot has no history, and its scheduler must not see the objects that were inferred.
    snapshot: Option<&'a Cluster>,
    scheduler: OnceCell<Snapshot<'a>>,
    trials: RefCell<Vec<scheduling::Trial>>,
    running_clocks: OnceCell<Vec<&'a Clock>>,
    pods_by_node: OnceCell<HashMap<Name, Vec<&'a Rc<Pod>>>>,
}

impl<'a> Situation<'a> {
    pub fn at(trace: &'a Trace, moment: Moment) -> Self {
        Self {
            trace,
            moment,
            snapshot: None,
            scheduler: OnceCell::new(),
            trials: RefCell::default(),
            running_clocks: OnceCell::new(),
            pods_by_node: OnceCell::new(),
        }
    }

    /// `standstill` is the trace that `sim::standstill` makes of the cluster that was `read`.
    pub fn of_snapshot(standstill: &'a Trace, read: &'a Cluster) -> Self {
        Self { snapshot: Some(read), ..Self::at(standstill, Moment::default()) }
    }

    pub fn state(&self) -> &'a State {
        self.trace.state(self.moment)
    }

    pub fn cluster(&self) -> &'a Cluster {
        &self.state().cluster
    }

    /// Returns false while actors have yet to act at this very time, and may still start a clock.
    pub fn is_settled(&self) -> bool {
        self.trace.at(self.moment.time).state == self.moment.state
    }

    /// Diagnoses all that waits. The newest Pods come first, as they are the ones that people wait for.
    pub fn diagnose_all(&self) -> Vec<Diagnosis> {
        let mut all = self.diagnose_pods();
        all.extend(self.diagnose_objects());
        all
    }

    /// Diagnoses the Pods, and the Nodes and disks whose clocks no Pod waits for.
    pub fn diagnose_pods(&self) -> Vec<Diagnosis> {
        let mut pods: Vec<_> = self.cluster().pods.iter().collect();
        pods.sort_by_key(|pod| Reverse(pod.uid));
        let mut all: Vec<_> = pods.into_iter().filter_map(|pod| self.diagnose(pod)).collect();
        let others = self.nodes_and_disks(&all);
        all.extend(others);
        all
    }

    fn is_silent(&self, node: Name) -> bool {
        self.state().machine(&node).is_some_and(|machine| machine.condition != Condition::Up)
    }

    /// Lists the Pods that name a Node, finished ones too.
    pub fn pods_on(&self, node: Name) -> &[&'a Rc<Pod>] {
        let by_node = self.pods_by_node.get_or_init(|| {
            let mut by_node = HashMap::<_, Vec<_>>::new();
            for pod in self.cluster().pods.iter() {
                if let Some(node) = pod.node_name {
                    by_node.entry(node).or_default().push(pod);
                }
            }
            by_node
        });
        by_node.get(&node).map_or(&[], Vec::as_slice)
    }

    fn running_clocks(&self) -> impl Iterator<Item = &'a Clock> {
        let clocks = self.running_clocks.get_or_init(|| {
            self.trace.clocks.iter().filter(|clock| clock.runs_at(self.moment)).collect()
        });
        clocks.iter().copied()
    }

    fn clocks(&self, waits: &[Wait], key: Key) -> Vec<&'a Clock> {
        let is_wanted = |clock: &&Clock| waits.contains(&clock.wait) && clock.runs_at(self.moment);
        match key {
            Key::Pod(uid) => self.trace.clocks_of(uid).filter(is_wanted).collect(),
            _ => self
                .running_clocks()
                .filter(is_wanted)
                .filter(|it| it.about.concerns(key))
                .collect(),
        }
    }

    /// Whether such a clock runs, with a deadline or with none.
    fn runs(&self, wait: Wait, key: Key) -> bool {
        !self.clocks(&[wait], key).is_empty()
    }

    /// Returns the first deadline of such clocks.
    fn deadline(&self, waits: &[Wait], key: Key) -> Option<Deadline> {
        let clocks = self.clocks(waits, key).into_iter();
        clocks.filter_map(Deadline::of).min_by_key(|deadline| deadline.at)
    }
}
