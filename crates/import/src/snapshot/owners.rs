//! Joins a snapshot's workloads to their Pods, so that the controllers find nothing to do that the
//! real ones would not.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use model::cluster::{
    Cluster, Kind, Meta, Name, Pod, PodSpec, Progress, REVISION_HASH, Readiness, Reference,
    Rollout, Template, Time, Workload,
};

use super::running::edited;
use super::{Inventory, inference};
use crate::live::Revisions;
use crate::time::Instant;

/// A cluster that the model can run, and what had to be guessed to make it one.
pub struct Running {
    pub cluster: Cluster,
    /// The workloads that are known only from their Pods.
    pub inferred: BTreeSet<Reference>,
    /// Those whose Pods have other containers or requests than their template.
    pub altered: BTreeSet<Reference>,
    /// Those of which no Pod works, for a reason that the model lacks.
    pub failing: BTreeSet<Reference>,
}

pub(super) type Workloads = BTreeMap<Reference, Workload>;

/// The Pod that shows best what the next one will be like.
pub(super) fn sample<'a>(pods: impl IntoIterator<Item = &'a Pod>) -> Option<&'a Pod> {
    pods.into_iter().max_by_key(|pod| (pod.is_active(), pod.node_name.is_some(), pod.created_at))
}

impl Inventory {
    pub fn running(&self, now: Instant) -> Running {
        let mut cluster = self.objects_at(now);
        inference::storage(&mut cluster);
        let (inferred, altered, failing) = Default::default();
        let mut running = Running { cluster: cluster.clone(), inferred, altered, failing };
        let stores = Kind::WORKLOADS.iter().filter_map(|kind| cluster.workloads(*kind));
        let dated = |it: &Rc<Workload>| {
            (
                it.reference(),
                Workload {
                    meta: Meta { created_at: now.until(it.created_at), ..it.meta.clone() },
                    ..(**it).clone()
                },
            )
        };
        let mut workloads: Workloads = stores.flat_map(|store| store.iter().map(dated)).collect();
        let mut owned: BTreeMap<Reference, Vec<Pod>> = BTreeMap::new();
        let mut pods = Vec::new();
        for pod in cluster.pods.iter() {
            match pod.owner.filter(|owner| Kind::WORKLOADS.contains(&owner.kind)) {
                Some(owner) => owned.entry(owner).or_default().push(Pod::clone(pod)),
                None => pods.push(pod.clone()),
            }
        }
        for (owner, own) in &mut owned {
            if !workloads.contains_key(owner) {
                let Some(workload) = inference::workload(&cluster, *owner, own) else {
                    own.iter_mut().for_each(|pod| {
                        pod.owner = Some(Reference { kind: Kind::Other, ..*owner })
                    });
                    continue;
                };
                running.inferred.insert(*owner);
                workloads.insert(*owner, workload);
            }
            if let Some(workload) = workloads.get_mut(owner) {
                let revisions = self.revisions(*owner);
                running.learn_from_pods(workload, own, revisions);
            }
        }
        self.join_deployments(&mut workloads, &mut running.inferred);
        pods.extend(owned.into_values().flatten().map(Rc::new));
        let cluster = &mut running.cluster;
        cluster.pods = pods.into();
        // Or else the garbage collector would take the owner to be deleted.
        let is_missing = |owner: &Reference| {
            Kind::WORKLOADS.contains(&owner.kind) && !workloads.contains_key(owner)
        };
        cluster.claims =
            edited(&cluster.claims, |claim| claim.owner = claim.owner.filter(|it| !is_missing(it)));
        put_workloads(cluster, &Vec::from_iter(workloads.into_values().map(Rc::new)));
        inference::priority_classes(cluster);
        inference::namespaces(cluster);
        running
    }

    fn revisions(&self, workload: Reference) -> Revisions {
        self.facts.revisions.get(&workload).copied().unwrap_or_default()
    }

    /// Gives each Deployment the history that its ReplicaSets hold.
    fn join_deployments(&self, workloads: &mut Workloads, inferred: &mut BTreeSet<Reference>) {
        let mut families: BTreeMap<Reference, Vec<Workload>> = BTreeMap::new();
        for set in workloads.values().filter(|it| it.kind == Kind::ReplicaSet) {
            if let Some(owner) = set.owner.filter(|owner| owner.kind == Kind::Deployment) {
                families.entry(owner).or_default().push(set.clone());
            }
        }
        for (owner, mut sets) in families {
            sets.sort_by_key(|set| (self.revisions(set.reference()).number, set.created_at));
            let known = workloads.remove(&owner);
            let is_complete = known.is_none() || self.revisions(owner).complete;
            inferred.extend(known.is_none().then_some(owner));
            let Some(mut deployment) = known.or_else(|| inference::deployment(owner, &sets)) else {
                workloads.extend(sets.into_iter().map(|set| {
                    (
                        set.reference(),
                        Workload { meta: Meta { owner: None, ..set.meta.clone() }, ..set },
                    )
                }));
                continue;
            };
            let hash = deployment.template.hash;
            // One that is known only from its Pods has no text to compare, so the newest is taken to match.
            if sets.iter().all(|set| set.template.hash != hash)
                && let Some(set) = sets.last_mut().filter(|set| inferred.contains(&set.reference()))
            {
                Rc::make_mut(&mut set.template).hash = hash;
            }
            for (mut set, index) in sets.into_iter().zip(1..) {
                let number = self.revisions(set.reference()).number.max(index);
                deployment.status.history.push((number, set.template.clone()));
                if set.status.sized_for == (0, 0) {
                    set.status.sized_for = (deployment.replicas, deployment.replicas);
                }
                if set.template.hash == hash {
                    let own = Rc::make_mut(&mut deployment.template);
                    own.spec = Rc::new(as_admitted(&own.spec, &set.template.spec));
                }
                workloads.insert(set.reference(), set);
            }
            let (all, stage) = (deployment.replicas, Rollout::Complete);
            let done = Progress {
                hash,
                updated: all,
                old: 0,
                ready: all,
                available: all,
                at: Time::ZERO,
                stage,
            };
            deployment.status.progress = is_complete.then_some(done);
            workloads.insert(owner, deployment);
        }
    }
}

pub fn put_workloads(cluster: &mut Cluster, all: &[Rc<Workload>]) {
    let of = |kind| all.iter().filter(|it| it.kind == kind).cloned().collect::<Vec<_>>().into();
    [cluster.deployments, cluster.replica_sets, cluster.stateful_sets, cluster.daemon_sets] =
        Kind::WORKLOADS.map(of);
}

/// A template's spec, with what webhooks, LimitRanges and RuntimeClasses gave to a Pod of it.
fn as_admitted(template: &PodSpec, pod: &PodSpec) -> PodSpec {
    PodSpec {
        requests: pod.requests.clone(),
        non_zero_requests: pod.non_zero_requests.clone(),
        container_requests: pod.container_requests.clone(),
        tolerations: pod.tolerations.clone(),
        node_selector: pod.node_selector.clone(),
        has_empty_dir: pod.has_empty_dir,
        ..template.clone()
    }
}

impl Running {
    fn learn_from_pods(&mut self, workload: &mut Workload, pods: &mut [Pod], revisions: Revisions) {
        let revision = |pod: &Pod| pod.labels.get(REVISION_HASH).map(Name::from);
        let of_generation = |pod: &&Pod| {
            pod.labels.get("pod-template-generation") == revisions.generation.as_deref()
        };
        let newest: BTreeSet<_> = pods.iter().filter(of_generation).map(revision).collect();
        let is_updated = |pod: &Pod| match (revisions.update, revisions.generation) {
            (Some(update), _) => revision(pod) == Some(update),
            (None, Some(_)) => newest.contains(&revision(pod)),
            (None, None) => true,
        };
        let updated = || pods.iter().filter(|pod| is_updated(pod) && pod.is_active());
        if let Some(pod) = sample(updated()) {
            let (reference, template) =
                (workload.reference(), Rc::make_mut(&mut workload.template));
            let (own, real) = (&template.spec, &pod.spec);
            if own.requests != real.requests || own.images.len() != real.images.len() {
                self.altered.insert(reference);
            }
            let mut spec = as_admitted(own, real);
            if updated().any(|pod| pod.stalled) && !updated().any(|pod| pod.ready) {
                spec.readiness = Readiness::Never;
                self.failing.insert(reference);
            }
            template.spec = Rc::new(spec);
        }
        if workload.kind == Kind::ReplicaSet {
            return;
        }
        // A snapshot has no ControllerRevisions, so an older template is known only from its Pods.
        let is_current = |pod: &&Pod| revisions.current.is_none_or(|it| revision(pod) == Some(it));
        let older: Vec<_> = pods.iter().filter(|pod| !is_updated(pod)).filter(is_current).collect();
        if let Some(pod) = sample(older.iter().copied()) {
            let template = inference::template(workload, &older, pod);
            let template =
                Rc::new(Template { hash: revision(pod).unwrap_or(template.hash), ..template });
            workload.status.history = vec![(1, template.clone())];
            workload.status.current = Some(template);
        }
        for pod in pods.iter_mut().filter(|pod| is_updated(pod)) {
            pod.labels.set(REVISION_HASH, &workload.template.hash);
        }
    }
}
