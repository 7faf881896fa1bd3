//! What `static/mount.js` calls, and what it hears back.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use yew::{AppHandle, Properties, Renderer};

use super::app::{App, Message};
use super::attributes::Attributes;
use crate::player::{Input, Link, Player};

/// The element's listener, which takes a name and a text.
#[derive(PartialEq, Properties)]
pub struct Host {
    listener: Function,
}

impl Host {
    pub fn tell(&self, name: &str, text: &str) {
        // An exception is the page's own, and has been shown in its console.
        let _ = self.listener.call2(&JsValue::NULL, &name.into(), &text.into());
    }

    pub fn report(&self, player: &Player) {
        let [playing, moving, ended] =
            [player.is_playing(), player.is_moving(), player.has_ended()];
        self.tell("state", &format!("[{},{playing},{moving},{ended}]", player.step() + 1));
        self.tell("place", &Link { ms: None, ..player.link() }.query());
    }
}

#[wasm_bindgen]
pub fn styles() -> String {
    include_str!(concat!(env!("OUT_DIR"), "/player.css")).into()
}

/// A Yew app on one root. It is empty until it is configured, and again once it is closed.
#[wasm_bindgen]
pub struct Handle(AppHandle<App>);

#[wasm_bindgen]
impl Handle {
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, listener: Function) -> Self {
        Self(Renderer::<App>::with_root_and_props(root, Host { listener }).render())
    }

    pub fn configure(&self, attribute: &Function) {
        self.0.send_message(Message::Attributes(Attributes::read(attribute)));
    }

    pub fn resize(&self, width: f32, fullscreen: bool) {
        self.0.send_message(Message::Resize { width, fullscreen });
    }

    pub fn tick(&self, ms: i32) {
        self.send(Input::Tick(ms));
    }

    pub fn play(&self, playing: bool) {
        self.send(if playing { Input::Play } else { Input::Pause });
    }

    /// Steps count from 1.
    pub fn go(&self, step: usize) {
        self.send(Input::GoTo(step.saturating_sub(1)));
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

    pub fn painted(&self) {
        self.0.send_message(Message::Painted);
    }

    fn send(&self, input: Input) {
        self.0.send_message(Message::Input(input));
    }

    pub fn close(&self) {
        self.0.send_message(Message::Close);
    }
}
