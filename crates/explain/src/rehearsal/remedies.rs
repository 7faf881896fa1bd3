//! Why a Pod is stuck in the end, and what helps. The last state is diagnosed as a snapshot is.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::affected::{Affected, Fate, Outcome};
use super::refusals;
use crate::advice::Fix;
use crate::command::{Command, Names};
use crate::diagnosis::{Examination, Finding};
use crate::pod::full_name;
use model::cluster::{Cluster, Pod};
use model::scheduler::{DEFAULT_PROFILE, NotQueued};
use model::sim::Trace;
use report::{held_up, wait_of};

/// Each is a run of the scheduler.
const MOST_UNKNOWN_TRIED: usize = 30;

/// The Pod whose wait there is to explain.
fn waiting(fate: &Fate) -> Option<&Rc<Pod>> {
    fate.last.as_ref().filter(|_| fate.outcome == Outcome::Stuck).or(fate.lingering.as_ref())
}

impl Examination<'_> {
    pub(super) fn with_remedies(&self, trace: &Trace, fates: &[Fate]) -> Vec<Affected> {
        let mut rows: Vec<_> = fates.iter().map(Fate::row).collect();
        let end = trace.state(trace.end());
        let stuck: Vec<&Pod> = fates.iter().filter_map(waiting).map(|pod| &**pod).collect();
        let findings = if stuck.is_empty() {
            BTreeMap::new()
        } else {
            self.findings_in_the_end(trace, &stuck)
        };
        let mut tried = 0;
        for (row, fate) in rows.iter_mut().zip(fates) {
            let last = fate.lineage.last();
            match (fate.outcome, waiting(fate), &fate.last) {
                (Outcome::Blocked, _, Some(pod)) => refusals::explain(trace, pod, row),
                (_, Some(pod), _) => {
                    self.explain_wait(trace, pod, findings.get(&full_name(pod)), row)
                }
                (Outcome::Stuck, ..) => row.cause = Some(not_replaced(trace, last)),
                (Outcome::Gone, ..) => {
                    row.cause = Some("It has no controller, so nothing makes it again.".into())
                }
                (Outcome::Unknown, ..) => {
                    tried += 1;
                    let room = (tried <= MOST_UNKNOWN_TRIED)
                        .then(|| self.room_for(&end.cluster, last, row));
                    row.cause = Some(format!(
                        "Whether and when its {} makes it again is not modelled.{}",
                        self.owner_kind(last),
                        room.unwrap_or_default()
                    ));
                }
                _ => {}
            }
        }
        rows
    }

    pub(super) fn owner_kind(&self, pod: &Pod) -> &'static str {
        let known = self
            .inventory
            .cluster
            .current(pod)
            .and_then(|pod| self.inventory.about(pod).owner_kind);
        known.map_or("controller", |kind| kind.as_str())
    }

    fn findings_in_the_end(&self, trace: &Trace, pods: &[&Pod]) -> BTreeMap<String, Finding> {
        let inventory = self.inventory.after(trace.state(trace.end()), self.now);
        let later = Examination::new(
            &inventory,
            self.now.after(trace.end().time),
            Some(self.snapshot.version),
        );
        let (queued, others): (Vec<&Pod>, Vec<_>) =
            pods.iter().partition(|pod| NotQueued::of(pod).is_none());
        let mut all = later.unscheduled(&queued);
        all.extend(others.iter().filter_map(|pod| later.finding(inventory.cluster.current(pod)?)));
        all.into_iter().map(|finding| (finding.pod.clone(), finding)).collect()
    }

    fn explain_wait(
        &self,
        trace: &Trace,
        pod: &Pod,
        finding: Option<&Finding>,
        row: &mut Affected,
    ) {
        let is_replacement = row.replacement.is_some() && row.outcome == Outcome::Stuck;
        let subject = if is_replacement { "Its replacement" } else { "It" };
        let wait = wait_of(trace, trace.end(), pod).map(|why| format!("{subject} {why}."));
        let Some(finding) = finding else { return row.cause = wait };
        row.cause = match wait {
            _ if NotQueued::of(pod).is_none() => {
                Some(format!("{subject} stays Pending. {}", finding.cause))
            }
            Some(wait) if !pod.stalled => Some(wait),
            _ => Some(finding.cause.clone()),
        };
        if is_replacement && row.lingers {
            row.cause.iter_mut().for_each(|cause| *cause += " The old Pod stays Terminating.");
        }
        row.message = finding.message.clone();
        row.fixes = [&finding.next].into_iter().chain(&finding.alternatives).cloned().collect();
        // To undo the drain always helps, and is seldom what is wanted.
        let end = &trace.state(trace.end()).cluster;
        let was_open =
            |name: &str| self.snapshot.cluster.nodes.get(name).is_some_and(|it| !it.unschedulable);
        let drained = end.nodes.iter().filter(|node| node.unschedulable && was_open(&node.name));
        let undoing: Vec<_> = drained
            .map(|node| {
                Command::UNCORDON.line(&Names { node: Some(node.name), ..Names::default() })
            })
            .collect();
        let undoes = |fix: &Fix| {
            fix.command
                .iter()
                .flat_map(|it| it.split(" && "))
                .any(|part| undoing.iter().any(|it| it == part))
        };
        row.fixes.sort_by_key(undoes);
    }

    /// A sentence on where the same Pod would go, if it were made again in the end.
    fn room_for(&self, cluster: &Cluster, old: &Pod, row: &mut Affected) -> String {
        let mut pod = Pod { node_name: None, terminating: false, ..old.clone() };
        let spec = Rc::make_mut(&mut pod.spec);
        spec.claims = old.spec.named_claims().copied().collect();
        spec.ephemeral_claims.clear();
        let snapshot = model::scheduler::Snapshot::new(cluster, self.snapshot.version);
        match snapshot.schedule(&DEFAULT_PROFILE, &pod).outcome {
            Ok(node) => format!(" The same Pod would fit {node}, if no other took the room first."),
            Err(message) => {
                (row.message, row.newly_stuck) = (Some(message), old.node_name.is_some());
                " The same Pod would fit no Node.".into()
            }
        }
    }
}

fn not_replaced(trace: &Trace, pod: &Pod) -> String {
    let owner =
        pod.workload().map(|it| format!("{} {}", it.kind.name(), it.name)).unwrap_or_default();
    let waits = held_up(trace, trace.end());
    match waits.iter().find(|it| it.namespace == pod.namespace && *it.name == *owner) {
        Some(wait) => format!("It is not replaced: {owner} {}.", wait.why),
        None => format!("{owner} makes no replacement for it."),
    }
}
