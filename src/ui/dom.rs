//! Builds Yew's nodes by method calls. `html!` expands in place, and costs several times the bytes.

use std::rc::Rc;

use yew::html::Scope;
use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, Attributes, Listener, ListenerKind, VList, VTag};

use super::app::{App, Message};
use crate::player::Input;

pub type Link = Scope<App>;

/// Makes a message from the value of the control that the reader has used.
pub type Reply = Rc<dyn Fn(String) -> Message>;

macro_rules! attributes {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum At {
            $($variant,)*
        }

        /// With one list of names for all tags, Yew compares attributes by position, and hashes none.
        static NAMES: &[&str] = &[$($name,)*];
    };
}

// Those of shapes come first, as they are looked up by name.
attributes! {
    Class "class", Opacity "opacity", X "x", Y "y",
    Width "width", Height "height", Rx "rx", D "d",
    StrokeDasharray "stroke-dasharray", AriaAtomic "aria-atomic", AriaBusy "aria-busy", AriaChecked "aria-checked",
    AriaCurrent "aria-current", AriaDescribedby "aria-describedby", AriaDisabled "aria-disabled", AriaHidden "aria-hidden",
    AriaInvalid "aria-invalid", AriaLabel "aria-label", AriaLive "aria-live", AriaPressed "aria-pressed",
    AriaValuetext "aria-valuetext", Autocomplete "autocomplete", Cx "cx", Cy "cy",
    DataName "data-name", For "for", Href "href", Id "id",
    Inputmode "inputmode", Max "max", Min "min", Open "open",
    Part "part", R "r", Readonly "readonly", Rel "rel",
    Role "role", Selected "selected", Tabindex "tabindex", Target "target",
    Title "title", Type "type", Value "value", ViewBox "viewBox",
}

pub struct Tag(Box<Parts>);

struct Parts {
    element: VTag,
    values: Vec<Option<AttributeOrProperty>>,
    children: Vec<Html>,
}

pub fn tag(name: &'static str, class: &'static str) -> Tag {
    let values = NAMES.iter().map(|_| None).collect();
    let parts = Parts { element: VTag::new(name), values, children: Vec::new() };
    Tag(Box::new(parts)).attr_if(!class.is_empty(), At::Class, class)
}

impl Tag {
    #[inline(never)]
    fn set(mut self, index: usize, value: &str) -> Self {
        self.0.values[index] = Some(AttributeOrProperty::Attribute(AttrValue::Rc(value.into())));
        self
    }

    pub fn attr(self, name: At, value: &str) -> Self {
        self.set(name as usize, value)
    }

    pub fn attr_named(self, name: &str, value: &str) -> Self {
        self.set(NAMES.iter().position(|known| *known == name).expect("a listed attribute"), value)
    }

    pub fn attr_if(self, condition: bool, name: At, value: &str) -> Self {
        if condition { self.attr(name, value) } else { self }
    }

    /// For ARIA states, which are `true` or `false` and never absent.
    pub fn state(self, name: At, on: bool) -> Self {
        self.attr(name, if on { "true" } else { "false" })
    }

    #[inline(never)]
    pub fn node(mut self, child: Html) -> Self {
        self.0.children.push(child);
        self
    }

    #[inline(never)]
    pub fn child(self, child: Self) -> Self {
        self.node(child.into())
    }

    /// Holds the place of a child that is absent, so that its siblings keep their elements.
    pub fn maybe(self, child: Option<Self>) -> Self {
        self.node(child.map(Html::from).unwrap_or_default())
    }

    #[inline(never)]
    pub fn text(self, words: &str) -> Self {
        self.node(Html::from(AttrValue::Rc(words.into())))
    }

    pub fn value(mut self, value: &str) -> Self {
        self.0.element.set_value(Some(AttrValue::Rc(value.into())));
        self
    }

    pub fn on_click(self, link: &Link, input: Input) -> Self {
        self.on(ListenerKind::onclick, link, Rc::new(move |_| Message::Input(input.clone())))
    }

    #[inline(never)]
    pub fn on(mut self, kind: ListenerKind, link: &Link, reply: Reply) -> Self {
        self.0.element.add_listener(Rc::new(Sender { kind, link: link.clone(), reply }));
        self
    }
}

struct Sender {
    kind: ListenerKind,
    link: Link,
    reply: Reply,
}

impl Listener for Sender {
    fn kind(&self) -> ListenerKind {
        self.kind.clone()
    }

    fn handle(&self, event: Event) {
        // A `<select>` has the same `value`, and the binding reads it by name.
        let value = match self.kind {
            ListenerKind::onclick => String::new(),
            _ => event.target_unchecked_into::<web_sys::HtmlInputElement>().value(),
        };
        self.link.send_message((self.reply)(value));
    }

    fn passive(&self) -> bool {
        false
    }
}

impl From<Tag> for Html {
    #[inline(never)]
    fn from(tag: Tag) -> Self {
        let Parts { mut element, values, children } = *tag.0;
        element.attributes = Attributes::Dynamic { keys: NAMES, values: values.into() };
        if let Some(place) = element.children_mut() {
            *place = VList::with_children(children, None).into();
        }
        element.into()
    }
}

pub fn button(link: &Link, class: &'static str, input: Input) -> Tag {
    tag("button", class).attr(At::Type, "button").on_click(link, input)
}

/// A button for what is not an input of the player's.
pub fn button_for(link: &Link, class: &'static str, reply: Reply) -> Tag {
    tag("button", class).attr(At::Type, "button").on(ListenerKind::onclick, link, reply)
}

pub fn line(name: &'static str, class: &'static str, words: &str) -> Tag {
    tag(name, class).text(words)
}

pub fn details(class: &'static str, summary: &str) -> Tag {
    tag("details", class).child(line("summary", "", summary))
}

pub fn option(value: &str, label: &str, selected: bool) -> Tag {
    let mut option = line("option", "", label).attr(At::Value, value);
    // The attribute would only give a first value.
    option.0.values[At::Selected as usize] = Some(AttributeOrProperty::Property(selected.into()));
    option
}
