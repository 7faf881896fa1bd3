//! The one reducer: the player, and the little that the view adds to it.

use std::rc::Rc;

use player::{Input, Player};
use stories::glossary::Term;
use yew::Reducible;

use super::attributes::Attributes;
use super::host::{Preferences, Status, Viewport};

pub enum Action {
    Configure(Box<Attributes>),
    Resize(Viewport),
    /// The element has left the page.
    Close,
    Input(Input),
    Show(Option<Panel>),
    Shared(Option<SharedLink>),
    Define(Option<&'static Term>),
}

/// Where there is no room for them all, one of these is shown at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panel {
    Steps,
    WhatIf,
    Desk,
    Prompt,
    Kubectl,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SharedLink {
    pub url: String,
    pub copied: bool,
}

#[derive(Clone, Default)]
pub struct State {
    pub attributes: Rc<Attributes>,
    pub viewport: Viewport,
    pub content: Content,
    /// Keys the content, so that nothing typed or told carries over to the next story.
    pub openings: u32,
}

#[derive(Clone, Default)]
pub enum Content {
    #[default]
    Empty,
    Refused(String),
    Open(Rc<Session>),
}

/// A story that is open.
#[derive(Clone)]
pub struct Session {
    pub player: Player,
    pub panel: Option<Panel>,
    /// What Share gave, until the reader changes what it leads to.
    pub shared: Option<SharedLink>,
    /// The term whose meaning is open. Time stands still while there is one.
    pub term: Option<&'static Term>,
    jumps: u32,
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        let state = Rc::make_mut(&mut self);
        match (action, &mut state.content) {
            (Action::Configure(attributes), _) => state.configure(*attributes),
            (Action::Resize(viewport), _) => state.viewport = viewport,
            (Action::Close, content) => *content = Content::Empty,
            (Action::Input(input), Content::Open(session)) => Rc::make_mut(session).apply(input),
            (Action::Show(panel), Content::Open(session)) => Rc::make_mut(session).panel = panel,
            (Action::Shared(link), Content::Open(session)) => Rc::make_mut(session).shared = link,
            (Action::Define(term), Content::Open(session)) => Rc::make_mut(session).term = term,
            (_, Content::Empty | Content::Refused(_)) => {}
        }
        self
    }
}

impl State {
    /// Attributes are live: the player keeps whatever a change does not touch.
    fn configure(&mut self, attributes: Attributes) {
        if let Content::Open(session) = &mut self.content
            && let Some(inputs) = attributes.changes_since(&self.attributes, &session.player)
        {
            let session = Rc::make_mut(session);
            inputs.into_iter().for_each(|input| session.apply(input));
        } else {
            let place = match &self.content {
                Content::Open(old) if attributes.edits(&self.attributes) => Some(old.player.link()),
                _ => None,
            };
            let content = match attributes.open(place) {
                Ok(player) => Content::Open(Rc::new(Session::new(player))),
                Err(message) => Content::Refused(message),
            };
            // A refusal that still stands is not reported to the page again.
            if !matches!((&self.content, &content), (Content::Refused(_), Content::Refused(_))) {
                self.openings += 1;
            }
            self.content = content;
        }
        self.attributes = Rc::new(attributes);
    }
}

impl Session {
    fn new(player: Player) -> Self {
        let panel = player.sandbox.as_ref().map(|_| Panel::Desk);
        Self { player, panel, shared: None, term: None, jumps: 0 }
    }

    fn apply(&mut self, input: Input) {
        let (was_asking, had_moves) = (self.player.asking.is_some(), self.has_moves());
        self.player.apply(input.clone());
        let player = &self.player;

        if !matches!(input, Input::Tick(_)) {
            self.shared = None;
            self.term = None;
        }
        let left_moves = had_moves && player.sandbox.is_none();
        let chose_step = matches!(input, Input::PlayFrom(_) | Input::GoTo(_))
            || (matches!(input, Input::Number(_)) && !was_asking);
        if left_moves || chose_step {
            self.jumps += 1;
        }
        // A panel makes way for what the reader should look at next.
        self.panel = match input {
            Input::TakeOver | Input::Challenge(_) | Input::Restore(_) | Input::Select(_) => {
                Some(Panel::Desk)
            }
            Input::PlayFrom(_) => None,
            _ if player.asking.is_some() && !was_asking => None,
            _ if player.sandbox.is_some() => self.panel,
            _ => self.panel.filter(|panel| !matches!(panel, Panel::Desk | Panel::Prompt)),
        };
    }

    fn has_moves(&self) -> bool {
        self.player.sandbox.as_ref().is_some_and(|sandbox| !sandbox.moves().is_empty())
    }

    pub fn status(&self) -> Status {
        let player = &self.player;
        Status {
            step: player.step() + 1,
            step_count: player.script.titles.len(),
            playing: player.is_playing(),
            ended: player.has_ended(),
            query: player.resting_link().query(),
            jumps: self.jumps,
            preferences: Preferences { speed: player.speed, questions: player.questions },
        }
    }
}
