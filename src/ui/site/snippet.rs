//! The HTML that puts a story on another page, at the place of a link, with its settings and moves.

use model::phrases::escape;
use player::{Link, Query};
use stories::Story;

/// This many pixels are enough for the player at the width of a docs page or a phone.
const COMPACT_FRAME_HEIGHT: u32 = 650;
const FULL_FRAME_HEIGHT: u32 = 850;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Choices {
    pub iframe: bool,
    pub compact: bool,
    pub autoplay: bool,
    pub looping: bool,
}

impl Choices {
    /// Returns the attributes that are on.
    pub fn flags(self) -> impl Iterator<Item = String> {
        let all = [("compact", self.compact), ("autoplay", self.autoplay), ("loop", self.looping)];
        all.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into())
    }
}

/// `folder` is the site's address, up to its last slash.
pub fn snippet(story: &Story, link: &Link, choices: Choices, folder: &str) -> String {
    let mut place = Link { ms: None, recap: false, ..link.clone() };
    if place.takeover.as_ref().is_none_or(|takeover| takeover.moves.is_empty()) {
        place.takeover = None;
        place.run = None;
    }
    if choices.iframe {
        iframe(story, &place, choices, &escape(folder))
    } else {
        element(story, &place, choices, &escape(folder))
    }
}

/// Returns the escaped query of a link, less the two names that the element has attributes for.
fn settings_of(place: &Link) -> String {
    let mut settings = Query::parse(&place.query()).unwrap_or_default();
    settings.take("story");
    settings.take("step");
    escape(&settings.encode())
}

fn iframe(story: &Story, place: &Link, choices: Choices, folder: &str) -> String {
    let id = story.id;
    let title = escape(story.title);
    let step = place.step + 1;
    let mut parts = vec![format!("story={id}"), format!("step={step}"), settings_of(place)];
    parts.retain(|part| !part.is_empty());
    parts.push("embed".into());
    parts.extend(choices.flags());
    let query = parts.join("&amp;");
    let height = if choices.compact { COMPACT_FRAME_HEIGHT } else { FULL_FRAME_HEIGHT };
    format!(
        "<iframe src=\"{folder}index.html?{query}#{id}\" title=\"{title}\" width=\"100%\" \
         height=\"{height}\" frameborder=\"0\" loading=\"lazy\" \
         allow=\"fullscreen; clipboard-write\"></iframe>"
    )
}

fn element(story: &Story, place: &Link, choices: Choices, folder: &str) -> String {
    let id = story.id;
    let title = escape(story.title);
    let mut attributes = vec![format!(r#"story="{id}" step="{}""#, place.step + 1)];
    let settings = settings_of(place);
    if !settings.is_empty() {
        attributes.push(format!(r#"settings="{settings}""#));
    }
    attributes.extend(choices.flags());
    // The plain page tells the story at its defaults.
    let fallback = if place.takeover.is_none() && place.settings.changed().is_empty() {
        format!("stories/{id}.html")
    } else {
        format!("index.html?{}", escape(&place.query()))
    };
    format!(
        r#"{}
<stuckpod-player {}>
  <a href="{folder}{fallback}">{title}</a>
</stuckpod-player>"#,
        loader(folder),
        attributes.join(" ")
    )
}

/// The style sheet keeps the player's room until the script has come. `folder` is escaped.
pub fn loader(folder: &str) -> String {
    format!(
        r#"<link rel="stylesheet" href="{folder}stuckpod.css">
<script type="module" src="{folder}stuckpod.js"></script>"#
    )
}
