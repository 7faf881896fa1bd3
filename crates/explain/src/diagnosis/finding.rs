//! One stuck Pod: why, for how long, and the ways out.

use import::time::Instant;
use model::cluster::{Containers, Name, Phase, Pod};
use serde::Serialize;

use crate::advice::Fix;
use crate::kinds::Guide;
use crate::pod::full_name;
use crate::step::StoryLink;

/// In the order of the list: what a failed Node causes comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wait {
    /// For a kubelet that is silent to confirm that a Pod has stopped.
    Kubelet,
    ForceDetach,
    PodGc,
    Toleration,
    /// For a Pod that runs on another Node to give the disk up.
    DiskInUse,
    Unmount,
    Detach,
    Attach,
    PodStop,
    Finalizer,
    Scheduler,
    SchedulingGate,
    OtherScheduler,
    /// For an image, a restart, a mount or anything else of its own.
    Other,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub pod: String,
    /// As `kubectl get pods` has it.
    pub status: String,
    pub node: Option<String>,
    pub wait: Wait,
    pub cause: String,
    /// The scheduler's, the kubelet's or the driver's own words.
    pub message: Option<String>,
    pub disks: Vec<HeldDisk>,
    pub clock: Option<Clock>,
    pub next: Fix,
    /// The rest of the ways out, or of the changes that would place it.
    pub alternatives: Vec<Fix>,
    pub certain: bool,
    pub caveats: Vec<String>,
    pub story: Option<StoryLink>,
    /// The Node whose loss is behind it.
    #[serde(skip)]
    pub lost_node: Option<Name>,
}

#[derive(Clone, Serialize)]
pub struct HeldDisk {
    pub volume: String,
    pub node: String,
    /// Those on that Node that still want it.
    pub pods: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Clock {
    pub runs: bool,
    /// When it ends. The two differ where the snapshot can't tell, and either may be unknown.
    pub earliest: Option<Instant>,
    pub latest: Option<Instant>,
    pub text: String,
}

impl Clock {
    pub(super) fn none(why: &str) -> Self {
        Self { runs: false, earliest: None, latest: None, text: format!("No clock runs. {why}") }
    }

    pub(super) fn ends(earliest: Option<Instant>, latest: Option<Instant>, text: String) -> Self {
        Self { runs: true, earliest, latest, text }
    }
}

impl Finding {
    pub(super) fn new(pod: &Pod, wait: Wait, cause: String, next: Fix) -> Self {
        let status = match (pod.phase, pod.containers) {
            _ if pod.terminating => "Terminating",
            (Phase::Pending, Containers::Running) => "PodInitializing",
            _ => pod.status(),
        };
        Self {
            pod: full_name(pod),
            status: status.into(),
            node: pod.node_name.as_deref().map(String::from),
            wait,
            cause,
            message: None,
            disks: Vec::new(),
            clock: None,
            next,
            alternatives: Vec::new(),
            certain: true,
            caveats: Vec::new(),
            story: None,
            lost_node: None,
        }
    }

    /// With the advice of a row of the table.
    pub(super) fn guided(pod: &Pod, wait: Wait, cause: String, guide: Guide) -> Self {
        let mut fixes = guide.fixes.into_iter();
        let mut next = fixes.next().unwrap_or_default();
        next.command = next.command.or(Some(guide.confirm).filter(|_| !guide.confirmed));
        Self { story: guide.story, ..Self::new(pod, wait, cause, next).or(fixes) }
    }

    pub(super) fn quoting(self, message: Option<&str>) -> Self {
        Self { message: message.map(String::from), ..self }
    }

    pub(super) fn timed(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    pub(super) fn shown_in(self, story: StoryLink) -> Self {
        Self { story: Some(story), ..self }
    }

    pub(super) fn or(mut self, alternatives: impl IntoIterator<Item = Fix>) -> Self {
        self.alternatives.extend(alternatives);
        self
    }

    pub(super) fn doubted(mut self, doubts: impl IntoIterator<Item = String>) -> Self {
        for doubt in doubts {
            self.certain = false;
            if !self.caveats.contains(&doubt) {
                self.caveats.push(doubt);
            }
        }
        self
    }
}
