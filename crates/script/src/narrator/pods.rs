//! How Pods go, and how far a new one gets.

use std::rc::Rc;

use model::cluster::{Kind, Name, POD_TEMPLATE_HASH, Pod, REVISION_HASH};
use model::sim::{Actor, Change, CommandKind, Key, Wait, What};
use report::{Cause, DiskHold};

use super::cast::MOST_BUDGETS;
use super::instant::Instant;
use super::objects::with_edits;
use super::pending::{why_claim, why_no_node};
use super::prose::name;
use super::sentence::Statement;
use crate::Assertion;

/// The changes by which a Pod gets on, in their order.
const STAGES: [What; 7] = [
    What::PodCreated,
    What::PodUnschedulable,
    What::PodNominated,
    What::PodAssumed,
    What::PodBound,
    What::PodRunning,
    What::PodReady,
];

impl Instant<'_> {
    pub(super) fn departure(&mut self, change: &Change) {
        let Some(pod) = &change.about.pod else { return };
        let template = match (change.what, change.actor) {
            (What::PodTerminating, _) => return self.say(change, self.why_it_goes(change, pod)),
            (What::PodFailed, _) => "the kubelet gives up on @.",
            (What::Updated, _) if self.befalls(What::PodGone, pod) => {
                "with <its|their> finalizers taken off, @ <is|are> gone."
            }
            (What::Updated, _) => {
                let was = self.around(change).0.current(pod).unwrap_or(pod);
                &format!("@ <is|are> changed{}.", with_edits(&was.spec, &pod.spec))
            }
            (What::PodGone, _) if self.befalls(What::PodTerminating, pod) => return,
            (What::PodGone, _) if self.befalls(What::Updated, pod) => return,
            (What::PodGone, Actor::PodGc) => {
                "Kubernetes gives up on the kubelet, and removes @ itself."
            }
            (What::PodGone, Actor::User | Actor::Kubectl) => {
                "@ <is|are> removed by force, with no word from the kubelet."
            }
            (What::PodGone, _) if pod.owner.is_none() => {
                "@ <has|have> stopped, and nothing replaces a bare Pod."
            }
            (What::PodGone, _) if self.was_awaited(change) => "@ <has|have> stopped.",
            _ => return,
        };
        self.say(change, Statement::new(template, self.names.pod(pod)));
    }

    fn was_awaited(&self, change: &Change) -> bool {
        let moves = [What::PodCreated, What::PodBound, What::PodTerminating, What::PodRunning];
        let mut latest = moves.into_iter().filter_map(|what| self.find(what, Key::Any));
        latest.any(|later| later.at.state > change.at.state)
    }

    fn why_it_goes(&self, change: &Change, pod: &Pod) -> Statement {
        let cause = self.trace.cause_of(change);
        let command = cause.and_then(|it| it.about.command).map(|it| &self.trace.commands[it]);
        let template = match change.actor {
            _ if cause.is_some_and(|cause| cause.what == What::PodEvicted) => {
                return self.evicted(change, pod);
            }
            _ if command.is_some_and(|it| it.kind == CommandKind::Drain) => {
                "[the drain](command) deletes @, and asks no budget."
            }
            Actor::TaintEviction => {
                let earlier = self.trace.before(change.at);
                match self.trace.running(Wait::Toleration, Key::Pod(pod.uid), earlier) {
                    Some(clock) if clock.ran_out() => {
                        "the toleration of @ runs out, so <it is|they are> evicted."
                    }
                    _ => "a NoExecute taint evicts @.",
                }
            }
            Actor::Scheduler => "to make room on #, the scheduler preempts @, of lower priority.",
            Actor::PodGc => "Kubernetes removes @, whose Node is out of service or gone.",
            Actor::GarbageCollector => "@ <goes with its|go with their> owner.",
            Actor::Namespace => "@ <goes with its|go with their> namespace.",
            Actor::ReplicaSet | Actor::StatefulSet | Actor::DaemonSet => {
                return self.stopped(change, pod);
            }
            _ if pod.node_name.is_some() && self.befalls(What::PodGone, pod) => {
                "@ <is|are> deleted at once, with no wait for the kubelet."
            }
            _ => "@ <is|are> deleted.",
        };
        Statement::new(template, self.names.pod(pod))
    }

    fn evicted(&self, change: &Change, pod: &Pod) -> Statement {
        let budgets = &self.around(change).0.budgets;
        let statement = |template| Statement::new(template, self.names.pod(pod));
        let Some(budget) = budgets.iter().find(|it| it.selects(pod.namespace, &pod.labels)) else {
            return statement("[the drain](command) evicts @.");
        };
        // One sentence then does for all of a Node's Pods.
        if budgets.len() > MOST_BUDGETS {
            return statement(
                "[the drain](command) evicts @, as <its budget allows|their budgets allow>.",
            );
        }
        let template =
            match self.trace.latest(&[What::EvictionRefused], Key::Pod(pod.uid), change.at.state) {
                Some(_) => "$ now agrees, so [the drain](command) evicts @.",
                None => "$ agrees, so [the drain](command) evicts @.",
            };
        statement(template).by(self.names.object(budget.reference()))
    }

    /// Tells of a Pod that its own controller deletes.
    fn stopped(&self, change: &Change, pod: &Pod) -> Statement {
        let Some(owner) = pod.workload() else {
            return Statement::new("@ <is|are> deleted.", self.names.pod(pod));
        };
        let revision = pod.labels.get(POD_TEMPLATE_HASH).or(pod.labels.get(REVISION_HASH));
        let template = match (self.cluster(change.at).workload(owner), revision) {
            (Some(workload), Some(revision)) if *workload.template.hash != *revision => {
                "$ stops the old <Pod|Pods> @."
            }
            (Some(set), _)
                if !set.stateful.claim_templates.is_empty()
                    && !set.stateful.deletes_claims_when_scaled =>
            {
                "$ stops @, and keeps <its|their> claims."
            }
            _ => "$ stops @.",
        };
        Statement::new(template, self.names.pod(pod)).by(self.names.object(owner))
    }

    /// Each Pod gets one sentence, at the last of its changes in this instant.
    pub(super) fn arrival(&mut self, change: &Change) {
        let Some(pod) = &change.about.pod else { return };
        if !STAGES.contains(&change.what) {
            return;
        }
        let stages = STAGES.into_iter().filter_map(|what| self.find(what, Key::Pod(pod.uid)));
        let last = stages.max_by_key(|stage| stage.at.state);
        if !last.is_some_and(|last| std::ptr::eq(last, change)) {
            return;
        }
        let Some(pod) = self.cluster(self.end()).current(pod) else { return };
        let Some((progress, assertion)) = self.progress(change, pod) else { return };
        let who = self.names.pod(pod);
        let statement = match (self.befalls(What::PodCreated, pod), pod.workload()) {
            (true, Some(owner)) => {
                // A StatefulSet's Pod has the name of the one that it replaces.
                let has_namesake = self.find(What::PodGone, Key::Object(pod.reference())).is_some();
                let new = if owner.kind == Kind::StatefulSet && has_namesake {
                    "<a new|new> "
                } else {
                    ""
                };
                Statement::new(format!("$ makes {new}@, which {progress}."), who)
                    .by(self.names.object(owner))
            }
            (true, None) => Statement::new(format!("@ <is|are> created, and {progress}."), who),
            (false, _) if self.got_disk(pod) => {
                Statement::new(format!("with {} attached, @ {progress}.", its_disks(pod)), who)
            }
            (false, _) => Statement::new(format!("@ {progress}."), who),
        };
        self.say(change, statement.asserting(self.end(), assertion));
    }

    fn got_disk(&self, pod: &Pod) -> bool {
        let volumes = self.cluster(self.end()).attachable_volumes(pod);
        let is_attached =
            |volume: &Name| self.find(What::Attached, Key::Volume(volume.as_str())).is_some();
        self.befalls(What::PodRunning, pod) && volumes.iter().any(is_attached)
    }

    /// Returns how far the Pod has got, as the rest of a template and as data, unless that is no news.
    fn progress(&self, change: &Change, pod: &Rc<Pod>) -> Option<(String, Assertion)> {
        let start = self.trace.before(self.changes[0].at);
        let was = |what| self.trace.latest(&[what], Key::Pod(pod.uid), start.state).is_some();
        let Some(node) = pod.node_name else {
            if change.what == What::PodUnschedulable
                && was(change.what)
                && pod.nominated_node.is_none()
            {
                return None;
            }
            let diagnosis = self.situation.diagnose(pod)?;
            return Some((self.why_pending(pod, &diagnosis.cause), Assertion::Waits(diagnosis)));
        };
        let words = match change.what {
            What::PodReady if !self.befalls(What::PodRunning, pod) => "<is|are> ready".into(),
            What::PodReady | What::PodRunning if pod.ready => "<starts|start> on #".into(),
            What::PodReady | What::PodRunning => {
                "<starts|start> on #, but <is|are> not ready yet".into()
            }
            What::PodBound if !was(What::PodAssumed) => {
                format!("<goes|go> to #{}", self.disk_wait(pod))
            }
            _ => return None,
        };
        let is_running = change.what != What::PodBound;
        Some((words, Assertion::Placed { pod: pod.uid, node, is_running, is_ready: pod.ready }))
    }

    fn why_pending(&self, pod: &Pod, cause: &Cause) -> String {
        match cause {
            Cause::Assumed { .. } => "<gets|get> a place on # and <waits|wait> for storage".into(),
            Cause::Preempting { .. } => "<fits|fit> no Node as things are".into(),
            Cause::NoNode(no_node) => format!("<is|are> Pending: {}", why_no_node(pod, no_node)),
            Cause::Claim { claim, fault } => {
                format!("<is|are> Pending: {}", why_claim(self.names, pod, *claim, *fault))
            }
            _ => "<is|are> Pending".into(),
        }
    }

    fn disk_wait(&self, pod: &Pod) -> String {
        let Some(wait) = self.situation.disk_waits(pod).into_iter().next() else {
            return String::new();
        };
        if pod.is_on(&wait.node) || matches!(wait.hold, DiskHold::Attaching) {
            format!(" and <waits|wait> for {}", its_disks(pod))
        } else {
            let are = if pod.spec.claims.len() > 1 { "are" } else { "<is|are>" };
            format!(", while {} {are} still on {}", its_disks(pod), name(&wait.node))
        }
    }
}

fn its_disks(pod: &Pod) -> &'static str {
    if pod.spec.claims.len() > 1 { "<its|their> disks" } else { "<its disk|their disks>" }
}
