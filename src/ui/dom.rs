//! Builds Yew's nodes by method calls. `html!` expands in place, and costs several times the bytes.

use std::rc::Rc;

use yew::html::{Scope, onchange, onclick, oninput};
use yew::prelude::*;
use yew::virtual_dom::VTag;

use super::app::{App, Message};

pub type Link = Scope<App>;

pub struct Tag(Box<VTag>);

pub fn tag(name: &'static str, class: &'static str) -> Tag {
    Tag(Box::new(VTag::new(name))).attr_if(!class.is_empty(), "class", class)
}

impl Tag {
    #[inline(never)]
    pub fn attr(mut self, name: &'static str, value: &str) -> Self {
        self.0.add_attribute(name, AttrValue::Rc(value.into()));
        self
    }

    pub fn attr_if(self, condition: bool, name: &'static str, value: &str) -> Self {
        if condition { self.attr(name, value) } else { self }
    }

    /// For ARIA states, which are `true` or `false` and never absent.
    pub fn state(self, name: &'static str, on: bool) -> Self {
        self.attr(name, if on { "true" } else { "false" })
    }

    #[inline(never)]
    pub fn node(mut self, child: Html) -> Self {
        self.0.add_child(child);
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
        self.0.set_value(Some(AttrValue::Rc(value.into())));
        self
    }

    /// Sets a property that its attribute would only give a first value.
    pub fn property(mut self, name: &'static str, on: bool) -> Self {
        self.0.add_property(name, on);
        self
    }

    pub fn listen(mut self, listener: Rc<dyn yew::virtual_dom::Listener>) -> Self {
        self.0.add_listener(listener);
        self
    }

    #[inline(never)]
    pub fn on_click(self, link: &Link, message: Message) -> Self {
        self.listen(Rc::new(onclick::Wrapper::new(link.callback(move |_| message.clone()))))
    }

    /// As the reader types or drags.
    pub fn on_input(self, link: &Link, message: Rc<dyn Fn(String) -> Message>) -> Self {
        let send = link.callback(move |event: InputEvent| message(value_of(&event)));
        self.listen(Rc::new(oninput::Wrapper::new(send)))
    }

    /// When the reader has finished.
    pub fn on_change(self, link: &Link, message: Rc<dyn Fn(String) -> Message>) -> Self {
        let send = link.callback(move |event: Event| message(value_of(&event)));
        self.listen(Rc::new(onchange::Wrapper::new(send)))
    }
}

/// A `<select>` has the same `value`, and the binding reads it by name.
fn value_of(event: &Event) -> String {
    event.target_unchecked_into::<web_sys::HtmlInputElement>().value()
}

impl From<Tag> for Html {
    #[inline(never)]
    fn from(tag: Tag) -> Self {
        Self::VTag(Rc::from(tag.0))
    }
}

pub fn button(link: &Link, class: &'static str, message: impl Into<Message>) -> Tag {
    tag("button", class).attr("type", "button").on_click(link, message.into())
}

pub fn line(name: &'static str, class: &'static str, words: &str) -> Tag {
    tag(name, class).text(words)
}

pub fn details(class: &'static str, summary: &str) -> Tag {
    tag("details", class).child(line("summary", "", summary))
}

pub fn option(value: &str, label: &str, selected: bool) -> Tag {
    line("option", "", label).attr("value", value).property("selected", selected)
}
