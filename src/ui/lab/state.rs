//! The lab's reducer.

use std::rc::Rc;

use import::Source;
use import::scenario::{Error, Published, publish};
use yew::{AttrValue, Reducible};

use super::FILE_NAME;

#[derive(Clone, Default, PartialEq)]
pub struct Text {
    /// An example's id or a draft's key. It is empty for a link's text, and for one that found no
    /// room in storage.
    pub id: AttrValue,
    pub text: AttrValue,
    /// Whether a reload would bring it back.
    pub is_kept: bool,
}

pub enum Action {
    /// Another text, whose player starts afresh.
    Open(Text),
    Edit(Text),
    /// The typing has paused.
    Check,
    /// A file or a link could not be read.
    Fail(String),
}

#[derive(Clone, Default)]
pub struct State {
    pub open: Text,
    /// Keys the player.
    pub openings: u32,
    pub checked: AttrValue,
    pub error: Option<Rc<Error>>,
    /// The last text that played, and what the model left out of it.
    pub good: Option<(AttrValue, Rc<[String]>)>,
    pub failure: Option<String>,
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        let state = Rc::make_mut(&mut self);
        match action {
            Action::Open(open) => {
                *state = Self { open, openings: state.openings + 1, ..Self::default() };
            }
            Action::Edit(open) => (state.open, state.failure) = (open, None),
            Action::Check => state.check(),
            Action::Fail(message) => state.failure = Some(message),
        }
        self
    }
}

impl State {
    fn check(&mut self) {
        self.checked = self.open.text.clone();
        match publish(Source { name: FILE_NAME.into(), text: self.checked.to_string() }) {
            Ok(Published { script, objection }) => {
                self.good = Some((self.checked.clone(), script.notes.into()));
                self.error = objection.map(Rc::new);
            }
            Err(error) => self.error = Some(Rc::new(error)),
        }
    }
}
