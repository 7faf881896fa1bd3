//! The front page: the story that it opens with, and the list of them all.

use std::error::Error;
use std::fs;

use still::escape;
use stories::{STORIES, Story, story};

use crate::{PagesError, plain};

/// These are listed first, and the first of them plays.
const FEATURED: [&str; 2] = ["detach-on-node-failure", "attach-limits"];

/// `static/site.js` puts a player around the picture.
pub fn opening() -> Result<String, Box<dyn Error>> {
    let story = story(FEATURED[0])?;
    let id = story.id;
    let question = escape(story.question);
    let picture = picture(story)?;
    Ok(format!(
        r#"<figure class="opening" data-plays="{id}">
<figcaption><a href="?story={id}"><span>{question}</span> <b>Open the story</b></a></figcaption>
{picture}</figure>"#
    ))
}

pub fn stories() -> Result<String, PagesError> {
    let mut stories = STORIES.to_vec();
    stories.sort_by_key(|story| rank(story));
    let mut cards = String::new();
    for story in stories {
        cards += &card(story)?;
    }
    Ok(format!("{}<ul class=\"posters\">\n{cards}</ul>", symptoms()))
}

fn rank(story: &Story) -> usize {
    FEATURED.iter().position(|id| *id == story.id).unwrap_or(FEATURED.len())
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
    let legend = "What does <code>kubectl get pods</code> say?";
    format!(
        r#"<fieldset class="symptoms row"><legend>{legend}</legend>
<label><input type="radio" name="symptom" value="" checked>Anything</label>{choices}
</fieldset>
"#
    )
}

/// The picture goes into the page itself, where `static/front.css` gives it the theme's colours.
fn picture(story: &Story) -> Result<String, PagesError> {
    let path = format!("{}/static/cards/{}.svg", env!("CARGO_MANIFEST_DIR"), story.id);
    fs::read_to_string(&path).map_err(|cause| PagesError::NoPicture { path, cause })
}

fn card(story: &Story) -> Result<String, PagesError> {
    let id = story.id;
    let title = escape(story.title);
    let question = escape(story.question);
    let picture = picture(story)?;
    let plain_page = plain::path(story);
    let mut symptoms = String::new();
    for symptom in story.symptoms {
        symptoms += &format!("<code>{symptom}</code>");
    }
    Ok(format!(
        r#"<li data-story="{id}"><noscript><span id="{id}"></span></noscript>
{picture}<p class="kicker">{title}</p>
<h2><a href="?story={id}">{question}</a></h2>
<p class="statuses">{symptoms}</p>
<a class="read" href="{plain_page}" aria-label="Read as a page: {title}">Read as a page</a>
</li>
"#
    ))
}
