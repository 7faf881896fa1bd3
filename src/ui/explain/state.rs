//! What the page shows below its form, and how each reply changes that.

use std::rc::Rc;

use explain::outline::Block;
use explain::page::{Answer, PodAnswer, Question, RehearsalAnswer, SnapshotAnswer};
use yew::prelude::Reducible;

use super::worker::Reply;

#[derive(Clone, Default)]
pub enum MainAnswer {
    #[default]
    Nothing,
    Messages(Vec<Block>),
    Snapshot(Rc<SnapshotAnswer>),
}

/// This answers a further question about the snapshot, and stands in front of its overview.
#[derive(Clone)]
pub enum DetailAnswer {
    Pod(Rc<PodAnswer>),
    Rehearsal(Rc<RehearsalAnswer>),
}

impl DetailAnswer {
    pub fn question(&self) -> Question {
        match self {
            Self::Pod(answer) => Question::Pod(answer.pod.clone()),
            Self::Rehearsal(answer) => Question::Rehearse(answer.plan.clone()),
        }
    }
}

#[derive(Clone, Default)]
pub struct PageState {
    pub main: MainAnswer,
    pub detail: Option<DetailAnswer>,
    pub problem: Option<String>,
    pub progress: String,
    /// The worker has yet to answer this many questions. Only the last answer is shown.
    pub unanswered: usize,
}

pub enum PageAction {
    /// A question about new input ends the old answer.
    Asked {
        about_new_input: bool,
    },
    Replied(Reply),
    /// The input was refused before the worker saw it.
    Refused(String),
    /// The worker was ended, with all that it had been asked.
    Cancelled,
    CloseDetail,
}

impl Reducible for PageState {
    type Action = PageAction;

    fn reduce(self: Rc<Self>, action: PageAction) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            PageAction::Asked { about_new_input } => state.start_waiting(about_new_input),
            PageAction::Replied(reply) => state.receive(reply),
            PageAction::Refused(problem) => state.problem = Some(problem),
            PageAction::Cancelled => state.unanswered = 0,
            PageAction::CloseDetail => state.detail = None,
        }
        Rc::new(state)
    }
}

impl PageState {
    pub fn is_busy(&self) -> bool {
        self.unanswered > 0
    }

    fn start_waiting(&mut self, about_new_input: bool) {
        if about_new_input {
            self.main = MainAnswer::Nothing;
            self.detail = None;
        }
        self.problem = None;
        self.progress = "Working".into();
        self.unanswered += 1;
    }

    fn receive(&mut self, reply: Reply) {
        if let Reply::Progress(words) = reply {
            self.progress = words;
            return;
        }
        self.unanswered = self.unanswered.saturating_sub(1);
        if self.is_busy() {
            return;
        }
        match reply {
            Reply::Answer(answer) => self.show(answer),
            Reply::Problem(problem) => self.problem = Some(problem),
            Reply::Progress(_) => {}
        }
    }

    fn show(&mut self, answer: Answer) {
        match answer {
            Answer::Messages(blocks) => self.main = MainAnswer::Messages(blocks),
            Answer::Snapshot(answer) => self.main = MainAnswer::Snapshot(answer.into()),
            Answer::Pod(answer) => self.detail = Some(DetailAnswer::Pod(answer.into())),
            Answer::Rehearsal(answer) => self.detail = Some(DetailAnswer::Rehearsal(answer.into())),
        }
    }
}
