//! What a story chooses of the one picture: what a Node's card shows, and which parts have entered.

use std::rc::Rc;

use model::cluster::Name;
use model::scheduler::Plugin;
use model::sim::{Condition, Key, Trace, What};

/// With more machines than this, there is no room to draw each of them twice.
const MOST_APART: usize = 3;

/// Pending Pods, budgets, commands and clocks need no choice: each enters when the trace has it.
#[derive(Clone, Default)]
pub struct Layout {
    pub card: Card,
    pub view: View,
    /// The Pods whose names start with this matter most. Without it, all matter alike.
    pub follows: Option<Name>,
    pub zones: bool,
    /// Whether the control plane shows its scheduler.
    pub scheduler: bool,
    pub verdicts: Verdicts,
    pub lanes: Lanes,
    /// The followed Pod's claim as a chain, as far as this link, in place of the other tiles.
    pub chain: Option<ChainLink>,
    /// Holds back the clocks, the taints that start them, budgets and the lanes, for a beat that comes
    /// before the story has told of them.
    pub untimed: bool,
}

/// From a Pod to its mounted volume.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum ChainLink {
    Pod,
    Claim,
    Class,
    Provisioner,
    Volume,
    Attach,
    Mount,
}

/// What a Node's card holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Card {
    /// Its Pods by name, each wired to its disks.
    #[default]
    Pods,
    /// What a dashboard shows: CPU and memory, and no disks.
    Gauges,
    Slots(Count),
    /// The machine's real attachments, and apart from them the slots that the scheduler believes in.
    Hardware {
        believed: bool,
    },
    Scores(Round),
}

/// What is said of the number of slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    /// The ceiling stands on the machine.
    OnMachine,
    /// It has travelled to the scheduler.
    Reported,
    /// How many are held.
    Held,
    /// The first Node's are numbered too.
    Numbered,
}

/// How much of a scheduling cycle is shown. The scheduler does all of it in one moment.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Round {
    Queue,
    Filter,
    Score,
    Bind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    /// One card stands for both a Node object and its machine.
    #[default]
    Together,
    /// Node objects are in the control plane, and the real machines under it. For `Card::Pods`.
    Apart,
    /// The same, but a silent machine keeps its secret, as it does from the control plane.
    Doubt,
}

/// Which Nodes show what the scheduler made of the Pod that waits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verdicts {
    Hidden,
    FirstNode,
    #[default]
    All,
}

#[derive(Clone, Default)]
pub enum Lanes {
    #[default]
    None,
    /// One for each Pod that matters.
    Pods,
    /// The time with no Pod in service, wait by wait. An earlier run may stand beside it.
    Outage { beside: Option<Rc<Trace>> },
}

impl Layout {
    /// The choices that suit a run, for one that no story has staged.
    pub fn of(trace: &Trace) -> Self {
        let machines = &trace.state(trace.end()).machines;
        let has_failure = trace.first(What::FAILURES, Key::Any).is_some();
        let failed = trace.attempts.iter().filter(|it| it.decision.outcome.is_err());
        let mut refusals = failed
            .flat_map(|attempt| &attempt.decision.verdicts)
            .filter_map(|verdict| verdict.refused.as_ref());
        let lacks_slots = refusals.any(|failure| failure.plugin == Plugin::NodeVolumeLimits);
        // Of a Node that is silent from the start, as in a snapshot, nobody knows what it does.
        let is_unknown = trace.states[0].machines.iter().any(|it| it.condition != Condition::Up);
        let view = match (has_failure, is_unknown) {
            _ if machines.len() > MOST_APART => View::Together,
            (true, _) => View::Apart,
            (false, true) => View::Doubt,
            (false, false) => View::Together,
        };
        let is_apart = view != View::Together;
        Self {
            card: if lacks_slots && !is_apart { Card::Slots(Count::Held) } else { Card::Pods },
            view,
            zones: machines.windows(2).any(|pair| pair[0].zone != pair[1].zone),
            lanes: Lanes::Pods,
            ..Self::default()
        }
    }

    /// With nothing held back for a later beat.
    pub fn in_full(&self) -> Self {
        let card = match self.card {
            Card::Pods => Card::Pods,
            Card::Gauges | Card::Slots(_) => Card::Slots(Count::Held),
            Card::Hardware { .. } => Card::Hardware { believed: true },
            Card::Scores(_) => Card::Scores(Round::Bind),
        };
        let lanes = match &self.lanes {
            Lanes::Outage { .. } => Lanes::Outage { beside: None },
            other => other.clone(),
        };
        let view = if self.is_apart() { View::Apart } else { View::Together };
        let chain = self.chain.map(|_| ChainLink::Mount);
        Self { card, view, verdicts: Verdicts::All, lanes, chain, untimed: false, ..self.clone() }
    }

    pub(super) fn is_apart(&self) -> bool {
        self.view != View::Together
    }
}
