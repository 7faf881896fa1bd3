//! What the narration draws on: the main run's turning points, and the runs beside it.

use std::rc::Rc;

use model::cluster::Time;
use model::sim::{Change, Key, Trace, What};
use scene::{Lanes, Layout, View};

use super::setup::{self, FAIL, Failure, WORKLOAD};
use crate::web_app::{self, ACCESS, Access, Handover, NODE_1, OLD_POD, WorkloadKind};
use crate::{Run, Settings};

pub struct Facts<'a> {
    pub trace: &'a Trace,
    pub handover: Handover<'a>,
    /// The reader's settings, with nobody acting.
    pub calm: Settings,
    /// The run at those settings.
    pub idle: Run,
    /// The name of the Pod on node-1.
    pub old: &'a str,
    pub is_stateful: bool,
}

impl<'a> Facts<'a> {
    pub fn new(trace: &'a Trace, settings: &Settings) -> Self {
        let calm = setup::left_alone(settings);
        let first_pod = trace.changes.iter().find_map(|change| change.about.pod.as_ref());
        Self {
            trace,
            handover: Handover::of(trace),
            idle: run(&calm),
            calm,
            old: first_pod.map_or("", |pod| &pod.name),
            is_stateful: settings.get(WORKLOAD) == WorkloadKind::StatefulSet,
        }
    }

    pub fn layout(&self, view: View, beside: Option<Rc<Trace>>) -> Layout {
        Layout {
            view,
            follows: Some(web_app::WORKLOAD.into()),
            zones: self.calm.get(FAIL) == Failure::Zone,
            lanes: Lanes::Outage { beside },
            ..Layout::default()
        }
    }

    pub fn first(&self, what: What) -> Option<&'a Change> {
        on_node_1(self.trace, what)
    }

    pub fn is_shared(&self) -> bool {
        self.calm.get(ACCESS) == Access::ReadWriteMany
    }

    /// Whether the old Pod was serving again when its object was removed.
    pub fn was_healthy_when_removed(&self) -> bool {
        self.handover.gone.is_some_and(|gone| {
            let state = self.trace.state(self.trace.before(gone.at));
            gone.at.time > Time::ZERO
                && state.cluster.pod(OLD_POD).is_some_and(|pod| state.serves(pod))
        })
    }
}

pub fn run(settings: &Settings) -> Run {
    Run::of(setup::scenario(settings))
}

pub fn on_node_1(trace: &Trace, what: What) -> Option<&Change> {
    trace.first(&[what], Key::Node(NODE_1))
}

pub fn caused_by(trace: &Trace, change: &Change, what: What) -> bool {
    trace.cause_of(change).is_some_and(|cause| cause.what == what)
}
