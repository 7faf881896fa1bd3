//! Step 7: a second run, in which the out-of-service taint is used as it is meant to be.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::Time;
use model::sim::{Moment, Trace, Wait, What};
use report::{Listing, restored_at};
use scene::{Floor, Lanes, Layout, Note, Tone, View};

use super::frames::{OLD, OWNER, attachment_on, clock, node_1, show, successor};
use super::incident::{Incident, caused_by, is_name_held, on_node_1};
use super::outcome;
use super::setup::{self, LOST, Loss, TAINT_AT, TAINT_COMMAND, WORKLOAD};
use crate::handover::Handover;
use crate::moments::second_before;
use crate::web_app::{NODE_1, WorkloadKind};
use crate::{Outcome, Writer};

const A_WHILE: Time = Time::seconds(300);
const TAINTED_AT: Time = Time::seconds(100);

pub fn narrate(writer: &mut Writer, main: &Trace, incident: &Incident) {
    let settings = incident.idle_settings.with(LOST, Loss::Power).with(TAINT_AT, Some(TAINTED_AT));
    let trace = &writer.show_side_run(setup::scenario(&settings), "you use the taint");
    let lanes = Lanes::Outage { beside: Some(writer.main.trace.clone()) };
    writer.layout = Layout { lanes, ..incident.layout(View::Apart) };
    writer.listing = Listing::Nodes;
    show(writer, [node_1(), OLD, None]);
    let at = trace.when(on_node_1(trace, What::TaintedOutOfService)).time;
    let text = format!(
        "Start again. This time you make sure that node-1 is [powered off](node-1 machine), and at \
         {at} you tell Kubernetes so, with the [out-of-service] taint."
    );
    let beat = writer.say("second-run", trace.at(at), &text);
    beat.from(second_before(trace, TAINTED_AT)).note(Note::Command(TAINT_COMMAND.into()));

    writer.listing = Listing::Pods;
    what_the_taint_does(writer, trace, incident.old_pod);

    let end = restored_at(trace).map_or(trace.end(), |time| trace.at(time));
    the_comparison(writer, end, outcome(main), outcome(trace));
    the_stateful_set(writer, incident);

    only_when_off(writer, incident);
}

fn only_when_off(writer: &mut Writer, incident: &Incident) {
    let too_soon = setup::disk_taken_from_writer(&incident.idle_settings);
    let trace = &writer.show_side_run(too_soon, "you taint a live machine");
    writer.layout = Layout { zones: false, ..incident.layout(View::Apart) };
    show(writer, [node_1(), attachment_on(NODE_1), None]);
    let text = "The taint is your word that the machine is off, and nothing checks it. If [node-1] \
        is only cut off, the disk is taken from a live writer and [the data is at risk](risk).";
    let warning =
        Note::Remark(Tone::Bad, "Confirm that the machine is off. Only then, taint it.".into());
    writer.say("only-when-off", trace.when(Handover::of(trace).detach_started), text).note(warning);
}

fn what_the_taint_does(writer: &mut Writer, trace: &Trace, old_pod: &str) {
    let handover = Handover::of(trace);
    let (Some(terminating), Some(gone)) = (handover.terminating, handover.gone) else {
        let text = format!("But [{old_pod}] tolerates that taint, and nothing else evicts it.");
        writer.say("short-cut-tolerated", trace.end(), &text);
        return;
    };
    let evicted_at = terminating.at.time;
    let eviction = if caused_by(trace, terminating, What::TaintedOutOfService) {
        format!("That evicts {old_pod} at once")
    } else if evicted_at <= TAINTED_AT {
        format!("{old_pod} is Terminating already")
    } else {
        format!("{old_pod} tolerates that taint, so it is evicted only at {evicted_at}")
    };
    let at = gone.at.time;
    let detach = if handover.detach_started.is_some() {
        ", and [the disk](disk) starts to detach with no [six-minute wait](Force detach)"
    } else {
        ""
    };
    show(writer, [clock(Wait::ForceDetach), attachment_on(NODE_1), successor(trace)]);
    let text = format!("{eviction}. PodGC removes its object at {at}{detach}.");
    writer.say("short-cut", trace.at(at), &text);
}

fn the_stateful_set(writer: &mut Writer, incident: &Incident) {
    let settings = incident.idle_settings.with(WORKLOAD, WorkloadKind::StatefulSet);
    let trace = &writer.show_side_run(setup::scenario(&settings), "it is a StatefulSet");
    let moment = trace.at(trace.end().time + A_WHILE);
    if !is_name_held(trace, moment) {
        return;
    }
    writer.layout = incident.layout(View::Doubt);
    show(writer, [OLD, OWNER, None]);
    let text = "A [StatefulSet] needs the taint most, as it reuses the name [web-0]. While the old \
        Pod object holds that name, no replacement is made at all.";
    writer.say("stateful-set", moment, text);
}

fn the_comparison(writer: &mut Writer, end: Moment, first: Outcome, second: Outcome) {
    writer.close_up([None; 3], Floor::Waits);
    let down = match second.time_down() {
        Ok(down) => down,
        Err(why) => {
            writer.title("The short cut fails");
            let text = format!("Here [the outage](outage) never ends: {why}.");
            writer.say("short-cut-fails", end, &text);
            return;
        }
    };
    let contrast = match first {
        Outcome::Runs(until) | Outcome::Drained(until) => {
            format!("against {until} in the first run")
        }
        Outcome::Interrupted { down, .. } => format!("against {down} of outage in the first run"),
        Outcome::Lost(_) | Outcome::Never(_) => "where the first run stays down".into(),
    };
    let moral = if first.time_down().is_ok_and(|first_down| first_down <= down) {
        writer.title("The short cut gains nothing");
        "At these settings, the first run was at least as quick"
    } else {
        "The taint can skip both long waits"
    };
    writer.say("comparison", end, &format!("Running after [{down}](outage), {contrast}. {moral}."));
}
