//! Yew components that draw the player and send it inputs, and the bridge to the custom element.

mod app;
mod attributes;
mod controls;
mod dom;
mod element;
mod layout;
mod memo;
mod narration;
mod panels;
mod picture;
mod question;
mod takeover;
mod view;
mod what_if;

pub use element::Handle;
