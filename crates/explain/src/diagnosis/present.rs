//! The clocks that run in a snapshot. The model is started from it, and stopped before time passes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Examination;
use import::snapshot::owners::put_workloads;
use import::time::Instant;
use model::cluster::{Cluster, Name, Pod, Time, Uid};
use model::sim::{Config, Scenario, Wait, What, simulate};

pub(super) struct Present {
    deadlines: BTreeMap<(Wait, Uid), Option<Instant>>,
    /// By volume and Node.
    unmounts: BTreeSet<(Name, Name)>,
}

impl Present {
    pub fn runs(&self, wait: Wait, pod: &Pod) -> bool {
        self.deadlines.contains_key(&(wait, pod.uid))
    }

    /// By its Node's taints. `None` is never.
    pub fn evicted_at(&self, pod: &Pod) -> Option<Instant> {
        *self.deadlines.get(&(Wait::Toleration, pod.uid))?
    }

    /// Whether a volume that no Pod there wants is kept on a Node until its kubelet lets go.
    pub fn awaits_unmount(&self, volume: Name, node: Name) -> bool {
        self.unmounts.contains(&(volume, node))
    }
}

/// Less what would only make and place Pods, which starts no clock that a diagnosis gives.
fn placed_only(mut cluster: Cluster) -> Cluster {
    let placed = cluster.pods.iter().filter(|pod| pod.node_name.is_some());
    cluster.pods =
        Vec::from_iter(placed.map(|pod| Rc::new(Pod { owner: None, ..Pod::clone(pod) }))).into();
    put_workloads(&mut cluster, &[]);
    Cluster { budgets: Default::default(), namespaces: Default::default(), ..cluster }
}

impl Examination<'_> {
    pub(crate) fn scenario(&self, cluster: Cluster) -> Scenario {
        let config = Config { version: self.snapshot.version, ..Config::default() };
        let mut scenario = Scenario::running(config, cluster, Time::ZERO);
        // A trace may grow to about the size of the snapshot's own text.
        scenario.limits.work += 1000 * scenario.cluster.pods.len();
        scenario
    }

    pub(super) fn present(&self) -> &Present {
        self.present.get_or_init(|| {
            // A clock that the snapshot shows has started, even if it is read as of an earlier time.
            let zero = self.now.max(self.inventory.facts.newest.unwrap_or(self.now));
            let mut scenario = self.scenario(placed_only(self.inventory.objects_at(zero)));
            scenario.limits.horizon = Time::ZERO;
            let trace = simulate(&scenario);
            let (mut deadlines, mut unmounts) = (BTreeMap::new(), BTreeSet::new());
            for clock in &trace.clocks {
                let deadline = clock.deadline.map(|at| zero.after(at));
                deadlines.extend(clock.about.uid().map(|uid| ((clock.wait, uid), deadline)));
                if clock.wait == Wait::ForceDetach {
                    unmounts.extend(clock.about.volume.zip(clock.about.node));
                }
            }
            // A Pod with no toleration is evicted at once, with no clock.
            for change in trace.changes.iter().filter(|it| it.what == What::PodTerminating) {
                if let Some(uid) = change.about.uid() {
                    deadlines.entry((Wait::Toleration, uid)).or_insert(Some(zero));
                }
            }
            Present { deadlines, unmounts }
        })
    }
}
