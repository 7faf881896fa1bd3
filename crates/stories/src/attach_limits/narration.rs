//! Steps 1 to 6. Every sentence is chosen and filled in from the trace.

use model::cluster::{CPU, MEMORY, Time};
use model::phrases::plural;
use model::sim::{Key, Moment, Trace, Wait, What};
use report::{Listing, percent, slots};
use scene::{Card, Count, Layout, Note, Tone, Verdicts};

use super::setup::{
    self, CEILING, CLAIMS, DELETE_AT, LOAD, MAX_LOAD, NEW_CEILING, REREGISTER_AT, Turns,
};
use super::{POD, STORY, levers};
use crate::web_app::{node_name, pod_name};
use crate::{Settings, Writer};

pub fn layout(count: Count, verdicts: Verdicts) -> Layout {
    let (card, follows) = (Card::Slots(count), Some(POD.into()));
    Layout { card, follows, scheduler: true, verdicts, ..Layout::default() }
}

pub fn write(w: &mut Writer, settings: &Settings) {
    w.steps(
        settings,
        [the_ceiling, the_load, one_more_pod, the_count, the_symptom, the_detach, levers::write],
    );
    remarks(w, settings);
}

fn remarks(w: &mut Writer, settings: &Settings) {
    let (asked, load) = (settings.get(LOAD), setup::load(settings));
    // The most that can be asked for stands for "full".
    if load < asked && asked < MAX_LOAD {
        w.remark(LOAD.setting, &format!("The Nodes have slots for only {load}."));
    }
    let changes = w.main.trace.changes.iter();
    let deleted = changes.filter(|change| change.what == What::PodTerminating).count();
    if deleted < settings.get(DELETE_AT).len() {
        let pods = if deleted == 0 {
            "no Pod".into()
        } else {
            format!("only {}", plural(deleted as u32, "Pod"))
        };
        w.remark(DELETE_AT.setting, &format!("The last Node has {pods} to delete."));
    }
    if settings.get(REREGISTER_AT).is_none()
        && settings.get(NEW_CEILING) != STORY.defaults().get(NEW_CEILING)
    {
        w.remark(NEW_CEILING.setting, "This does nothing until the change is given a time.");
    }
}

/// The most that the Pods of any Node request of a resource, in percent.
fn busiest(trace: &Trace, moment: Moment, resource: &str) -> i64 {
    let cluster = &trace.state(moment).cluster;
    cluster.nodes.iter().map(|node| percent(cluster, node, resource)).max().unwrap_or(0)
}

/// The symptom, as its owner first sees it.
fn the_puzzle(w: &mut Writer, trace: &Trace) {
    let turns = Turns::of(trace);
    let moment = trace.when(turns.refused.or(turns.bound));
    w.layout(Layout { card: Card::Gauges, scheduler: false, ..layout(Count::Held, Verdicts::All) });
    match turns.refused {
        Some(_) => w.say("puzzle", moment, &format!(
            "[{POD}] is stuck in Pending, though the busiest Node has [{}% of its CPU](gauges) to spare. Something else has run out.",
            100 - busiest(trace, moment, CPU)
        )),
        None => w.say("no-puzzle", moment, &format!(
            "[{POD}] finds a Node at once here. But a Pod can be stuck in Pending beside [idle Nodes](gauges), when something else runs out."
        )),
    }
    .from(trace.at(Time::seconds(-1)));
}

fn the_ceiling(w: &mut Writer, trace: &Trace, settings: &Settings) {
    the_puzzle(w, trace);
    let ceiling = settings.get(CEILING);
    let early =
        |what| trace.changes.iter().filter(move |it| it.what == what && it.at.time < Time::ZERO);
    let mut moment = trace.at(trace.when(early(What::CsiNodeWritten).next()).time);
    w.listing = Listing::Nodes;
    w.layout(Layout { scheduler: false, ..layout(Count::OnMachine, Verdicts::Hidden) });
    w.say("sockets", moment, &format!(
        "Go back to when the Nodes were new. A machine has only so many sockets for disks, called [slots]: here, {ceiling}."
    ));
    if let Some(first) = early(What::PodRunning).next().filter(|_| trace.config.attach_required) {
        moment = trace.at(first.at.time);
        w.say("disk-plugs-in", moment,
            "A Pod that keeps data needs [a disk](volumes). That is attached to its machine: plugged into a slot, which no other disk can then use.");
    }
    w.layout(layout(Count::Reported, Verdicts::Hidden));
    w.say("ceiling-reported", moment, &format!(
        "The scheduler, which picks each Pod's Node, can't see the slots. Each Node's storage driver reports [their number](ceiling), {ceiling}: its ceiling."
    ));
}

fn the_load(w: &mut Writer, trace: &Trace, _: &Settings) {
    let loaded = trace.at(Time::seconds(-2));
    let sums = slots(trace, loaded, None);
    let held: u32 = sums.iter().map(|(_, sum)| sum.held()).sum();
    let all: u32 = sums.iter().filter_map(|(_, sum)| sum.limit).sum();
    w.listing = Listing::Pods;
    w.layout(layout(Count::Held, Verdicts::Hidden));
    let starts: Vec<_> =
        trace.changes.iter().filter(|c| c.what == What::PodRunning && c.at < loaded).collect();
    match starts.get(starts.len().saturating_sub(1) / 2) {
        Some(halfway) => w.say("pods-arrive", trace.at(halfway.at.time),
            "The scheduler places Pods as they arrive. [Each disk](volumes) that they use takes one slot on its Node."),
        None => w.say("no-load", loaded, "Every disk that a Pod uses would take one of these [slots]. So far there are no Pods."),
    };
    w.listing = Listing::Nodes;
    if held < all {
        w.title(if held == 0 { "Every slot is free" } else { "Some slots are taken" });
        w.say("room-left", loaded, &format!(
            "Now [{held} of {all} slots](slots) are held. Nothing would warn you if they all were: being full is not a fault."
        ));
        return;
    }
    let warned = trace.events.iter().any(|event| event.warning && event.at <= loaded);
    w.say("all-full", loaded, &format!(
        "Now [every slot](slots) is held, {held} of {all}. Being full is not a fault, so every Node is Ready and nothing warns you."
    ))
    .ask("Every slot is about to be taken. What will Kubernetes report?", &[
        ("A Warning event", "Events tell of things that fail, and a full Node has failed at nothing."),
        ("DiskPressure on the Nodes", "DiskPressure is about space on the Node's own disk, not about attached volumes."),
        ("Nothing", "There is a Warning in this run."),
    ], Some(if warned { 0 } else { 2 }));
}

fn one_more_pod(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let Some(created) = trace.any(What::PodCreated) else { return };
    let claims = settings.get(CLAIMS);
    let is_first = setup::load(settings) == 0;
    if is_first {
        w.title("The first Pod");
    }
    w.listing = Listing::Pods;
    w.say(
        "pod-created",
        created.at,
        &format!(
            "Here comes {}, [{POD}], with {}. It has no Node yet, so it is Pending.",
            if is_first { "a Pod" } else { "one more Pod" },
            match claims {
                0 => "no disk at all".into(),
                1 => "a claim, which is a request for a disk".into(),
                _ => format!("{claims} claims, each a request for a disk"),
            }
        ),
    );
    w.say("filter-then-score", created.at,
        "The [scheduler] works in two rounds. It filters out the Nodes that can't take the Pod, then scores the rest.");
    let (claim, ending) = match claims {
        0 => ("filter-skips", "It checks only Pods that ask for a disk, so it skips web-0"),
        _ => ("filter-applies", "A Node passes only if it has a free slot for each new disk"),
    };
    w.say(
        claim,
        created.at,
        &format!("[One filter](filter), named `NodeVolumeLimits`, counts slots. {ending}."),
    );
}

fn the_count(w: &mut Writer, trace: &Trace, _: &Settings) {
    let Some(created) = trace.any(What::PodCreated) else { return };
    let sums = slots(trace, created.at, created.about.pod.as_deref());
    let Some((node, sum)) = sums.first() else { return };
    let (held, new) = (sum.held(), sum.new);
    if new == 0 {
        w.title("No claim to count");
    }
    w.listing = Listing::VolumeAttachments;
    w.layout(layout(Count::Numbered, Verdicts::Hidden));
    let leftovers = match trace.config.version.attachments_count {
        true => "plus any still attached from earlier Pods",
        false => "and before v1.32, nothing else",
    };
    w.say("count-held", created.at, &format!(
        "For each Node, it counts the disks of the Pods there, {leftovers}. On [{node}] that makes {held}."
    ));
    w.layout(layout(Count::Numbered, Verdicts::FirstNode));
    let (claim, verdict) = match sum.limit {
        _ if new == 0 => ("first-passes", "adds nothing to that, so it passes".into()),
        Some(limit) if sum.exceeded() => (
            "first-fails",
            format!(
                "would add {new}. That is {}, over the ceiling of {limit}, so it fails",
                held + new
            ),
        ),
        Some(limit) => (
            "first-passes",
            format!(
                "would add {new}. That is {}, within the ceiling of {limit}, so it passes",
                held + new
            ),
        ),
        None => (
            "first-passes",
            format!("would add {new}. The driver has reported no ceiling, so it passes"),
        ),
    };
    w.say(claim, created.at, &format!("[{POD}] {verdict} on [{node}]."));

    w.layout(layout(Count::Held, Verdicts::All));
    let passing = sums.iter().filter(|(_, sum)| !sum.exceeded()).count();
    match passing {
        0 => w.say("none-pass", trace.any(What::PodUnschedulable).unwrap_or(created).at,
            "[No Node passes](verdicts) the [filter]. With nothing left to score, the scheduler puts web-0 back in its queue."),
        _ => w.say("some-pass", created.at, &format!(
            "In all, [{} of {}](verdicts) can take web-0, so the scheduler has somewhere to put it.",
            passing, plural(sums.len() as u32, "Node")
        )),
    };
}

fn the_symptom(w: &mut Writer, trace: &Trace, _: &Settings) {
    let turns = Turns::of(trace);
    let moment = trace.when(turns.refused.or(turns.bound));
    w.listing = Listing::Events;
    match turns.refused {
        Some(_) => w.say("symptom", moment,
            "All that you see is a Pending [web-0] and [this event](note). “Max volume count” means that the slots have run out.")
            .note(Note::Event("FailedScheduling")),
        None => w.say("not-stuck", moment, &format!(
            "So [{POD}] is not stuck: it goes to {}. Had no Node passed, its event would say `exceed max volume count`.",
            turns.bound.map_or("", node_name)
        )),
    };
    w.listing = Listing::Pods;
    w.say("gauges-idle", moment, &format!(
        "Your [dashboards](gauges) show plenty of room: Pods request at most {}% of any Node's CPU and {}% of its memory. Slots are not on them.",
        busiest(trace, moment, CPU), busiest(trace, moment, MEMORY)
    )).note(turns.refused.map_or(Note::None, |_| Note::Event("FailedScheduling")));
}

fn the_detach(w: &mut Writer, trace: &Trace, _: &Settings) {
    let turns = Turns::of(trace);
    the_deletion(w, trace, &turns);
    the_outcome(w, trace, &turns);
}

fn the_deletion(w: &mut Writer, trace: &Trace, turns: &Turns) {
    let (Some(terminating), Some(gone)) = (turns.terminating, turns.gone) else {
        w.title("No Pod is deleted");
        w.say("nothing-deleted", trace.at(Time::seconds(30)),
            "A [slot](slots) comes free when its Pod is gone and its disk is off the Node. In this run, no Pod is deleted.");
        return;
    };
    let (pod, node) = (pod_name(terminating), node_name(terminating));
    w.say(
        "pod-deleted",
        terminating.at,
        &format!(
            "At {}, someone deletes [{pod}] on {node}. It stops in {}, and nothing replaces it.",
            terminating.at.time,
            (gone.at.time - terminating.at.time).spoken()
        ),
    )
    .note(Note::Command(format!("kubectl delete pod {pod}")));

    w.listing = Listing::VolumeAttachments;
    let leftover = slots(trace, gone.at, None).iter().any(|(_, sum)| sum.leftover > 0);
    let detaching = trace
        .clock(Wait::Detach, Key::Node(node))
        .filter(|clock| clock.runs_at(clock.started))
        .map_or(gone.at, |clock| trace.during(clock, 40));
    if !leftover {
        w.title("A deletion frees a slot");
    }
    let takes = trace.config.detach_takes.spoken();
    let beat = match turns.detached {
        Some(_) if leftover => w.say("slot-outlives-pod", detaching, &format!(
            "The Pod is gone, but its slot is not free. [Its disk](leftover) counts until it is really detached: {takes} here, and commonly under a minute."
        ))
        .note(Note::Remark(Tone::Wait, "The Pod is gone · its disk is still detaching".into())),
        Some(_) => w.say("slot-freed-early", gone.at,
            "Before v1.32, the slot counts as free once the Pod is gone, though [its disk](leftover) is still attached. A real machine may refuse the next one."),
        None => w.say("nothing-to-detach", gone.at, &format!(
            "This driver attaches nothing, so the slot on [{node}] is free as soon as the Pod is gone."
        )),
    };
    beat.ask(
        &format!("{pod} is being deleted. When does the scheduler count its slot as free?"),
        &[
            (
                "Now, as it is Terminating",
                "A Terminating Pod is still on its Node, and so are its volumes.",
            ),
            (
                "When the Pod is gone",
                "Since v1.32 the filter counts every disk that is attached, and a disk outlasts its Pod.",
            ),
            (
                "When its disk has detached",
                "Here the filter counts only the disks of the Pods that are on the Node.",
            ),
        ],
        Some(if leftover { 2 } else { 1 }),
    );
    if let Some(detached) = turns.detached {
        w.say(
            "detached",
            detached.at,
            &format!(
                "At {} the disk is off, and its slot is free. [{node}] now holds {}.",
                detached.at.time,
                plural(held_on(trace, detached.at, node), "slot")
            ),
        );
    }
}

fn held_on(trace: &Trace, moment: Moment, node: &str) -> u32 {
    slots(trace, moment, None)
        .iter()
        .find(|(name, _)| **name == *node)
        .map_or(0, |(_, sum)| sum.held())
}

fn the_outcome(w: &mut Writer, trace: &Trace, turns: &Turns) {
    w.listing = Listing::Pods;
    let (Some(bound), Some(running)) = (turns.bound, turns.running) else {
        let last = trace.changes.iter().rfind(|change| change.what != What::PodUnschedulable);
        let end = trace.at(last.map_or(Time::ZERO, |change| change.at.time).max(Time::seconds(30)));
        w.say("pending-for-good", end,
            "[No Node](verdicts) has enough free slots for [web-0], and nothing more will change. It stays Pending until someone acts.");
        return;
    };
    let (node, at) = (node_name(bound), running.at.time);
    let (claim, text) = match trace.cause_of(bound).map(|cause| cause.what) {
        _ if turns.refused.is_none() => (
            "never-waited",
            format!("[{POD}] did not have to wait for a slot. It runs on {node} from {at}."),
        ),
        Some(What::Detached) => (
            "bound-after-detach",
            format!(
                "The scheduler tries again, and [{POD}] runs on {node} at {at}. On nearly full Nodes, a rollout goes only as fast as disks detach."
            ),
        ),
        Some(What::CsiNodeWritten) => (
            "bound-after-rewrite",
            format!(
                "What makes room for [{POD}] is the new ceiling of {node}. It runs there at {at}."
            ),
        ),
        _ => (
            "bound-after-delete",
            format!(
                "The scheduler did not wait for any detach: [{POD}] is bound to {node} at {}, and runs at {at}.",
                bound.at.time
            ),
        ),
    };
    let later = turns.detached.map_or(running.at.time, |detached| detached.at.time.max(at));
    w.say(claim, trace.at(later), &text);
}
