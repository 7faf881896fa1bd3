//! The site around the element: the front page, a story's page, and the page for a bad link.

use wasm_bindgen::prelude::*;
use yew::prelude::*;
use yew::{AppHandle, Renderer};

use super::dom::{Tag, line, tag};
use super::picture::picture;
use crate::player::{Link, Options, Player};
use crate::report::describe;
use crate::stories::{STORIES, Script, Story, story};

/// Posters are drawn as on a phone, so that their text keeps its size in a card.
const POSTER_WIDTH: f32 = 320.0;

#[derive(Properties, PartialEq)]
struct Props {
    query: String,
}

/// The page for one address. `static/site.js` keeps the address, and opens another when it changes.
#[wasm_bindgen]
pub struct Page(AppHandle<Site>);

#[wasm_bindgen]
impl Page {
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, query: String) -> Self {
        Self(Renderer::<Site>::with_root_and_props(root, Props { query }).render())
    }

    pub fn destroy(self) {
        self.0.destroy();
    }
}

#[function_component]
fn Site(Props { query }: &Props) -> Html {
    let pairs = Link::pairs(query);
    let get = |name| pairs.iter().flatten().rfind(|pair| pair.0 == name).map(|pair| &*pair.1);
    let link =
        Link::parse(query).and_then(|link| Player::open(&link, Options::default()).map(|_| link));
    let (title, page) = match link {
        _ if pairs.as_ref().is_ok_and(Vec::is_empty) => ("Why is my Pod stuck?", front_page()),
        Ok(link) if get("embed").is_some() => {
            (link.story.title, tag("div", "embed").child(element(&link)))
        }
        Ok(link) => (link.story.title, story_page(&link)),
        Err(message) => (
            "This link can't be opened",
            problem(&message, get("story").and_then(|id| story(id).ok())),
        ),
    };
    if let Some(document) = web_sys::window().and_then(|window| window.document()) {
        document.set_title(&format!("{title} · Stuckpod"));
    }
    page.into()
}

fn anchor(class: &'static str, story: &Story, more: &str) -> Tag {
    tag("a", class).attr("href", &format!("?story={}{more}", story.premise.id))
}

fn page(title: &str, lead: &str) -> Tag {
    tag("div", "page").child(line("h1", "", title)).child(line("p", "lead", lead))
}

fn front_page() -> Tag {
    let lead = "Short stories about the waits that Kubernetes does not explain. Each is computed by a model of the control plane, so you can change anything and still be told the truth.";
    page("Why is my Pod stuck?", lead).child(posters())
}

fn posters() -> Tag {
    STORIES.iter().fold(tag("ul", "posters"), |list, story| {
        let script = Script::new(story, &story.defaults());
        let mut shot =
            script.beats[script.step(story.poster.0).start + story.poster.1].shot.clone();
        shot.focus.clear();
        let picture = picture(&shot.scene(POSTER_WIDTH), &describe(&shot.trace, shot.moment));
        let heading = tag("h2", "").child(anchor("", story, "").text(story.question));
        list.child(
            tag("li", "").child(line("p", "kicker", story.title)).child(heading).child(picture),
        )
    })
}

fn element(link: &Link) -> Tag {
    let query = link.query();
    // After the story and the step, which have attributes of their own.
    let settings = query.splitn(3, '&').nth(2).unwrap_or_default();
    let element = tag("stuckpod-player", "")
        .attr("story", link.story.premise.id)
        .attr("step", &(link.step + 1).to_string());
    element.attr("settings", settings)
}

fn story_page(link: &Link) -> Tag {
    page(link.story.title, link.story.question).child(element(link))
}

fn problem(message: &str, story: Option<&Story>) -> Tag {
    let page = tag("div", "page")
        .child(line("h1", "", "This link can't be opened"))
        .child(line("p", "lead", message).attr("role", "alert"));
    let Some(story) = story else { return page.child(posters()) };
    let steps = story.steps.iter().enumerate().fold(tag("ol", ""), |list, (index, step)| {
        list.child(
            tag("li", "")
                .child(anchor("", story, &format!("&step={}", index + 1)).text(step.title)),
        )
    });
    let default =
        anchor("", story, "").text(&format!("Open “{}” with its default settings", story.title));
    page.child(tag("p", "").child(default).text(", or go to a step:")).child(steps)
}
