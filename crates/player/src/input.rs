//! What a reader or the page can do to the player.

use report::{Listing, Object};
use stories::Settings;

use super::{Move, Options, Player, SPEEDS};

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Play,
    Pause,
    Toggle,
    /// One beat on. At a question, it goes on as the reader came: playing or stepping.
    Next,
    Previous,
    NextStep,
    PreviousStep,
    Restart,
    /// Steps count from 0.
    GoTo(usize),
    PlayFrom(usize),
    /// A number key, from 0: an answer while a question is open, and otherwise a step.
    Number(usize),
    /// To a notch in the story, or to a second after taking over.
    Scrub(i32),
    CycleSpeed,
    /// In percent. One that the player does not offer is ignored.
    Speed(i32),
    /// Milliseconds have passed.
    Tick(i32),
    List(Listing),
    Configure(Options),
    Settings(Settings),
    Answer(usize),
    Questions(bool),
    TakeOver,
    Challenge(usize),
    Select(Option<Object>),
    Act(Move),
    /// The whole text of the prompt.
    Type(String),
    Submit,
    Undo,
    Redo,
    Return,
    /// Goes back to a run that was set aside, by its index.
    Restore(usize),
    DismissNotice,
}

impl Input {
    /// By `KeyboardEvent.key`. A presenter's clicker sends PageDown and PageUp.
    pub fn for_key(key: &str, shift: bool) -> Option<Self> {
        Some(match key {
            " " | "k" | "K" => Self::Toggle,
            "ArrowRight" if shift => Self::NextStep,
            "ArrowLeft" if shift => Self::PreviousStep,
            "ArrowRight" | "PageDown" => Self::Next,
            "ArrowLeft" | "PageUp" => Self::Previous,
            "Home" | "r" | "R" => Self::Restart,
            "End" => Self::GoTo(usize::MAX),
            "s" | "S" => Self::CycleSpeed,
            "t" | "T" => Self::TakeOver,
            _ => Self::Number(super::parse_step(key).ok()?),
        })
    }
}

impl Player {
    pub fn apply(&mut self, input: Input) {
        match input {
            Input::Toggle if self.is_playing() => self.apply(Input::Pause),
            Input::Toggle => self.apply(Input::Play),
            Input::Number(choice) if self.asking.is_some() => self.apply(Input::Answer(choice)),
            Input::Number(step) => self.apply(Input::GoTo(step)),
            Input::CycleSpeed => {
                let index = SPEEDS.iter().position(|speed| *speed == self.speed).unwrap_or(0);
                self.speed = SPEEDS[(index + 1) % SPEEDS.len()];
            }
            Input::Speed(speed) if SPEEDS.contains(&speed) => self.speed = speed,
            Input::List(listing) => self.listing = Some(listing),
            Input::Settings(settings) => self.change_settings(settings),
            Input::TakeOver => self.take_over(),
            Input::Challenge(goal) => self.challenge(goal),
            Input::Restore(index) => self.restore(index),
            Input::Type(text) => self.draft = text,
            Input::DismissNotice => self.notice = None,
            Input::Tick(ms) => self.steer(Input::Tick(ms * self.speed / 100)),
            other => self.steer(other),
        }
    }

    /// The reader's own run has the first say, and the story takes what that has no use for.
    fn steer(&mut self, input: Input) {
        if !self.steer_sandbox(&input) {
            self.steer_story(input);
        }
    }
}
