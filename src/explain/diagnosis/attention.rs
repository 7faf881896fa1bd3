//! Which Pods need attention.

use super::finding::{Clock, Finding, Wait, kubectl};
use super::{Examination, gaps};
use crate::cluster::{Containers, Phase, Pod};
use crate::explain::advice::{CHECK_IMAGE, Fix, READ_LAST_LOG, Step, some_of};
use crate::explain::order::Order;
use crate::scheduler::NotQueued;
use crate::sim::LIMIT_EXCEEDED;

impl Examination<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let pods = self.snapshot.cluster.pods.iter().map(|pod| &**pod);
        let (queued, others): (Vec<_>, Vec<_>) = pods.partition(|pod| NotQueued::of(pod).is_none());
        let mut all = self.unscheduled(&queued);
        all.extend(others.into_iter().filter_map(|pod| self.finding(pod)));
        all.order_by(|finding| finding.wait);
        all
    }

    /// Of a Pod that is not in the default scheduler's queue.
    pub(super) fn finding(&self, pod: &Pod) -> Option<Finding> {
        let about = self.inventory.about(pod);
        if pod.is_finished() && !pod.terminating {
            let (reason, _) = about.trouble.as_ref()?;
            return (**reason == *LIMIT_EXCEEDED).then(|| self.own_reason(pod));
        }
        let Some(node) = &pod.node_name else {
            return if pod.terminating { self.overdue(pod) } else { Some(not_queued(pod)) };
        };
        if self.is_lost(node) && (pod.terminating || !about.is_tied_to_node()) {
            return Some(self.on_lost_node(pod, node));
        }
        match () {
            _ if pod.terminating => self.overdue(pod),
            _ if about.trouble.is_some() => Some(self.own_reason(pod)),
            _ if pod.phase != Phase::Pending || !about.pending => None,
            _ => Some(self.waiting_for_disk(pod, node).unwrap_or_else(|| self.starting(pod))),
        }
    }

    /// A Terminating Pod whose Node is well, once its grace period is over.
    fn overdue(&self, pod: &Pod) -> Option<Finding> {
        let about = self.inventory.about(pod);
        let ended = about.grace_ends.filter(|end| *end < self.now)?.seen_from(self.now);
        let finding = if !about.finalizers.is_empty() && pod.containers != Containers::Running {
            let finalizers = some_of(&about.finalizers);
            let cause =
                format!("Its grace period ended at {ended}, but it has finalizers: {finalizers}.");
            let ask = Fix::new("Find the controller that owns each finalizer, and read its log.")
                .by(kubectl("describe", pod));
            let remove = Fix::new("If that controller is gone for good, remove the finalizers.")
                .by(kubectl("patch", pod)
                    + r#" --type=merge -p '{"metadata":{"finalizers":null}}'"#)
                .weighed(
                    "None: the Pod goes at once.",
                    "The clean-up that they stand for is skipped.",
                );
            Finding::new(pod, Wait::Finalizer, cause, ask).or([remove])
        } else {
            let cause = format!(
                "Its grace period ended at {ended}, and its kubelet has not confirmed that its \
                 containers are stopped and its volumes unmounted."
            );
            let ask = Fix::new("Read its events, and then the kubelet's log on its Node.")
                .by(kubectl("describe", pod));
            let force = Fix::new("Once its processes are gone from the machine, force-delete it.")
                .by(kubectl("delete", pod) + " --force --grace-period=0")
                .weighed(
                    "The object goes at once. A disk stays until the kubelet has unmounted it.",
                    "If it still runs, it and its replacement run together.",
                );
            Finding::new(pod, Wait::PodStop, cause, ask).or([force])
        };
        let disks = pod.node_name.as_ref().map(|node| self.disks_held(pod, node));
        let finding = finding.timed(Clock::none("Nothing removes the Pod by itself."), None);
        let doubts = self.snapshot.cluster.nodes.is_empty().then(|| gaps::NODES.sentence());
        Some(Finding { disks: disks.unwrap_or_default(), ..finding }.doubted(doubts))
    }

    fn own_reason(&self, pod: &Pod) -> Finding {
        let (reason, message) = self.inventory.about(pod).trouble.unwrap_or_default();
        let look = |action: &str| Fix::new(action).by(kubectl("describe", pod));
        let (cause, next) = match &*reason {
            "ErrImagePull" | "ImagePullBackOff" | "InvalidImageName" | "ErrImageNeverPull" => {
                ("It waits for an image", look(CHECK_IMAGE))
            }
            "CrashLoopBackOff" => (
                "A container keeps ending, and waits to be started again",
                Fix::new(READ_LAST_LOG).by(kubectl("logs", pod) + " --previous --all-containers"),
            ),
            "CreateContainerConfigError" => (
                "A container can't be configured",
                look("Check that each Secret, ConfigMap and key that it names exists."),
            ),
            LIMIT_EXCEEDED => (
                "The kubelet failed it, as the machine had no slot for its disk",
                look(
                    "Check that its controller has made another, and that the Node's limit is right now.",
                ),
            ),
            _ => ("It waits for something of its own", look("Read its events.")),
        };
        Finding {
            status: reason.to_string(),
            message: Some(message.to_string()).filter(|message| !message.is_empty()),
            story: (*reason == *LIMIT_EXCEEDED).then_some(Step::ATTACH_FAILS),
            ..Finding::new(pod, Wait::Other, format!("{cause} ({reason})."), next)
        }
    }

    /// It has its Node, and no disk is known to hold it up.
    fn starting(&self, pod: &Pod) -> Finding {
        let created = self.inventory.about(pod).created;
        let since = created.map(|at| format!(" It was created at {}.", at.seen_from(self.now)));
        let warning = self.inventory.warnings(pod).next();
        let what = match warning {
            Some(event) => format!("Its latest warning is {}.", event.reason),
            None => "It may be pulling an image, mounting, or running an init container.".into(),
        };
        let cause =
            format!("It has a Node, and has not started. {what}{}", since.unwrap_or_default());
        let next = Fix::new("If it stays so, read its events.").by(kubectl("describe", pod));
        let events = (!self.inventory.facts.has_events).then_some(gaps::EVENTS);
        let doubts = gaps::disk_doubts(&self.snapshot, pod).chain(events);
        let message = warning.map(|event| event.message.to_string());
        Finding { message, ..Finding::new(pod, Wait::Other, cause, next) }
            .doubted(doubts.map(gaps::Missing::sentence))
    }
}

fn not_queued(pod: &Pod) -> Finding {
    let finding = match &pod.spec.other_scheduler {
        Some(name) if !pod.spec.gated => Finding::new(
            pod,
            Wait::OtherScheduler,
            format!("Its schedulerName is {name}, so the default scheduler ignores it."),
            Fix::new("Check that this scheduler runs, and read what it says of the Pod.")
                .by(kubectl("describe", pod)),
        )
        .doubted([format!("The Pod's scheduler, {name}, is not modelled.")]),
        _ => Finding::new(
            pod,
            Wait::SchedulingGate,
            "It has scheduling gates, and no scheduler looks at it until they are removed.".into(),
            Fix::new("Find the controller that owns each gate, such as a job queue.")
                .by(kubectl("get", pod) + " -o jsonpath='{.spec.schedulingGates}'"),
        ),
    };
    Finding { story: Some(Step::OTHER_WAITS), ..finding }
}
