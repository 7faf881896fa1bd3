//! Notices a cluster that will never rest, because Pods are replaced in the same way for ever.

use std::collections::BTreeMap;

use super::World;
use crate::cluster::{Containers, Kind, Name, Reference, Time};

/// How many times round before it counts as for ever.
const ROUNDS: u32 = 2;

/// A Pod without what differs from round to round: its uid, its times and any generated name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    owner: Reference,
    node: Option<Name>,
    terminating: bool,
    running: bool,
    ready: bool,
    revision: Option<Name>,
}

#[derive(Default)]
pub(super) struct Repetition {
    pods_made: u32,
    /// Each arrangement of Pods that followed a new Pod: when it first did, and how often since.
    seen: BTreeMap<Vec<Likeness>, (Time, u32)>,
    noticed: bool,
}

impl Repetition {
    /// To be asked whenever the actors have done all that is due.
    pub fn notices(&mut self, world: &World) -> bool {
        if self.noticed
            || std::mem::replace(&mut self.pods_made, world.pods_made) == world.pods_made
        {
            return self.noticed;
        }
        let entry = self.seen.entry(arrangement(world));
        let (first, rounds) =
            *entry.and_modify(|(_, rounds)| *rounds += 1).or_insert((world.now, 0));
        // A clock from before the first round belongs to something else, which may end the rounds.
        let mut clocks = world.pending_clocks().filter(|clock| !clock.wait.is_routine());
        self.noticed = rounds >= ROUNDS && clocks.all(|clock| clock.started.time > first);
        self.noticed
    }
}

fn arrangement(world: &World) -> Vec<Likeness> {
    let pods = world.cluster.pods.iter().filter(|pod| !pod.is_finished());
    let mut all: Vec<_> = pods
        .map(|pod| Likeness {
            owner: pod.owner.filter(|it| it.kind != Kind::StatefulSet).unwrap_or(pod.reference()),
            node: pod.node_name,
            terminating: pod.terminating,
            running: pod.containers == Containers::Running,
            ready: pod.ready,
            revision: super::controllers::controller_utils::revision_of(pod),
        })
        .collect();
    all.sort();
    // Terminating Pods can pile up on a dead Node, one more with each round.
    all.dedup_by(|a, b| a.terminating && a == b);
    all
}
