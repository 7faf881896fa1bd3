//! The front page: the story that it opens with, and the list of them all.

use std::fs;

use still::escape;
use stories::{STORIES, Story, story};

use crate::plain;

/// These are listed first, and the first of them plays.
const FEATURED: [&str; 2] = ["detach-on-node-failure", "attach-limits"];

/// `static/site.js` puts a player around the picture.
pub fn opening() -> Result<String, String> {
    let story = story(FEATURED[0])?;
    let (id, question, picture) = (story.id, escape(story.question), picture(story)?);
    Ok(format!(
        r#"<figure class="opening" data-plays="{id}">
<figcaption><a href="?story={id}"><span>{question}</span> <b>Open the story</b></a></figcaption>
{picture}</figure>"#
    ))
}

pub fn stories() -> Result<String, String> {
    let mut stories = STORIES.to_vec();
    stories.sort_by_key(|story| FEATURED.iter().take_while(|id| **id != story.id).count());
    let posters = stories.into_iter().map(card).collect::<Result<String, _>>()?;
    Ok(format!("{}<ul class=\"posters\">\n{posters}</ul>", symptoms()))
}

fn symptoms() -> String {
    let mut seen = Vec::new();
    let mut choices = String::new();
    for symptom in STORIES.iter().flat_map(|story| story.symptoms) {
        if !seen.contains(&symptom) {
            seen.push(symptom);
            choices += &format!(
                r#"<label><input type="radio" name="symptom" value="{symptom}">{symptom}</label>"#
            );
        }
    }
    format!(
        r#"<fieldset class="symptoms row"><legend>What does <code>kubectl get pods</code> say?</legend>
<label><input type="radio" name="symptom" value="" checked>Anything</label>{choices}
</fieldset>
"#
    )
}

/// It goes into the page itself, where `static/front.css` gives it the theme's colours.
fn picture(story: &Story) -> Result<String, String> {
    let path = format!("{}/static/cards/{}.svg", env!("CARGO_MANIFEST_DIR"), story.id);
    fs::read_to_string(&path)
        .map_err(|cause| format!("each story needs a picture, {path}: {cause}"))
}

fn card(story: &Story) -> Result<String, String> {
    let (id, title, question) = (story.id, escape(story.title), escape(story.question));
    let (picture, plain) = (picture(story)?, plain::path(story));
    let symptoms: String = story.symptoms.iter().map(|it| format!("<code>{it}</code>")).collect();
    Ok(format!(
        r#"<li data-story="{id}"><noscript><span id="{id}"></span></noscript>
{picture}<p class="kicker">{title}</p>
<h2><a href="?story={id}">{question}</a></h2>
<p class="statuses">{symptoms}</p>
<a class="read" href="{plain}" aria-label="Read as a page: {title}">Read as a page</a>
</li>
"#
    ))
}
