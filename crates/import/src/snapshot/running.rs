//! A snapshot as a cluster that is already running, and such a cluster as a snapshot again.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use model::cluster::{
    Cluster, Containers, Name, Node, Object, PersistentVolume, Phase, Pod, Readiness, Store, Time,
    VolumeAttachment,
};
use model::sim::State;

use super::Inventory;
use super::facts::{AttachmentFacts, Facts, NodeFacts, PodFacts, VolumeFacts};
use crate::time::Instant;

/// What has been under way for less than this, with no error, may only need more time.
pub const STARTING_SECONDS: i64 = 300;

/// The default `periodSeconds`, by which a Pod can be ready later than its probe's delay.
const PROBE_PERIOD: Time = Time::seconds(10);

pub fn edited<T: Object + Clone>(store: &Store<T>, mut edit: impl FnMut(&mut T)) -> Store<T> {
    let copy = |object: &Rc<T>| {
        let mut copy = T::clone(object);
        edit(&mut copy);
        Rc::new(copy)
    };
    store.iter().map(copy).collect::<Vec<_>>().into()
}

pub fn is_long_ago(time: Time) -> bool {
    time < Time::ZERO - Time::seconds(STARTING_SECONDS as i32)
}

impl Inventory {
    /// A Node that is missing counts too, unless all are.
    pub fn is_lost(&self, node: &str) -> bool {
        let nodes = &self.facts.nodes;
        nodes.get(node).map_or(!nodes.is_empty(), |node| node.lost)
    }

    /// The objects, with their times counted from `now`. What is stuck for a reason that the model
    /// lacks is marked as stalled, so that the model does not cure it.
    pub fn objects_at(&self, now: Instant) -> Cluster {
        let mut cluster = self.cluster.clone();
        cluster.nodes = edited(&cluster.nodes, |node| {
            (node.ready, node.created_at) = (!self.is_lost(&node.name), now.until(node.created_at));
            for taint in &mut node.taints {
                taint.added_at = taint.added_at.map(|at| now.until(at));
            }
        });
        cluster.storage_classes =
            edited(&cluster.storage_classes, |it| it.created_at = now.until(it.created_at));
        cluster.claims = edited(&cluster.claims, |it| it.created_at = now.until(it.created_at));
        for volume in self.cluster.volumes.iter().filter(|volume| volume.driver.is_empty()) {
            if let Some(driver) = self.facts.volumes[&volume.name].attacher() {
                cluster.volumes.put(PersistentVolume { driver, ..(**volume).clone() });
            }
        }
        cluster.attachments = self.attachments_at(&cluster, now);
        cluster.pods = edited(&cluster.pods, |pod| {
            (pod.created_at, pod.ready_since) =
                (now.until(pod.created_at), now.until(pod.ready_since));
            pod.started_at = pod.started_at.map(|at| now.until(at));
            pod.deleted_at = pod.deleted_at.map(|at| now.until(at));
            // Between two restarts no container runs, but the Pod has its volumes all the same.
            if pod.phase == Phase::Running
                && (!pod.terminating || pod.containers == Containers::Unreported)
            {
                pod.containers = Containers::Running;
            }
            let about = self.about(pod);
            if pod.phase == Phase::Running && !about.tells_readiness && about.trouble.is_none() {
                (pod.containers_ready, pod.ready) = (true, true);
            }
            pod.stalled = self.is_stalled(&cluster, pod, now);
        });
        cluster
    }

    fn is_stalled(&self, cluster: &Cluster, pod: &Pod, now: Instant) -> bool {
        let about = self.about(pod);
        let Some(node) = pod.node_name.filter(|node| !self.is_lost(node)) else { return false };
        match (pod.phase, pod.spec.readiness) {
            (Phase::Succeeded | Phase::Failed, _) => false,
            _ if pod.terminating => {
                !pod.grace_over && about.grace_ends.is_some_and(|end| end < now)
            }
            (Phase::Running, Readiness::Never) => false,
            (Phase::Running, Readiness::After(delay)) => {
                let has_failed = about.trouble.as_ref().is_some_and(|it| it.has_failed());
                let is_late =
                    pod.started_at.is_none_or(|at| at + delay + PROBE_PERIOD < Time::ZERO);
                !pod.ready && (has_failed || is_late)
            }
            (Phase::Pending, _) => {
                let is_attached = |volume: &Name| {
                    cluster.attachments.get_in(volume, &node).is_some_and(|it| it.attached)
                };
                let has_disks = cluster.volumes_of(pod).len() == pod.spec.claims.len()
                    && cluster.attachable_volumes(pod).iter().all(is_attached);
                let has_failed = about.trouble.as_ref().is_some_and(|it| it.has_failed());
                has_failed || about.pending && has_disks && is_long_ago(pod.created_at)
            }
        }
    }

    fn attachments_at(&self, cluster: &Cluster, now: Instant) -> Store<VolumeAttachment> {
        let mut used = HashSet::new();
        for pod in
            cluster.pods.iter().filter(|pod| !pod.is_finished() && !pod.spec.claims.is_empty())
        {
            let volumes = cluster.attachable_volumes(pod).into_iter();
            used.extend(volumes.filter_map(|volume| Some((volume, pod.node_name?))));
        }
        let all = if cluster.attachments.is_empty() {
            &self.inferred_attachments(cluster)
        } else {
            &cluster.attachments
        };
        edited(all, |it| {
            (it.created_at, it.deleted_at) =
                (now.until(it.created_at), it.deleted_at.map(|at| now.until(at)));
            let about = self.facts.attachments.get(&(it.volume, it.node));
            it.stalled = about.is_some_and(|about| match it.detaching {
                true => about.detach_error.is_some() || it.deleted_at.is_some_and(is_long_ago),
                false => {
                    !it.attached && (about.attach_error.is_some() || is_long_ago(it.created_at))
                }
            });
            let name = self.facts.volumes.get(&it.volume).and_then(|volume| volume.unique_name);
            it.left_mounted = self.facts.nodes.get(&it.node).is_none_or(|node| {
                !used.contains(&(it.volume, it.node))
                    && name.is_some_and(|name| node.volumes_in_use.contains(&name))
            });
        })
    }

    /// From the Nodes' status, and from the Pods that run.
    fn inferred_attachments(&self, cluster: &Cluster) -> Store<VolumeAttachment> {
        let named =
            self.facts.volumes.iter().filter_map(|(name, it)| Some((it.unique_name?, *name)));
        let named: HashMap<_, _> = named.collect();
        let mut pairs = Vec::new();
        for node in cluster.nodes.iter() {
            let listed = self.facts.nodes[&node.name].volumes_attached.iter();
            pairs.extend(listed.filter_map(|name| Some((*named.get(name)?, node.name))));
        }
        for pod in cluster.pods.iter().filter(|pod| pod.phase == Phase::Running) {
            let volumes = cluster.attachable_volumes(pod).into_iter();
            pairs.extend(volumes.filter_map(|volume| Some((volume, pod.node_name?))));
        }
        let attachment = |(volume, node)| {
            Rc::new(VolumeAttachment { volume, node, attached: true, ..Default::default() })
        };
        pairs.into_iter().map(attachment).collect::<Vec<_>>().into()
    }

    /// The snapshot that would be taken of a state of a run which began from this one at `zero`.
    pub fn after(&self, state: &State, zero: Instant) -> Self {
        let instant = |time: Time| zero.after(time);
        let mut cluster = state.cluster.clone();
        let mut facts = Facts { has_events: true, ..Facts::default() };
        for volume in cluster.volumes.iter() {
            let known = self.facts.volumes.get(&volume.name).and_then(|it| it.unique_name);
            let unique_name = known.or((!volume.driver.is_empty()).then_some(volume.name));
            facts.volumes.insert(
                volume.name,
                VolumeFacts { unique_name, is_retained: !volume.deleted_on_release },
            );
        }
        for node in cluster.nodes.iter() {
            facts.nodes.insert(node.name, NodeFacts { lost: !node.ready, ..NodeFacts::default() });
        }
        let left =
            cluster.attachments.iter().filter(|it| it.left_mounted).map(|it| (it.node, it.volume));
        let posted = state
            .machines
            .iter()
            .flat_map(|it| it.volumes_in_use.iter().map(|volume| (it.name, *volume)));
        for (node, volume) in left.chain(posted) {
            let name = facts.volumes.get(&volume).and_then(|it| it.unique_name);
            facts.nodes.entry(node).and_modify(|node| node.volumes_in_use.extend(name));
        }
        for attachment in cluster.attachments.iter() {
            let key = (attachment.volume, attachment.node);
            let known: Option<&AttachmentFacts> = self.facts.attachments.get(&key);
            facts
                .attachments
                .extend(known.filter(|_| attachment.stalled).map(|it| (key, it.clone())));
        }
        for pod in cluster.pods.iter() {
            let known = self.cluster.current(pod).map(|pod| self.about(pod));
            let owner_kind = pod.owner.map(|owner| owner.kind.name().into());
            let about = PodFacts {
                created: Some(instant(pod.created_at)),
                deleted: pod.deleted_at.map(instant),
                grace_ends: pod.deleted_at.map(instant),
                owner_kind: known.and_then(|it| it.owner_kind).or(owner_kind),
                pending: pod.phase == Phase::Pending,
                trouble: known.filter(|_| pod.stalled).and_then(|it| it.trouble.clone()),
                ..PodFacts::default()
            };
            facts.pods.insert((pod.namespace, pod.name), Box::new(about));
        }
        let since_1970 = |time: Time| Time(instant(time).0 * 1000);
        cluster.nodes = edited(&cluster.nodes, |node: &mut Node| {
            node.taints
                .iter_mut()
                .for_each(|taint| taint.added_at = taint.added_at.map(since_1970));
        });
        cluster.pods = edited(&cluster.pods, |pod| {
            (pod.created_at, pod.deleted_at) =
                (since_1970(pod.created_at), pod.deleted_at.map(since_1970));
        });
        Self { cluster, facts }
    }
}
