//! The root component: it owns the player, and tells the element what has changed.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::attributes::Attributes;
use super::dom::{At, Link, line, tag};
use super::element::Host;
use super::layout;
use super::view::{Shared, View};
use crate::player::Input;

pub enum Message {
    Input(Input),
    Attributes(Attributes),
    Resize {
        width: f32,
        fullscreen: bool,
    },
    /// A setting's field, and whether the reader has finished with it.
    Edit {
        name: &'static str,
        text: String,
        done: bool,
    },
    /// Something that only the element can do.
    Ask(&'static str),
    Shared {
        url: String,
        copied: bool,
    },
    /// The first picture is on the screen.
    Painted,
    /// The element has left the page.
    Close,
}

enum State {
    Closed,
    Refused(String),
    Open(Shared),
}

pub struct App {
    state: State,
    attributes: Attributes,
    width: f32,
    fullscreen: bool,
    painted: bool,
    /// Counts the changes other than the passing of time within a beat.
    revision: u32,
    /// Counts those of them that do more than move within the story.
    setup: u32,
    reported: u32,
}

impl Component for App {
    type Message = Message;
    type Properties = Host;

    fn create(_: &Context<Self>) -> Self {
        let (state, attributes) = (State::Closed, Attributes::default());
        Self {
            state,
            attributes,
            width: 0.0,
            fullscreen: false,
            painted: false,
            revision: 0,
            setup: 0,
            reported: 0,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        if !matches!(&message, Message::Input(input) if !matches!(input, Input::Settings(_))) {
            self.setup += 1;
        }
        match message {
            Message::Attributes(attributes) => self.configure(attributes, context.link()),
            Message::Resize { width, fullscreen } => {
                if (width, fullscreen) == (self.width, self.fullscreen) {
                    return false;
                }
                (self.width, self.fullscreen) = (width, fullscreen);
            }
            Message::Painted => self.painted = true,
            Message::Close => (self.state, self.painted) = (State::Closed, false),
            message => {
                let State::Open(view) = &self.state else { return false };
                if let Some(moved) = deliver(message, &mut view.borrow_mut(), context.props()) {
                    return moved;
                }
            }
        }
        self.revision += 1;
        if let State::Open(view) = &self.state {
            let view = &mut *view.borrow_mut();
            view.painted = self.painted;
            view.derive(self.width, self.attributes.compact || self.fullscreen);
        }
        true
    }

    fn rendered(&mut self, context: &Context<Self>, _first: bool) {
        if std::mem::replace(&mut self.reported, self.revision) != self.revision {
            match &self.state {
                State::Closed => context.props().tell("closed", ""),
                State::Refused(message) => context.props().tell("error", message),
                State::Open(view) => context.props().report(&view.borrow().player),
            }
        }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        match &self.state {
            State::Closed => Html::default(),
            State::Refused(message) => tag("div", "card problem")
                .attr(At::Role, "alert")
                .attr(At::Part, "error")
                .child(line("strong", "", "This story can't be shown."))
                .child(line("p", "", message))
                .into(),
            State::Open(view) => {
                layout::player(view, self.revision, self.setup, self.fullscreen).into()
            }
        }
    }
}

impl App {
    /// Attributes are live: the player keeps whatever a change does not touch.
    fn configure(&mut self, attributes: Attributes, link: &Link) {
        let old = std::mem::replace(&mut self.attributes, attributes);
        if let State::Open(view) = &self.state
            && let Some(inputs) = self.attributes.changes_since(&old)
        {
            inputs.into_iter().for_each(|input| view.borrow_mut().apply(input));
            return;
        }
        self.state = match self.attributes.open() {
            Ok(player) => {
                State::Open(Rc::new(RefCell::new(View::new(player, link, &self.attributes.site))))
            }
            Err(message) => State::Refused(message),
        };
    }
}

/// Where only time has passed within a beat, says whether that moved anything. While the reader
/// reads, most ticks do not.
fn deliver(message: Message, view: &mut View, host: &Host) -> Option<bool> {
    match message {
        Message::Input(tick @ Input::Tick(_)) => {
            let look = |view: &View| {
                let (player, (motion, ms)) = (&view.player, view.player.frame());
                (
                    (player.beat, player.is_moving(), motion.shot.moment),
                    (ms, view.scrubber_version()),
                )
            };
            let before = look(view);
            view.apply(tick);
            let after = look(view);
            return (before.0 == after.0).then_some(before.1 != after.1);
        }
        Message::Input(input) => {
            if matches!(input, Input::PlayFrom(_) | Input::GoTo(_)) {
                host.tell("jump", "");
            }
            view.apply(input);
        }
        Message::Edit { name, text, done } => view.edit(name, text, done),
        Message::Ask(what) => host.tell(what, &view.player.link().query()),
        Message::Shared { url, copied } => view.shared = Some((url, copied)),
        _ => {}
    }
    None
}
