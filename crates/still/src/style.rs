//! Applies `static/picture.css` ahead of time. Attributes work where style sheets don't: in slide
//! editors, in simple renderers and under a strict CSP.

use std::collections::BTreeMap;

const TOKENS_CSS: &str = include_str!("../../../static/tokens.css");
const PICTURE_CSS: &str = include_str!("../../../static/picture.css");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

struct Rule {
    /// Empty for any.
    tag: &'static str,
    classes: Vec<&'static str>,
    body: &'static str,
}

pub struct Styles {
    theme: Theme,
    /// The weakest first.
    rules: Vec<Rule>,
}

/// The selectors and the body of each rule.
fn blocks(css: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let blocks = css.split('}').filter_map(|block| block.split_once('{'));
    blocks.map(|(head, body)| (head.rsplit("*/").next().unwrap_or(head), body))
}

fn declarations(body: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let pairs = body.split(';').filter_map(|declaration| declaration.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

fn arguments(function: &str, value: &'static str) -> Option<&'static str> {
    value.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')')
}

impl Styles {
    pub fn new(theme: Theme) -> Self {
        let mut rules = Vec::new();
        for (selectors, body) in blocks(PICTURE_CSS) {
            for selector in selectors.split(',') {
                let mut names = selector.trim().split('.');
                let tag = names.next().unwrap_or_default();
                rules.push(Rule { tag, classes: names.collect(), body });
            }
        }
        rules.sort_by_key(|rule| (rule.classes.len(), !rule.tag.is_empty()));
        Self { theme, rules }
    }

    /// A value without its variables.
    pub fn resolve(&self, value: &'static str) -> &'static str {
        if let Some((light, dark)) = arguments("light-dark", value).and_then(|v| v.split_once(','))
        {
            return if self.theme == Theme::Light { light } else { dark }.trim();
        }
        let Some(variable) = arguments("var", value) else { return value };
        let (name, default) = variable.split_once(',').unwrap_or((variable, ""));
        let mut tokens = blocks(TOKENS_CSS).flat_map(|(_, body)| declarations(body));
        self.resolve(tokens.find(|token| token.0 == name).map_or(default.trim(), |token| token.1))
    }

    /// The presentation attributes of an element.
    pub fn of(&self, tag: &str, classes: &str) -> BTreeMap<&'static str, &'static str> {
        let has = |class: &&str| classes.split(' ').any(|own| own == *class);
        let applies = |rule: &&Rule| ["", tag].contains(&rule.tag) && rule.classes.iter().all(has);
        let all = self.rules.iter().filter(applies).flat_map(|rule| declarations(rule.body));
        let mut all: BTreeMap<_, _> = all.map(|(name, v)| (name, self.resolve(v))).collect();
        // SVG has no attribute for this one.
        all.remove("font-variant-numeric");
        if let Some(color) = all.remove("color") {
            all.values_mut().filter(|value| **value == "currentColor").for_each(|v| *v = color);
        }
        all
    }
}
