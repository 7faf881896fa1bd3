//! Finds the clocks that run at a moment.

use std::collections::HashMap;

use model::sim::{Clock, Key, Moment, Trace, Wait};

use super::{Deadline, Situation};

/// These leave out the routine clocks, of which every Pending Pod has one.
#[derive(Default)]
pub(super) struct RunningClocks<'a> {
    all: Vec<&'a Clock>,
    by_key: HashMap<Key<'static>, Vec<&'a Clock>>,
}

impl<'a> RunningClocks<'a> {
    fn at(trace: &'a Trace, moment: Moment) -> Self {
        let started = trace.clocks.partition_point(|clock| clock.started.state <= moment.state);
        let mut running = Self::default();
        for clock in &trace.clocks[..started] {
            if clock.wait.is_routine() || !clock.runs_at(moment) {
                continue;
            }
            running.all.push(clock);
            for key in clock.about.keys() {
                running.by_key.entry(key).or_default().push(clock);
            }
        }
        running
    }
}

pub(super) fn earliest(deadlines: impl IntoIterator<Item = Option<Deadline>>) -> Option<Deadline> {
    deadlines.into_iter().flatten().min_by_key(|deadline| deadline.at)
}

impl<'a> Situation<'a> {
    fn clock_index(&self) -> &RunningClocks<'a> {
        self.running_clocks.get_or_init(|| RunningClocks::at(self.trace, self.moment))
    }

    /// Lists the clocks that run, other than the routine ones.
    pub(super) fn running_clocks(&self) -> impl Iterator<Item = &'a Clock> {
        self.clock_index().all.iter().copied()
    }

    fn clocks(&self, waits: &[Wait], key: Key) -> Vec<&'a Clock> {
        let is_wanted = |clock: &&Clock| waits.contains(&clock.wait) && clock.runs_at(self.moment);
        // The trace has an index by Pod already, which saves making one for this moment.
        if let Key::Pod(uid) = key {
            return self.trace.clocks_of(uid).filter(is_wanted).collect();
        }
        let by_key: &HashMap<Key, Vec<&'a Clock>> = &self.clock_index().by_key;
        by_key.get(&key).into_iter().flatten().copied().filter(is_wanted).collect()
    }

    /// Returns whether such a clock runs, with a deadline or with none.
    pub(super) fn runs(&self, wait: Wait, key: Key) -> bool {
        !self.clocks(&[wait], key).is_empty()
    }

    /// Returns the first deadline of such clocks.
    pub(super) fn deadline(&self, waits: &[Wait], key: Key) -> Option<Deadline> {
        earliest(self.clocks(waits, key).into_iter().map(Deadline::of))
    }
}
