//! Entering and leaving the reader's own run. Moves that can't stay are set aside, never dropped.

use std::fmt;

use model::cluster::Time;

use super::link::Takeover;
use super::replay::Impossible;
use super::{Input, Link, Move, Player, Refusal, Sandbox, TimedMove};

/// Something that the player did and the reader may not expect.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The reader took over while the story's cluster was still being built.
    SkippedToZero,
    /// The reader left a run that had this many moves.
    Left(usize),
    /// The reader acted at a time before this many moves.
    ActedEarlier(usize),
    /// New settings rule these moves out.
    RuledOut(Vec<TimedMove>),
    /// Undo took back a move that the picture had not reached.
    UndidLater(TimedMove),
    CannotRedo(TimedMove),
}

impl Notice {
    /// Whether it tells of the newest run in `Player::set_aside`.
    pub fn sets_aside(&self) -> bool {
        matches!(self, Self::Left(_) | Self::ActedEarlier(_) | Self::RuledOut(_))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SkippedToZero => {
                write!(f, "The cluster was still being built, so you take over at 0:00.")
            }
            Self::Left(1) => write!(f, "Your move is set aside."),
            Self::Left(count) => write!(f, "Your {count} moves are set aside."),
            Self::ActedEarlier(1) => write!(f, "You acted earlier, so a later move is set aside."),
            Self::ActedEarlier(count) => {
                write!(f, "You acted earlier, so {count} later moves are set aside.")
            }
            Self::RuledOut(moves) => match &moves[..] {
                [only] => write!(f, "These settings rule out {only}, so it is set aside."),
                _ => write!(
                    f,
                    "These settings rule out {} moves, so they are set aside.",
                    moves.len()
                ),
            },
            Self::UndidLater(undone) => write!(f, "Undone, though still to come: {undone}."),
            Self::CannotRedo(undone) => write!(f, "These settings rule out {undone}."),
        }
    }
}

impl Player {
    /// False for an input that means the same with or without a sandbox.
    pub(super) fn steer_sandbox(&mut self, input: &Input) -> bool {
        match input {
            // A button that can't be used says why itself.
            Input::Act(action) => drop(self.act(action.clone())),
            Input::Submit => self.submit(),
            Input::Undo | Input::Redo => self.edit_moves(input),
            _ => {}
        }
        let Some(sandbox) = &mut self.sandbox else { return false };
        match input {
            Input::Play => sandbox.run(),
            Input::Pause => sandbox.pause(),
            Input::Next => sandbox.skip(),
            Input::Previous => sandbox.skip_back(),
            Input::Restart => sandbox.seek(Time::ZERO),
            Input::Scrub(seconds) => sandbox.seek(Time::seconds(*seconds)),
            Input::Tick(ms) => sandbox.tick(*ms),
            Input::Select(object) => sandbox.selected = object.clone(),
            Input::Act(_) | Input::Submit | Input::Undo | Input::Redo => {}
            _ => return false,
        }
        if self.options.reduced_motion {
            sandbox.finish_motion();
        }
        true
    }

    pub(super) fn act(&mut self, action: Move) -> Result<(), Refusal> {
        let before = self.link();
        let dropped = self.sandbox.as_mut().ok_or(Refusal::NoEffect)?.act(action)?;
        self.notice = (dropped > 0).then_some(Notice::ActedEarlier(dropped));
        if dropped > 0 {
            self.keep(before);
        }
        Ok(())
    }

    fn edit_moves(&mut self, input: &Input) {
        let Some(sandbox) = &mut self.sandbox else { return };
        let now = sandbox.now();
        self.notice = match input {
            Input::Undo => sandbox.undo().filter(|last| last.time > now).map(Notice::UndidLater),
            _ => sandbox.redo().err().map(|error| Notice::CannotRedo(error.refused)),
        };
    }

    pub(super) fn take_over(&mut self) {
        if self.sandbox.is_none() {
            let time = self.moment().time;
            self.park(self.pictured_beat());
            self.sandbox = Some(Sandbox::start(self.story, self.current(), time, None));
            self.notice = (time < Time::ZERO).then_some(Notice::SkippedToZero);
        }
    }

    pub(super) fn challenge(&mut self, goal: usize) {
        self.notice = None;
        self.park(self.beat);
        let first = &self.script.beats[0];
        self.sandbox = Some(Sandbox::start(self.story, first, Time::ZERO, Some(goal)));
    }

    pub(super) fn resume(&self, takeover: &Takeover) -> Result<Sandbox, Impossible> {
        let beat = if takeover.goal.is_some() { &self.script.beats[0] } else { self.current() };
        Sandbox::resume(self.story, beat, takeover)
    }

    pub(super) fn leave_sandbox(&mut self) {
        let Some(sandbox) = &self.sandbox else { return };
        let count = sandbox.moves().len();
        self.notice.take_if(|notice| !notice.sets_aside());
        if count > 0 {
            self.keep(self.link());
            self.notice = Some(Notice::Left(count));
        }
        self.sandbox = None;
    }

    fn keep(&mut self, run: Link) {
        self.set_aside.retain(|kept| *kept != run);
        self.set_aside.push(run);
    }

    /// Carries a run over to new settings, with those of its moves that can still be made.
    pub(super) fn replay(&mut self, old: Sandbox, before: Link) {
        let (mut takeover, mut ruled_out) = (old.takeover(), Vec::new());
        let sandbox = loop {
            match self.resume(&takeover) {
                Ok(sandbox) => break sandbox,
                Err(error) => ruled_out.push(takeover.moves.remove(error.index)),
            }
        };
        self.sandbox = Some(sandbox.succeeding(old));
        if !ruled_out.is_empty() {
            self.keep(before);
            self.notice = Some(Notice::RuledOut(ruled_out));
        }
    }

    /// Brings back a run with the settings that it had. The present one takes its place.
    pub(super) fn restore(&mut self, index: usize) {
        if index < self.set_aside.len() {
            let run = self.set_aside.remove(index);
            self.notice = None;
            self.leave_sandbox();
            self.retell(run.settings, run.step, run.beat);
            self.sandbox = run.takeover.and_then(|takeover| self.resume(&takeover).ok());
        }
    }
}
