//! What a sentence of the narrator claims, as data. Tests hold each claim to the state at its moment.

use model::cluster::{Name, Reference, Taint, Time, Uid};
use model::sim::{About, Moment, Shortfall, What};
use report::Diagnosis;

#[derive(Clone, Debug, PartialEq)]
pub enum Assertion {
    Nodes {
        count: usize,
        zones: usize,
    },
    Pods {
        count: usize,
        ready: usize,
    },
    /// With no owner, these are bare Pods. Each has this many disks, if the number is not zero.
    Owns {
        owner: Option<Reference>,
        pods: Vec<Uid>,
        disks: usize,
    },
    Happened {
        what: What,
        about: About,
    },
    /// The Pod has got this far.
    Placed {
        pod: Uid,
        node: Name,
        is_running: bool,
        is_ready: bool,
    },
    Tainted {
        node: Name,
        taint: Taint,
    },
    Tolerates {
        pod: Uid,
        until: Time,
    },
    Budget {
        budget: Reference,
        healthy: u32,
        desired: u32,
    },
    BudgetRefuses {
        budget: Reference,
        shortfall: Shortfall,
    },
    /// The command has this index in the trace.
    CommandFailed(usize),
    /// So many Pods went, and so many started, since an earlier moment.
    Turnover {
        since: Moment,
        stopped: usize,
        started: usize,
    },
    /// The workload had no ready Pod from one moment to another, or still has none.
    Outage {
        workload: Reference,
        start: Moment,
        end: Option<Moment>,
    },
    Waits(Diagnosis),
    NothingWaits,
    /// Nothing moves by itself from here on.
    NoClock,
    Repeats,
}
