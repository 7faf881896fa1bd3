//! From the element's attributes to a player, or to the inputs that bring one up to date.

use js_sys::Function;
use wasm_bindgen::JsValue;

use crate::player::{Input, Link, Options, Player, parse_step};
use crate::stories::{STEPS, excerpt};

/// The element's attributes as the page wrote them, and the reader's wish for less motion.
#[derive(Default)]
pub struct Attributes {
    story: String,
    step: String,
    settings: String,
    steps: String,
    theme: String,
    autoplay: bool,
    looping: bool,
    pub compact: bool,
    /// The address of the site's page, if it ships beside the player.
    pub site: String,
    reduced_motion: bool,
}

impl Attributes {
    pub fn read(get: &Function) -> Self {
        let get = |name: &str| {
            get.call1(&JsValue::NULL, &name.into()).ok().and_then(|value| value.as_string())
        };
        let text = |name| get(name).unwrap_or_default();
        let flag = |name| get(name).is_some_and(|value| value != "false");
        Self {
            story: text("story"),
            step: text("step"),
            settings: text("settings"),
            steps: text("steps"),
            theme: text("theme"),
            autoplay: flag("autoplay"),
            looping: flag("loop"),
            compact: flag("compact"),
            site: text("site"),
            reduced_motion: flag("reduced-motion"),
        }
    }

    fn parse(&self) -> Result<(Link, Options), String> {
        if !["", "auto", "light", "dark"].contains(&&*self.theme) {
            return Err(format!(
                "There is no theme {}. The themes are auto, light, dark.",
                excerpt(&self.theme)
            ));
        }
        let steps = match self.steps.split_once('-').unwrap_or((&self.steps, &self.steps)) {
            _ if self.steps.is_empty() => 0..=STEPS - 1,
            (first, last) => parse_step(first)?..=parse_step(last)?,
        };
        if steps.is_empty() {
            return Err(format!(
                "steps can't be {}. The first comes first, as in 2-4.",
                excerpt(&self.steps)
            ));
        }
        let mut pairs = Link::pairs(&self.settings)?;
        pairs.push(("story".into(), self.story.clone()));
        pairs.extend((!self.step.is_empty()).then(|| ("step".into(), self.step.clone())));
        let mut link = Link::from_pairs(&pairs)?;
        link.step = link.step.clamp(*steps.start(), *steps.end());
        Ok((
            link,
            Options {
                steps,
                looping: self.looping,
                unattended: self.autoplay,
                reduced_motion: self.reduced_motion,
            },
        ))
    }

    pub fn open(&self) -> Result<Player, String> {
        let (link, options) = self.parse()?;
        let mut player = Player::open(&link, options)?;
        if self.autoplay {
            player.apply(Input::Play);
        }
        Ok(player)
    }

    /// `None` if the player has to be opened afresh.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<Input>> {
        let (link, options) = self.parse().ok().filter(|_| self.story == old.story)?;
        let mut inputs = vec![Input::Configure(options)];
        if self.settings != old.settings {
            if link.takeover.is_some() || link.beat > 0 {
                return None;
            }
            inputs.push(Input::Settings(link.settings));
        }
        if self.step != old.step {
            inputs.push(Input::GoTo(link.step));
        }
        if self.autoplay != old.autoplay {
            inputs.push(if self.autoplay { Input::Play } else { Input::Pause });
        }
        Some(inputs)
    }
}
