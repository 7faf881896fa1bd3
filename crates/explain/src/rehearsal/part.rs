//! The part of a cluster that a rehearsal involves, small enough to play as a scenario.

use std::collections::{BTreeMap, BTreeSet};

use model::cluster::{Cluster, Kind, Name, Pod, Reference, VolumePhase, ZONE};

/// Well within a scenario's limits, so that the file is quick to read and leaves room for moves.
const MOST_NODES: usize = 40;
const MOST_PODS: usize = 200;
/// So that a Pod which has no Node has some to be refused by.
const FEWEST_NODES: usize = 6;

pub(super) struct Part<'a> {
    cluster: &'a Cluster,
    /// What the commands act on, which stays even if it has no Pod.
    named: BTreeSet<Reference>,
    pub nodes: BTreeSet<Name>,
    pub pods: BTreeMap<Reference, &'a Pod>,
}

impl<'a> Part<'a> {
    /// Each Pod that is `involved`, unless it is new, comes with the Node that it goes to. The first
    /// matter most.
    pub fn around(
        cluster: &'a Cluster,
        named: BTreeSet<Reference>,
        involved: &[(Option<&'a Pod>, Option<Name>)],
    ) -> Self {
        let nodes = named.iter().filter(|it| it.kind == Kind::Node).map(|it| it.name);
        let nodes: Vec<_> = nodes.take(FEWEST_NODES).collect();
        let mut part = Self { cluster, named, nodes: BTreeSet::new(), pods: BTreeMap::new() };
        part.add(nodes.iter().copied(), []);
        for (pod, destination) in involved.iter().take(MOST_PODS) {
            part.add(*destination, *pod);
            pod.inspect(|pod| part.add_what_holds(pod));
        }
        for object in part.named.clone() {
            let pods = cluster.pods.within(&object.namespace).iter().map(|it| &**it);
            part.add(
                [],
                pods.filter(|it| [Some(it.reference()), it.workload()].contains(&Some(object))),
            );
        }
        part.add_some_nodes();
        // Pods with no Node could take its room, but in a part they would only seem to have none.
        let has_all_nodes = part.nodes.len() == cluster.nodes.len();
        let is_on_stage =
            |pod: &&Pod| pod.node_name.map_or(has_all_nodes, |it| part.nodes.contains(&it));
        let mut others: Vec<_> = cluster.pods.iter().map(|it| &**it).filter(is_on_stage).collect();
        // Those on the Nodes that the commands name come first, and then those that hold a slot.
        others
            .sort_by_key(|pod| (!nodes.iter().any(|it| pod.is_on(it)), pod.spec.claims.is_empty()));
        let owned = cluster.pods_by_owner();
        for pod in others {
            // With a replica left out, a StatefulSet would make it.
            match pod.owner.filter(|owner| owner.kind == Kind::StatefulSet) {
                Some(set) => part.add([], owned.get(&set).into_iter().flatten().copied()),
                None => part.add([], [pod]),
            }
        }
        part
    }

    /// Where its disks are, and the Pods that it shares those, a controller or a budget with.
    fn add_what_holds(&mut self, pod: &Pod) {
        let (cluster, disks) = (self.cluster, self.cluster.attachable_volumes(pod));
        let holders = disks.iter().flat_map(|disk| cluster.attachments.within(disk));
        let shares_claim = |it: &&Pod| it.spec.claims.iter().any(|it| pod.spec.claims.contains(it));
        self.add(holders.map(|it| it.node), self.neighbours(pod).filter(shares_claim));
        self.add([], self.peers(pod));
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
        all.extend(self.pods.values().map(|pod| global(Kind::Namespace, pod.namespace)));
        let named =
            self.named.iter().copied().filter(|it| !matches!(it.kind, Kind::Node | Kind::Pod));
        let owners = self.pods.values().filter_map(|pod| pod.workload());
        all.extend(named.chain(owners).filter(|it| !partial.contains(it)));
        all.extend(self.storage(&all));
        let sets =
            cluster.replica_sets.iter().filter(|set| set.owner.is_some_and(|it| all.contains(&it)));
        let budgets = cluster.budgets.iter().filter(|budget| {
            let is_own = |pod: &Pod| budget.selects(pod.namespace, &pod.labels);
            let mut pods = cluster.pods.within(&budget.namespace).iter();
            self.pods.values().any(|pod| is_own(pod))
                && pods.all(|pod| !is_own(pod) || self.has(pod))
        });
        let more: Vec<_> =
            sets.map(|it| it.reference()).chain(budgets.map(|it| it.reference())).collect();
        all.extend(more);
        all
    }

    /// The claims of its Pods and of these objects, with their volumes, and some that are free.
    fn storage(&self, objects: &BTreeSet<Reference>) -> Vec<Reference> {
        let cluster = self.cluster;
        let sets = cluster.stateful_sets.iter().filter(|set| objects.contains(&set.reference()));
        // A StatefulSet's claims outlast its Pods.
        let starts: Vec<_> = sets
            .flat_map(|set| {
                let templates = set.stateful.claim_templates.iter();
                templates.map(|it| (set.namespace, format!("{}-{}-", it.name, set.name)))
            })
            .collect();
        let used: BTreeSet<_> = (self.pods.values())
            .flat_map(|pod| pod.spec.claims.iter().map(|claim| (pod.namespace, *claim)))
            .collect();
        let claims = cluster.claims.iter().filter(|it| {
            objects.contains(&it.reference())
                || used.contains(&(it.namespace, it.name))
                || starts
                    .iter()
                    .any(|(own, start)| *own == it.namespace && it.name.starts_with(start))
        });
        let free = cluster.volumes.iter().filter(|it| it.phase == VolumePhase::Available);
        let free = free.take(MOST_NODES).map(|it| it.name);
        let volumes = claims.clone().filter_map(|it| it.volume_name).chain(free);
        let volumes = volumes.map(|name| Reference::global(Kind::PersistentVolume, name));
        claims.map(|it| it.reference()).chain(volumes).collect()
    }
}
