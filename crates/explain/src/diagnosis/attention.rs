//! Which Pods need attention.

use super::finding::{Clock, Finding, Wait};
use super::{Examination, gaps};
use crate::advice::{FORCE_DELETE, Fix, some_of};
use crate::command::{Command, Names};
use crate::kinds::{Kind, Stage};
use crate::squashed::Squashed;
use crate::step::Step;
use import::snapshot::facts::Event;
use import::snapshot::running::STARTING_SECONDS;
use import::snapshot::status::{BACK_OFF_RESET_SECONDS, Trouble};
use model::cluster::{Containers, Name, Phase, Pod};
use model::scheduler::NotQueued;

impl Examination<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let pods = self.snapshot.cluster.pods.iter().map(|pod| &**pod);
        let (queued, others): (Vec<_>, Vec<_>) = pods.partition(|pod| NotQueued::of(pod).is_none());
        let mut all = self.unscheduled(&queued);
        all.extend(others.into_iter().filter_map(|pod| self.finding(pod)));
        all.sort_by_key(|finding| finding.wait);
        all.into_iter().map(|finding| finding.doubted(self.basis.cut_off.clone())).collect()
    }

    /// Of a Pod that is not in the default scheduler's queue.
    pub(crate) fn finding(&self, pod: &Pod) -> Option<Finding> {
        let about = self.inventory.about(pod);
        let trouble = about.trouble.as_deref();
        if pod.is_finished() && !pod.terminating {
            // A Job's Pod that fails by its own error is not Kubernetes' doing.
            let trouble = trouble
                .filter(|trouble| Kind::of_trouble(trouble) != Kind::general("pod/Error"))?;
            return Some(self.own_trouble(pod, trouble));
        }
        let Some(node) = &pod.node_name else {
            return if pod.terminating { self.overdue(pod) } else { Some(self.not_queued(pod)) };
        };
        if self.is_lost(node) && self.waits_on_lost_node(pod) {
            return Some(self.on_lost_node(pod, node));
        }
        match trouble {
            _ if pod.terminating => self.overdue(pod),
            Some(trouble) if self.is_only_starting(pod, trouble) => None,
            Some(trouble) => Some(self.own_trouble(pod, trouble)),
            None if pod.phase != Phase::Pending || !about.pending => self.relapse(pod),
            None => Some(self.not_started(pod, node)),
        }
    }

    /// A restart ends no trouble that keeps coming back.
    fn relapse(&self, pod: &Pod) -> Option<Finding> {
        let trouble = self.inventory.about(pod).relapse.as_deref()?;
        if trouble.running.flatten()? < self.now.plus(-BACK_OFF_RESET_SECONDS) {
            return None;
        }
        Some(self.own_trouble(pod, trouble))
    }

    fn is_only_starting(&self, pod: &Pod, trouble: &Trouble) -> bool {
        let is_new =
            |since: Option<_>| since.is_none_or(|since| self.now.plus(-STARTING_SECONDS) < since);
        pod.phase == Phase::Running
            && Kind::of_trouble(trouble) == Kind::general("pod/NotReady")
            && trouble.running.is_some_and(is_new)
            && self.telling_warning(pod, &[Stage::Run]).is_none()
    }

    /// Of the Pod's warnings in these stages, the latest that is a cause, or else the one that tells most.
    fn telling_warning(&self, pod: &Pod, stages: &[Stage]) -> Option<(Kind, &Event)> {
        let known = self.inventory.warnings(pod).filter_map(|event| {
            Some((Kind::of(Some(&event.reason), &Squashed::new(&event.message))?, event))
        });
        let fitting = known.filter(|(kind, _)| stages.contains(&kind.stage));
        fitting.min_by_key(|(kind, _)| (!kind.follows.is_empty()).then_some(*kind))
    }

    /// A Terminating Pod whose Node is well, once its grace period is over.
    fn overdue(&self, pod: &Pod) -> Option<Finding> {
        let (about, names) = (self.inventory.about(pod), Names::of(pod));
        let ended = about.grace_ends.filter(|end| *end < self.now)?.seen_from(self.now);
        let finding = if !pod.finalizers.is_empty() && pod.containers != Containers::Running {
            let finalizers = some_of(&pod.finalizers);
            let cause =
                format!("Its grace period ended at {ended}, but it has finalizers: {finalizers}.");
            Finding::guided(
                pod,
                Wait::Finalizer,
                cause,
                Kind::general("pod/Finalizers").guide(&self.about(pod)),
            )
        } else {
            let cause = format!(
                "Its grace period ended at {ended}, and its kubelet has not confirmed that its \
                 containers are stopped and its volumes unmounted."
            );
            match self
                .telling_warning(pod, &[Stage::Stop])
                .filter(|(kind, _)| kind.name.ends_with("-failed"))
            {
                Some((kind, event)) => Finding {
                    message: Some(event.message.clone()),
                    ..Finding::guided(
                        pod,
                        Wait::PodStop,
                        format!("{cause} {}.", kind.title),
                        kind.guide(&self.about(pod)),
                    )
                },
                None => {
                    let ask = Fix::new("Read its events, and then the kubelet's log on its Node.")
                        .by(Command::DESCRIBE_POD, &names);
                    Finding::new(pod, Wait::PodStop, cause, ask).or([FORCE_DELETE.about(&names)])
                }
            }
        };
        let disks = pod.node_name.as_ref().map(|node| self.disks_held(pod, node));
        let finding = finding.timed(Clock::none("Nothing removes the Pod by itself."));
        let doubts = self.snapshot.cluster.nodes.is_empty().then(|| gaps::NODES.sentence());
        Some(Finding { disks: disks.unwrap_or_default(), ..finding }.doubted(doubts))
    }

    /// What its status says, or a warning that says more of the same.
    fn own_trouble(&self, pod: &Pod, trouble: &Trouble) -> Finding {
        let stages: &[_] = if Kind::of_trouble(trouble).follows.is_empty() {
            &[]
        } else {
            &[Kind::of_trouble(trouble).stage]
        };
        let (kind, message) = match self.telling_warning(pod, stages) {
            Some((kind, event)) if kind < Kind::of_trouble(trouble) => (kind, &event.message),
            _ => (Kind::of_trouble(trouble), &trouble.message),
        };
        let cause = format!("{} ({}).", kind.title, trouble.summary);
        let finding = Finding::guided(pod, Wait::Other, cause, kind.guide(&self.about(pod)));
        Finding {
            status: if trouble.running.is_some() {
                finding.status.clone()
            } else {
                trouble.status.clone()
            },
            message: Some(message.clone()).filter(|message| !message.is_empty()),
            ..finding
        }
    }

    /// It has its Node, and no container has got anywhere.
    fn not_started(&self, pod: &Pod, node: &Name) -> Finding {
        if let Some(finding) =
            self.waiting_for_claim(pod, true).or_else(|| self.waiting_for_disk(pod, node))
        {
            return finding;
        }
        // Its disks are attached as far as the snapshot shows, so a warning about that may be over.
        let doubts: Vec<_> = gaps::disk_doubts(&self.snapshot, pod).collect();
        let on_the_node =
            self.telling_warning(pod, &[Stage::Mount, Stage::Sandbox, Stage::Image, Stage::Start]);
        let of_a_disk = self.telling_warning(pod, &[Stage::Attach]);
        let of_a_disk =
            of_a_disk.filter(|(_, event)| !doubts.is_empty() || *event.reason == *"FailedMount");
        let warning = on_the_node
            .into_iter()
            .chain(of_a_disk)
            .max_by_key(|(kind, event)| (kind.follows.is_empty(), event.at));
        let finding = match warning {
            Some((kind, event)) => Finding {
                message: Some(event.message.clone()),
                ..Finding::guided(
                    pod,
                    Wait::Other,
                    format!("It has a Node, and has not started. {}.", kind.title),
                    kind.guide(&self.about(pod)),
                )
            },
            None => {
                let created = self.inventory.about(pod).created;
                let since =
                    created.map(|at| format!(" It was created at {}.", at.seen_from(self.now)));
                let cause =
                    format!("It has a Node, and has not started.{}", since.unwrap_or_default());
                let next = Fix::new("If it stays so, read its events.")
                    .by(Command::DESCRIBE_POD, &Names::of(pod));
                let guess =
                    "Nothing in the snapshot shows why. It may be pulling an image, or mounting.";
                Finding::new(pod, Wait::Other, cause, next).doubted([guess.into()])
            }
        };
        let events = (!self.inventory.facts.has_events).then_some(gaps::EVENTS);
        finding.doubted(doubts.into_iter().chain(events).map(gaps::Missing::sentence))
    }

    fn not_queued(&self, pod: &Pod) -> Finding {
        match &pod.spec.other_scheduler {
            Some(name) if !pod.spec.is_gated() => {
                let cause =
                    format!("Its schedulerName is {name}, so the default scheduler ignores it.");
                let next =
                    Fix::new("Check that this scheduler runs, and read what it says of the Pod.")
                        .by(Command::DESCRIBE_POD, &Names::of(pod));
                Finding {
                    message: self.inventory.about(pod).refusal.clone(),
                    ..Finding::new(pod, Wait::OtherScheduler, cause, next)
                }
                .shown_in(self.story(pod, Step::OTHER_WAITS))
                .doubted([format!("The Pod's scheduler, {name}, is not modelled.")])
            }
            _ => {
                let cause =
                    "It has scheduling gates, and no scheduler looks at it until they are removed.";
                let guide = Kind::general("SchedulingGated").guide(&self.about(pod));
                Finding::guided(pod, Wait::SchedulingGate, cause.into(), guide)
            }
        }
    }
}
