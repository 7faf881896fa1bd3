//! The desk of a reader who has taken over: what they can do, and what they have done.

use model::cluster::Time;
use model::phrases::plural;
use player::{Input, Link, Player, Sandbox, TimedMove, Verb};
use yew::prelude::{Callback, Html, Properties, classes, component, html};

use super::inspector::{Actions, Causes, Offering};
use super::{on_click, whole_second};
use crate::ui::same::Same;

pub fn desk(player: &Player, sandbox: &Sandbox, on_input: &Callback<Input>) -> Html {
    let (trace, moment) = (Same(sandbox.trace().clone()), whole_second(player));
    let selected = &sandbox.selected;
    html! {
        <div class="desk" part="desk">
            <Actions
                trace={trace.clone()}
                {moment}
                selected={selected.clone()}
                sandbox={Offering(sandbox.clone())}
                {on_input}
            />
            <Moves
                moves={sandbox.moves().to_vec()}
                undone={sandbox.undone().to_vec()}
                now={sandbox.now()}
                {on_input}
            />
            <Causes {trace} {moment} selected={selected.clone()} />
            if !player.set_aside.is_empty() {
                <SetAside runs={player.set_aside.clone()} {on_input} />
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct MovesProps {
    moves: Vec<TimedMove>,
    undone: Vec<TimedMove>,
    now: Time,
    on_input: Callback<Input>,
}

#[component]
fn Moves(MovesProps { moves, undone, now, on_input }: &MovesProps) -> Html {
    let button = |label: &'static str, input, idle: bool| {
        let onclick = on_click(on_input, input);
        html! { <button aria-disabled={idle.to_string()} {onclick}>{ label }</button> }
    };
    let heading = if moves.is_empty() { "No moves yet" } else { "Your moves" };
    let made = moves.iter().map(|made| entry(made, (made.time > *now).then_some("still to come")));
    let undone_entries = undone.iter().rev().map(|made| entry(made, Some("undone")));
    html! {
        <div class="moves">
            <div class="row">
                <p class="eyebrow">{ heading }</p>
                { button("Undo", Input::Undo, moves.is_empty()) }
                { button("Redo", Input::Redo, undone.is_empty()) }
            </div>
            <ol class="timeline" aria-label="Your moves" aria-live="polite">
                { for made.chain(undone_entries) }
            </ol>
        </div>
    }
}

/// With a note if the move is no part of the picture on screen.
fn entry(made: &TimedMove, note: Option<&'static str>) -> Html {
    html! {
        <li class={classes!(note.map(|_| "absent"))}>
            <span>{ made.time.to_string() }</span>
            <p>
                { made.action.to_string() }
                if let Some(note) = note {
                    { " " }<i>{ format!("({note})") }</i>
                } else if let Some(command) = made.action.command().filter(|_| made.action.verb != Verb::Run) {
                    <code>{ format!("$ {command}") }</code>
                }
            </p>
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct SetAsideProps {
    runs: Vec<Link>,
    on_input: Callback<Input>,
}

#[component]
fn SetAside(SetAsideProps { runs, on_input }: &SetAsideProps) -> Html {
    let run = |(index, run): (usize, &Link)| {
        let moves = &run.takeover.as_ref()?.moves;
        let (count, last) = (plural(moves.len() as u32, "move"), moves.last()?);
        Some(html! {
            <button class="choice" onclick={on_click(on_input, Input::Restore(index))}>
                <b>{ format!("Restore {count}") }</b>{ format!(", up to {last}") }
            </button>
        })
    };
    html! {
        <div class="set-aside">
            <p class="eyebrow">{ "Set aside" }</p>
            { for runs.iter().enumerate().rev().filter_map(run) }
        </div>
    }
}
