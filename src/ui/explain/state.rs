//! What the page shows below its form, and how each reply changes that.

use std::rc::Rc;

use explain::outline::Block;
use explain::page::{Answer, PodAnswer, Question, RehearsalAnswer, SnapshotAnswer};
use yew::prelude::Reducible;

use super::worker::Reply;

#[derive(Clone, Default)]
pub enum Shown {
    #[default]
    Nothing,
    Messages(Vec<Block>),
    Snapshot(Rc<SnapshotAnswer>),
}

/// An answer about the snapshot, which stands in front of it.
#[derive(Clone)]
pub enum Front {
    Pod(Rc<PodAnswer>),
    Rehearsal(Rc<RehearsalAnswer>),
}

impl Front {
    pub fn question(&self) -> Question {
        match self {
            Self::Pod(answer) => Question::Pod(answer.pod.clone()),
            Self::Rehearsal(answer) => Question::Rehearse(answer.plan.clone()),
        }
    }
}

#[derive(Clone, Default)]
pub struct State {
    pub shown: Shown,
    pub front: Option<Front>,
    pub problem: Option<String>,
    pub progress: String,
    /// How many questions the worker has yet to answer. Only the last answer is shown.
    pub unanswered: usize,
}

pub enum Action {
    /// With whether it is about new input, which ends the old answer.
    Asked {
        anew: bool,
    },
    Heard(Reply),
    /// The input was refused before the worker saw it.
    Refused(String),
    /// The worker was ended, with all that it had been asked.
    Cancelled,
    CloseFront,
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Asked { anew } => {
                let unanswered = state.unanswered + 1;
                let kept = if anew { Self::default() } else { state };
                state = Self { unanswered, problem: None, progress: "Working".into(), ..kept };
            }
            Action::Heard(Reply::Progress(words)) => state.progress = words,
            Action::Heard(reply) => {
                state.unanswered = state.unanswered.saturating_sub(1);
                match reply {
                    Reply::Answer(answer) if state.unanswered == 0 => state.show(answer),
                    Reply::Problem(problem) if state.unanswered == 0 => {
                        state.problem = Some(problem)
                    }
                    _ => {}
                }
            }
            Action::Refused(problem) => state.problem = Some(problem),
            Action::Cancelled => state.unanswered = 0,
            Action::CloseFront => state.front = None,
        }
        Rc::new(state)
    }
}

impl State {
    fn show(&mut self, answer: Answer) {
        match answer {
            Answer::Messages(blocks) => self.shown = Shown::Messages(blocks),
            Answer::Snapshot(answer) => self.shown = Shown::Snapshot(answer.into()),
            Answer::Pod(answer) => self.front = Some(Front::Pod(answer.into())),
            Answer::Rehearsal(answer) => self.front = Some(Front::Rehearsal(answer.into())),
        }
    }
}
