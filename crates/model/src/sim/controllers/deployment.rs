//! `pkg/controller/deployment/`: `sync.go`, `rolling.go`, `recreate.go` and `progress.go`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::controller_utils::{is_available, last_edit, record_revision, work_queue};
use super::replica_set;
use crate::cluster::{
    Kind, POD_TEMPLATE_HASH, Progress, Requirement, Rollout, Strategy, Template, Workload,
};
use crate::sim::{About, Wait, What, World};

/// Each Deployment, and then the ReplicaSets that it has scaled or that stand alone.
pub fn sync(world: &mut World) {
    let mut deployments = work_queue(world, Kind::Deployment);
    let mut alone = BTreeSet::new();
    for reference in work_queue(world, Kind::ReplicaSet) {
        let set = world.cluster.workload(reference).or(world.seen().workload(reference));
        match set.and_then(|set| set.owner).filter(|owner| world.cluster.workload(*owner).is_some())
        {
            Some(deployment) => deployments.insert(deployment),
            None => alone.insert(reference),
        };
    }
    for reference in deployments {
        if let Some(deployment) = world.cluster.workload(reference).cloned() {
            Sync::of(world, deployment).run();
        }
    }
    for reference in alone {
        if let Some(set) = world.cluster.workload(reference).cloned() {
            replica_set::manage_replicas(world, &set, std::slice::from_ref(&set));
        }
    }
}

struct Sync<'a> {
    world: &'a mut World,
    deployment: Rc<Workload>,
    /// Its ReplicaSets, the oldest first.
    sets: Vec<Rc<Workload>>,
    max_surge: u32,
    max_unavailable: u32,
}

impl<'a> Sync<'a> {
    fn of(world: &'a mut World, deployment: Rc<Workload>) -> Self {
        let (own, mut sets) = (Some(deployment.reference()), Vec::new());
        for set in world.claimable_replica_sets(deployment.reference()).iter() {
            if set.owner == own {
                sets.push(set.clone());
            } else if deployment.selector.matches(&set.labels) {
                sets.push(world.update_workload(set, |set| set.owner = own));
            }
        }
        let history = &deployment.status.history;
        let revision =
            |set: &Workload| history.iter().position(|(_, it)| it.hash == set.template.hash);
        sets.sort_by_key(|set| (set.created_at, revision(set)));
        // `ResolveFenceposts`.
        let (replicas, strategy) = (deployment.replicas, deployment.strategy);
        let (max_surge, max_unavailable) = match strategy {
            Strategy::RollingUpdate { max_surge, max_unavailable } => {
                match (max_surge.rounded_up(replicas), max_unavailable.rounded_down(replicas)) {
                    (0, 0) => (0, replicas.min(1)),
                    (surge, unavailable) => (surge.min(1 << 20), replicas.min(unavailable)),
                }
            }
            _ => (0, 0),
        };
        Self { world, deployment, sets, max_surge, max_unavailable }
    }

    fn run(mut self) {
        if !self.deployment.terminating {
            self.scale_or_roll();
        }
        for set in &self.sets {
            replica_set::manage_replicas(self.world, set, &self.sets);
        }
        if !self.deployment.paused && !self.deployment.terminating {
            self.sync_rollout_status();
        }
        let stage = self.deployment.status.progress.map(|progress| progress.stage);
        if self.deployment.paused || stage == Some(Rollout::Complete) {
            self.cleanup_deployment();
        }
    }

    /// Old ReplicaSets past `revisionHistoryLimit` go, and no rollback can reach them then.
    fn cleanup_deployment(&mut self) {
        let history = &self.deployment.status.history;
        let old = history.iter().map(|(_, it)| it.hash);
        let old = old.filter(|hash| *hash != self.deployment.template.hash);
        let surplus: Vec<_> = old.rev().skip(self.deployment.history_limit as usize).collect();
        for set in self.sets.iter().filter(|set| set.replicas == 0) {
            if surplus.contains(&set.template.hash) {
                self.world.cluster.remove(set.reference());
                self.deployment = self.world.update_workload(&self.deployment, |it| {
                    it.status.history.retain(|(_, template)| template.hash != set.template.hash);
                });
            }
        }
    }

    fn scale_or_roll(&mut self) {
        let replicas = self.deployment.replicas;
        let is_scaling_event =
            self.sets.iter().any(|set| set.replicas > 0 && set.status.sized_for.0 != replicas);
        if is_scaling_event || self.deployment.paused {
            self.scale();
        }
        if self.deployment.paused {
            return;
        }
        self.deployment = record_revision(self.world, &self.deployment);
        if self.deployment.strategy == Strategy::Recreate {
            return self.rollout_recreate();
        }
        // Each round moves a replica, and upstream would make each one a sync of its own.
        let new = self.new_replica_set();
        for _ in 0..=2 * (self.total() + replicas) {
            if !self.reconcile_new_replica_set(new) && !self.reconcile_old_replica_sets(new) {
                break;
            }
        }
    }

    fn total(&self) -> u32 {
        self.sets.iter().map(|set| set.replicas).sum()
    }

    fn find_new(&self) -> Option<usize> {
        self.sets.iter().position(|set| set.template.hash == self.deployment.template.hash)
    }

    /// The index of the one with the present template, which is made if there is none.
    fn new_replica_set(&mut self) -> usize {
        if let Some(index) = self.find_new() {
            let min_ready = self.deployment.min_ready;
            let set =
                self.world.update_workload(&self.sets[index], |set| set.min_ready = min_ready);
            self.sets[index] = set;
            return index;
        }
        let deployment = &self.deployment;
        let mut template = Template::clone(&deployment.template);
        let (hash, mut selector) = (template.hash, deployment.selector.clone());
        template.labels.set(POD_TEMPLATE_HASH, &hash);
        selector.0.push(Requirement::is(POD_TEMPLATE_HASH, &hash));
        let name = format!("{}-{hash}", deployment.name).into();
        let mut set = Workload::new(Kind::ReplicaSet, deployment.namespace, name, template);
        set.labels = set.template.labels.clone();
        set.owner = Some(deployment.reference());
        set.created_at = self.world.now;
        set.replicas = 0;
        set.selector = selector;
        set.min_ready = deployment.min_ready;
        self.sets.push(self.world.cluster.put_workload(set));
        self.sets.len() - 1
    }

    /// No more than it is scaled to, since the Pods that it will delete first are the others.
    fn available(&mut self, index: usize) -> u32 {
        let set = &self.sets[index];
        let pods = self.world.pods_of(set.reference());
        let available = pods.iter().filter(|pod| is_available(self.world, set, pod)).count();
        set.replicas.min(available as u32)
    }

    fn scale_replica_set(&mut self, index: usize, replicas: u32) -> bool {
        let (wanted, old) = (self.deployment.replicas, self.sets[index].replicas);
        self.sets[index] = self.world.update_workload(&self.sets[index], |set| {
            (set.replicas, set.status.sized_for) = (replicas, (wanted, wanted + self.max_surge));
        });
        if replicas != old {
            let (way, name) = (if replicas > old { "up" } else { "down" }, self.sets[index].name);
            let message = format!("Scaled {way} replica set {name} from {old} to {replicas}");
            self.world.event(self.deployment.reference(), "ScalingReplicaSet", message);
        }
        replicas != old
    }

    /// A change of `replicas` in the middle of a rollout is shared out in proportion.
    fn scale(&mut self) {
        let wanted = self.deployment.replicas;
        let mut active: Vec<_> =
            (0..self.sets.len()).filter(|i| self.sets[*i].replicas > 0).collect();
        if active.len() < 2 {
            let latest = active.pop().or(self.find_new()).or(self.sets.len().checked_sub(1));
            if let Some(index) = latest {
                self.scale_replica_set(index, wanted);
            }
            return;
        }
        if let Some(new) = self.find_new().filter(|new| self.sets[*new].replicas == wanted)
            && self.sets[new].status.sized_for.0 == wanted
            && self.available(new) == wanted
        {
            for index in active.into_iter().filter(|index| *index != new) {
                self.scale_replica_set(index, 0);
            }
            return;
        }
        let allowed = i64::from(if wanted > 0 { wanted + self.max_surge } else { 0 });
        let mut left = allowed - i64::from(self.total());
        // The biggest first. Among equals, the newer grows first and the older shrinks first.
        if left > 0 {
            active.reverse();
        }
        active.sort_by_key(|index| Reverse(self.sets[*index].replicas));
        let mut sizes = Vec::new();
        for set in active.iter().map(|index| &self.sets[*index]) {
            let (size, most) = (i64::from(set.replicas), i64::from(set.status.sized_for.1.max(1)));
            let fraction = (2 * size * allowed + most) / (2 * most) - size;
            let share = match left.signum() {
                1 => fraction.min(left),
                -1 => fraction.max(left),
                _ => 0,
            };
            left -= share;
            sizes.push(size + share);
        }
        sizes[0] += left;
        for (index, size) in active.into_iter().zip(sizes) {
            self.scale_replica_set(index, size.max(0) as u32);
        }
    }

    fn reconcile_new_replica_set(&mut self, new: usize) -> bool {
        let wanted = self.deployment.replicas;
        let room = (wanted + self.max_surge).saturating_sub(self.total());
        let size = wanted.min(self.sets[new].replicas + room);
        size != self.sets[new].replicas && self.scale_replica_set(new, size)
    }

    /// Old replicas that are not available go first, as that costs nothing.
    fn reconcile_old_replica_sets(&mut self, new: usize) -> bool {
        let old: Vec<_> =
            (0..self.sets.len()).filter(|i| *i != new && self.sets[*i].replicas > 0).collect();
        let (before, min_available) =
            (self.total(), self.deployment.replicas - self.max_unavailable);
        let new_unavailable = self.sets[new].replicas - self.available(new);
        let mut most = before.saturating_sub(min_available + new_unavailable);
        if most == 0 {
            return false;
        }
        let mut available = self.available(new);
        for &index in &old {
            let (size, healthy) = (self.sets[index].replicas, self.available(index));
            let fewer = most.min(size - healthy);
            self.scale_replica_set(index, size - fewer);
            (most, available) = (most - fewer, available + healthy);
        }
        let mut spare = available.saturating_sub(min_available);
        for &index in &old {
            let size = self.sets[index].replicas;
            self.scale_replica_set(index, size - spare.min(size));
            spare -= spare.min(size);
        }
        self.total() < before
    }

    /// No new Pod starts while an old one is there, even a Terminating one.
    fn rollout_recreate(&mut self) {
        let (new, mut has_old_pods) = (self.find_new(), false);
        for index in (0..self.sets.len()).filter(|index| Some(*index) != new) {
            has_old_pods |= self.sets[index].replicas > 0 && self.scale_replica_set(index, 0);
            let pods = self.world.pods_of(self.sets[index].reference());
            has_old_pods |= pods.iter().any(|pod| !pod.is_finished());
        }
        if !has_old_pods {
            let new = self.new_replica_set();
            self.scale_replica_set(new, self.deployment.replicas);
        }
    }

    fn count_progress(&mut self) -> Progress {
        let (hash, at) = (self.deployment.template.hash, self.world.now);
        let stage = Rollout::Progressing;
        let mut now = Progress { hash, updated: 0, old: 0, ready: 0, available: 0, at, stage };
        for index in 0..self.sets.len() {
            now.available += self.available(index);
            let set = &self.sets[index];
            for pod in self.world.pods_of(set.reference()).iter().filter(|pod| pod.is_active()) {
                *(if set.template.hash == hash { &mut now.updated } else { &mut now.old }) += 1;
                now.ready += u32::from(pod.ready);
            }
        }
        now
    }

    /// Passing the deadline only sets a condition: nothing is rolled back. A rollout that was once
    /// complete has no deadline, whatever becomes of its Pods.
    fn sync_rollout_status(&mut self) {
        let (mut now, wanted) = (self.count_progress(), self.deployment.replicas);
        match self.deployment.status.progress.filter(|last| last.hash == now.hash) {
            Some(last) if last.stage == Rollout::Complete => {
                (now.at, now.stage) = (last.at, last.stage);
            }
            _ if (now.updated, now.old, now.available) == (wanted, 0, wanted) => {
                now.stage = Rollout::Complete;
            }
            Some(last)
                if now.updated <= last.updated
                    && now.old >= last.old
                    && now.ready <= last.ready
                    && now.available <= last.available =>
            {
                (now.at, now.stage) = (last.at, last.stage);
            }
            _ => {}
        }
        let about = About::object(self.deployment.reference());
        let deadline = now.at + self.deployment.progress_deadline;
        if now.stage == Rollout::Progressing
            && self.world.wait_until(Wait::ProgressDeadline, &about, deadline)
        {
            now.stage = Rollout::DeadlineExceeded;
            let cause = last_edit(self.world, &self.deployment);
            self.world.record(What::ProgressDeadlineExceeded, about, cause);
        }
        self.deployment =
            self.world.update_workload(&self.deployment, |it| it.status.progress = Some(now));
    }
}
