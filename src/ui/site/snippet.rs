//! The HTML that puts a story on another page, at the place of a link, with its settings and moves.

use model::phrases::escape;
use player::{Link, Query};
use stories::Story;

/// In pixels: enough for the player at the width of a docs page or a phone.
const COMPACT_FRAME_HEIGHT: u32 = 650;
const FULL_FRAME_HEIGHT: u32 = 960;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Choices {
    pub iframe: bool,
    pub compact: bool,
    pub autoplay: bool,
    pub looping: bool,
}

impl Choices {
    /// The attributes that are on.
    pub fn flags(self) -> impl Iterator<Item = String> {
        let all = [("compact", self.compact), ("autoplay", self.autoplay), ("loop", self.looping)];
        all.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into())
    }
}

/// `folder` is the site's address, up to its last slash.
pub fn snippet(story: &Story, link: &Link, choices: Choices, folder: &str) -> String {
    let (id, step) = (story.id, link.step + 1);
    let (title, folder) = (escape(story.title), escape(folder));
    let has_moves = link.takeover.as_ref().is_some_and(|it| !it.moves.is_empty());
    let mut place = Link { ms: None, ..link.clone() };
    if !has_moves {
        (place.takeover, place.run) = (None, None);
    }
    let mut settings = Query::parse(&place.query()).unwrap_or_default();
    for own_attribute in ["story", "step"] {
        settings.take(own_attribute);
    }
    let settings = escape(&settings.encode());
    let flags = choices.flags();

    if choices.iframe {
        let parts = [format!("story={id}"), format!("step={step}"), settings, "embed".into()];
        let parts: Vec<_> =
            parts.into_iter().filter(|part| !part.is_empty()).chain(flags).collect();
        let query = parts.join("&amp;");
        let height = if choices.compact { COMPACT_FRAME_HEIGHT } else { FULL_FRAME_HEIGHT };
        return format!(
            r#"<iframe src="{folder}index.html?{query}#{id}" title="{title}" width="100%" height="{height}" frameborder="0" loading="lazy" allow="fullscreen; clipboard-write"></iframe>"#
        );
    }
    let mut attributes = vec![format!(r#"story="{id}" step="{step}""#)];
    attributes.extend((!settings.is_empty()).then(|| format!(r#"settings="{settings}""#)));
    attributes.extend(flags);
    // The plain page tells the story at its defaults.
    let fallback = match has_moves || !link.settings.changed().is_empty() {
        true => format!("index.html?{}", escape(&place.query())),
        false => format!("stories/{id}.html"),
    };
    format!(
        r#"{}
<stuckpod-player {}>
  <a href="{folder}{fallback}">{title}</a>
</stuckpod-player>"#,
        loader(&folder),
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
