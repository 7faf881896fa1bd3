//! An actor asks for a clock on every pass. One that is not asked for stops, so a wait whose reason
//! has gone needs no cancelling.

use std::collections::BTreeMap;

use super::{About, Clock, Wait, World};
use crate::cluster::{Name, Reference, Time, Uid};

/// A wait, and the Pod, command, volume, Node and other object that it concerns.
type ClockKey = (Wait, Option<Uid>, Option<usize>, Option<Name>, Option<Name>, Option<Reference>);

fn key(wait: Wait, about: &About) -> ClockKey {
    (wait, about.uid(), about.command, about.volume, about.node, about.object)
}

struct Running {
    /// Its index in the trace.
    clock: usize,
    renewed: bool,
}

/// One actor's.
#[derive(Default)]
pub(super) struct Clocks {
    running: BTreeMap<ClockKey, Running>,
    next_deadline: Option<Time>,
}

impl Clocks {
    pub fn is_due(&self, now: Time) -> bool {
        self.next_deadline.is_some_and(|deadline| deadline <= now)
    }
}

impl World {
    fn own_clocks(&self) -> &BTreeMap<ClockKey, Running> {
        &self.seats[self.actor as usize].clocks.running
    }

    fn own_clocks_mut(&mut self) -> &mut BTreeMap<ClockKey, Running> {
        &mut self.seats[self.actor as usize].clocks.running
    }

    /// At the end of a pass.
    pub fn stop_unwanted_clocks(&mut self) {
        let moment = self.moment();
        let own = &mut self.seats[self.actor as usize].clocks;
        own.running.retain(|_, running| {
            if !running.renewed {
                self.trace.clocks[running.clock].stopped = Some(moment);
                self.acted = true;
            }
            std::mem::take(&mut running.renewed)
        });
        let deadlines = own.running.values().filter_map(|r| self.trace.clocks[r.clock].deadline);
        own.next_deadline = deadlines.filter(|deadline| *deadline > self.now).min();
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.seats.iter().filter_map(|seat| seat.clocks.next_deadline).min()
    }

    /// Every actor's clocks that have a deadline to come.
    pub fn pending_clocks(&self) -> impl Iterator<Item = &Clock> {
        let running = self.seats.iter().flat_map(|seat| seat.clocks.running.values());
        let clocks = running.map(|running| &self.trace.clocks[running.clock]);
        clocks.filter(|clock| clock.deadline > Some(self.now))
    }

    /// What the present actor has clocks for. It must look at those again, or they will stop.
    pub fn timed(&self) -> impl Iterator<Item = &About> {
        self.own_clocks().values().map(|running| &self.trace.clocks[running.clock].about)
    }

    pub fn is_waiting(&self, wait: Wait, about: &About) -> bool {
        self.own_clocks().contains_key(&key(wait, about))
    }

    /// Starts a clock, or keeps it running with the deadline that it has; true once that is due.
    pub fn wait(&mut self, wait: Wait, about: &About, deadline: Option<Time>) -> bool {
        let (started, clocks) = (self.moment(), &mut self.trace.clocks);
        let own = &mut self.seats[self.actor as usize].clocks.running;
        let running = own.entry(key(wait, about)).or_insert_with(|| {
            clocks.push(Clock { wait, about: about.clone(), started, deadline, stopped: None });
            (self.acted, self.work) = (true, self.work + 30);
            Running { clock: clocks.len() - 1, renewed: true }
        });
        let due = clocks[running.clock].deadline.is_some_and(|deadline| deadline <= self.now);
        running.renewed = !due;
        due
    }

    /// Keeps a clock that has run out, for an actor that can't act on it yet.
    pub fn keep_waiting(&mut self, wait: Wait, about: &About) {
        if let Some(running) = self.own_clocks_mut().get_mut(&key(wait, about)) {
            running.renewed = true;
        }
    }

    /// For a wait whose end can move: the clock starts afresh when it does.
    pub fn wait_until(
        &mut self,
        wait: Wait,
        about: &About,
        deadline: impl Into<Option<Time>>,
    ) -> bool {
        let (key, deadline) = (key(wait, about), deadline.into());
        if let Some(clock) = self.own_clocks().get(&key).map(|running| running.clock)
            && self.trace.clocks[clock].deadline != deadline
        {
            self.trace.clocks[clock].stopped = Some(self.moment());
            self.own_clocks_mut().remove(&key);
        }
        self.wait(wait, about, deadline)
    }

    /// Whether a time has come, with a clock only while it has not.
    pub fn has_reached(&mut self, wait: Wait, about: &About, time: Time) -> bool {
        time <= self.now || self.wait_until(wait, about, time)
    }

    /// A wait that no timer will end; true on the pass that starts it.
    pub fn starts_waiting(&mut self, wait: Wait, about: &About) -> bool {
        let is_new = !self.is_waiting(wait, about);
        self.wait_until(wait, about, None);
        is_new
    }
}
