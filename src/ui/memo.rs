//! Keeps a part of the view as it is until its version changes, so that a frame draws only what moves.

use std::rc::Rc;

use yew::prelude::*;
use yew::virtual_dom::VChild;

use super::dom::Tag;

#[derive(Properties)]
struct Props {
    version: [u32; 3],
    view: Rc<dyn Fn() -> Tag>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.version == other.version
    }
}

#[function_component]
fn Memo(props: &Props) -> Html {
    (props.view)().into()
}

pub fn memo(version: [u32; 3], view: Rc<dyn Fn() -> Tag>) -> Html {
    VChild::<Memo>::new(Props { version, view }, None).into()
}
