//! The part of a cluster that a rehearsal involves, small enough to play as a scenario.

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::{Cluster, Kind, Name, Pod, Reference, ZONE};

/// Well within a scenario's limits, so that the file is quick to read and leaves room for moves.
const MOST_NODES: usize = 40;
const MOST_PODS: usize = 200;
/// So that a Pod which has no Node has some to be refused by.
const FEWEST_NODES: usize = 6;

pub(super) struct Part<'a> {
    cluster: &'a Cluster,
    pub nodes: BTreeSet<Name>,
    pub pods: BTreeMap<Reference, &'a Pod>,
}

impl<'a> Part<'a> {
    /// Each Pod that is `involved` comes with the Node that it goes to. The first matter most.
    pub fn around(
        cluster: &'a Cluster,
        named: &[Name],
        involved: &[(&'a Pod, Option<Name>)],
    ) -> Self {
        let mut part = Self { cluster, nodes: BTreeSet::new(), pods: BTreeMap::new() };
        part.add(named.iter().copied().take(FEWEST_NODES), []);
        for (pod, destination) in involved.iter().take(MOST_PODS) {
            let disks = cluster.attachable_volumes(pod);
            let holders = disks.iter().flat_map(|disk| cluster.attachments.within(disk));
            let shares_claim =
                |it: &&Pod| it.spec.claims.iter().any(|it| pod.spec.claims.contains(it));
            part.add(*destination, [*pod]);
            part.add(holders.map(|it| it.node), part.neighbours(pod).filter(shares_claim));
            part.add([], part.peers(pod));
        }
        part.add_some_nodes();
        let is_on_stage = |pod: &&Pod| pod.node_name.is_some_and(|it| part.nodes.contains(&it));
        let mut others: Vec<_> = cluster.pods.iter().map(|it| &**it).filter(is_on_stage).collect();
        // Those on the Nodes that the commands name come first, and then those that hold a slot.
        others
            .sort_by_key(|pod| (!named.iter().any(|it| pod.is_on(it)), pod.spec.claims.is_empty()));
        for pod in others {
            // With a replica left out, a StatefulSet would make it.
            match pod.owner.filter(|owner| owner.kind == Kind::StatefulSet) {
                Some(set) => part.add([], cluster.pods_of(set).map(|it| &**it)),
                None => part.add([], [pod]),
            }
        }
        part
    }

    fn neighbours(&self, pod: &Pod) -> impl Iterator<Item = &'a Pod> + use<'a> {
        self.cluster.pods.within(&pod.namespace).iter().map(|it| &**it)
    }

    /// The Pods that its controller or its budgets count with it.
    fn peers(&self, pod: &Pod) -> Vec<&'a Pod> {
        let budgets = self.cluster.budgets.within(&pod.namespace).iter();
        let budgets: Vec<_> = budgets.filter(|it| it.selects(pod.namespace, &pod.labels)).collect();
        let workload = pod.workload().filter(|it| it.kind != Kind::DaemonSet);
        let is_peer = |other: &&Pod| {
            workload.is_some() && other.workload() == workload
                || budgets.iter().any(|it| it.selects(other.namespace, &other.labels))
        };
        self.neighbours(pod).filter(is_peer).collect()
    }

    /// All of them with the Pods' Nodes, or nothing if there is no room for that.
    fn add(
        &mut self,
        nodes: impl IntoIterator<Item = Name>,
        pods: impl IntoIterator<Item = &'a Pod>,
    ) {
        let pods: Vec<_> = pods.into_iter().filter(|it| !self.has(it)).collect();
        let nodes = nodes.into_iter().chain(pods.iter().filter_map(|pod| pod.node_name));
        let is_new = |it: &Name| !self.nodes.contains(it) && self.cluster.nodes.get(it).is_some();
        let nodes: BTreeSet<_> = nodes.filter(is_new).collect();
        if self.nodes.len() + nodes.len() <= MOST_NODES && self.pods.len() + pods.len() <= MOST_PODS
        {
            self.nodes.extend(nodes);
            self.pods.extend(pods.into_iter().map(|pod| (pod.reference(), pod)));
        }
    }

    /// From each zone in turn.
    fn add_some_nodes(&mut self) {
        let mut counts = BTreeMap::<_, usize>::new();
        let mut others: Vec<_> = self.cluster.nodes.iter().collect();
        others.sort_by_cached_key(|node| {
            let count = counts.entry(node.labels.get(ZONE)).or_default();
            *count += 1;
            *count
        });
        for node in others {
            if self.nodes.len() < FEWEST_NODES {
                self.nodes.insert(node.name);
            }
        }
    }

    pub fn has(&self, pod: &Pod) -> bool {
        self.pods.contains_key(&pod.reference())
    }

    /// Those that take room on one of its Nodes.
    pub fn left_out(&self) -> BTreeMap<Name, Vec<&'a Pod>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for pod in self.cluster.pods.iter().filter(|pod| !pod.is_finished() && !self.has(pod)) {
            if let Some(node) = pod.node_name.filter(|node| self.nodes.contains(node)) {
                all.entry(node).or_default().push(&**pod);
            }
        }
        all
    }

    /// All that its Pods need, less VolumeAttachments. A workload or a budget with a Pod outside
    /// the part is left out, as it would miss that Pod.
    pub fn objects(&self) -> BTreeSet<Reference> {
        let (cluster, global) = (self.cluster, Reference::global);
        let mut all: BTreeSet<_> = self.pods.keys().copied().collect();
        all.extend(
            self.nodes.iter().flat_map(|it| [global(Kind::Node, *it), global(Kind::CsiNode, *it)]),
        );
        all.extend(cluster.storage_classes.iter().map(|it| global(Kind::StorageClass, it.name)));
        all.extend(cluster.csi_drivers.iter().map(|it| global(Kind::CsiDriver, it.name)));
        all.extend(cluster.priority_classes.iter().map(|it| global(Kind::PriorityClass, it.name)));
        let is_missed = |pod: &Pod| {
            let is_daemon = pod.owner.is_some_and(|it| it.kind == Kind::DaemonSet);
            !self.has(pod)
                && (!is_daemon || pod.node_name.is_some_and(|it| self.nodes.contains(&it)))
        };
        let partial: BTreeSet<_> = cluster
            .pods
            .iter()
            .filter(|pod| is_missed(pod))
            .filter_map(|pod| pod.workload())
            .collect();
        for pod in self.pods.values() {
            all.insert(global(Kind::Namespace, pod.namespace));
            all.extend(pod.workload().filter(|it| !partial.contains(it)));
            all.extend(
                cluster.volumes_of(pod).iter().map(|it| global(Kind::PersistentVolume, it.name)),
            );
            for claim in
                pod.spec.claims.iter().filter_map(|it| cluster.claims.get_in(&pod.namespace, it))
            {
                all.insert(claim.reference());
                let free = cluster.volumes.iter().filter(|it| {
                    !claim.is_bound() && (it.is_free_for(claim) || it.is_reserved_for(claim))
                });
                all.extend(free.take(MOST_NODES).map(|it| global(Kind::PersistentVolume, it.name)));
            }
        }
        let sets =
            cluster.replica_sets.iter().filter(|set| set.owner.is_some_and(|it| all.contains(&it)));
        let budgets = cluster.budgets.iter().filter(|budget| {
            let pods = cluster.pods.within(&budget.namespace).iter();
            let mut own = pods.filter(|pod| budget.selects(pod.namespace, &pod.labels)).peekable();
            own.peek().is_some() && own.all(|pod| self.has(pod))
        });
        let more: Vec<_> =
            sets.map(|it| it.reference()).chain(budgets.map(|it| it.reference())).collect();
        all.extend(more);
        all
    }
}
