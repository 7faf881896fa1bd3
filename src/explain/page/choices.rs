//! What the reader has set, and the controls that set it.

use std::collections::BTreeMap;

use super::tree::{El, button, el, field};

/// How many Nodes, or groups of Pods, are drawn at once.
pub const PER_PAGE: usize = 12;

/// By the name of each control.
#[derive(Default)]
pub struct Choices {
    values: BTreeMap<String, String>,
    latest: String,
}

impl Choices {
    /// Any other choice for a list, such as `nodes-sort`, takes it back to its first page.
    pub fn set(&mut self, name: &str, value: &str) {
        // Another Pod has other verdicts.
        let (list, _) = name.split_once('-').unwrap_or(("verdicts", ""));
        self.values.remove(&format!("{list}-page"));
        self.values.insert(name.into(), value.into());
        self.latest = name.into();
    }

    pub fn get(&self, name: &str) -> &str {
        self.values.get(name).map_or("", String::as_str)
    }

    /// A pressed button is gone when the page is drawn anew, so the focus needs a place to go.
    pub fn focused(&self, element: El, after: &[&str]) -> El {
        element.set("tabindex", -1).set_if(after.contains(&&*self.latest), "data-focus", "")
    }

    pub fn heading(&self, words: &str, after: &[&str]) -> El {
        self.focused(el("h2").text(words), after)
    }

    pub fn search(&self, name: &'static str, label: &str) -> El {
        let input =
            el("input").set("type", "search").set("name", name).set("value", self.get(name));
        field(label, input)
    }

    /// Each option is a value and its words.
    pub fn select(&self, name: &'static str, label: &str, options: Vec<(&str, String)>) -> El {
        let option = |(value, words): (&str, String)| {
            let option = el("option").set("value", value);
            option.set_if(value == self.get(name), "selected", "").text(words)
        };
        let select = el("select").set("name", name).children(options.into_iter().map(option));
        field(label, select)
    }

    pub fn finds(&self, name: &str, texts: &[&str]) -> bool {
        let wanted = self.get(name).trim().to_lowercase();
        wanted.is_empty() || texts.iter().any(|text| text.to_lowercase().contains(&wanted))
    }

    /// One page of a list, and the controls that turn it.
    pub fn page<'a, T>(&self, name: &'static str, all: &'a [T]) -> (&'a [T], Option<El>) {
        let last = all.len().saturating_sub(1) / PER_PAGE;
        let page = self.get(name).parse().unwrap_or(0).min(last);
        let (start, end) = (page * PER_PAGE, all.len().min((page + 1) * PER_PAGE));
        let turn = |to: usize, words| button(name, to, words).set_if(to == page, "disabled", "");
        let controls = el("div.controls").children([
            turn(page.saturating_sub(1), "Previous"),
            el("span").text(format!("{} to {end} of {}", start + 1, all.len())),
            turn(last.min(page + 1), "Next"),
        ]);
        (&all[start..end], (last > 0).then_some(controls))
    }
}
