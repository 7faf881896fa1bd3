//! What an embed shows before its WASM has come: a story's opening picture, or else only its room.

use serde_json::json;
use still::{Still, escape};
use stories::{Script, Story};

use crate::PagesError;
use crate::plain::{NARROW, WIDE, paragraph};

const STYLES: [&str; 3] = [
    include_str!("../../../static/tokens.css"),
    include_str!("../../../static/picture.css"),
    include_str!("../../../static/poster.css"),
];
const ROOM_JS: &str = include_str!("../../../static/room.js");

/// `static/poster.js` reads this. It is one file, as each further request would cost a round trip.
pub fn json(story: &Story) -> String {
    let script = story.script(&story.defaults());
    let css = STYLES.concat().replace(":root, .root", ".poster");
    json!({"css": css, "wide": poster(&script, WIDE), "narrow": poster(&script, NARROW)})
        .to_string()
}

fn poster(script: &Script, width: f32) -> String {
    let title = escape(&script.title);
    let lead = escape(&script.lead);
    let picture = Still::of_beat(script, 0).inline(width);
    let words = paragraph(&script.beats[0].text);
    format!(
        r#"<div part="header"><strong>{title}</strong><p>{lead}</p></div>
<div class="poster-card">
<div part="stage">{picture}</div>
<div class="poster-words"><p role="status">Loading the story…</p>{words}</div>
<button type="button" aria-label="Play"></button>
</div>"#
    )
}

/// Returns the loader's rules for a player's room, rewritten for an element not yet defined.
pub fn room_css() -> Result<String, PagesError> {
    const BOX: &str = "stuckpod-player:not(:defined)";
    // The rules are the last template literal in the script.
    let rules = ROOM_JS.rsplit('`').nth(1).ok_or(PagesError::NoRoomRules)?;
    let rules = rules
        .replace(":is(slot,.root)", "slot")
        .replace("slot,.root", "slot")
        .replace(
            ":host([compact]:not([compact=false])) slot",
            &format!("{BOX}[compact]:not([compact=false])::before"),
        )
        .replace("slot", &format!("{BOX}::before"));
    Ok(format!(
        "/* Keeps a player's room until stuckpod.js has come. */
@media screen and (scripting:enabled){{
{BOX}:not([hidden]){{display:grid;box-sizing:border-box;width:100%;container-type:inline-size;\
contain-intrinsic-inline-size:min(720px,100vw - 32px)}}
{BOX}::before{{content:\"\";height:calc(var(--screen) + var(--rest))}}
{BOX}::before,{BOX}>*{{grid-area:1/1;place-self:start}}
{rules}}}
"
    ))
}
