//! Steps 1 to 4: from the last heartbeat to the wait that no clock ends.

use model::cluster::{OUT_OF_SERVICE, Time};
use model::sim::{Actor, Change, Clock, Condition, HEARTBEAT, Key, Moment, Trace, Wait, What};
use report::Listing;
use scene::{Layout, Note, Tone, View};

use super::STORY;
use super::facts::{Facts, caused_by, on_node_1, run};
use super::setup::{FAIL, Failure, LOST, Loss, TAINT_AT, TOLERATES_TAINT, WORKLOAD};
use crate::Writer;
use crate::settings::{ATTACH_REQUIRED, ATTACH_TAKES};
use crate::web_app::{
    self, ACCESS, Access, HOME_ZONE, Handover, NODE_1, NODE_2, OLD_POD, PREFER, VOLUME, node_name,
    pod_name,
};

const IF_NOBODY_ACTS: &str = "If nobody acts";
const AN_HOUR: Time = Time::seconds(3600);

fn not_ready(trace: &Trace) -> Moment {
    trace.when(on_node_1(trace, What::NodeNotReady))
}

/// The picture without the clocks, for before the story has told of them.
fn untimed(facts: &Facts, view: View) -> Layout {
    Layout { untimed: true, ..facts.layout(view, None) }
}

/// The symptom, as its owner first sees it. A run that does not have it starts at the beginning.
fn the_puzzle(w: &mut Writer, trace: &Trace, facts: &Facts) -> bool {
    let Some(refused) = trace.any(What::MultiAttach) else { return false };
    let moment = trace.at(refused.at.time + Time::seconds(60));
    let state = trace.state(moment);
    let is_silent = state.machine(NODE_1).is_some_and(|it| it.condition != Condition::Up);
    let is_held = state.cluster.attachments.get_in(VOLUME, NODE_1).is_some_and(|it| !it.detaching);
    let new = state.cluster.pods.iter().find(|pod| pod.is_active() && pod.is_on(NODE_2));
    let Some(new) = new.filter(|_| is_silent && is_held) else {
        return false;
    };
    w.layout(untimed(facts, View::Doubt));
    w.say("puzzle", moment, &format!(
        "node-1 fell silent {} ago, and [{}] still can't take over. [The disk](disk) that it needs will not leave the failed Node.",
        moment.time.spoken(), new.name
    ))
    .from(trace.when(trace.first(&[What::PodCreated], Key::Pod(new.uid))));
    true
}

pub fn silence(w: &mut Writer, trace: &Trace, facts: &Facts) {
    let old = facts.old;
    let opening = if the_puzzle(w, trace, facts) { "Go back: " } else { "" };
    w.layout(untimed(facts, View::Doubt));
    w.say("healthy", trace.at(Time::seconds(-1)), &format!(
        "{opening}[{old}] runs on node-1 and writes to [its disk](disk). Every {}, a [heartbeat](node-1 heartbeat) tells the control plane that the machine is alive.",
        HEARTBEAT.spoken()
    ));
    w.listing = Listing::Nodes;
    w.layout(facts.layout(View::Doubt, None));
    let grace = format!("[{} of grace](Node grace)", trace.config.version.node_grace.spoken());
    let end =
        trace.first(&[What::NodeNotReady, What::NodeBack, What::NodeDeleted], Key::Node(NODE_1));
    let (moment, at) = end.map_or((trace.end(), Time::ZERO), |end| (end.at, end.at.time));
    let (claim, rest) = match end.map(|end| end.what) {
        Some(What::NodeBack) => (
            "back-in-grace",
            format!(
                "But node-1 is back at {at}, before the check that follows its {grace}, so it stays Ready."
            ),
        ),
        Some(What::NodeDeleted) => (
            "deleted-in-grace",
            format!(
                "You delete the Node object at {at}, before the check that follows its {grace}."
            ),
        ),
        _ => (
            "not-ready",
            format!(
                "After {grace}, the next check marks node-1 [NotReady](node-1 status), at {at}."
            ),
        ),
    };
    w.say(claim, moment, &format!("The [heartbeats](node-1 heartbeat) stop. {rest}")).ask(
        "node-1's heartbeats are about to stop. How soon does it read NotReady?",
        &[
            (
                "At once",
                "A few missed heartbeats prove little, so the control plane waits for more.",
            ),
            ("Within a minute", ""),
            ("In five minutes", "There is such a clock, but it starts later, and is for the Pod."),
        ],
        (claim == "not-ready").then_some(1),
    );

    w.layout(facts.layout(View::Apart, None));
    let dead = run(&facts.calm.with(LOST, Loss::Power));
    w.show(&dead, "One possibility");
    w.say(
        "maybe-dead",
        not_ready(&dead.trace),
        "Perhaps [the machine](node-1 machine) has lost power, and nothing on it is running.",
    );
    let cut = run(&facts.calm.with(LOST, Loss::Network));
    w.show(&cut, "The other possibility");
    w.say("maybe-alive", not_ready(&cut.trace), &format!(
        "Or [only its network](node-1 heartbeat) is gone, and [{old}] is still writing. Look at the control plane: it sees no difference."
    ));
}

pub fn doubt(w: &mut Writer, main: &Trace, facts: &Facts) {
    let (idle, old) = (&facts.idle.trace, facts.old);
    let moment = not_ready(idle);
    let acted = main.changes.iter().any(|change| {
        change.actor == Actor::User
            && change.at.time >= Time::ZERO
            && change.at.time <= moment.time
            && !What::FAILURES.contains(&change.what)
    });
    let undisturbed =
        |w: &mut Writer| if acted { w.show(&facts.idle, IF_NOBODY_ACTS) } else { w.show_main() };
    undisturbed(w);
    w.listing = Listing::VolumeAttachments;
    w.layout(facts.layout(View::Doubt, None));
    let held =
        idle.state(moment).cluster.attachments.get_in(VOLUME, NODE_1).is_some_and(|a| !a.detaching);
    if !held {
        w.title("Doubt, but no disk to hold");
    }
    match held {
        true => w.say("disk-held", moment,
            "[The disk](disk) stays attached to node-1. No other Pod has asked for it yet: what holds it is doubt, not competition."),
        false => w.say("disk-unheld", moment,
            "This driver attaches nothing, so nothing ties [the volume](disk) to node-1. A disk that is attached would stay there."),
    }
    ;

    let hasty = facts
        .calm
        .with(LOST, Loss::Network)
        .with(TAINT_AT, Some(Time::seconds(60)))
        .with(TOLERATES_TAINT, false)
        .with(FAIL, Failure::Node)
        .with(ATTACH_REQUIRED, true);
    w.layout(Layout { zones: false, ..untimed(facts, View::Apart) });
    let torn = run(&hasty.with(ACCESS, Access::ReadWriteOnce));
    let started = torn.trace.when(Handover::of(&torn.trace).detach_started);
    w.show(&torn, "If the disk is taken");
    w.say("torn-away", started, &format!(
        "Suppose that [the disk](disk) were pulled away while [{old}] still writes. Its last writes would be cut off half done."
    ))
    .from(torn.trace.before(started));

    // Only a Deployment starts a second Pod beside the first, and only a quick attach is in time.
    let shared = hasty
        .with(ACCESS, Access::ReadWriteMany)
        .with(ATTACH_TAKES, STORY.defaults().get(ATTACH_TAKES));
    let shared = run(&shared.with(WORKLOAD, web_app::ROLLING).with(PREFER, NODE_2));
    let handover = Handover::of(&shared.trace);
    w.show(&shared, "If the disk is shared");
    w.say("two-writers", shared.trace.when(handover.running), &format!(
        "Or suppose that node-2 were given [the disk](disk) too. [{}] would write over the old Pod's work, and neither would know.",
        handover.running.map_or(old, pod_name)
    ))
    .from(shared.trace.when(handover.scheduled));

    undisturbed(w);
    w.layout(facts.layout(View::Doubt, None));
    w.say("waiting-is-safe", moment,
        "Either can corrupt the data, and while [node-1](node-1 machine) is silent, nobody can rule that out. So Kubernetes waits.");
}

pub fn toleration(w: &mut Writer, trace: &Trace, facts: &Facts) {
    let old = facts.old;
    let terminating = facts.handover.terminating;
    let clock = trace.clock(Wait::Toleration, Key::Pod(OLD_POD));
    w.listing = Listing::Pods;
    w.layout(facts.layout(View::Apart, None));
    let beat = match clock.and_then(|clock| Some((clock, clock.deadline? - clock.started.time))) {
        Some((clock, length)) => w.say("toleration-starts", facts.first(What::NodeDeleted).map_or(trace.during(clock, 10), |_| clock.started), &format!(
            "node-1 is marked [unreachable], with a taint that drives Pods away. But {old} has [a toleration](Toleration), and may stay for {}.",
            length.spoken()
        )),
        None => {
            let (moment, why) = no_toleration(facts);
            w.say("no-toleration", moment, &format!("The [toleration clock](Toleration) never starts: {why}."))
        }
    };
    // From here on the picture shows which of the two possibilities this run has.
    let truth = match trace.state(beat.shot.moment).machine(NODE_1).map(|it| it.condition) {
        Some(Condition::CutOff) => Some("In this run, node-1 is only cut off"),
        Some(Condition::PoweredOff) => Some("In this run, node-1 is powered off"),
        _ => None,
    };
    beat.note(truth.map_or(Note::None, |words| Note::Remark(Tone::Soft, words.into())));
    let Some(terminating) = terminating else {
        w.title("The Pod is not evicted");
        match clock.and_then(|clock| clock.stopped) {
            Some(stopped) => w.say("eviction-cancelled", stopped, &format!(
                "node-1 is back in time. Its taint comes off at {}, [the clock](Toleration) stops, and [{old}] is not evicted.", stopped.time
            )),
            None => w.say("never-evicted", trace.end(), &format!("Nothing marks [{old}] for deletion, so no replacement is made.")),
        };
        return;
    };
    let at = terminating.at.time;
    let (title, claim, text) = match terminating.actor {
        Actor::User if facts.was_healthy_when_removed() => (
            Some("You force delete a healthy Pod"),
            "forced-healthy",
            format!(
                "[node-1] is back and {old} is healthy, but at {at} you force delete it all the same."
            ),
        ),
        Actor::User => (
            Some("You force delete the Pod"),
            "forced-first",
            format!(
                "At {at}, you force delete {old} from [node-1], without waiting for an eviction."
            ),
        ),
        Actor::PodGc => (
            Some("PodGC removes the Pod"),
            "collected-first",
            format!(
                "At {at}, PodGC removes {old} without an eviction, because the object of [node-1] is gone."
            ),
        ),
        _ if caused_by(trace, terminating, What::TaintedOutOfService) => (
            Some("Your taint evicts the Pod"),
            "tainted-first",
            format!("At {at}, your [out-of-service] taint evicts [{old}] at once."),
        ),
        _ => (
            None,
            "evicted",
            format!(
                "At {at} [it runs out](Toleration), and [{old}] is evicted. It stays Terminating until the Node's agent, its kubelet, confirms that it has stopped."
            ),
        ),
    };
    if let Some(title) = title {
        w.title(title);
    }
    let unconfirmed = trace.clock(Wait::Confirmation, Key::Pod(OLD_POD));
    let beat = w.say(
        claim,
        unconfirmed
            .map(|clock| clock.started)
            .filter(|start| start.time == at)
            .unwrap_or(terminating.at),
        &text,
    );
    if terminating.actor == Actor::TaintEviction
        && stalled(trace).is_some()
        && trace.config.attach_required
    {
        // Asked here, since from the eviction on the picture shows that no timer runs.
        let answer = Handover::of(&facts.idle.trace).detach_started.map_or(2, |_| 1);
        beat.ask(&format!("{old} is about to be evicted. If nobody acts, when is its disk detached?"), &[
            ("After the Pod's 30 s of grace", "That is how long a kubelet gives the containers. With no kubelet, its end changes nothing."),
            ("After six minutes", "There is such a clock, but it runs only for a disk that no Pod wants, and this Pod still reads as running."),
            ("Never", "A clock does run out in this cluster."),
        ], Some(answer));
    }
    replacement(w, facts, terminating);
}

fn no_toleration(facts: &Facts) -> (Moment, String) {
    let (tainted, old) = (facts.first(What::TaintedUnreachable), facts.old);
    let marked = facts
        .handover
        .terminating
        .filter(|marked| tainted.is_none_or(|taint| marked.at.time <= taint.at.time));
    let escape = facts.trace.first(&[What::NodeBack, What::NodeDeleted], Key::Node(NODE_1));
    match (tainted, marked, escape) {
        (None, ..)
            if facts.calm.get(FAIL) == Failure::Cluster
                && facts.first(What::NodeNotReady).is_some() =>
        {
            (
                not_ready(facts.trace),
                "with every Node down, Kubernetes suspects itself and holds back the taint".into(),
            )
        }
        (_, Some(marked), _) if escape.is_none_or(|escape| marked.at < escape.at) => {
            (facts.trace.before(marked.at), format!("{old} is deleted first"))
        }
        (Some(taint), ..) => (taint.at, format!("{old} tolerates the unreachable taint for ever")),
        (None, _, escape) => {
            (facts.trace.when(escape), "node-1 never gets the unreachable taint".into())
        }
    }
}

fn replacement(w: &mut Writer, facts: &Facts, terminating: &Change) {
    let (trace, now) = (facts.trace, terminating.at.time);
    let Some(created) = facts.handover.created.filter(|created| created.at.time == now) else {
        w.say("name-is-taken", trace.at(now), &format!(
            "A StatefulSet reuses the name [{}], so it can't make a replacement while this object exists. There is no second Pod, and no warning.",
            facts.old
        ));
        return;
    };
    let new = pod_name(created);
    let scheduled = facts.handover.scheduled.filter(|scheduled| scheduled.at.time == now);
    let maker = match facts.is_stateful {
        true => "With the name free, the StatefulSet creates a new",
        false => "The Deployment is now one Pod short, so it gets a new one,",
    };
    let is_silent = |node| {
        trace
            .state(trace.at(now))
            .machine(node)
            .is_some_and(|machine| machine.condition != Condition::Up)
    };
    let fate = match scheduled.map(node_name) {
        Some(node) if is_silent(node) => {
            format!("The scheduler binds it to {node}, which still reads Ready")
        }
        Some(node) => format!("The scheduler binds it to {node}"),
        None => format!("It is tied to {HOME_ZONE}, where no Node can take it"),
    };
    w.say(
        "replacement",
        scheduled.map_or(trace.at(now), |change| change.at),
        &format!("{maker} [{new}]. {fate}."),
    );
    if trace.any(What::MultiAttach).is_some_and(|change| change.at.time == now) {
        w.listing = Listing::Events;
        w.say("multi-attach", trace.at(now), &format!(
            "[{new}] sits in {} with [this warning](note). It sounds like a fight over the disk, but the new Pod has never touched it.",
            created.about.uid().and_then(|uid| trace.state(trace.at(now)).cluster.pod(uid)).map_or("", |pod| pod.status())
        ))
        .note(Note::Event("FailedAttachVolume"));
    }
}

/// The old Pod's wait for its kubelet, unless PodGC is coming to end it.
fn stalled(trace: &Trace) -> Option<&Clock> {
    trace.clock(Wait::Confirmation, Key::Pod(OLD_POD)).filter(|clock| {
        let settled = trace.at(clock.started.time);
        let node = trace.state(settled).cluster.nodes.get(NODE_1);
        clock.runs_at(settled) && node.is_some_and(|node| !node.has_taint(OUT_OF_SERVICE))
    })
}

pub fn stall(w: &mut Writer, trace: &Trace, facts: &Facts) {
    let (old, stall) = (facts.old, stalled(trace));
    w.listing = Listing::Pods;
    if stall.is_none() {
        w.title(if facts.handover.gone.is_some() {
            "Not stuck Terminating"
        } else {
            "No Pod is Terminating"
        });
    }
    match (stall, facts.handover.gone) {
        (Some(clock), _) => w.say("deadlock", trace.during(clock, 15), &format!(
            "[{old}] is Terminating, but the last word from node-1 was that it runs. So {}.",
            match trace.config.attach_required {
                true => "the control plane counts [the disk](disk) as in use, and asks for no detach",
                false => "its object stays, waiting for a kubelet that does not answer",
            }
        )),
        (None, Some(gone)) => w.say("no-deadlock", trace.at(gone.at.time), &format!(
            "This run escapes [the wait with no timer](Terminating): the object of {old} is gone at {}.", gone.at.time
        )),
        (None, None) => w.say("never-terminating", trace.end(), &format!(
            "This run has no [Terminating] Pod to wait for, as [{old}] is never marked for deletion."
        )),
    };

    let idle = Handover::of(&facts.idle.trace);
    w.show(&facts.idle, IF_NOBODY_ACTS);
    let end = facts.idle.trace.at(facts.idle.trace.end().time + AN_HOUR);
    match idle.terminating {
        Some(marked) => w.say("no-deadline", end, &format!(
            "[That wait](Terminating) has no deadline. If nobody acts, [{old}] is still Terminating an hour later, and will be until node-1 returns."
        ))
        .from(stall.map_or(facts.idle.trace.at(marked.at.time), |clock| facts.idle.trace.at(trace.during(clock, 15).time))),
        None => w.say("no-clock-at-all", end, &format!(
            "If nobody acts, no clock runs at all: [{old}] is still bound to the silent Node an hour later."
        )),
    };
}
