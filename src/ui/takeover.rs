//! The desk under the controls: taking over, acting on an object, and sharing.

use std::rc::Rc;

use yew::virtual_dom::ListenerKind::onchange;

use super::app::Message;
use super::dom::{At, Tag, button, button_for, line, option, tag};
use super::view::View;
use crate::player::{Input, Move, Sandbox, Verb};
use crate::report::{Object, chain, state_of, waits};
use crate::sim::{Key, What};

const MOST_WAITS: usize = 4;

pub fn desk(view: &View) -> Tag {
    let (link, sandbox) = (&view.link, view.player.sandbox.as_ref());
    if view.compact && sandbox.is_none() {
        return tag("div", "");
    }
    let (label, input) = match sandbox {
        Some(_) => ("Return to the story", Input::Return),
        None => ("Take over", Input::TakeOver),
    };
    let undo = sandbox.map(|sandbox| {
        button(link, "", Input::Undo).state(At::AriaDisabled, !sandbox.can_undo()).text("Undo")
    });
    let hint = sandbox
        .is_none()
        .then(|| line("span", "hint", "Stop here, and act on the cluster yourself."));
    let row = tag("div", "row").child(button(link, "", input).text(label)).maybe(undo).maybe(hint);
    let shared = view.shared.as_ref().map(|(url, copied)| {
        let field = tag("input", "").attr(At::Readonly, "").value(url);
        line("label", "shared", if *copied { "Link copied" } else { "Copy this link" }).child(field)
    });
    tag("div", "desk")
        .attr(At::Part, "desk")
        .maybe(sandbox.map(|sandbox| status(view, sandbox)))
        .maybe(sandbox.map(|sandbox| inspector(view, sandbox)))
        .child(
            row.child(button_for(link, "share", Rc::new(|_| Message::Ask("share"))).text("Share")),
        )
        .child(tag("div", "").attr(At::Role, "status").maybe(shared))
}

/// The goal, any danger, the other waits and the last command.
fn status(view: &View, sandbox: &Sandbox) -> Tag {
    let (trace, moment) = (sandbox.trace(), view.player.moment());
    let notice = |tone, heading, words: &str| {
        tag("p", "").child(line("b", tone, heading)).text(&format!(" {words}"))
    };
    let goal = sandbox.goal().map(|(goal, verdict)| match verdict {
        Ok(()) => notice("disk", "Challenge met.", goal.title),
        Err(missing) => notice("wait", "Challenge:", &format!("{}. {missing}", goal.title)),
    });
    let risk = trace.latest(&[What::DataAtRisk], Key::Any, moment.state);
    let risk = risk.map(|_| {
        notice(
            "bad",
            "Data at risk.",
            "A disk was forced off a machine that was still writing to it.",
        )
    });
    let others = waits(trace, moment).into_iter().skip(1).take(MOST_WAITS);
    let others = others
        .fold(tag("div", "hint"), |list, stuck| list.child(line("p", "", &stuck.sentence(moment))));
    let last = sandbox.past_moves().last().map(|(time, action)| match action.command() {
        Some(command) => {
            line("p", "hint", &format!("{time} ")).child(line("code", "", &format!("$ {command}")))
        }
        None => line("p", "hint", &format!("{time} {} {}", action.verb.label(), action.target)),
    });
    tag("div", "")
        .child(tag("div", "").attr(At::Role, "status").maybe(goal).maybe(risk).maybe(last))
        .child(others)
}

fn inspector(view: &View, sandbox: &Sandbox) -> Tag {
    let (link, trace, moment) = (&view.link, sandbox.trace(), view.player.moment());
    let (state, selected) = (trace.state(moment), sandbox.selected.as_ref());
    let mut objects: Vec<_> =
        state.machines.iter().map(|machine| Object::Node(machine.name)).collect();
    objects.extend(state.cluster.pods.iter().map(|pod| Object::Pod(pod.name)));
    let leaving = state
        .cluster
        .attachments
        .iter()
        .filter(|attachment| attachment.detaching)
        .map(|attachment| &attachment.volume);
    let only = state
        .cluster
        .volumes
        .first()
        .filter(|_| state.cluster.volumes.len() == 1)
        .map(|volume| &volume.name);
    for object in
        only.into_iter().chain(leaving).map(|name| Object::Volume(*name)).chain(selected.cloned())
    {
        if !objects.contains(&object) {
            objects.push(object);
        }
    }
    let mut select = tag("select", "").attr(At::AriaLabel, "Object to act on").child(option(
        "",
        "Select an object…",
        selected.is_none(),
    ));
    for object in &objects {
        select = select.child(option(
            object.name(),
            &format!("{} {}", object.kind(), object.name()),
            selected == Some(object),
        ));
    }
    let pick = move |name: String| {
        Message::Input(Input::Select(
            objects.iter().find(|object| **object.name() == name).cloned(),
        ))
    };

    let offer = |row: Tag, action: Move| {
        let refusal = sandbox.refusal(action.verb);
        let (label, title) = (action.verb.label(), refusal.clone().or(action.command()));
        let offer = button(link, "", Input::Act(action)).state(At::AriaDisabled, refusal.is_some());
        row.child(offer.attr_if(title.is_some(), At::Title, &title.unwrap_or_default()).text(label))
    };
    let general = Verb::all().filter(|verb| verb.creates()).map(|verb| Move::new(verb, ""));
    let top =
        general.fold(tag("div", "row").child(select.on(onchange, link, Rc::new(pick))), offer);
    tag("div", "").child(top).maybe(selected.map(|object| {
        let mut causes = tag("ol", "causes").attr(At::AriaLabel, "How it came to this");
        for (time, words) in chain(trace, moment, object) {
            let time = time.map_or("earlier".into(), |time| time.to_string());
            causes = causes.child(tag("li", "").child(line("span", "", &time)).text(&words));
        }
        let heading = tag("p", "")
            .child(line("strong", "", object.name()))
            .text(&format!(": {}", state_of(trace, moment, object)));
        let moves = Move::on(state, object.name()).into_iter().fold(tag("div", "row"), offer);
        tag("div", "inspector").child(heading).child(moves).child(causes)
    }))
}
