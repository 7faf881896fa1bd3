//! Where a change to a Pod's spec has to be made, and what that takes.

use model::cluster::{Kind, Pod, Reference, Strategy};
use model::sim::SpecEdit;

use super::trial;
use crate::advice::Fix;
use crate::command::{Command, Names};
use crate::diagnosis::Examination;

const NEVER_RAN: &str = "None to the data, as it has never run.";

/// A confirmed change, which holds for every Pod that is like the one it was found for.
#[derive(Clone)]
pub struct Change {
    /// With the trial of all but the edits.
    pub(super) fix: Fix,
    pub(super) edits: Vec<SpecEdit>,
}

impl From<Fix> for Change {
    fn from(fix: Fix) -> Self {
        Self { fix, edits: Vec::new() }
    }
}

fn priced(fix: Fix, cost: &str, risk: &str) -> Fix {
    let and = |earlier: &Option<String>, own: &str| match earlier {
        Some(earlier) => Some(format!("{earlier} {own}")),
        None => Some(own.into()),
    };
    Fix { cost: and(&fix.cost, cost), risk: and(&fix.risk, risk), ..fix }
}

impl Examination<'_> {
    pub(in crate::diagnosis) fn fitted(&self, change: &Change, pod: &Pod) -> Fix {
        let Change { mut fix, edits } = change.clone();
        if edits.is_empty() {
            return fix;
        }
        let owner = pod.workload().filter(|it| Kind::WORKLOADS.contains(&it.kind));
        let delete = owner.filter(|it| self.keeps_waiting_pod(*it)).map(|owner| {
            let action = format!(
                "Then delete the Pod, as its {} won't replace it by itself.",
                owner.kind.name()
            );
            Fix::new(action).by(Command::DELETE_POD, &Names::of(pod)).weighed("None.", NEVER_RAN)
        });
        // Without the workload in the snapshot, only this one Pod can be given the new spec.
        let workload = owner.filter(|it| self.snapshot.cluster.workload(*it).is_some());
        let mut lines = vec![trial::edit_spec(workload.unwrap_or(pod.reference()), &edits)];
        lines.extend(workload.and(delete.as_ref()).map(|_| trial::delete(pod)));
        // The edit comes first, as the other steps may be enough for the Pod to preempt its way in.
        fix.trial = Some([lines, fix.trial.unwrap_or_default()].concat());
        fix.then = delete.map(Box::new);
        match owner {
            Some(Reference { kind, name, .. }) => priced(
                fix,
                &format!("A change to the template of {} {name}, for all its Pods.", kind.name()),
                "Each Pod that the new template replaces loses its emptyDir data.",
            ),
            // The API lets a toleration be added to a Pod.
            None if edits.iter().all(|edit| matches!(edit, SpecEdit::Tolerate(_))) => fix,
            None => {
                priced(fix, "The Pod has to be made again, from a changed manifest.", NEVER_RAN)
            }
        }
    }

    /// Whether a new template leaves a Pod with no Node as it is. For a StatefulSet, see "Forced
    /// rollback" in `statefulset.md` of kubernetes/website.
    fn keeps_waiting_pod(&self, owner: Reference) -> bool {
        let workload = self.snapshot.cluster.workload(owner);
        workload.is_some_and(|it| it.strategy == Strategy::OnDelete)
            || owner.kind == Kind::ReplicaSet
            || owner.kind == Kind::StatefulSet && workload.is_none_or(|it| !it.stateful.parallel)
    }
}
