//! The reader's runs as text, so that a page can keep them across a reload.

use super::{Link, Notice, Player};

/// Only this many of the newest runs are kept.
const MOST_RUNS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeptRuns {
    /// Each is the query of a link. The oldest is first.
    pub queries: Vec<String>,
    /// This says whether a notice should offer the newest back.
    pub offers_newest: bool,
}

fn move_count(run: &Link) -> usize {
    run.takeover.as_ref().map_or(0, |takeover| takeover.moves.len())
}

/// Two links to one run may show it at different times.
fn is_same_run(one: &Link, other: &Link) -> bool {
    let mut other = other.clone();
    if let Some(takeover) = &one.takeover
        && let Some(other_takeover) = &mut other.takeover
    {
        other_takeover.at = takeover.at;
    }
    *one == other
}

impl Player {
    /// The run on screen is among them, because Back leaves it without telling the player.
    pub fn kept_runs(&self) -> KeptRuns {
        let mut queries: Vec<_> = self.set_aside.iter().map(Link::query).collect();
        let mut offers_newest = self.notice.as_ref().is_some_and(Notice::sets_aside);
        let present = self.resting_link();
        if move_count(&present) > 0 {
            queries.push(present.query());
            offers_newest = true;
        }
        queries.drain(..queries.len().saturating_sub(MOST_RUNS));
        KeptRuns { queries, offers_newest }
    }

    /// Sets aside each of the runs that is of this story and is not the one on screen.
    pub(super) fn recall(&mut self, kept: &KeptRuns) {
        let present = self.link();
        let story_id = self.story.map(|story| story.id);
        let mut newest_move_count = None;
        for query in &kept.queries {
            newest_move_count = None;
            let Ok(run) = Link::parse(query) else { continue };
            let is_of_story = run.source.story().map(|story| story.id) == story_id;
            if is_of_story && move_count(&run) > 0 && !is_same_run(&run, &present) {
                newest_move_count = Some(move_count(&run));
                self.set_aside.retain(|other| !is_same_run(other, &run));
                self.set_aside.push(run);
            }
        }
        if kept.offers_newest {
            self.notice = newest_move_count.map(Notice::Left);
        }
    }
}
