//! This finds what a trace has on one Pod, with no search through what it has on all the others.

use std::cell::OnceCell;

use super::{Attempt, Clock, Key, Trace};
use crate::cluster::Uid;

/// These are indexes into the lists of a trace.
#[derive(Clone, Debug, Default)]
struct PodHistory {
    changes: Vec<usize>,
    clocks: Vec<usize>,
    attempts: Vec<usize>,
}

/// The histories are by uid, and are made when a finished trace is first asked for one.
#[derive(Debug, Default)]
pub(super) struct PodHistories(OnceCell<Vec<PodHistory>>);

/// The histories follow from the rest of the trace, so they can't make two traces differ.
impl PartialEq for PodHistories {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn entry(histories: &mut Vec<PodHistory>, Uid(uid): Uid) -> &mut PodHistory {
    let index = uid as usize;
    if histories.len() <= index {
        histories.resize_with(index + 1, PodHistory::default);
    }
    &mut histories[index]
}

impl Trace {
    fn history(&self, Uid(uid): Uid) -> Option<&PodHistory> {
        self.histories.0.get_or_init(|| self.make_histories()).get(uid as usize)
    }

    fn make_histories(&self) -> Vec<PodHistory> {
        let mut histories = Vec::new();
        for (index, change) in self.changes.iter().enumerate() {
            if let Some(uid) = change.about.uid() {
                entry(&mut histories, uid).changes.push(index);
            }
        }
        for (index, clock) in self.clocks.iter().enumerate() {
            if let Some(uid) = clock.about.uid() {
                entry(&mut histories, uid).clocks.push(index);
            }
        }
        for (index, attempt) in self.attempts.iter().enumerate() {
            entry(&mut histories, attempt.pod).attempts.push(index);
        }
        histories
    }

    /// Lists the indexes of the changes that the key picks out.
    pub fn changes_of<'a>(
        &'a self,
        key: Key<'a>,
    ) -> Box<dyn DoubleEndedIterator<Item = usize> + 'a> {
        if let Key::Pod(uid) = key {
            let indexes = self.history(uid).into_iter().flat_map(|history| &history.changes);
            return Box::new(indexes.copied());
        }
        let indexes = 0..self.changes.len();
        Box::new(indexes.filter(move |index| self.changes[*index].about.concerns(key)))
    }

    pub fn clocks_of(&self, pod: Uid) -> impl Iterator<Item = &Clock> {
        let indexes = self.history(pod).into_iter().flat_map(|history| &history.clocks);
        indexes.map(|index| &self.clocks[*index])
    }

    pub fn attempts_of(&self, pod: Uid) -> impl DoubleEndedIterator<Item = &Attempt> {
        let indexes = self.history(pod).into_iter().flat_map(|history| &history.attempts);
        indexes.map(|index| &self.attempts[*index])
    }
}
