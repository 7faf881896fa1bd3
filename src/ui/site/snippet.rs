//! The HTML that puts a story on another page, at the step and settings of a link.

use crate::phrases::escape;
use crate::player::{Link, Query};
use crate::stories::Story;

/// In pixels: enough for the player at the width of a docs page or a phone.
const COMPACT_FRAME_HEIGHT: u32 = 650;
const FULL_FRAME_HEIGHT: u32 = 1000;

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
    let mut settings = Query::default();
    link.settings.changed().into_iter().for_each(|(name, value)| settings.push(name, value));
    let settings = escape(&settings.encode());
    let flags = choices.flags();

    if choices.iframe {
        let parts = [format!("story={id}"), format!("step={step}"), settings, "embed".into()];
        let parts: Vec<_> =
            parts.into_iter().filter(|part| !part.is_empty()).chain(flags).collect();
        let query = parts.join("&amp;");
        let height = if choices.compact { COMPACT_FRAME_HEIGHT } else { FULL_FRAME_HEIGHT };
        return format!(
            r#"<iframe src="{folder}index.html?{query}" title="{title}" width="100%" height="{height}" frameborder="0" loading="lazy" allow="fullscreen; clipboard-write"></iframe>"#
        );
    }
    let mut attributes = vec![format!(r#"story="{id}" step="{step}""#)];
    attributes.extend((!settings.is_empty()).then(|| format!(r#"settings="{settings}""#)));
    attributes.extend(flags);
    format!(
        r#"<script type="module" src="{folder}stuckpod.js"></script>
<stuckpod-player {}>
  <a href="{folder}stories/{id}.html">{title}</a>
</stuckpod-player>"#,
        attributes.join(" ")
    )
}
