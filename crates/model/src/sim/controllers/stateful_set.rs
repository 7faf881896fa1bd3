//! `pkg/controller/statefulset/stateful_set_control.go` and `stateful_pod_control.go`.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use super::controller_utils::{
    claim_pods, create_pod, delete_pod, is_available, last_edit, pod_from_template,
    record_revision, truncate_history, work_queue,
};
use crate::cluster::{
    Kind, Meta, Name, Operator, POD_INDEX, POD_NAME, PersistentVolumeClaim, Phase, Pod,
    REVISION_HASH, Strategy, Template, Workload,
};
use crate::sim::{Key, What, World};

pub fn sync(world: &mut World) {
    let mut queue = work_queue(world, Kind::StatefulSet);
    let claims = world.cluster.claims.changes_since(&world.seen().claims);
    if claims.iter().any(|(_, now)| now.is_none()) {
        queue.extend(world.cluster.stateful_sets.iter().map(|set| set.reference()));
    }
    for reference in queue {
        if let Some(set) = world.cluster.workload(reference).cloned().filter(|set| !set.terminating)
        {
            let _ = Sync::of(world, &set).update_stateful_set();
        }
    }
}

struct Sync<'a> {
    world: &'a mut World,
    set: Rc<Workload>,
    /// By ordinal.
    pods: BTreeMap<u32, Rc<Pod>>,
    ordinals: Range<u32>,
    /// The last revision that reached every replica.
    current: Rc<Template>,
}

/// A break is a wait: nothing later is done in this pass.
type Flow = ControlFlow<()>;

fn wait_if(condition: bool) -> Flow {
    if condition { Flow::Break(()) } else { Flow::Continue(()) }
}

fn has_revision(pod: &Pod, template: &Template) -> bool {
    pod.labels.get(REVISION_HASH) == Some(&template.hash)
}

impl<'a> Sync<'a> {
    fn of(world: &'a mut World, set: &Rc<Workload>) -> Self {
        let set = record_revision(world, set);
        let set = truncate_history(world, &set);
        let pods = claim_pods(world, &set).into_iter();
        let pods: BTreeMap<_, _> =
            pods.filter_map(|pod| Some((set.ordinal_of(&pod)?, pod))).collect();
        // `completeRollingUpdate`.
        let is_complete = set.strategy != Strategy::OnDelete
            && pods.len() == set.replicas as usize
            && pods
                .values()
                .all(|pod| pod.ready && !pod.terminating && has_revision(pod, &set.template));
        let current = set.status.current.clone().filter(|_| !is_complete);
        let current = current.unwrap_or_else(|| set.template.clone());
        let set = match &set.status.current {
            Some(known) if known.hash == current.hash => set,
            _ => world.update_workload(&set, |set| set.status.current = Some(current.clone())),
        };
        let first = set.stateful.first_ordinal;
        Self { world, ordinals: first..first.saturating_add(set.replicas), set, pods, current }
    }

    /// Missing replicas come first, then surplus ones, and updates last.
    fn update_stateful_set(&mut self) -> Flow {
        self.apply_retention_policy();
        let mut is_blocked = false;
        for ordinal in self.ordinals.clone() {
            is_blocked |= self.process_replica(ordinal).is_break();
            wait_if(is_blocked && !self.set.stateful.parallel)?;
        }
        self.process_condemned()?;
        self.roll()
    }

    fn is_available(&mut self, ordinal: u32) -> bool {
        self.pods.get(&ordinal).is_some_and(|pod| is_available(self.world, &self.set, pod))
    }

    /// The name is reused, so there is no successor until the old object has gone.
    fn process_replica(&mut self, ordinal: u32) -> Flow {
        match self.pods.get(&ordinal).cloned() {
            None => self.create_replica(ordinal),
            Some(pod) if pod.is_finished() && !pod.terminating => {
                delete_pod(self.world, &self.set, &pod)
            }
            Some(pod) if pod.phase == Phase::Pending => self.create_missing_claims(pod.name),
            Some(_) => {}
        }
        wait_if(!self.is_available(ordinal))
    }

    /// `newVersionedStatefulSetPod`: below the partition, even a new Pod has the old revision.
    fn template_for(&self, ordinal: u32) -> Rc<Template> {
        let is_current = |pod: &&Rc<Pod>| !pod.terminating && has_revision(pod, &self.current);
        let held_back = match self.set.strategy {
            Strategy::Partitioned(Some(partition)) => partition,
            Strategy::Partitioned(None) => self.pods.values().filter(is_current).count() as u32,
            _ => 0,
        };
        let is_held_back = ordinal - self.ordinals.start < held_back;
        if is_held_back { self.current.clone() } else { self.set.template.clone() }
    }

    fn claim_names(&self, pod: Name) -> Vec<Name> {
        let templates = self.set.stateful.claim_templates.iter();
        templates.map(|template| format!("{}-{pod}", template.name).into()).collect()
    }

    fn create_replica(&mut self, ordinal: u32) {
        let name: Name = format!("{}-{ordinal}", self.set.name).into();
        let (claims, namespace) = (self.claim_names(name), self.set.namespace);
        // A claim that is on its way out can't be used, and its name can't be used again yet.
        let is_leaving = |claim: &Name| {
            let claim = self.world.cluster.claims.get_in(&namespace, claim);
            claim.is_some_and(|claim| claim.terminating || claim.controller.is_some())
        };
        if claims.iter().any(is_leaving) {
            return;
        }
        self.create_missing_claims(name);
        let mut pod = pod_from_template(&self.set, &self.template_for(ordinal), name);
        pod.labels.set(POD_NAME, &name);
        pod.labels.set(POD_INDEX, &ordinal.to_string());
        Rc::make_mut(&mut pod.spec).claims.splice(0..0, claims);
        let gone = self.world.latest(&[What::PodGone], Key::Object(pod.reference()));
        let cause = gone.max(last_edit(self.world, &self.set));
        if let Some(pod) = create_pod(self.world, &self.set, pod, cause) {
            self.pods.insert(ordinal, pod);
        }
    }

    fn create_missing_claims(&mut self, pod: Name) {
        let (set, namespace) = (self.set.clone(), self.set.namespace);
        if self.world.cluster.is_namespace_terminating(&namespace) {
            return;
        }
        for (name, template) in self.claim_names(pod).into_iter().zip(&set.stateful.claim_templates)
        {
            if self.world.cluster.claims.get_in(&namespace, &name).is_some() {
                continue;
            }
            let mut claim = PersistentVolumeClaim {
                meta: Meta { namespace, name, ..template.meta.clone() },
                ..(**template).clone()
            };
            for rule in set.selector.0.iter().filter(|rule| rule.operator == Operator::In) {
                if let [value] = rule.values[..] {
                    claim.labels.set(&rule.key, &value);
                }
            }
            claim.owner =
                Some(set.reference()).filter(|_| set.stateful.deletes_claims_when_deleted);
            self.world.create_claim(claim, last_edit(self.world, &set));
            let message =
                format!("create Claim {name} Pod {pod} in StatefulSet {} success", set.name);
            self.world.event(set.reference(), "SuccessfulCreate", message);
        }
    }

    /// The garbage collector deletes a claim with whichever owner this gives it.
    fn apply_retention_policy(&mut self) {
        let (set, policy) = (&self.set, &self.set.stateful);
        let was_set = self.world.seen().workload(set.reference()).is_some_and(|old| {
            old.stateful.deletes_claims_when_scaled || old.stateful.deletes_claims_when_deleted
        });
        if !(policy.deletes_claims_when_scaled || policy.deletes_claims_when_deleted || was_set) {
            return;
        }
        for (ordinal, pod) in &self.pods {
            let owner = match policy.deletes_claims_when_scaled && !self.ordinals.contains(ordinal)
            {
                true => (Some(pod.reference()), Some(pod.uid)),
                false => {
                    (Some(set.reference()).filter(|_| policy.deletes_claims_when_deleted), None)
                }
            };
            for name in self.claim_names(pod.name) {
                let claim = self.world.cluster.claims.get_in(&set.namespace, &name).cloned();
                if let Some(claim) = claim.filter(|claim| (claim.owner, claim.controller) != owner)
                {
                    self.world
                        .update_claim(&claim, |claim| (claim.owner, claim.controller) = owner);
                }
            }
        }
    }

    /// From the highest down. In order, one that is not available goes only if all below it are.
    fn process_condemned(&mut self) -> Flow {
        let condemned: Vec<_> =
            self.pods.keys().copied().filter(|ordinal| !self.ordinals.contains(ordinal)).collect();
        let first_unavailable = condemned.iter().copied().find(|it| !self.is_available(*it));
        let in_order = !self.set.stateful.parallel;
        for ordinal in condemned.into_iter().rev() {
            let may_go =
                !in_order || self.is_available(ordinal) || first_unavailable == Some(ordinal);
            if may_go && !self.pods[&ordinal].terminating {
                delete_pod(self.world, &self.set, &self.pods[&ordinal]);
            }
            wait_if(in_order)?;
        }
        Flow::Continue(())
    }

    /// One at a time, from the highest down to the partition.
    fn roll(&mut self) -> Flow {
        let Strategy::Partitioned(partition) = self.set.strategy else { return Flow::Break(()) };
        for ordinal in self.ordinals.clone().skip(partition.unwrap_or(0) as usize).rev() {
            let pod = self.pods.get(&ordinal).filter(|pod| pod.is_active());
            if let Some(pod) = pod.filter(|pod| !has_revision(pod, &self.set.template)) {
                delete_pod(self.world, &self.set, pod);
                return Flow::Break(());
            }
            wait_if(!self.is_available(ordinal))?;
        }
        Flow::Continue(())
    }
}
