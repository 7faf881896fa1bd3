//! How the work passes from the old Pod on node-1 to a new one, in the stories that replace a Pod.

use model::cluster::{Time, Uid};
use model::sim::{Change, Key, Trace, What};

use crate::web_app::{NODE_1, NODE_2};
use crate::{Milestones, milestones};

/// This Pod runs when the story starts.
pub const OLD_POD: Uid = Uid(1);

/// Each change is `None` if the run never gets that far.
pub struct Handover<'a> {
    pub terminating: Option<&'a Change>,
    pub gone: Option<&'a Change>,
    /// This and `scheduled` are about the first new Pod.
    pub created: Option<&'a Change>,
    pub scheduled: Option<&'a Change>,
    pub detach_started: Option<&'a Change>,
    pub detached: Option<&'a Change>,
    pub attached: Option<&'a Change>,
    /// This is about whichever new Pod starts first.
    pub running: Option<&'a Change>,
}

impl<'a> Handover<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let created = trace.any(What::PodCreated);
        let new_pod = created.and_then(|change| change.about.uid());
        Self {
            terminating: trace.first(&[What::PodTerminating], Key::Pod(OLD_POD)),
            gone: trace.first(&[What::PodGone], Key::Pod(OLD_POD)),
            created,
            scheduled: new_pod.and_then(|uid| trace.first(&[What::PodBound], Key::Pod(uid))),
            detach_started: trace.first(What::DETACH_STARTS, Key::Node(NODE_1)),
            detached: trace.first(&[What::Detached], Key::Node(NODE_1)),
            attached: trace.first(&[What::Attached], Key::Node(NODE_2)),
            running: trace.changes.iter().find(|change| starts_new_pod(change)),
        }
    }

    pub fn milestones(&self) -> Milestones {
        milestones::of(&[
            ("pod-terminating", self.terminating),
            ("replacement-created", self.created),
            ("replacement-scheduled", self.scheduled),
            ("pod-gone", self.gone),
            ("detach-started", self.detach_started),
            ("detached", self.detached),
            ("attached", self.attached),
            ("replacement-running", self.running),
        ])
    }
}

pub fn starts_new_pod(change: &Change) -> bool {
    change.what == What::PodRunning
        && change.at.time >= Time::ZERO
        && change.about.uid() != Some(OLD_POD)
}
