//! What `static/mount.js` calls, and what it hears back.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Renderer};

use super::app::{App, Message, Props};
use crate::player::{Input, Link, Options, Player, parse_step};
use crate::scene::svg::{PICTURE_CSS, TOKENS_CSS};
use crate::stories::{STEPS, excerpt};

/// The element's attributes as the page wrote them, and the reader's wish for less motion.
#[derive(Clone, Default, PartialEq)]
pub struct Attributes {
    story: String,
    step: String,
    settings: String,
    steps: String,
    theme: String,
    autoplay: bool,
    looping: bool,
    pub compact: bool,
    /// The address of the site's page, if it ships beside the player.
    pub site: String,
    reduced_motion: bool,
}

impl Attributes {
    fn read(get: &Function) -> Self {
        let get = |name: &str| {
            get.call1(&JsValue::NULL, &name.into()).ok().and_then(|value| value.as_string())
        };
        let text = |name| get(name).unwrap_or_default();
        let flag = |name| get(name).is_some_and(|value| value != "false");
        Self {
            story: text("story"),
            step: text("step"),
            settings: text("settings"),
            steps: text("steps"),
            theme: text("theme"),
            autoplay: flag("autoplay"),
            looping: flag("loop"),
            compact: flag("compact"),
            site: text("site"),
            reduced_motion: flag("reduced-motion"),
        }
    }

    fn parse(&self) -> Result<(Link, Options), String> {
        if !["", "auto", "light", "dark"].contains(&&*self.theme) {
            return Err(format!(
                "There is no theme {}. The themes are auto, light, dark.",
                excerpt(&self.theme)
            ));
        }
        let steps = match self.steps.split_once('-').unwrap_or((&self.steps, &self.steps)) {
            _ if self.steps.is_empty() => 0..=STEPS - 1,
            (first, last) => parse_step(first)?..=parse_step(last)?,
        };
        if steps.is_empty() {
            return Err(format!(
                "steps can't be {}. The first comes first, as in 2-4.",
                excerpt(&self.steps)
            ));
        }
        let mut pairs = Link::pairs(&self.settings)?;
        pairs.push(("story".into(), self.story.clone()));
        pairs.extend((!self.step.is_empty()).then(|| ("step".into(), self.step.clone())));
        let mut link = Link::from_pairs(&pairs)?;
        link.step = link.step.clamp(*steps.start(), *steps.end());
        Ok((
            link,
            Options {
                steps,
                looping: self.looping,
                unattended: self.autoplay,
                reduced_motion: self.reduced_motion,
            },
        ))
    }

    pub fn open(&self) -> Result<Player, String> {
        let (link, options) = self.parse()?;
        let mut player = Player::open(&link, options)?;
        if self.autoplay {
            player.apply(Input::Play);
        }
        Ok(player)
    }

    /// `None` if the player has to be opened afresh.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<Input>> {
        let (link, options) = self.parse().ok().filter(|_| self.story == old.story)?;
        let mut inputs = vec![Input::Configure(options)];
        if self.settings != old.settings {
            if link.takeover.is_some() || link.beat > 0 {
                return None;
            }
            inputs.push(Input::Settings(link.settings));
        }
        if self.step != old.step {
            inputs.push(Input::GoTo(link.step));
        }
        if self.autoplay != old.autoplay {
            inputs.push(if self.autoplay { Input::Play } else { Input::Pause });
        }
        Some(inputs)
    }
}

/// The element's listener, which takes a name and a text.
#[derive(Clone, PartialEq)]
pub struct Host {
    listener: Function,
    reported: Rc<Cell<Option<u32>>>,
}

impl Host {
    pub fn tell(&self, name: &str, text: &str) {
        // An exception is the page's own, and has been shown in its console.
        let _ = self.listener.call2(&JsValue::NULL, &name.into(), &text.into());
    }

    pub fn report(&self, revision: u32, player: Result<&Player, &String>) {
        if self.reported.replace(Some(revision)) == Some(revision) {
            return;
        }
        match player {
            Ok(player) => {
                let [playing, moving, ended] =
                    [player.is_playing(), player.is_moving(), player.has_ended()];
                self.tell("state", &format!("[{},{playing},{moving},{ended}]", player.step() + 1));
                self.tell("place", &Link { ms: None, ..player.link() }.query());
            }
            Err(message) => self.tell("error", message),
        }
    }
}

#[wasm_bindgen]
pub fn styles() -> String {
    [TOKENS_CSS, PICTURE_CSS, include_str!("../../static/player.css")].concat()
}

/// One mounted player.
#[wasm_bindgen]
pub struct Handle(AppHandle<App>);

#[wasm_bindgen]
impl Handle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        root: web_sys::Element,
        width: f32,
        attribute: &Function,
        listener: Function,
    ) -> Self {
        let host = Host { listener, reported: Rc::default() };
        let props = Props { host, attributes: Attributes::read(attribute), width };
        Self(Renderer::<App>::with_root_and_props(root, props).render())
    }

    pub fn configure(&self, attribute: &Function) {
        self.0.send_message(Message::Attributes(Attributes::read(attribute)));
    }

    pub fn resize(&self, width: f32, fullscreen: bool) {
        self.0.send_message(Message::Resize { width, fullscreen });
    }

    pub fn tick(&self, ms: i32) {
        self.0.send_message(Input::Tick(ms));
    }

    pub fn play(&self, playing: bool) {
        self.0.send_message(if playing { Input::Play } else { Input::Pause });
    }

    /// Steps count from 1.
    pub fn go(&self, step: usize) {
        self.0.send_message(Input::GoTo(step.saturating_sub(1)));
    }

    /// False for a key that the player has no use for.
    pub fn key(&self, key: &str, shift: bool) -> bool {
        let message = if key == "f" {
            Some(Message::Ask("fullscreen"))
        } else {
            Input::for_key(key, shift).map(Message::Input)
        };
        message.map(|message| self.0.send_message(message)).is_some()
    }

    pub fn shared(&self, url: String, copied: bool) {
        self.0.send_message(Message::Shared { url, copied });
    }

    pub fn destroy(self) {
        self.0.destroy();
    }
}
