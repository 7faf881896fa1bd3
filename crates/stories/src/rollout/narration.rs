//! Every sentence is chosen and filled in from the trace.

use model::cluster::{Time, Version};
use model::sim::{Trace, What};
use report::Listing;
use scene::{Card, Count, Lanes, Layout, Note, Tone};

use super::setup::{self, FULL_NODES, MAX_UNAVAILABLE, STRATEGY, Update};
use crate::settings::{ATTACH_REQUIRED, KUBERNETES};
use crate::web_app::{ACCESS, Access, Handover, NODE_1, NODE_2, PREFER, WORKLOAD, node_name};
use crate::{Run, Settings, Writer};

fn layout(card: Card, lanes: Lanes) -> Layout {
    Layout { card, follows: Some(WORKLOAD.into()), lanes, ..Layout::default() }
}

/// The case that hangs, with the reader's release and timings. Every side run starts from it.
fn plain(settings: &Settings) -> Settings {
    settings
        .with(STRATEGY, Update::Rolling)
        .with(MAX_UNAVAILABLE, 0)
        .with(PREFER, NODE_2)
        .with(ACCESS, Access::ReadWriteOnce)
        .with(ATTACH_REQUIRED, true)
        .with(FULL_NODES, false)
}

fn run(settings: &Settings) -> Run {
    Run::of(setup::scenario(settings))
}

pub fn write(w: &mut Writer, settings: &Settings) {
    w.layout(layout(Card::Pods, Lanes::Pods));
    w.steps(
        settings,
        [one_node, new_pod_first, placement, deadlock, no_end, stop_first, full_nodes],
    );
    remarks(w, settings);
}

fn remarks(w: &mut Writer, settings: &Settings) {
    if settings.get(STRATEGY) == Update::Recreate && settings.get(MAX_UNAVAILABLE) > 0 {
        w.remark(MAX_UNAVAILABLE.setting, "Only a rolling update uses this.");
    }
    let trace = w.main.trace.clone();
    let node = Handover::of(&trace).scheduled.map_or("", node_name);
    if node != settings.get(PREFER) {
        w.remark(PREFER.setting, &format!("Only {node} has a slot for the new Pod."));
    }
}

fn one_node(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let (claim, rule) = match (settings.get(ACCESS), trace.config.attach_required) {
        (_, false) => ("unattached", "Its driver attaches nothing, so no Node has it to itself"),
        (Access::ReadWriteMany, _) => {
            ("many-nodes", "It is ReadWriteMany, so any number of Nodes may have it attached")
        }
        _ => ("one-node", "It is ReadWriteOnce, so only one Node may have it attached"),
    };
    w.say(
        claim,
        trace.at(Time::seconds(-1)),
        &format!("A Deployment runs one Pod, [web-a], with [one disk](disk). {rule}."),
    );
    let shared = run(&plain(settings).with(PREFER, NODE_1));
    w.show(&shared, "On one Node");
    w.say("pods-share", shared.trace.when(Handover::of(&shared.trace).running),
        "ReadWriteOnce limits Nodes, not Pods. On one Node, [web-a] and [web-b] can both write to [the disk](disk), and corrupt it.");
}

fn new_pod_first(w: &mut Writer, trace: &Trace, settings: &Settings) {
    w.say(
        "template-changed",
        trace.when(trace.any(What::TemplateChanged)),
        "You [roll out](note) a new version. Both Nodes are healthy, so this should take seconds.",
    )
    .note(Note::Command(super::setup::SET_IMAGE.into()));
    let (claim, text) = match (settings.get(STRATEGY), settings.get(MAX_UNAVAILABLE)) {
        (Update::Recreate, _) => (
            "old-first",
            "With the Recreate strategy, web-a is stopped first. Only when it is gone is [web-b] created.",
        ),
        (_, 0) => (
            "new-first",
            "A rolling update starts [web-b] first. It keeps [web-a] until the new Pod is ready, so that there is no gap.",
        ),
        _ => (
            "both-at-once",
            "A rolling update starts [web-b] first. With one Pod allowed to be unavailable, [web-a] need not wait for it.",
        ),
    };
    if settings.get(STRATEGY) == Update::Recreate {
        w.title("The old Pod goes first");
    }
    w.say(claim, trace.when(Handover::of(trace).created), text);
}

fn placement(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let handover = Handover::of(trace);
    let node = handover.scheduled.map_or("", node_name);
    w.say("disk-ignored", trace.when(handover.created),
        "The scheduler looks for a Node for [web-b]. None of its rules sends a Pod to the Node where [its disk](disk) is attached.")
        .ask("web-b needs the disk that is on node-1. Does the scheduler have to send it there?", &[
            ("Yes, it follows the disk", "The scheduler checks a volume's zone and counts slots. It does not look at where a disk is attached."),
            ("No, any Node will do", ""),
        ], (node == NODE_2 && trace.config.attach_required).then_some(1));
    let (claim, reason) = match settings.get(FULL_NODES) {
        true => ("only-slot", "With every slot taken, that is the only Node that can have it"),
        false => ("picked", "Between equal Nodes that is a coin toss, so each day may differ"),
    };
    w.say(
        claim,
        trace.when(handover.scheduled),
        &format!("It picks [{node}] for [web-b]. {reason}."),
    );
}

fn deadlock(w: &mut Writer, trace: &Trace, _: &Settings) {
    let handover = Handover::of(trace);
    w.listing = Listing::Events;
    match trace.any(What::MultiAttach) {
        Some(refused) => w.say("multi-attach", refused.at,
            "[The disk](disk) can't be attached to a second Node. So [web-b] waits in ContainerCreating, with [this warning](note).")
            .note(Note::Event("FailedAttachVolume")),
        None => w.say("no-conflict", trace.at(trace.when(handover.scheduled).time),
            "No other Pod keeps [the disk](disk) from [web-b] here, so there is no Multi-Attach warning."),
    };
    w.listing = Listing::Pods;
    if handover.running.is_some() {
        w.title("No deadlock this time");
    }
    match handover.running {
        Some(running) => w.say("no-deadlock", trace.at(running.at.time), &format!("Nothing waits in a circle, and [web-b] is running at {}.", running.at.time)),
        None => w.say("deadlock", trace.at(Time::seconds(60)),
            "[web-b] can't start until [web-a] lets go of the disk. And web-a will not be stopped until web-b has started.")
            .note(Note::Remark(Tone::Wait, "Each Pod waits for the other".into())),
    };
}

fn no_end(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let running = Handover::of(trace).running;
    if running.is_some() {
        w.title("It ends by itself");
    }
    let exceeded = trace.any(What::ProgressDeadlineExceeded);
    match exceeded {
        Some(exceeded) => w.say("deadline-passes", exceeded.at, &format!(
            "At {} the [progress deadline](Deadline) passes. The Deployment reports `ProgressDeadlineExceeded`, and does nothing else.", exceeded.at.time
        )),
        None => w.say("in-time", trace.end(),
            "This rollout ends before its [progress deadline](Deadline). One that hangs gets `ProgressDeadlineExceeded` after ten minutes, and nothing more."),
    }
    .ask("The progress deadline is ten minutes. What happens when it passes?", &[
        ("The update is rolled back", "Kubernetes never rolls a Deployment back by itself. Some tools on top of it do."),
        ("The old Pod is stopped", "The strategy still allows no gap, so the old Pod stays."),
        ("Only a status changes", ""),
    ], exceeded.filter(|_| running.is_none()).map(|_| 2));

    let other = run(&plain(settings).with(PREFER, if running.is_none() { NODE_1 } else { NODE_2 }));
    let handover = Handover::of(&other.trace);
    w.show(&other, "Another day");
    match handover.running {
        Some(running) => w.say("lucky", other.trace.end(), &format!(
            "Had [web-b] landed on node-1, it would have been running at {}. That is why this hang seems to come at random.", running.at.time
        )),
        None => w.say("unlucky", other.trace.at(Time::seconds(60)),
            "With the default strategy, a ReadWriteOnce disk and [web-b] on node-2, it hangs for good. That is why this seems to come at random."),
    }
    .from(other.trace.when(handover.created));
}

fn stop_first(w: &mut Writer, _: &Trace, settings: &Settings) {
    let recreate = run(&plain(settings).with(STRATEGY, Update::Recreate));
    let (trace, handover) = (&*recreate.trace, Handover::of(&recreate.trace));
    w.show(&recreate, "With Recreate");
    w.layout(layout(Card::Pods, Lanes::Outage { beside: None }));
    w.say("recreate-stops", trace.when(handover.terminating),
        "The cure is to let go first. With `strategy: Recreate`, [web-a] is stopped before any new Pod is made.")
        .from(trace.at(Time::seconds(-1)));
    let running = trace.at(trace.when(handover.running).time);
    w.say(
        "recreate-moves",
        running,
        &format!(
            "[The disk](disk) detaches and attaches, and [web-b] is running on node-2 at {}.",
            running.time
        ),
    );
    let lenient = run(&plain(settings).with(MAX_UNAVAILABLE, 1));
    w.say("price", running, &format!(
        "The price is [that outage](outage), at every update. A rolling update with `maxUnavailable: 1` also works, and takes {}.",
        lenient.trace.when(Handover::of(&lenient.trace).running).time.spoken()
    ));
}

fn full_nodes(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let full = plain(settings).with(STRATEGY, Update::Recreate).with(FULL_NODES, true);
    // The reader's release if it behaves this way, and otherwise the first that does.
    let run_where = |attachments_count| {
        let mut versions = std::iter::once(trace.config.version).chain(Version::ALL);
        let version = versions.find(|version| version.attachments_count == attachments_count);
        run(&full.with(KUBERNETES, version.unwrap_or(Version::DEFAULT)))
    };
    let (new, old) = (run_where(true), run_where(false));
    w.layout(layout(Card::Slots(Count::Held), Lanes::None));
    w.show(&new, "Full Nodes");
    let handover = Handover::of(&new.trace);
    w.say("all-slots-taken", new.trace.when(handover.terminating),
        "Now use Recreate with [every disk slot](slots) taken. [web-a] is stopping, and web-b will need a slot for the same disk.")
        .from(new.trace.at(Time::seconds(-1)));
    w.listing = Listing::Events;
    let refused = new.trace.any(What::PodUnschedulable);
    w.say("own-leftover", new.trace.when(refused), &format!(
        "From v1.32, [the old Pod's disk](leftover) holds its slot until it is off. So [web-b] is Pending until {}, and runs at {}.",
        new.trace.when(handover.scheduled).time, new.trace.when(handover.running).time
    ))
    .ask("Once web-a is gone, can web-b have its slot at once?", &[
        ("Yes, it is the same disk", "The filter counts the leftover attachment, and then counts the Pod's own volume again as new."),
        ("No, it has to wait", ""),
    ], refused.map(|_| 1));
    w.listing = Listing::Pods;
    let handover = Handover::of(&old.trace);
    w.show(&old, "Before v1.32");
    w.say("bound-when-full", old.trace.when(handover.scheduled), &format!(
        "Before v1.32, [web-b] was bound at {}, to a Node with [no slot free](slots). A Pod that wanted another disk could then fail to attach it.",
        old.trace.when(handover.scheduled).time
    ))
    .from(old.trace.when(handover.created));
}
