//! Keeps a part of the view as it is until it changes, so that a frame draws only what moves.

use yew::prelude::*;
use yew::virtual_dom::{Key, VChild};

use super::dom::Tag;
use super::picture;
use super::view::{Shared, View};
use crate::scene::Shape;

/// One component serves both, as each type of component brings its own copy of Yew's lifecycle.
pub enum Part {
    Shape(Shape),
    /// Drawn again when its version changes.
    Panel {
        version: [u32; 3],
        view: Shared,
        draw: fn(&View) -> Tag,
    },
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(old), Self::Shape(new)) => old == new,
            (Self::Panel { version, draw, .. }, Self::Panel { version: now, draw: other, .. }) => {
                version == now && std::ptr::fn_addr_eq(*draw, *other)
            }
            _ => false,
        }
    }
}

impl Properties for Part {
    type Builder = ();

    fn builder() {}
}

struct Memo;

impl Component for Memo {
    type Message = ();
    type Properties = Part;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        match context.props() {
            Part::Shape(shape) => picture::element(shape),
            Part::Panel { view, draw, .. } => draw(&view.borrow()),
        }
        .into()
    }
}

pub fn memo(part: Part) -> Html {
    // With keys, a shape that comes or goes leaves the elements of the others as they are.
    let key = match &part {
        Part::Shape(shape) => Some(key(shape)),
        Part::Panel { .. } => None,
    };
    VChild::<Memo>::new(part, key).into()
}

/// Seven bits to a letter, which is quicker than printing the numbers.
fn key(shape: &Shape) -> Key {
    let bits = u64::from(shape.id) << 32 | u64::from(shape.look());
    let mut letters = String::with_capacity(10);
    for shift in (0..64).step_by(7) {
        letters.push(char::from((bits >> shift) as u8 & 0x7f));
    }
    letters.as_str().into()
}
