//! The smallest changes that would place a Pod. Each is made to a copy of the snapshot, and is
//! offered only if the scheduler then takes the Pod.

mod disks;
mod mend;
mod plan;
mod respec;
pub(super) mod trial;

use model::cluster::{Meta, Node, Pod, Taint};
use model::scheduler::{DEFAULT_PROFILE, Failure, NodeInfo, Plugin, Snapshot};
use plan::{Plan, remains};
pub(super) use respec::Change;

use super::filters::{Checks, barring, shortages};
use super::{DriverSlots, Examination};
use crate::kinds::Kind;

const MOST_OFFERED: usize = 4;
/// For each way of failing, the Nodes that are looked at; and in all, the plans that are tried.
const NODES_PER_PATTERN: usize = 8;
const MOST_TRIED: usize = 12;

/// A Node that fails one of these would fail it empty too, so a copy of it is no help.
const LASTING: [Plugin; 3] = [Plugin::NodeAffinity, Plugin::VolumeBinding, Plugin::VolumeZone];

/// The shares of the Pod's requests that the Node lacks, added up in thousandths.
fn lack(info: &NodeInfo, pod: &Pod) -> i64 {
    let share = |(_, wanted, left)| 1000 - (i128::from(left) * 1000 / i128::from(wanted)) as i64;
    shortages(info, pod).into_iter().map(share).sum()
}

impl<'a> Examination<'a> {
    /// Returns a sentence on where the Pod's disks tie it to, and the changes that would place it.
    pub(super) fn ways_to_place(&self, pod: &Pod, certain: bool) -> (Option<String>, Vec<Change>) {
        let mut changes = self.changes(pod, certain);
        let (whereabouts, add_a_node) = disks::whereabouts(&self.snapshot, pod).unzip();
        changes.extend(add_a_node.flatten().map(Change::from));
        if changes.is_empty() {
            changes.extend(disks::too_many_disks(self, pod).map(Change::from));
        }
        (whereabouts, changes)
    }

    fn slots_if_empty(&self, node: &Node, pod: &Pod) -> Vec<DriverSlots> {
        self.slots(&NodeInfo { node, pods: Vec::new(), attachments: Vec::new() }, Some(pod))
    }

    fn changes(&self, pod: &Pod, certain: bool) -> Vec<Change> {
        let mut plans = self.candidates(pod);
        plans.retain(|plan| !plan.gone.iter().any(|gone| plan.is_sibling(gone)));
        plans.sort_by_key(|plan| plan.weight);
        let mut offered: Vec<Plan> = Vec::new();
        let mut tried = 0;
        for plan in plans {
            let is_news = !offered.iter().any(|other| other.is_like(&plan));
            if is_news && tried < MOST_TRIED && offered.len() < MOST_OFFERED {
                tried += 1;
                offered.extend(self.places(&plan).then_some(plan));
            }
        }
        offered.into_iter().map(|plan| plan.into_change(certain)).collect()
    }

    /// The plans of the roomiest Nodes, for each set of failing filters.
    fn candidates(&self, pod: &Pod) -> Vec<Plan<'a>> {
        let checks = Checks::new(&self.snapshot, pod);
        let mut patterns: Vec<(Vec<Plugin>, usize)> = Vec::new();
        let mut plans = Vec::new();
        let mut nodes: Vec<_> =
            self.snapshot.nodes.iter().map(|info| (lack(info, pod), info)).enumerate().collect();
        nodes.sort_by_key(|(_, (lack, _))| *lack);
        for (index, (_, info)) in nodes {
            let failures = checks.failures(info);
            let pattern: Vec<_> = failures.iter().map(|failed| failed.plugin).collect();
            let at =
                patterns.iter().position(|(known, _)| *known == pattern).unwrap_or_else(|| {
                    patterns.push((pattern, 0));
                    patterns.len() - 1
                });
            patterns[at].1 += 1;
            // A Node that only has to be waited for can be anywhere in the list.
            let is_freeing = info.attachments.iter().any(|a| a.detaching)
                || info.pods.iter().any(|p| p.terminating);
            if patterns[at].1 <= NODES_PER_PATTERN || (is_freeing && failures.len() == 1) {
                plans.extend(self.plans(pod, index, &failures, &checks));
            }
        }
        plans
    }

    /// Every way to mend all of one Node's failures, and to add a Node like it.
    fn plans(
        &self,
        pod: &Pod,
        index: usize,
        failures: &[Failure],
        checks: &Checks,
    ) -> Vec<Plan<'a>> {
        let start = Plan::new(pod, self.snapshot.nodes[index].node, index);
        let is_pinned = self.about(pod).pinned;
        if is_pinned && failures.iter().any(|failed| failed.plugin == Plugin::NodeAffinity) {
            return Vec::new();
        }
        let stays = |taint: &&Taint| !Kind::of_taint(&taint.key).is_passing_taint();
        let is_reserved = barring(&start.node, pod).iter().any(stays);
        // An affinity that names Nodes does not take a copy, which has another name.
        let copy = Node {
            meta: Meta {
                name: trial::new_node_name(self.snapshot.cluster),
                ..start.node.meta.clone()
            },
            ..start.node.clone()
        };
        let copy_helps = !is_pinned
            && pod.spec.is_affine_to(&copy)
            && !is_reserved
            && failures.iter().all(|failed| !LASTING.contains(&failed.plugin));
        let fresh = copy_helps.then(|| {
            let needed = self.slots_if_empty(&start.node, pod).into_iter().filter(|it| it.new > 0);
            start.clone().on_a_new_node(copy.name, needed.filter_map(|it| it.limit).max())
        });
        let mend = |plans: Vec<Plan<'a>>, failed| {
            plans.into_iter().flat_map(|plan| self.mend(plan, failed, checks)).collect()
        };
        let mut plans: Vec<_> = failures.iter().fold(vec![start], mend);
        // Moving a Pod for its slot can free its CPU too, which makes a lower request needless.
        let all: Vec<_> = plans.iter().map(|plan| plan.steps.clone()).collect();
        let is_within = |few: &[String], many: &[String]| {
            few.len() < many.len() && few.iter().all(|step| many.contains(step))
        };
        plans.retain(|plan| !all.iter().any(|steps| is_within(steps, &plan.steps)));
        plans.extend(fresh);
        plans
    }

    /// Whether every filter passes on the plan's Node, once the plan is carried out.
    fn places(&self, plan: &Plan) -> bool {
        let all = &self.snapshot.nodes;
        let mut nodes: Vec<_> = all.iter().map(|info| remains(info, &plan.gone, false)).collect();
        let mut changed =
            NodeInfo { node: &plan.node, ..remains(&all[plan.index], &plan.gone, plan.drained) };
        if plan.is_new {
            changed.pods.retain(|pod| self.inventory.about(pod).is_tied_to_node());
        } else {
            nodes.remove(plan.index);
        }
        nodes.push(changed);
        let snapshot = Snapshot { nodes, ..self.snapshot };
        let checks = snapshot.pre_filter(&DEFAULT_PROFILE, &plan.pod);
        let changed = &snapshot.nodes[snapshot.nodes.len() - 1];
        checks.is_ok_and(|checks| checks.iter().all(|(_, check)| check(changed).is_empty()))
    }
}
