//! What befalls workloads, budgets, claims and disks, and how commands end.

use super::instant::Instant;
use super::pending::home;
use super::prose::{THE_DRAIN, clip, code, gist, name, object, some, text};
use model::cluster::{
    Amount, AnyObject, Cluster, Kind, Name, PodDisruptionBudget, PodSpec, Reference, Strategy,
    VolumePhase, Workload,
};
use model::phrases::plural;
use model::sim::{Actor, Change, EVICTION_RETRY, Invocation, Key, MAX_WAIT_FOR_UNMOUNT, What};

/// A volume goes by its claim's name, where it has one.
pub fn disk(cluster: &Cluster, volume: &Name) -> String {
    match cluster.volumes.get(volume).and_then(|volume| volume.claim_ref) {
        Some(claim) => name(&claim.name),
        None => code(volume),
    }
}

pub fn is_drain(command: &Invocation) -> bool {
    super::title::subject_words(&command.text).first() == Some(&"drain")
}

/// `needs 2 healthy Pods and has 3`.
pub fn count(budget: &PodDisruptionBudget) -> String {
    let status = budget.status;
    let has = if status.healthy == 0 { "none".into() } else { status.healthy.to_string() };
    let share = match budget.min_available {
        Some(Amount::Percent(percent)) => format!(" ({percent}%, rounded up)"),
        _ => String::new(),
    };
    format!("needs {}{share} and has {has}", plural(status.desired, "healthy Pod"))
}

/// What `edit-spec` has changed, as the end of a sentence.
pub fn with_edits(was: &PodSpec, is: &PodSpec) -> String {
    let edits: Vec<_> = is.edits.iter().skip(was.edits.len()).map(|edit| code(edit)).collect();
    if edits.is_empty() { String::new() } else { format!(", with {}", some(&edits)) }
}

fn revised(old: &Workload, new: &Workload) -> String {
    let (was, is) = (&old.template.spec, &new.template.spec);
    let images = is.images.iter().filter(|image| !was.images.contains(image));
    let images: Vec<_> = images.map(|image| code(image)).collect();
    let is_known = old.status.history.iter().any(|(_, it)| it.hash == new.template.hash);
    let change = match () {
        _ if is_known => "<goes|go> back to an earlier Pod template".into(),
        _ if !images.is_empty() => format!("<gets|get> the image {}", some(&images)),
        _ if was.restarted_at != is.restarted_at => "<is|are> restarted, as a rollout".into(),
        _ => format!("<gets|get> a new Pod template{}", with_edits(was, is)),
    };
    let effect = match new.strategy {
        _ if new.paused => " Nothing rolls out while it is paused.",
        Strategy::OnDelete => " Only Pods that are made from now on use it.",
        Strategy::Partitioned(Some(first @ 1..)) => {
            &format!(" Its partition holds back the replicas below number {first}.")
        }
        _ => "",
    };
    format!("@ {change}.{effect}")
}

fn updated(old: &Workload, new: &Workload) -> String {
    match new.strategy {
        _ if old.replicas != new.replicas => {
            format!(
                "@ <is|are> scaled from {} to {}.",
                old.replicas,
                plural(new.replicas, "replica")
            )
        }
        _ if old.paused != new.paused => {
            format!("@ <is|are> {}.", if new.paused { "paused" } else { "resumed" })
        }
        same if same == old.strategy => "@ <is|are> changed.".into(),
        Strategy::RollingUpdate { max_surge, max_unavailable } if new.kind == Kind::Deployment => {
            let down = plural(max_unavailable.rounded_down(new.replicas), "Pod");
            let extra = max_surge.rounded_up(new.replicas);
            format!("a rollout of @ may now have {down} unavailable, and {extra} extra.")
        }
        Strategy::Partitioned(Some(first)) => {
            format!("@ now <updates|update> the replicas from number {first} up.")
        }
        _ => "@ <gets|get> another update strategy.".into(),
    }
}

impl Instant<'_> {
    pub(super) fn object(&mut self, change: &Change) {
        let Some(reference) = change.about.object else { return };
        let (before, after) = self.around(change);
        let by_hand = change.actor == Actor::User;
        let is_gone = || self.find(&[What::Gone], Key::Object(reference)).is_some();
        let template = match (change.what, before.find(reference), after.find(reference)) {
            (What::ProgressDeadlineExceeded, ..) => {
                "@ <passes its|pass their> progress deadline. That sets a condition, and rolls nothing back.".into()
            }
            (What::Gone, ..) if reference.kind == Kind::PersistentVolume && !by_hand => {
                return self.volume_gone(change, &reference.name);
            }
            (What::Gone, ..) if reference.kind == Kind::PersistentVolumeClaim => {
                let template = "the <claim|claims> @ <is|are> deleted.";
                return self.facts.add(change.at, template, name(&reference.name));
            }
            (What::Gone, ..) if by_hand && self.leaves_pods(before, reference) => {
                "@ <is|are> deleted, and <its|their> Pods are left as they are.".into()
            }
            (What::Gone, ..) if by_hand || reference.kind == Kind::Namespace => {
                "@ <is|are> deleted.".into()
            }
            _ if !by_hand => return,
            (What::Terminating, ..) if !is_gone() => "@ <is|are> marked for deletion.".into(),
            (What::Created, _, Some(new)) => return self.created(change, reference, &new),
            (_, Some(AnyObject::Workload(old)), Some(AnyObject::Workload(new))) => {
                match change.what {
                    What::TemplateChanged => revised(&old, &new),
                    What::Updated => updated(&old, &new),
                    _ => return,
                }
            }
            (What::Updated, Some(AnyObject::Budget(old)), Some(AnyObject::Budget(new))) => {
                match (old.always_allows_unhealthy, new.always_allows_unhealthy) {
                    (false, true) => "@ now lets any Pod go that is not ready.".into(),
                    _ => format!("@ is changed, and now {}.", self.recounted(change, &new)),
                }
            }
            (What::Updated, ..) => "@ <is|are> changed.".into(),
            _ => return,
        };
        self.facts.add(change.at, template, object(reference));
    }

    /// Only a provisioner deletes the disk behind a volume, and only once that is Released.
    fn volume_gone(&mut self, change: &Change, volume: &Name) {
        let (before, _) = self.around(change);
        let is_reclaimed = before
            .volumes
            .get(volume)
            .is_some_and(|it| it.deleted_on_release && it.phase == VolumePhase::Released);
        if is_reclaimed {
            let template =
                "the <disk|disks> @ <is|are> deleted too, with all that was on <it|them>.";
            self.facts.add(change.at, template, disk(before, volume));
        } else {
            let template =
                "the <volume|volumes> @ <is|are> gone, but not the <disk|disks> behind <it|them>.";
            self.facts.add(change.at, template, code(volume));
        }
    }

    fn leaves_pods(&self, before: &Cluster, workload: Reference) -> bool {
        let after = self.cluster(self.end());
        let mut pods = before.pods.iter().filter(|pod| pod.workload() == Some(workload));
        pods.any(|pod| after.current(pod).is_some_and(|pod| !pod.terminating))
    }

    /// A budget's status follows its spec, within the same instant.
    fn recounted(&self, change: &Change, budget: &PodDisruptionBudget) -> String {
        let states = &self.trace.states[change.at.state..=self.trace.at(change.at.time).state];
        let mut later = states
            .iter()
            .filter_map(|it| it.cluster.budgets.get_in(&budget.namespace, &budget.name));
        count(later.find(|it| it.status != budget.status).map_or(budget, |it| it))
    }

    fn created(&mut self, change: &Change, reference: Reference, new: &AnyObject) {
        // Beside other objects, a class or a namespace is only groundwork.
        let is_alone = self.changes.iter().filter(|it| it.what == What::Created).count() == 1
            && self.find(&[What::PodCreated], Key::Any).is_none();
        if !is_alone && matches!(reference.kind, Kind::StorageClass | Kind::Namespace) {
            return;
        }
        let more = match new {
            AnyObject::Workload(it) if it.kind != Kind::DaemonSet => {
                format!(", with {}", plural(it.replicas, "replica"))
            }
            AnyObject::StorageClass(class) if class.is_default => ", as the default".into(),
            AnyObject::Claim(claim) => match self.cluster(change.at).class_of(claim) {
                Some(class) if class.waits_for_first_consumer && !self.has_consumer(reference) => {
                    ". No disk is chosen until a Pod that uses it has a Node".into()
                }
                _ => String::new(),
            },
            _ => String::new(),
        };
        self.facts.add(change.at, format!("@ <is|are> created{more}."), object(reference));
    }

    fn has_consumer(&self, claim: Reference) -> bool {
        let pods = self.cluster(self.end()).pods.within(&claim.namespace);
        pods.iter().any(|pod| pod.spec.claims.contains(&claim.name))
    }

    pub(super) fn storage(&mut self, change: &Change) {
        let (before, after) = self.around(change);
        if let (What::ClaimLost, Some(claim)) = (change.what, change.about.object) {
            let template = "the <claim|claims> @ <loses its volume|lose their volumes>.";
            self.facts.add(change.at, template, name(&claim.name));
        }
        let Some(volume) = change.about.volume.and_then(|it| after.volumes.get(&it)) else {
            return;
        };
        let goes_on = || self.find(&[What::AttachStarted], Key::Volume(&volume.name)).is_some();
        let frees_slot = || {
            let bound =
                change.about.node.and_then(|it| self.find(&[What::PodBound], Key::Node(&it)));
            bound.is_some_and(|bound| bound.at.state > change.at.state)
        };
        let template = match change.what {
            What::ClaimBound if volume.provisioned => match home(volume) {
                Some((_, zone)) => format!("<a disk is|disks are> made for @, in {zone}."),
                None => "<a disk is|disks are> made for @.".into(),
            },
            What::ClaimBound => format!("the claim @ is bound to the volume {}.", code(&volume.name)),
            What::VolumeReleased if !volume.deleted_on_release => {
                "<its volume is|their volumes are> kept, as Released. No new claim will get <it|them>.".into()
            }
            What::Detached if goes_on() => {
                "the <disk|disks> @ <is|are> off #, and can be attached again.".into()
            }
            What::Detached if frees_slot() => "the <disk|disks> @ <is|are> off #.".into(),
            What::DetachForcedByTaint => "the taint lets the <disk|disks> @ be forced off #.".into(),
            What::DetachForcedByTimeout => {
                let minutes = MAX_WAIT_FOR_UNMOUNT.as_minutes();
                format!("with no unmount confirmed in {minutes} minutes, the <disk|disks> @ <is|are> forced off #.")
            }
            What::DataAtRisk => "# was still writing to @, so data is at risk.".into(),
            What::AttachOutOfZone => {
                "the <disk|disks> @ can't attach, as the machine of # is in another zone.".into()
            }
            What::AttachFailed => "# has no slot for the <disk|disks> @.".into(),
            _ => return,
        };
        let cluster = if change.what == What::VolumeReleased { before } else { after };
        self.facts.add_at(change.at, template, disk(cluster, &volume.name), change.about.node);
    }

    pub(super) fn command(&mut self, change: &Change) {
        let Some(command) = change.about.command.map(|index| &self.trace.commands[index]) else {
            return;
        };
        match (change.what, command.ended) {
            (What::EvictionRefused, _) => self.refusal(change),
            (What::CommandEnded, Some((_, 0))) if is_drain(command) => {
                let mut pods = self.cluster(self.end()).pods.iter();
                let is_early = pods.any(|pod| !pod.ready && pod.created_at >= command.started.time);
                let more = if is_early { ": it does not wait for new Pods" } else { "" };
                self.facts.add(change.at, format!("@ is done{more}."), THE_DRAIN.into());
            }
            (What::CommandEnded, Some((_, 1..))) => {
                let who = if is_drain(command) { THE_DRAIN } else { "[the command](command)" };
                self.facts.add(change.at, "@ fails.", who.into());
                for (index, line) in complaints(command).into_iter().enumerate() {
                    let lead = if index == 0 { "It says" } else { "And" };
                    let line = text(&clip(&gist(line.trim_end_matches('.'))));
                    self.facts.add(change.at, format!("{lead}: “{line}”."), String::new());
                }
            }
            _ => {}
        }
    }

    fn refusal(&mut self, change: &Change) {
        let Some((pod, reference)) = change.about.pod.as_ref().zip(change.about.object) else {
            return;
        };
        // An eviction is charged to the budget before its Pods are counted again.
        let budgets = &self.cluster(self.end()).budgets;
        let sum = budgets.get_in(&reference.namespace, &reference.name).map(|it| count(it));
        let template = format!(
            "{} {}, so it refuses to let @ go. [The drain](command) asks again every {}.",
            object(reference),
            sum.unwrap_or("can spare no Pod".into()),
            EVICTION_RETRY.spoken()
        );
        self.facts.add(change.at, template, name(&pod.name));
    }
}

/// The last lines of a failed command, less the list of Nodes with which a drain starts them.
fn complaints(command: &Invocation) -> Vec<&str> {
    let lines: Vec<_> = command.output.iter().map(|(_, line)| &**line).collect();
    let is_error = |line: &&str| ["error", "Error", "The "].iter().any(|it| line.starts_with(it));
    match lines.iter().rposition(|line| line.starts_with(' ')) {
        Some(list) => lines[list + 1..].iter().copied().take(3).collect(),
        None => Vec::from_iter(lines.iter().copied().find(is_error).or(lines.last().copied())),
    }
}
