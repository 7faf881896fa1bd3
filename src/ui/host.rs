//! The data that passes between the player and `static/mounted.js`, besides the attributes.

use serde::{Deserialize, Serialize};

/// What the page shows of the element.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Viewport {
    /// The element's own, in pixels.
    pub width: f32,
    /// Time stands still while it is not.
    pub visible: bool,
    pub fullscreen: bool,
    pub fullscreen_allowed: bool,
}

/// The reader's choices that are no part of a link. The site keeps them across a reload.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Preferences {
    pub speed: i32,
    pub questions: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// From 1.
    pub step: usize,
    pub step_count: usize,
    pub playing: bool,
    pub ended: bool,
    /// A link to the reader's place, without the `?`.
    pub query: String,
    /// Rises with each change of place that deserves an entry in the browser's history.
    pub jumps: u32,
    pub preferences: Preferences,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum HostEvent {
    Status(Status),
    /// An attribute is wrong.
    Refused {
        message: String,
    },
    ToggleFullscreen,
}
