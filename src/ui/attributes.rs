//! From the element's attributes to a player, or to the inputs that bring one up to date.

use std::rc::Rc;

use model::phrases::excerpt;
use player::{Input, Link, Options, Player, Query, Source, parse_step_among};
use serde::Deserialize;
use stories::{STEPS, Script};

use super::host::Preferences;

/// The element's attributes as the page wrote them, and what else the page decides.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Attributes {
    pub story: String,
    /// What `src` or a child script holds.
    pub file: Option<File>,
    pub step: String,
    pub settings: String,
    pub steps: String,
    pub theme: String,
    pub autoplay: bool,
    #[serde(rename = "loop")]
    pub looping: bool,
    pub compact: bool,
    pub reduced_motion: bool,
    /// The address of the site's page, if it ships beside the player.
    pub site: Option<String>,
    pub preferences: Option<Preferences>,
}

/// A scenario file.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct File {
    pub name: String,
    pub text: String,
    /// Why there is no text.
    pub failure: Option<String>,
}

impl File {
    #[cfg(feature = "explain")]
    fn tell(&self) -> Result<Script, String> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let source = import::Source { name: self.name.clone(), text: self.text.clone() };
        let published = import::scenario::publish(source);
        published.map(|it| it.script).map_err(|error| error.to_string())
    }

    #[cfg(not(feature = "explain"))]
    fn tell(&self) -> Result<Script, String> {
        Err("This bundle plays only the built-in stories.".into())
    }
}

impl Attributes {
    /// `script` is the file's, if there is one.
    fn parse(&self, script: Option<Rc<Script>>) -> Result<(Link, Options), String> {
        if !["", "auto", "light", "dark"].contains(&self.theme.as_str()) {
            let theme = excerpt(&self.theme);
            return Err(format!("There is no theme {theme}. The themes are auto, light, dark."));
        }
        let count = script.as_ref().map_or(STEPS, |script| script.titles.len());
        let parse_step = |text| parse_step_among(text, count);
        let unusable = |_| {
            let steps = excerpt(&self.steps);
            format!(
                "steps can't be {steps}. It takes all, one step from 1 to {count}, or two in order, as in 2-4."
            )
        };
        let steps = match self.steps.split_once('-').unwrap_or((&self.steps, &self.steps)) {
            _ if matches!(self.steps.trim(), "" | "all") => 0..=count - 1,
            (first, last) => {
                parse_step(first).map_err(unusable)?..=parse_step(last).map_err(unusable)?
            }
        };
        if steps.is_empty() {
            return Err(unusable(String::new()));
        }
        let mut link = match script {
            None => self.story_link()?,
            Some(_) if !self.story.is_empty() || !self.settings.is_empty() => {
                return Err("A scenario file takes no story and no settings attribute.".into());
            }
            Some(script) => {
                let step = if self.step.is_empty() { 0 } else { parse_step(&self.step)? };
                Link { step, ..Link::start_of(Source::File(script)) }
            }
        };
        link.step = link.step.clamp(*steps.start(), *steps.end());
        let options = Options {
            steps,
            looping: self.looping,
            unattended: self.autoplay,
            reduced_motion: self.reduced_motion,
        };
        Ok((link, options))
    }

    fn story_link(&self) -> Result<Link, String> {
        let mut query = Query::parse(&self.settings)?;
        query.push("story", &self.story);
        if !self.step.is_empty() {
            query.push("step", &self.step);
        }
        Link::from_query(&query)
    }

    /// Whether this is the same file with another text, as while its author is typing.
    pub(super) fn edits(&self, old: &Self) -> bool {
        let files = self.file.as_ref().zip(old.file.as_ref());
        self.step == old.step && files.is_some_and(|(new, old)| new.name == old.name)
    }

    /// `place` is where to stand, as nearly as can be, if not on the `step`.
    pub(super) fn open(&self, place: Option<Link>) -> Result<Player, String> {
        let script = self.file.as_ref().map(File::tell).transpose()?;
        let (mut link, options) = self.parse(script.map(Rc::new))?;
        if let Some(place) = place {
            (link.step, link.beat) =
                (place.step.clamp(*options.steps.start(), *options.steps.end()), place.beat);
        }
        let mut player = Player::open(&link, options)?;
        if let Some(Preferences { speed, questions }) = self.preferences {
            player.apply(Input::Speed(speed));
            player.apply(Input::Questions(questions));
        }
        if self.autoplay {
            player.apply(Input::Play);
        }
        Ok(player)
    }

    /// `None` if the player has to be opened afresh.
    pub(super) fn changes_since(&self, old: &Self, player: &Player) -> Option<Vec<Input>> {
        let is_same = self.story == old.story && self.file == old.file;
        let script = self.file.as_ref().map(|_| player.script.clone());
        let (link, options) = self.parse(script).ok().filter(|_| is_same)?;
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
