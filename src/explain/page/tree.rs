//! Elements as data: `[tag, attributes, children…]`, or a string for text. The page builds them
//! with `createElement` and text nodes, so that nothing from the input is ever parsed as markup.

use std::fmt::Display;

use serde_json::{Value, json};

use crate::explain::outline::is_unprintable;

pub struct El(Vec<Value>);

/// `tag`, or `tag.class.class`.
pub fn el(selector: &str) -> El {
    let (tag, classes) = selector.split_once('.').unwrap_or((selector, ""));
    let element = El(vec![tag.into(), json!({})]);
    element.set_if(!classes.is_empty(), "class", classes.replace('.', " "))
}

impl El {
    pub fn set(mut self, name: &'static str, value: impl Display) -> Self {
        self.0[1][name] = value.to_string().into();
        self
    }

    pub fn set_if(self, wanted: bool, name: &'static str, value: impl Display) -> Self {
        if wanted { self.set(name, value) } else { self }
    }

    pub fn text(mut self, text: impl Display) -> Self {
        self.0.push(text.to_string().replace(is_unprintable, "\u{fffd}").into());
        self
    }

    /// Text in which backticks mark a kubectl command. Any others are a name's own.
    pub fn prose(self, text: &str) -> Self {
        let Some(start) = text.find("`kubectl ") else { return self.text(text) };
        let Some((code, rest)) = text[start + 1..].split_once('`') else { return self.text(text) };
        self.text(&text[..start]).child(el("code").text(code)).text(rest)
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.0.extend(children.into_iter().map(Value::from));
        self
    }
}

impl From<El> for Value {
    fn from(element: El) -> Self {
        Self::Array(element.0)
    }
}

/// Pressing it sets one of the session's choices.
pub fn button(name: &'static str, value: impl Display, words: impl Display) -> El {
    el("button").set("type", "button").set("name", name).set("value", value).text(words)
}

pub fn field(label: &str, control: El) -> El {
    el("label").child(el("span").text(label)).child(control)
}

pub fn command(command: &str) -> El {
    let copy = el("button").set("type", "button").set("data-copy", command).text("Copy");
    el("div.command").child(el("code").text(command)).child(copy)
}
