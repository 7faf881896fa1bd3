//! Steps 5 to 7: how the disk gets free, what that cost, and the quicker way.

use model::cluster::Time;
use model::sim::{
    Actor, Change, Clock, Condition, Key, MAX_WAIT_FOR_UNMOUNT, Moment, State, Trace, Wait, What,
};
use report::{Listing, restored_at, stretches};
use scene::{Note, Tone, View};

use super::facts::{Facts, caused_by, on_node_1, run};
use super::outcome;
use super::setup::{LOST, Loss, TAINT_AT};
use crate::web_app::{Handover, NODE_1, OLD_POD, VOLUME, node_name, pod_name};
use crate::{Outcome, Writer};

const NO_MOVE: &str = "The disk need not move";

pub fn force_detach(w: &mut Writer, trace: &Trace, facts: &Facts) {
    removal(w, facts);
    second_clock(w, facts);
    let old = facts.old;
    let Some(started) = facts.handover.detach_started else {
        if trace.clock(Wait::ForceDetach, Key::Node(NODE_1)).is_some() {
            w.say(
                "no-detach",
                trace.end(),
                "No detach ever starts, so [the disk](disk) stays attached to node-1.",
            );
        }
        return;
    };
    let at = started.at.time;
    let has_node = trace.state(started.at).cluster.nodes.get(NODE_1).is_some();
    let (claim, what) = match started.what {
        What::DetachForcedByTimeout if has_node => (
            "forced-by-timeout",
            format!(
                "At {at} [it runs out](Force detach) with node-1 still not Ready, so [the disk](disk) is forced off"
            ),
        ),
        What::DetachForcedByTimeout => (
            "forced-with-no-node",
            format!(
                "By {at} [it has run out](Force detach) and node-1 is deleted, so [the disk](disk) is forced off"
            ),
        ),
        What::DetachForcedByTaint => (
            "forced-by-taint",
            format!(
                "At {at}, the [out-of-service] taint lets the controller force [the disk](disk) off"
            ),
        ),
        _ => (
            "detached-safely",
            format!("At {at} the kubelet reports [the disk](disk) unmounted, so its detach starts"),
        ),
    };
    let risk = match facts.first(What::DataAtRisk) {
        Some(_) => format!("{old} was still writing, so [the data is at risk](risk)"),
        None => "Nothing was writing to it, so the data is safe".into(),
    };
    w.say(claim, started.at, &format!("{what}. {risk}."));
}

fn removal(w: &mut Writer, facts: &Facts) {
    let (trace, old) = (facts.trace, facts.old);
    w.listing = Listing::Pods;
    let Some(gone) = facts.handover.gone else {
        w.say("never-removed", trace.end(), &format!("The next clock needs the object of [{old}] to disappear. In this run it never does."));
        return;
    };
    let at = gone.at.time;
    let beat = match gone.actor {
        Actor::User => w.say("force-deleted", gone.at, &format!(
            "Say that at {at} you [force delete](note) {old}. Its object goes at once, even if [node-1] still writes: that can lose data."
        ))
        .note(Note::Command(format!("kubectl delete pod {old} --force --grace-period=0"))),
        Actor::PodGc if caused_by(trace, gone, What::NodeDeleted) => w.say("collected-orphan", gone.at, &format!(
            "At {at}, the object of [node-1] has been missing for long enough, so PodGC removes {old} too."
        )),
        Actor::PodGc => w.say("collected-tainted", gone.at, &format!(
            "At {at}, [node-1] is NotReady and out of service, so PodGC removes the Terminating {old}."
        )),
        _ => w.say("kubelet-finishes", gone.at, &format!(
            "[node-1] comes back, so its kubelet stops {old} and removes the object at {at}."
        )),
    };
    beat.from(trace.before(gone.at));
}

fn can_report(state: &State) -> bool {
    let is_up = state.machine(NODE_1).is_some_and(|machine| machine.condition == Condition::Up);
    is_up && state.cluster.nodes.get(NODE_1).is_some()
}

/// A new Pod on node-1 can stop the force-detach clock, so it is the last before the detach
/// that counts.
fn last_clock<'a>(trace: &'a Trace, detach: Option<&Change>) -> Option<&'a Clock> {
    trace.clocks.iter().rfind(|clock| {
        clock.wait == Wait::ForceDetach
            && clock.about.concerns(Key::Node(NODE_1))
            && clock.started <= trace.when(detach)
    })
}

fn second_clock(w: &mut Writer, facts: &Facts) {
    let (trace, gone) = (facts.trace, facts.handover.gone);
    let started = facts.handover.detach_started;
    let six = MAX_WAIT_FOR_UNMOUNT.spoken();
    w.listing = Listing::VolumeAttachments;
    let beat = match last_clock(trace, started) {
        Some(clock)
            if can_report(trace.state(clock.started))
                && clock.stopped.is_some_and(|end| can_report(trace.state(end))) =>
        {
            w.title("No need to wait six minutes");
            w.say("clock-two-moot", clock.started, &format!(
                "[The force-detach clock](Force detach) gives a kubelet {six} to unmount [the disk](disk). With node-1 back, that takes only moments."
            ))
        }
        Some(clock) if clock.deadline.is_none() => {
            w.title("Force detach is off");
            w.say("force-detach-off", trace.during(clock, 15),
            "[The force-detach clock](Force detach) would start now, but force detach is switched off. Only the taint, or the kubelet's return, can free [the disk](disk).")
        }
        Some(clock) => {
            let opening = match gone.is_some_and(|gone| gone.at.time < clock.started.time) {
                true => format!(
                    "A new Pod on node-1 keeps [the disk](disk) wanted until {}",
                    clock.started.time
                ),
                false => "At last no Pod wants [the disk](disk) on node-1".into(),
            };
            w.say("clock-two", trace.during(clock, 15), &format!(
                "{opening}, and that starts [the force-detach clock](Force detach): {six} for the kubelet to unmount it. No event tells you so."
            ))
        }
        None => {
            w.title("No six-minute clock");
            let why = match started.map(|change| change.what) {
                _ if !trace.config.attach_required => "this driver has nothing to detach",
                Some(What::DetachForcedByTaint) => "the out-of-service taint skips it",
                Some(_) => "the kubelet is there to confirm the unmount",
                None => "a Pod on node-1 still wants the disk",
            };
            let moment =
                started.map(|change| trace.before(change.at)).or(gone.map(|change| change.at));
            w.say(
                "no-clock-two",
                moment.unwrap_or(trace.end()),
                &format!("[The force-detach clock](Force detach), of {six}, never starts: {why}."),
            )
        }
    };
    let answer = match gone.zip(started).map(|(gone, started)| started.at.time - gone.at.time) {
        Some(Time::ZERO) => Some(0),
        Some(MAX_WAIT_FOR_UNMOUNT) => Some(1),
        None if gone.is_some() && trace.config.attach_required && !trace.config.force_detach => {
            Some(2)
        }
        _ => None,
    };
    beat.ask("The Pod object is gone. When does the disk start to detach?", &[
        ("At once", "node-1 last reported the disk as mounted, and removing the Pod object does not change that."),
        ("In six minutes", "That clock counts only while an unmount is unconfirmed, with force detach on and no out-of-service taint."),
        ("Never", "No Pod wants the disk on node-1 any more, so the controller does go on to take it."),
    ], answer);
}

pub fn recovery(w: &mut Writer, trace: &Trace, facts: &Facts) {
    // Where several Pods follow the old one, it is the last that ends the outage.
    let last_start = trace
        .changes
        .iter()
        .rfind(|change| change.what == What::PodRunning && change.about.uid() != Some(OLD_POD));
    if let Some(running) = last_start {
        disk(w, facts, running);
        start(w, facts, running);
    }
    w.listing = Listing::Pods;
    let restored = match outcome(trace) {
        Outcome::Runs(until) | Outcome::Drained(until) | Outcome::Interrupted { until, .. } => {
            until
        }
        Outcome::Lost(why) | Outcome::Never(why) => {
            w.title("The outage never ends");
            w.say(
                "never-runs",
                trace.end(),
                &format!("No Pod gets to use [the disk](disk) again: {why}."),
            );
            let later = trace.at(trace.end().time + Time::seconds(300));
            w.say(
                "endless-outage",
                later,
                "So [the outage](outage) has no end, and no clock is left running.",
            );
            return;
        }
    };
    if last_start.is_none() {
        w.title(NO_MOVE);
        w.say("old-pod-survives", trace.at(restored), &format!("[The disk](disk) never has to move. [{}] is in service again on node-1 at {restored}.", facts.old));
    }
    bill(w, trace, restored);
}

/// How the new Pod comes by the disk.
fn disk(w: &mut Writer, facts: &Facts, running: &Change) {
    let (trace, config) = (facts.trace, &facts.trace.config);
    let Some(attached) = facts.handover.attached.filter(|attached| attached.at < running.at) else {
        w.title(NO_MOVE);
        w.say(
            "disk-stays",
            trace.before(running.at),
            match config.attach_required {
                true => "[The disk](disk) does not have to move, as the new Pod is on node-1 too.",
                false => "[The volume](disk) needs no attach, so nothing keeps a new Pod from it.",
            },
        );
        return;
    };
    if !facts.is_shared() && node_name(running) == NODE_1 {
        w.say("disk-returns", trace.before(running.at),
            "[The disk](disk) moves to node-2, but that is silent too. So it has to come back to node-1.");
        return;
    }
    if !facts.is_shared() {
        w.say("disk-moves", attached.at, &format!(
            "Now the storage driver has work to do. It takes {} to detach [the disk](disk), and {} to attach it to node-2.",
            config.detach_takes.spoken(), config.attach_takes.spoken()
        ));
        return;
    }
    let (rule, at) = ("A ReadWriteMany [disk] need not leave node-1 first", attached.at.time);
    let text = match w.is_earlier(attached.at) {
        true => format!("Go back to {at}. {rule}, so node-2 had it attached by then."),
        false => format!("{rule}. It is attached to node-2 at {at}."),
    };
    w.title("The disk can be shared");
    w.say("disk-shared", attached.at, &text);
}

fn start(w: &mut Writer, facts: &Facts, running: &Change) {
    let state = facts.trace.state(running.at);
    let old_runs = state.machine(NODE_1).is_some_and(|machine| {
        machine.pods.iter().any(|local| local.running && local.pod.uid == OLD_POD)
    });
    let old_has_disk = !facts.trace.config.attach_required
        || state.cluster.attachments.get_in(VOLUME, NODE_1).is_some();
    let (claim, warning) = match old_runs && old_has_disk {
        true => (
            "running-beside-writer",
            format!(" {} is still writing too, which can corrupt the data.", facts.old),
        ),
        false => ("running", String::new()),
    };
    let (pod, node, at) = (pod_name(running), node_name(running), running.at.time);
    w.listing = Listing::Pods;
    w.say(
        claim,
        running.at,
        &format!(
            "[{pod}] mounts it, which opens its files, and is Running on {node} at {at}.{warning}"
        ),
    );
}

/// How long the outage was, and how little of that was work.
fn bill(w: &mut Writer, trace: &Trace, restored: Time) {
    let stretches = stretches(trace);
    let (mut total, mut work) = (Time::ZERO, Time::ZERO);
    for stretch in &stretches {
        let length = stretch.to.unwrap_or(restored) - stretch.from;
        total = total + length;
        work = work + if stretch.is_work() { length } else { Time::ZERO };
    }
    let length = match stretches.windows(2).any(|pair| pair[0].to != Some(pair[1].from)) {
        true => format!("[The outages](outage) lasted {} in all", total.spoken()),
        false => format!("[The outage](outage) lasted {}", total.spoken()),
    };
    let share = match work {
        Time::ZERO => "None of that was work on the disk".into(),
        _ => format!("Of that, [{}](work) was work, and the rest was waiting", work.spoken()),
    };
    w.say("bill", trace.at(restored), &format!("{length}. {share}."));
}

pub fn short_cut(w: &mut Writer, main: &Trace, facts: &Facts) {
    let second = run(&facts.calm.with(LOST, Loss::Power).with(TAINT_AT, Some(Time::seconds(100))));
    let (trace, old) = (&*second.trace, facts.old);
    let handover = Handover::of(trace);
    let tainted = trace.when(on_node_1(trace, What::TaintedOutOfService));
    w.show(&second, "Rewind: second run");
    w.layout(facts.layout(View::Apart, Some(w.main.trace.clone())));
    w.listing = Listing::Nodes;
    w.say("second-run", trace.at(tainted.time), &format!(
        "Start again. This time you make sure that node-1 is [powered off](node-1 machine), and at {} you tell Kubernetes so, with the [out-of-service] taint.", tainted.time
    ))
    .from(trace.at(Time::ZERO))
    .note(Note::Command(super::setup::TAINT.into()));

    w.listing = Listing::Pods;
    match handover.terminating.zip(handover.gone) {
        Some((marked, gone)) => {
            let eviction = match marked.at.time {
                _ if caused_by(trace, marked, What::TaintedOutOfService) => {
                    format!("That evicts {old} at once")
                }
                at if at <= tainted.time => format!("{old} is Terminating already"),
                at => format!("{old} tolerates that taint, so it is evicted only at {at}"),
            };
            let detach = handover
                .detach_started
                .map_or("", |_| ", and [the disk](disk) detaches with [no timer](Force detach)");
            w.say(
                "short-cut",
                trace.at(gone.at.time),
                &format!(
                    "{eviction}. The Pod collector, [PodGC], removes it at {}{detach}.",
                    gone.at.time
                ),
            )
        }
        None => w.say(
            "short-cut-tolerated",
            trace.end(),
            &format!("But [{old}] tolerates that taint, and nothing else evicts it."),
        ),
    };

    let end = restored_at(trace).map_or(trace.end(), |at| trace.at(at));
    comparison(w, end, outcome(trace), outcome(main));
    w.say("only-when-off", end,
        "The taint is your word that [the machine is off](node-1 machine). On a Node that is only cut off, it can take the disk from a live writer.")
        .note(Note::Remark(Tone::Bad, "Confirm that the machine is off. Only then, taint it.".into()));
}

fn comparison(w: &mut Writer, end: Moment, second: Outcome, first: Outcome) {
    let now = match second.time_down() {
        Ok(now) => now,
        Err(why) => {
            w.title("The short cut fails");
            w.say("short-cut-fails", end, &format!("Here [the outage](outage) never ends: {why}."));
            return;
        }
    };
    let before = match first {
        Outcome::Runs(before) | Outcome::Drained(before) => {
            format!("against {before} in the first run")
        }
        Outcome::Interrupted { down, .. } => format!("against {down} of outage in the first run"),
        Outcome::Lost(_) | Outcome::Never(_) => "where the first run stays down".into(),
    };
    let moral = if first.time_down().is_ok_and(|before| before <= now) {
        w.title("The short cut gains nothing");
        "At these settings, the first run was at least as quick"
    } else {
        "StatefulSets gain most, as they can't make a successor until the old Pod is gone"
    };
    w.say("comparison", end, &format!("Running after [{now}](outage), {before}. {moral}."));
}
