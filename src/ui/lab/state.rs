//! The lab's reducer.

use std::rc::Rc;

use yew::{AttrValue, Reducible};

use super::jobs::Breakdown;
use super::worker::{Mistake, Trial};

/// The player computes a text again, in the page, which stands still meanwhile. So a text that
/// took the worker longer than this is played only when the reader asks.
const LONGEST_FREEZE_MS: f64 = 1000.0;

#[derive(Clone, Default, PartialEq)]
pub struct Text {
    /// This is an example's id or a draft's key. It is empty for a link's text, and for one that
    /// found no room in storage.
    pub id: AttrValue,
    pub text: AttrValue,
    /// This says whether a reload would bring it back.
    pub is_kept: bool,
    pub secrets: SecretValues,
}

impl Text {
    pub fn kept(id: &str, text: String) -> Self {
        Self { id: id.to_string().into(), text: text.into(), is_kept: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SecretValues {
    /// Storing the text has left nothing out of it.
    #[default]
    AsTyped,
    InThisTab,
    /// They were typed in another tab, or on an earlier visit.
    Blank,
}

/// This is how far the open text has got on its way to the player.
#[derive(Clone, Default, PartialEq)]
pub enum Progress {
    /// Most trials end so soon that a word about them would only flicker.
    #[default]
    Begun,
    Working,
    Done,
    Cancelled,
    TooSlow {
        took_ms: f64,
        notes: Vec<String>,
    },
    Broken(Breakdown),
}

/// This is a text that the player has been given.
#[derive(Clone, PartialEq)]
pub struct Playing {
    pub text: AttrValue,
    pub notes: Vec<String>,
}

pub enum Action {
    /// This opens another text, whose player starts afresh.
    Open(Text),
    Edit(Text),
    /// The trial has gone on for long enough to say so.
    StillWorking,
    Tried {
        attempt: u32,
        result: Result<Trial, Breakdown>,
    },
    Cancel,
    TryAgain,
    PlayAnyway,
    /// A file or a link could not be read, for this reason.
    Fail(String),
}

#[derive(Clone, Default)]
pub struct State {
    pub open: Text,
    /// This keys the player.
    pub openings: u32,
    /// This rises whenever a trial is to begin or to be cancelled, and so tells a late answer.
    pub attempt: u32,
    /// This says whether the attempt comes of typing, and so should wait for a pause in that.
    pub is_typed: bool,
    pub progress: Progress,
    pub mistake: Option<Mistake>,
    /// The last text that played stays, while later ones don't.
    pub playing: Option<Playing>,
    /// This says whether that is the text that was last tried, and so the one that `mistake` is in.
    pub plays_tried_text: bool,
    pub failure: Option<String>,
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        let state = Rc::make_mut(&mut self);
        match action {
            Action::Open(open) => {
                let openings = state.openings + 1;
                *state = Self { open, openings, attempt: state.attempt + 1, ..Self::default() };
            }
            Action::Edit(open) => state.edit(open),
            Action::StillWorking if state.progress == Progress::Begun => {
                state.progress = Progress::Working;
                state.mistake = None;
            }
            Action::Tried { attempt, result } if attempt == state.attempt => state.hear(result),
            Action::StillWorking | Action::Tried { .. } => {}
            Action::Cancel => state.begin_attempt(Progress::Cancelled),
            Action::TryAgain => state.begin_attempt(Progress::Working),
            Action::PlayAnyway => match std::mem::take(&mut state.progress) {
                Progress::TooSlow { notes, .. } => state.play(notes),
                _ => state.play(Vec::new()),
            },
            Action::Fail(message) => state.failure = Some(message),
        }
        self
    }
}

impl State {
    pub fn plays_earlier_text(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.text != self.open.text)
    }

    fn begin_attempt(&mut self, progress: Progress) {
        self.attempt += 1;
        self.is_typed = false;
        self.progress = progress;
    }

    fn edit(&mut self, open: Text) {
        if open.text != self.open.text {
            // The notice of a slow text would otherwise come and go with each key.
            let is_slow = !matches!(self.progress, Progress::Begun | Progress::Done);
            self.begin_attempt(if is_slow { Progress::Working } else { Progress::Begun });
            self.is_typed = true;
            if is_slow {
                self.mistake = None;
            }
        }
        self.open = open;
        self.failure = None;
    }

    fn hear(&mut self, result: Result<Trial, Breakdown>) {
        self.plays_tried_text = false;
        match result {
            Ok(Trial::Plays { notes, objection, took_ms }) => {
                self.mistake = objection;
                if took_ms > LONGEST_FREEZE_MS {
                    self.progress = Progress::TooSlow { took_ms, notes };
                } else {
                    self.play(notes);
                }
            }
            Ok(Trial::Fails(mistake)) => {
                self.mistake = Some(mistake);
                self.progress = Progress::Done;
            }
            Err(breakdown) => {
                self.mistake = None;
                self.progress = Progress::Broken(breakdown);
            }
        }
    }

    fn play(&mut self, notes: Vec<String>) {
        self.playing = Some(Playing { text: self.open.text.clone(), notes });
        self.plays_tried_text = true;
        self.progress = Progress::Done;
    }
}
