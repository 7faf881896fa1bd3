//! How Pods go, and how far a new one gets.

use super::instant::Instant;
use super::objects::{is_drain, with_edits};
use super::pending;
use super::prose::{name, object};
use super::standing::MOST_BUDGETS;
use model::cluster::{Kind, POD_TEMPLATE_HASH, Pod, REVISION_HASH, Reference};
use model::sim::{Actor, Change, Key, Wait, What};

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
            (What::PodTerminating, _) => self.why_it_goes(change, pod),
            (What::PodFailed, _) => "the kubelet gives up on @.".into(),
            (What::Updated, _) if self.befalls(What::PodGone, pod) => {
                "with <its|their> finalizers taken off, @ <is|are> gone.".into()
            }
            (What::Updated, _) => {
                let was = self.around(change).0.current(pod).unwrap_or(pod);
                format!("@ <is|are> changed{}.", with_edits(&was.spec, &pod.spec))
            }
            (What::PodGone, _) if self.befalls(What::PodTerminating, pod) => return,
            (What::PodGone, _) if self.befalls(What::Updated, pod) => return,
            (What::PodGone, Actor::PodGc) => {
                "Kubernetes gives up on the kubelet, and removes @ itself.".into()
            }
            (What::PodGone, Actor::User | Actor::Kubectl) => {
                "@ <is|are> removed by force, with no word from the kubelet.".into()
            }
            (What::PodGone, _) if pod.owner.is_none() => {
                "@ <has|have> stopped, and nothing replaces a bare Pod.".into()
            }
            (What::PodGone, _) if self.follows(change) => "@ <has|have> stopped.".into(),
            _ => return,
        };
        self.facts.add(change.at, template, name(&pod.name));
    }

    /// Whether something was waiting for this.
    fn follows(&self, change: &Change) -> bool {
        let moves = [What::PodCreated, What::PodBound, What::PodTerminating, What::PodRunning];
        self.changes.iter().any(|it| it.at.state > change.at.state && moves.contains(&it.what))
    }

    fn why_it_goes(&self, change: &Change, pod: &Pod) -> String {
        let (before, after) = self.around(change);
        let owner = pod.workload().map_or_else(|| "its owner".into(), object);
        let workload = pod.workload().and_then(|it| after.workload(it));
        let cause = self.trace.cause_of(change);
        let command = cause.and_then(|it| it.about.command).map(|it| &self.trace.commands[it]);
        match change.actor {
            _ if cause.is_some_and(|cause| cause.what == What::PodEvicted) => {
                let mut budgets = before.budgets.iter();
                match budgets.find(|it| it.selects(pod.namespace, &pod.labels)) {
                    // One sentence then does for all of a Node's Pods.
                    Some(_) if before.budgets.len() > MOST_BUDGETS => {
                        "[the drain](command) evicts @, as <its budget allows|their budgets allow>."
                            .into()
                    }
                    Some(budget) => {
                        let refusal = Key::Pod(pod.uid);
                        let was_refused =
                            self.trace.latest(&[What::EvictionRefused], refusal, change.at.state);
                        let now = if was_refused.is_some() { " now" } else { "" };
                        let budget = object(budget.reference());
                        format!("{budget}{now} agrees, so [the drain](command) evicts @.")
                    }
                    None => "[the drain](command) evicts @.".into(),
                }
            }
            _ if command.is_some_and(is_drain) => {
                "[the drain](command) deletes @, and asks no budget.".into()
            }
            Actor::TaintEviction => {
                let earlier = self.trace.before(change.at);
                match self.trace.running(Wait::Toleration, Key::Pod(pod.uid), earlier) {
                    Some(clock) if clock.ran_out() => {
                        "the toleration of @ runs out, so <it is|they are> evicted.".into()
                    }
                    _ => "the taint evicts @.".into(),
                }
            }
            Actor::Scheduler => {
                let node = name(&pod.node_name.unwrap_or_default());
                format!("to make room on {node}, the scheduler preempts @, of lower priority.")
            }
            Actor::PodGc => "Kubernetes removes @, whose Node is out of service or gone.".into(),
            Actor::GarbageCollector => "@ <goes with its|go with their> owner.".into(),
            Actor::Namespace => "@ <goes with its|go with their> namespace.".into(),
            Actor::ReplicaSet | Actor::StatefulSet | Actor::DaemonSet => {
                let hash = [POD_TEMPLATE_HASH, REVISION_HASH];
                let revision = hash.iter().find_map(|key| pod.labels.get(key));
                match workload.zip(revision) {
                    Some((workload, revision)) if *workload.template.hash != *revision => {
                        format!("{owner} stops the old <Pod|Pods> @.")
                    }
                    Some((set, _))
                        if !set.stateful.claim_templates.is_empty()
                            && !set.stateful.deletes_claims_when_scaled =>
                    {
                        format!("{owner} stops @, and keeps <its|their> claims.")
                    }
                    _ => format!("{owner} stops @."),
                }
            }
            _ if pod.node_name.is_some() && self.befalls(What::PodGone, pod) => {
                "@ <is|are> deleted at once, with no wait for the kubelet.".into()
            }

            _ => "@ <is|are> deleted.".into(),
        }
    }

    /// One sentence for each Pod, at the last of its changes in this instant.
    pub(super) fn arrival(&mut self, change: &Change) {
        let Some(pod) = change.about.pod.as_ref().filter(|_| STAGES.contains(&change.what)) else {
            return;
        };
        let is_own = |it: &&Change| STAGES.contains(&it.what) && it.about.uid() == Some(pod.uid);
        let is_last = self.changes.iter().rfind(is_own).is_some_and(|it| std::ptr::eq(it, change));
        let Some(now) = self.cluster(self.end()).current(pod).filter(|_| is_last) else { return };
        let Some(fate) = self.fate(change, now) else { return };
        let disks = if pod.spec.claims.len() > 1 { "disks" } else { "disk" };
        let template = match (self.befalls(What::PodCreated, pod), pod.workload()) {
            (true, Some(owner)) => {
                format!("{} makes {}, which {fate}.", object(owner), self.new_pod(owner, pod))
            }
            (true, None) => format!("@ <is|are> created, and {fate}."),
            (false, _) if self.got_disk(now) => {
                format!("with <its {disks}|their disks> attached, @ {fate}.")
            }
            (false, _) => format!("@ {fate}."),
        };
        self.facts.add_at(change.at, template, name(&pod.name), change.about.node);
    }

    /// A StatefulSet's Pod has the name of the one that it replaces.
    fn new_pod(&self, owner: Reference, pod: &Pod) -> &'static str {
        let gone = self.find(&[What::PodGone], Key::Object(pod.reference()));
        if owner.kind == Kind::StatefulSet && gone.is_some() { "<a new|new> @" } else { "@" }
    }

    fn got_disk(&self, pod: &Pod) -> bool {
        let volumes = self.cluster(self.end()).attachable_volumes(pod);
        self.befalls(What::PodRunning, pod)
            && volumes.iter().any(|it| self.find(&[What::Attached], Key::Volume(it)).is_some())
    }

    /// What a sentence says of the Pod, or `None` if that is no news.
    fn fate(&self, change: &Change, pod: &Pod) -> Option<String> {
        let cluster = self.cluster(self.end());
        let is_new = self.befalls(What::PodCreated, pod);
        let earlier = |what| {
            let before = self.trace.before(self.changes[0].at);
            self.trace.latest(&[what], Key::Pod(pod.uid), before.state).is_some()
        };
        Some(match change.what {
            What::PodReady if !self.befalls(What::PodRunning, pod) => "<is|are> ready".into(),
            What::PodReady | What::PodRunning if pod.ready => "<starts|start> on #".into(),
            What::PodReady | What::PodRunning => {
                "<starts|start> on #, but <is|are> not ready yet".into()
            }
            What::PodBound if earlier(What::PodAssumed) => return None,
            What::PodBound => format!("<goes|go> to #{}", self.disk_wait(pod)),
            What::PodAssumed => "<gets|get> a place on # and <waits|wait> for storage".into(),
            _ if pod.nominated_node.is_some() => "<fits|fit> no Node as things are".into(),
            What::PodUnschedulable if is_new || !earlier(What::PodUnschedulable) => {
                let attempt = self.trace.last_attempt(pod.uid, self.end())?;
                format!("<is|are> Pending: {}", pending::why(cluster, pod, &attempt.decision))
            }
            What::PodCreated => "<is|are> Pending".into(),
            _ => return None,
        })
    }

    fn disk_wait(&self, pod: &Pod) -> String {
        let cluster = self.cluster(self.end());
        let volumes = cluster.attachable_volumes(pod);
        let is_shared = |it: &str| cluster.volumes.get(it).is_some_and(|it| it.multi_attach);
        let mut attachments = volumes.iter().flat_map(|volume| cluster.attachments.within(volume));
        match attachments.find(|it| !pod.is_on(&it.node) && !is_shared(&it.volume)) {
            Some(other) => {
                format!(", while <its disk is|their disks are> still on {}", name(&other.node))
            }
            None if volumes.is_empty() => String::new(),
            None => " and <waits for its disk|wait for their disks>".into(),
        }
    }
}
