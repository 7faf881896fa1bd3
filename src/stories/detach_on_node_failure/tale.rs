//! What the narration draws on: the main run's turning points, and the runs beside it.

use std::rc::Rc;

use super::PREMISE;
use crate::scene::Layout;
use crate::scene::handover::{Dial, Options};
use crate::sim::{Change, Key, Trace, Wait, What};
use crate::stories::web_app::{Handover, NODE_1, VOLUME};
use crate::stories::{Run, Settings};

static DIALS: &[Dial] = &[
    Dial { label: "Node grace", waits: &[Wait::NodeGrace] },
    Dial { label: "Toleration", waits: &[Wait::Toleration] },
    Dial { label: "Terminating", waits: &[Wait::Confirmation, Wait::PodGc] },
    Dial { label: "Force detach", waits: &[Wait::ForceDetach] },
];

pub struct Tale<'a> {
    pub trace: &'a Trace,
    pub handover: Handover<'a>,
    /// The reader's settings, with nobody acting.
    pub calm: Settings,
    pub idle: Run,
    /// The name of the Pod on node-1.
    pub old: &'a str,
    pub is_stateful: bool,
}

impl<'a> Tale<'a> {
    pub fn new(trace: &'a Trace, settings: &Settings) -> Self {
        let actions = ["force-delete-at", "taint-at", "node-delete-at", "recover-at"];
        let calm = settings.with(&actions.map(|action| (action, "never")));
        let first_pod = trace.changes.iter().find_map(|change| change.about.pod.as_ref());
        Self {
            trace,
            handover: Handover::of(trace),
            idle: Run::of((PREMISE.scenario)(&calm)),
            calm,
            old: first_pod.map_or("", |pod| &pod.name),
            is_stateful: settings.text("workload") == "statefulset",
        }
    }

    /// A run with nobody acting but for these settings.
    pub fn run(&self, changes: &[(&str, &str)]) -> Run {
        Run::of((PREMISE.scenario)(&self.calm.with(changes)))
    }

    pub fn layout(&self, truth: bool, beside: Option<Rc<Trace>>) -> Layout {
        let nodes = self.trace.state(self.trace.end()).machines.len();
        Layout::Handover(Options { volume: VOLUME.into(), dials: DIALS, nodes, truth, beside })
    }

    pub fn first(&self, what: What) -> Option<&'a Change> {
        on_node_1(self.trace, what)
    }

    pub fn is_shared(&self) -> bool {
        self.calm.text("access") == "rwx"
    }
}

pub fn on_node_1(trace: &Trace, what: What) -> Option<&Change> {
    trace.first(&[what], Key::Node(NODE_1))
}

pub fn caused_by(trace: &Trace, change: &Change, what: What) -> bool {
    trace.cause_of(change).is_some_and(|cause| cause.what == what)
}
