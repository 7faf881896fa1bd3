//! The root component: it owns the player, and tells the element what has changed.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::dom::{Link, Tag, line, tag};
use super::element::{Attributes, Host};
use super::memo::memo;
use super::{controls, narration, panels, picture, question, takeover, what_if};
use crate::player::{Input, Player};
use crate::report::describe;
use crate::scene::{Ends, NARROW_BELOW};

/// From this width the steps stand beside the picture. `player.css` has the column's width.
const TWO_COLUMNS_FROM: f32 = 1000.0;
const SIDE_COLUMN: f32 = 316.0;
const BORDERS: f32 = 2.0;

#[derive(Clone)]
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
}

impl From<Input> for Message {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

/// What the reader has typed in a field and the player has not taken, with the reason if it can't.
#[derive(Clone)]
pub struct Draft {
    pub name: &'static str,
    pub text: String,
    pub error: Option<String>,
}

/// Everything that the parts of the view read.
#[derive(Clone)]
pub struct View {
    pub player: Player,
    pub link: Link,
    pub drafts: Vec<Draft>,
    pub shared: Option<(String, bool)>,
    pub site: Rc<str>,
    /// The picture in words, as of the end of its motion.
    pub description: Rc<str>,
    pub ends: Rc<RefCell<Ends>>,
    pub stage_width: f32,
    pub two_columns: bool,
    pub compact: bool,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub attributes: Attributes,
    pub width: f32,
}

pub struct App {
    view: Result<Rc<View>, String>,
    attributes: Attributes,
    width: f32,
    fullscreen: bool,
    /// Counts the changes other than the passing of time within a beat.
    revision: u32,
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { attributes, width, .. } = context.props();
        let (attributes, view) = (attributes.clone(), Err(String::new()));
        let mut app = Self { view, attributes, width: *width, fullscreen: false, revision: 0 };
        app.open(context.link());
        app.derive();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let place = |app: &Self| {
            app.view.as_ref().ok().map(|view| {
                (view.player.beat, view.player.is_moving(), view.player.frame().0.shot.moment)
            })
        };
        let (before, is_tick) = (place(self), matches!(message, Message::Input(Input::Tick(_))));
        let look = |app: &Self| {
            app.view.as_ref().ok().map(|view| (view.player.frame().1, view.scrubber_version()))
        };
        let (looked, host) = (look(self), &context.props().host);
        match (message, &mut self.view) {
            (Message::Attributes(attributes), _) => self.configure(attributes, context.link()),
            (Message::Resize { width, fullscreen }, _) => {
                (self.width, self.fullscreen) = (width, fullscreen)
            }
            (Message::Ask(what), Ok(view)) => host.tell(what, &view.player.link().query()),
            (message, Ok(view)) => {
                if matches!(message, Message::Input(Input::PlayFrom(_) | Input::GoTo(_))) {
                    host.tell("jump", "");
                }
                Rc::make_mut(view).update(message);
            }
            (_, Err(_)) => {}
        }
        let changed = !is_tick || before != place(self);
        if changed {
            self.revision += 1;
            self.derive();
        }
        // While the reader reads, most ticks change nothing.
        changed || looked != look(self)
    }

    fn rendered(&mut self, context: &Context<Self>, _first: bool) {
        context.props().host.report(self.revision, self.view.as_ref().map(|view| &view.player));
    }

    fn view(&self, _: &Context<Self>) -> Html {
        match &self.view {
            Ok(view) => self.player(view).into(),
            Err(message) => {
                let alert = tag("div", "card problem").attr("role", "alert").attr("part", "error");
                alert
                    .child(line("strong", "", "This story can't be shown."))
                    .child(line("p", "", message))
                    .into()
            }
        }
    }
}

impl View {
    /// Changes when the thumb would move by about half a pixel.
    fn scrubber_version(&self) -> [u32; 2] {
        [self.player.notch() as u32 / 6, self.player.moment().time.as_seconds() as u32]
    }

    fn update(&mut self, message: Message) {
        match message {
            Message::Input(input) => {
                if !matches!(input, Input::Tick(_)) {
                    self.shared = None;
                }
                if matches!(input, Input::Settings(_)) {
                    self.drafts.clear();
                }
                self.player.apply(input);
            }
            Message::Edit { name, text, done } => {
                let mut settings = self.player.settings.clone();
                let error = settings.set(name, &text).err();
                if settings != self.player.settings {
                    self.player.apply(Input::Settings(settings));
                }
                self.drafts.retain(|draft| draft.name != name);
                if !done || error.is_some() {
                    self.drafts.push(Draft { name, text, error: error.filter(|_| done) });
                }
            }
            Message::Shared { url, copied } => self.shared = Some((url, copied)),
            _ => {}
        }
    }
}

impl App {
    fn open(&mut self, link: &Link) {
        self.view = self.attributes.open().map(|player| {
            let (link, drafts) = (link.clone(), Vec::new());
            Rc::new(View {
                player,
                link,
                drafts,
                shared: None,
                site: self.attributes.site.as_str().into(),
                description: Rc::default(),
                ends: Rc::default(),
                stage_width: 0.0,
                two_columns: false,
                compact: false,
            })
        });
    }

    /// Attributes are live: the player keeps whatever a change does not touch.
    fn configure(&mut self, attributes: Attributes, link: &Link) {
        let old = std::mem::replace(&mut self.attributes, attributes);
        match (self.attributes.changes_since(&old), &mut self.view) {
            (Some(inputs), Ok(view)) => {
                inputs.into_iter().for_each(|input| Rc::make_mut(view).update(input.into()))
            }
            _ => self.open(link),
        }
    }

    /// Works out what does not change from frame to frame.
    fn derive(&mut self) {
        if let Ok(view) = &mut self.view {
            let view = Rc::make_mut(view);
            let shot = &view.player.frame().0.shot;
            view.description = describe(&shot.trace, shot.moment).into();
            view.ends = Rc::default();
            view.compact = self.attributes.compact || self.fullscreen;
            view.two_columns = self.width >= TWO_COLUMNS_FROM && !view.compact;
            view.stage_width =
                self.width - BORDERS - if view.two_columns { SIDE_COLUMN } else { 0.0 };
        }
    }

    fn player(&self, view: &Rc<View>) -> Tag {
        let player = &view.player;
        let (moment, ms) = (player.moment(), player.frame().1);
        let part = |version: [u32; 2], draw: fn(&View) -> Tag| {
            let view = view.clone();
            memo([self.revision, version[0], version[1]], Rc::new(move || draw(&view)))
        };
        let (still, by_second) = ([0, 0], [moment.state as u32, moment.time.as_seconds() as u32]);
        let by_turn = if player.sandbox.is_some() { by_second } else { still };

        let screen = tag("div", "screen")
            .node(part([ms as u32, 0], picture::stage))
            .node(part(by_turn, narration::words))
            .node(part(still, question::question));
        let controls = tag("div", "controls")
            .attr("part", "controls")
            .node(part(still, controls::transport))
            .node(part(view.scrubber_version(), controls::scrubber))
            .node(part(still, controls::extras));
        // Beside the picture where there is room, so that the reader sees what a move does.
        let desk_aside = view.two_columns && player.sandbox.is_some();
        let desk = || part(by_turn, takeover::desk);
        let mut main = tag("div", "card main").child(screen).child(controls).node(if desk_aside {
            Html::default()
        } else {
            desk()
        });
        let mut root = tag("div", "")
            .attr("role", "group")
            .attr("tabindex", "0")
            .attr("aria-label", player.story.title);
        let narrow = view.stage_width < NARROW_BELOW;
        let classes = [
            ("player", true),
            ("two-columns", view.two_columns),
            ("narrow", narrow),
            ("fullscreen", self.fullscreen),
        ];
        let classes: Vec<_> =
            classes.iter().filter(|(_, on)| *on).map(|(class, _)| *class).collect();
        root = root.attr("class", &classes.join(" "));
        if view.compact {
            return root.maybe(None).child(main);
        }
        main = main.node(part(by_second, panels::kubectl));
        let side = match tag("div", "card side") {
            side if desk_aside => side.node(desk()),
            side => side
                .maybe(None)
                .node(part(still, panels::steps))
                .node(part(still, what_if::settings))
                .node(part(still, panels::challenges)),
        };
        root.child(panels::header(view))
            .child(main)
            .child(side)
            .node(part(still, narration::transcript))
    }
}
