//! What stands under the picture: the beat's words, a question, or how the reader's run is going.

use std::rc::Rc;

use model::sim::{Key, Moment, Trace, What};
use player::Input;
use report::Situation;
use scene::Tone;
use stories::glossary::marks;
use stories::words::{Span, spans};
use stories::{Goal, Script};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::{
    AttrValue, Callback, Html, NodeRef, Properties, component, hook, html, use_effect_with,
    use_node_ref,
};

use super::glossary::{OnTerm, on_leave, term_button};
use super::question::{Ending, Prediction};
use super::whole_second;
use crate::ui::browser::{focus_in_place, focused_beside};
use crate::ui::same::Same;
use crate::ui::state::Session;

#[derive(PartialEq, Properties)]
pub struct WordsProps {
    pub session: Same<Rc<Session>>,
    /// The picture's, which decides what it shows and so what the words can point to.
    pub width: f32,
    /// Whether the story's end offers its challenges.
    pub offers_more: bool,
    pub site: Option<AttrValue>,
    pub on_input: Callback<Input>,
    pub on_term: OnTerm,
}

/// The live regions stay in place whatever they hold, or a screen reader would miss their changes.
#[component]
pub fn Words(props: &WordsProps) -> Html {
    let WordsProps { session, width, offers_more, site, on_input, on_term } = props;
    let player = &session.player;
    let (script, beat, step) = (Same(player.script.clone()), player.beat, player.step());
    let at_end = player.has_ended() && *offers_more;
    let is_told = player.asking.is_none() && !at_end;
    let trace = Same(player.frame().0.shot.trace.clone());
    let goal = player.sandbox.as_ref().and_then(|sandbox| sandbox.challenge());
    let eyebrow = match (&player.sandbox, goal) {
        (_, Some(goal)) => format!("Challenge: {}", goal.title),
        (Some(_), None) => "You are in charge".into(),
        (None, None) => {
            format!("Step {} of {} · {}", step + 1, script.titles.len(), script.titles[step])
        }
    };
    let busy = player.sandbox.is_some() && player.is_moving();
    html! {
        <div class="words" onpointerleave={session.term.map(|_| on_leave(on_term))}>
            <p class="eyebrow" hidden={!is_told}>{ eyebrow }</p>
            <div part="narration" aria-live="polite" aria-atomic="true"
                aria-busy={busy.to_string()}>
                if player.sandbox.is_some() {
                    <Standing {trace} moment={whole_second(player)} goal={goal.map(Same)} />
                } else if is_told {
                    <Narration key={beat} script={script.clone()} {beat} {width} {on_term} />
                }
            </div>
            <p class="unseen" aria-live="polite">
                if is_told && player.sandbox.is_none() {
                    <Aside script={script.clone()} {beat} />
                } else if at_end && player.has_told_all() {
                    { "A recap has taken the picture's place." }
                }
            </p>
            <div aria-live="polite">
                if let Some(asking) = player.asking {
                    <Prediction key={beat} {script} {beat} chosen={asking.chosen} {on_input} />
                } else if let Some(story) = player.story.filter(|_| at_end) {
                    <Ending story={Same(story)} {site} {on_input} />
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct BeatProps {
    script: Same<Rc<Script>>,
    beat: usize,
    #[prop_or_default]
    width: f32,
    #[prop_or_default]
    on_term: OnTerm,
}

#[component]
fn Narration(BeatProps { script, beat, width, on_term }: &BeatProps) -> Html {
    let node = use_node_ref();
    use_returned_focus(&node);
    let beat = &script.beats[*beat];
    let marks = marks(&beat.text);
    let with_terms = |span, words: &str| {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for mark in marks.iter().filter(|mark| mark.span == span) {
            pieces.push(unbroken(&words[done..mark.bytes.start]));
            let button = term_button(&words[mark.bytes.clone()], mark.term, on_term);
            // A line can break after any button, even before its comma.
            let rest = words[mark.bytes.end..].trim_start_matches([',', '.', ':', ';', '?', ')']);
            done = words.len() - rest.len();
            pieces.push(
                html! { <span class="whole">{ button }{ &words[mark.bytes.end..done] }</span> },
            );
        }
        html! { <>{ for pieces }{ unbroken(&words[done..]) }</> }
    };
    let subjects = beat.shot.scene(*width).subjects;
    html! { <p ref={node}>{ marked_up(&beat.text, &subjects, with_terms) }</p> }
}

/// A term that has the focus when its beat ends must not take it out of the player.
#[hook]
fn use_returned_focus(node: &NodeRef) {
    use_effect_with(node.clone(), |node| {
        let words: Element = node.cast().expect("the node is an element");
        move || {
            if focused_beside(&words).is_some_and(|at| words.contains(Some(&at)))
                && let Ok(Some(player)) = words.closest(".player")
            {
                focus_in_place(player.unchecked_ref());
            }
        }
    });
}

/// The caption and the note in the picture, for a reader who can't see them.
#[component]
fn Aside(BeatProps { script, beat, .. }: &BeatProps) -> Html {
    script.beats[*beat].shot.aside().into()
}

pub fn sentence(text: &str) -> Html {
    html! { <p>{ marked_up(text, &[], |_, words| unbroken(words)) }</p> }
}

/// A mention takes the colour that its subject has in the picture. `show` is given each span's
/// index and words.
fn marked_up(text: &str, subjects: &[(String, Tone)], show: impl Fn(usize, &str) -> Html) -> Html {
    let span = |(index, span)| match span {
        Span::Plain(words) => show(index, words),
        Span::Code(words) => html! { <code>{ unbroken(words) }</code> },
        Span::Mention { words, subject } => {
            let tone = subjects.iter().find(|(name, _)| name == subject).map(|(_, tone)| tone);
            html! { <b class={tone.map(|tone| tone.class())}>{ show(index, words) }</b> }
        }
    };
    spans(text).into_iter().enumerate().map(span).collect()
}

/// Keeps a name such as node-2, or a flag, from being broken at a hyphen.
fn unbroken(mut words: &str) -> Html {
    /// A longer one may not fit a phone's line.
    const LONGEST: usize = 28;
    // Firefox can leave an empty text on the line above, with its mention's colour.
    let text = |words: &str| (!words.is_empty()).then(|| words.to_string());
    let mut pieces = Vec::new();
    while let Some(name) = words.split(' ').find(|word| word.contains('-') && word.len() <= LONGEST)
        && let Some((before, after)) = words.split_once(name)
    {
        pieces.push(html! { <>{ text(before) }<span class="whole">{ name }</span></> });
        words = after;
    }
    html! { <>{ for pieces }{ text(words) }</> }
}

#[derive(PartialEq, Properties)]
struct StandingProps {
    trace: Same<Rc<Trace>>,
    moment: Moment,
    goal: Option<Same<&'static Goal>>,
}

/// How the challenge stands, any danger, and the first thing that waits.
#[component]
fn Standing(StandingProps { trace, moment, goal }: &StandingProps) -> Html {
    let verdict = goal.map(|goal| (goal.check)(trace, *moment));
    let at_risk = trace.latest(&[What::DataAtRisk], Key::Any, moment.state).is_some();
    let situation = Situation::at(trace, *moment);
    let wait = situation.diagnose_pods().first().map_or_else(
        || "Nothing is waiting. Select something in the picture, and act on it.".into(),
        |diagnosis| situation.sentence(diagnosis),
    );
    html! {
        <>
            if let Some(Err(missing)) = &verdict {
                <p class="verdict"><b class="wait">{ "Not yet." }</b>{ format!(" {missing}") }</p>
            } else if verdict.is_some() {
                <p class="verdict"><b class="disk">{ "Challenge met." }</b></p>
            }
            if at_risk {
                <p class="verdict">
                    <b class="bad">{ "Data at risk." }</b>
                    { " A disk was forced off a machine that was still writing to it." }
                </p>
            }
            <p class="first-wait">{ unbroken(&wait) }</p>
        </>
    }
}
