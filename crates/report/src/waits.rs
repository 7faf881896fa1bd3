//! What is waiting for what, and which clock, if any, is running on it.

use std::cmp::Reverse;

use model::cluster::{AttachFault, Containers, Kind, Name, Pod, Reference};
use model::phrases::list;
use model::sim::{Clock, Condition, Key, Moment, Trace, Wait, What};

pub struct Stuck<'a> {
    /// The Pod, Node or volume that waits.
    pub name: Name,
    /// Empty for an object that has none.
    pub namespace: Name,
    /// The rest of a sentence that starts with the name.
    pub why: String,
    /// The next deadline that moves it on.
    pub clock: Option<&'a Clock>,
    /// The scheduler's last word on a Pending Pod, in full.
    pub refusal: Option<&'a str>,
    /// False while others have yet to act at this very time, and may still start a clock.
    pub(super) settled: bool,
}

impl Stuck<'_> {
    pub fn sentence(&self, moment: Moment) -> String {
        let Self { name, why, settled, .. } = self;
        match self.next(moment) {
            _ if !settled => format!("{name} {why}."),
            Some(next) => format!("{name} {why}. {next}"),
            None => format!("{name} {why}. No clock will end this."),
        }
    }

    /// A sentence on what its clock will bring, and when.
    pub fn next(&self, moment: Moment) -> Option<String> {
        let (name, clock) = (&self.name, self.clock?);
        let deadline = clock.deadline?;
        let what = match clock.wait {
            Wait::NodeGrace => "The Node's grace period ends",
            Wait::Tainting => "The Node's taints are updated",
            Wait::Toleration => "The toleration runs out",
            Wait::PodStop | Wait::Confirmation => {
                &format!("{} stops", clock.about.pod.as_ref().map_or(name, |pod| &pod.name))
            }
            Wait::PodGc => "PodGC removes the Pod",
            Wait::ForceDetach => "The force-detach clock ends",
            Wait::Detach => "The detach ends",
            Wait::Attach => "The attach ends",
            Wait::AttachRetry => "The attach is tried again",
            Wait::Mount => "The kubelet gives up",
            Wait::Plugin => "The mount is tried again",
            Wait::Refresh => "The kubelet asks the driver again",
            Wait::Retry => "The scheduler tries again",
            Wait::ProgressDeadline => "The progress deadline passes",
            Wait::Readiness => "It is ready",
            Wait::MinReady => "It counts as available",
            Wait::Admission | Wait::Throttle => "Its controller tries again",
            Wait::Provision => "The volume is made",
            Wait::Resync => "The volume binder looks again",
            Wait::Binding => "The scheduler binds it",
            Wait::NamespaceGrace => "Its content is deleted",
            Wait::Eviction => "The eviction is tried again",
            Wait::Timeout => "The command gives up",
        };
        Some(format!("{what} in {}.", (deadline.max(moment.time) - moment.time).spoken()))
    }
}

pub(super) fn finalizers(names: &[Name]) -> String {
    let names: Vec<_> = names.iter().map(Name::to_string).collect();
    format!("the finalizer{} {}", if names.len() == 1 { "" } else { "s" }, list(&names))
}

struct View<'a> {
    trace: &'a Trace,
    moment: Moment,
}

/// The newest Pods first, as they are the ones that people wait for.
pub fn waits(trace: &Trace, moment: Moment) -> Vec<Stuck<'_>> {
    let (view, state) = (View { trace, moment }, trace.state(moment));
    let settled = trace.at(moment.time).state == moment.state;
    let mut all: Vec<Stuck> = Vec::new();
    let mut pods: Vec<_> = state.cluster.pods.iter().collect();
    pods.sort_by_key(|pod| Reverse(pod.uid.0));
    for pod in pods {
        if let Some((why, clock)) = view.pod(pod) {
            let attempt = pod.node_name.is_none().then(|| trace.last_attempt(pod.uid, moment));
            let refusal = attempt.flatten().and_then(|it| it.decision.outcome.as_ref().err());
            let refusal = refusal.map(String::as_str);
            all.push(Stuck {
                name: pod.name,
                namespace: pod.namespace,
                why,
                clock,
                refusal,
                settled,
            });
        }
    }
    for clock in trace.clocks.iter().filter(|clock| clock.runs_at(moment)) {
        let (node, volume) = (clock.about.node.unwrap_or_default(), clock.about.volume);
        let (name, why) = match (clock.wait, volume) {
            _ if all
                .iter()
                .any(|stuck| stuck.clock.is_some_and(|told| std::ptr::eq(told, clock))) =>
            {
                continue;
            }
            (Wait::NodeGrace, _) => (node, "has fallen silent".into()),
            (Wait::Detach, Some(volume)) => (volume, format!("is coming off {node}")),
            (Wait::ForceDetach, Some(volume)) => {
                (volume, format!("is unwanted, but {node} has not confirmed its unmount"))
            }
            _ => continue,
        };
        all.push(Stuck {
            name,
            namespace: Name::default(),
            why,
            clock: Some(clock),
            refusal: None,
            settled,
        });
    }
    all
}

/// What one Pod waits for, as the rest of a sentence that starts with its name.
pub fn wait_of(trace: &Trace, moment: Moment, pod: &Pod) -> Option<String> {
    View { trace, moment }.pod(pod).map(|(why, _)| why)
}

impl<'a> View<'a> {
    fn clock(&self, waits: &[Wait], key: Key) -> Option<&'a Clock> {
        let running = waits.iter().filter_map(|wait| self.trace.running(*wait, key, self.moment));
        running.filter(|clock| clock.deadline.is_some()).min_by_key(|clock| clock.deadline)
    }

    /// The next step towards a Pod's removal.
    fn removal(&self, pod: &Pod) -> Option<&'a Clock> {
        let own = self.clock(&[Wait::PodStop, Wait::PodGc, Wait::Toleration], Key::Pod(pod.uid));
        own.or_else(|| {
            self.clock(&[Wait::NodeGrace, Wait::Tainting], Key::Node(pod.node_name.as_ref()?))
        })
    }

    fn pod(&self, pod: &Pod) -> Option<(String, Option<&'a Clock>)> {
        if pod.grace_over && (pod.is_finished() || pod.node_name.is_none()) {
            return Some((
                format!("is Terminating, and is kept by {}", finalizers(&pod.finalizers)),
                None,
            ));
        }
        let Some(node) = &pod.node_name else { return Some(self.unscheduled(pod)) };
        let state = self.trace.state(self.moment);
        let silent = state.machine(node).is_some_and(|machine| machine.condition != Condition::Up);
        let why = match pod.containers {
            _ if pod.is_finished() => return None,
            _ if pod.terminating && silent => format!(
                "is Terminating, and the silent kubelet of {node} can't confirm that it stopped"
            ),
            _ if pod.terminating && pod.owner.is_none() => {
                "is Terminating. Nothing replaces a bare Pod, so it will be gone for good".into()
            }
            _ if pod.terminating => "is Terminating".into(),
            _ if silent => format!("is bound to {node}, which is silent"),
            _ if state.cluster.nodes.get(node).is_none() => {
                format!("is bound to {node}, whose Node object is gone")
            }
            Containers::Running if pod.ready || pod.containers_ready => return None,
            Containers::Running => {
                let clock = self.clock(&[Wait::Readiness], Key::Pod(pod.uid));
                return Some(("is running, but is not ready".into(), clock));
            }
            _ => return self.creating(pod, node),
        };
        Some((why, self.removal(pod)))
    }

    fn unscheduled(&self, pod: &Pod) -> (String, Option<&'a Clock>) {
        let attempt = self.trace.last_attempt(pod.uid, self.moment);
        if let Some(node) = attempt.and_then(|attempt| attempt.decision.outcome.as_ref().ok()) {
            let clock = self.clock(&[Wait::Binding], Key::Pod(pod.uid)).or(self.claim_clock(pod));
            return (format!("has a place on {node}, and waits for its claims to be bound"), clock);
        }
        if let Some(node) = pod.nominated_node {
            let clock = self.clock(&[Wait::PodStop], Key::Node(&node));
            return (format!("waits for the Pods that it preempted to leave {node}"), clock);
        }
        let Some(message) = attempt.and_then(|attempt| attempt.decision.outcome.as_ref().err())
        else {
            let why = match pod.spec.other_scheduler {
                Some(name) => format!("waits for the scheduler named {name}"),
                None if pod.spec.is_gated() => "is held back by its scheduling gates".into(),
                None => "is Pending, in the scheduler's queue".into(),
            };
            return (why, None);
        };
        let reasons = message.split_once(". ").map_or(&**message, |(first, _)| first);
        // The whole list can be longer than the room for it, and the events have it.
        let why = match reasons.len() > 90 {
            true => "is Pending, as every Node fails a filter".into(),
            false => format!("is Pending ({reasons})"),
        };
        // Clocks run for many reasons. They are this Pod's only if it does get a Node.
        let placed = self.trace.first(&[What::PodBound], Key::Pod(pod.uid));
        let clock = placed.and_then(|bound| {
            let freeing = [
                Wait::PodStop,
                Wait::Detach,
                Wait::ForceDetach,
                Wait::PodGc,
                Wait::Toleration,
                Wait::NodeGrace,
                Wait::Tainting,
            ];
            self.clock(&freeing, Key::Node(bound.about.node.as_ref()?))
                .or(self.claim_clock(pod))
                .or(self.clock(&[Wait::Retry], Key::Pod(pod.uid)))
        });
        (why, clock)
    }

    fn claim_clock(&self, pod: &Pod) -> Option<&'a Clock> {
        pod.spec.claims.iter().find_map(|claim| {
            let claim = Reference::new(Kind::PersistentVolumeClaim, pod.namespace, *claim);
            self.clock(&[Wait::Provision, Wait::Resync], Key::Object(claim))
        })
    }

    fn creating(&self, pod: &Pod, node: &Name) -> Option<(String, Option<&'a Clock>)> {
        let cluster = &self.trace.state(self.moment).cluster;
        let attached = |volume: &Name| {
            cluster.attachments.get_in(volume, node).is_some_and(|a| a.attached && !a.detaching)
        };
        if cluster.volumes_of(pod).len() < pod.spec.claims.len() {
            return Some(("waits for a claim that has no volume".into(), self.claim_clock(pod)));
        }
        if self.trace.running(Wait::Plugin, Key::Pod(pod.uid), self.moment).is_some() {
            let why = format!("can't mount its volume, as the driver's plugin on {node} is down");
            return Some((why, None));
        }
        let volume = &cluster.attachable_volumes(pod).into_iter().find(|it| !attached(it))?;
        let moving = self.clock(&[Wait::Attach, Wait::Detach], Key::Volume(volume));
        let holder = cluster
            .attachments
            .get_in(volume, node)
            .or(cluster.attachments.within(volume).first())?;
        if holder.detaching {
            return Some((format!("waits for {volume} to come off {}", holder.node), moving));
        }
        if holder.attach_error.is_some_and(|error| error.fault == AttachFault::OtherZone) {
            let why = format!("waits for {volume}, which is not in the real zone of {node}");
            return Some((why, None));
        }
        if holder.attach_error.is_some() {
            let retry = moving.or(self.clock(&[Wait::AttachRetry], Key::Volume(volume)));
            let clock = self.clock(&[Wait::Mount], Key::Pod(pod.uid)).or(retry);
            return Some((
                format!("waits for {volume}, for which {} has no slot", holder.node),
                clock,
            ));
        }
        if !holder.attached {
            return Some((format!("waits for {volume} to attach to {}", holder.node), moving));
        }
        let force = self.trace.running(Wait::ForceDetach, Key::Volume(volume), self.moment);
        let mut users = cluster.pods.iter().filter(|other| other.is_on(&holder.node));
        Some(match users.find(|other| force.is_none() && cluster.uses(other, volume)) {
            Some(user) => (
                format!("waits for {volume}, which {} still holds on {}", user.name, holder.node),
                self.removal(user),
            ),
            None => {
                let stopping = self.clock(&[Wait::PodStop], Key::Node(&holder.node));
                (
                    format!("waits for {volume}, whose unmount {} has not confirmed", holder.node),
                    stopping.or(force),
                )
            }
        })
    }
}
