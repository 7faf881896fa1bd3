//! What the steps share: the main run's turning points, and the run in which nobody acts.

use model::cluster::Time;
use model::sim::{Change, Condition, Key, Moment, State, Trace, What};
use report::{Cause, Situation, WorkloadWait};
use scene::{Lanes, Layout, View};

use super::setup::{self, FAIL, Failure, WORKLOAD};
use crate::handover::{Handover, OLD_POD};
use crate::web_app::{self, ACCESS, Access, NODE_1, VOLUME, WorkloadKind};
use crate::{Run, Settings, Writer};

pub struct Incident<'a> {
    pub trace: &'a Trace,
    pub handover: Handover<'a>,
    /// These are the reader's settings, but with nobody acting on the failure.
    pub idle_settings: Settings,
    pub idle_run: Run,
    /// This is the name of the Pod on node-1.
    pub old_pod: &'a str,
}

impl<'a> Incident<'a> {
    pub fn new(trace: &'a Trace, settings: &Settings) -> Self {
        let idle_settings = setup::left_alone(settings);
        let first_pod = trace.changes.iter().find_map(|change| change.about.pod.as_ref());
        Self {
            trace,
            handover: Handover::of(trace),
            idle_run: Run::of(setup::scenario(&idle_settings)),
            idle_settings,
            old_pod: first_pod.map_or("", |pod| &pod.name),
        }
    }

    pub fn layout(&self, view: View) -> Layout {
        Layout {
            view,
            follows: Some(web_app::WORKLOAD.into()),
            zones: self.idle_settings.get(FAIL) == Failure::Zone,
            lanes: Lanes::Outage { beside: None },
            ..Layout::default()
        }
    }

    pub fn show_idle_run(&self, writer: &mut Writer) {
        writer.show(&self.idle_run, "nobody acts");
    }

    pub fn is_stateful(&self) -> bool {
        self.idle_settings.get(WORKLOAD) == WorkloadKind::StatefulSet
    }

    pub fn is_read_write_many(&self) -> bool {
        self.idle_settings.get(ACCESS) == Access::ReadWriteMany
    }

    /// Returns whether the disk must leave node-1 before another Node can use it.
    pub fn is_disk_exclusive(&self) -> bool {
        self.trace.config.attach_required && !self.is_read_write_many()
    }

    /// Returns whether the old Pod was serving again when its object was removed.
    pub fn was_healthy_when_removed(&self) -> bool {
        let Some(gone) = self.handover.gone else { return false };
        let state = self.trace.state(self.trace.before(gone.at));
        gone.at.time > Time::ZERO && state.cluster.pod(OLD_POD).is_some_and(|pod| state.serves(pod))
    }
}

pub fn on_node_1(trace: &Trace, what: What) -> Option<&Change> {
    trace.first(&[what], Key::Node(NODE_1))
}

pub fn not_ready_at(trace: &Trace) -> Moment {
    trace.when(on_node_1(trace, What::NodeNotReady))
}

pub fn caused_by(trace: &Trace, change: &Change, what: What) -> bool {
    trace.cause_of(change).is_some_and(|cause| cause.what == what)
}

pub fn condition_of_node_1(state: &State) -> Option<Condition> {
    state.machine(NODE_1).map(|machine| machine.condition)
}

pub fn node_1_keeps_the_disk(state: &State) -> bool {
    let attachment = state.cluster.attachments.get_in(VOLUME, NODE_1);
    attachment.is_some_and(|attachment| !attachment.detaching)
}

/// Returns whether a StatefulSet waits for the old Pod to give up its name.
pub fn is_name_held(trace: &Trace, moment: Moment) -> bool {
    let waits = Situation::at(trace, moment).diagnose_objects();
    waits.iter().any(|wait| matches!(wait.cause, Cause::Workload(WorkloadWait::NameHeld { .. })))
}
