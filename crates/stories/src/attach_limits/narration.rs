//! Steps 1 to 5: the slots fill up, and the scheduler refuses web-0.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::{CPU, MEMORY, Time};
use model::phrases::plural;
use model::scheduler::node_volume_limits::Slots;
use model::sim::{Change, Moment, Trace, What};
use report::{Listing, percent, slots};
use scene::{Card, Count, Layout, Note, Verdicts};
use script::QuestionChoice;

use super::setup::{
    self, CEILING, CLAIMS, DELETE_AT, LOAD, MAX_LOAD, NEW_CEILING, REREGISTER_AT, TurningPoints,
};
use super::{STORY, deletion, remedies};
use crate::moments::{before_trouble, count_changes, node_name};
use crate::web_app::FIRST_REPLICA;
use crate::writer::Answer;
use crate::{Settings, Writer};

/// By now every Pod but web-0 has started, and no setting has changed a Node's driver yet.
const LOADED_AT: Time = Time::seconds(-2);

pub fn narrate(writer: &mut Writer, settings: &Settings) {
    writer.steps(
        settings,
        [
            the_ceiling,
            the_load,
            one_more_pod,
            the_count,
            the_symptom,
            deletion::narrate,
            remedies::narrate,
        ],
    );
    remarks(writer, settings);
}

pub fn layout(count: Count, verdicts: Verdicts) -> Layout {
    Layout {
        card: Card::Slots(count),
        follows: Some(FIRST_REPLICA.into()),
        scheduler: true,
        verdicts,
        ..Layout::default()
    }
}

fn remarks(writer: &mut Writer, settings: &Settings) {
    let asked = settings.get(LOAD);
    let load = setup::load(settings);
    // The most that can be asked for stands for "full".
    if load < asked && asked < MAX_LOAD {
        writer.remark(LOAD.setting, &format!("The Nodes have slots for only {load}."));
    }

    let deleted = count_changes(&writer.main.trace, What::PodTerminating);
    if deleted < settings.get(DELETE_AT).len() as u32 {
        let pods = match deleted {
            0 => "no Pod".into(),
            _ => format!("only {}", plural(deleted, "Pod")),
        };
        writer.remark(DELETE_AT.setting, &format!("The last Node has {pods} to delete."));
    }

    let has_new_ceiling = settings.get(NEW_CEILING) != STORY.defaults().get(NEW_CEILING);
    if has_new_ceiling && settings.get(REREGISTER_AT).is_none() {
        writer.remark(NEW_CEILING.setting, "This does nothing until the change is given a time.");
    }
}

/// Returns the most that the Pods of any Node request of a resource, in percent.
fn busiest(trace: &Trace, moment: Moment, resource: &str) -> i64 {
    let cluster = &trace.state(moment).cluster;
    cluster.nodes.iter().map(|node| percent(cluster, node, resource)).max().unwrap_or(0)
}

fn first_before_zero(trace: &Trace, what: What) -> Option<&Change> {
    trace.changes.iter().find(|change| change.what == what && change.at.time < Time::ZERO)
}

/// Shows the symptom as its owner first sees it.
fn the_puzzle(writer: &mut Writer, trace: &Trace) {
    let points = TurningPoints::of(trace);
    writer.layout =
        Layout { card: Card::Gauges, scheduler: false, ..layout(Count::Held, Verdicts::All) };
    let beat = if let Some(refused) = points.refused {
        let spare = 100 - busiest(trace, refused.at, CPU);
        let text = format!(
            "[web-0] is stuck in Pending, though the busiest Node has [{spare}% of its \
             CPU](gauges) to spare. Something else has run out."
        );
        writer.say("puzzle", refused.at, &text)
    } else {
        let text = "[web-0] finds a Node at once here. But a Pod can be stuck in Pending beside \
            [idle Nodes](gauges), when something else runs out.";
        writer.say("no-puzzle", trace.when(points.bound), text)
    };
    beat.from(before_trouble(trace));
}

fn the_ceiling(writer: &mut Writer, trace: &Trace, settings: &Settings) {
    the_puzzle(writer, trace);

    let ceiling = settings.get(CEILING);
    let registered = trace.when(first_before_zero(trace, What::CsiNodeWritten));
    let mut moment = trace.at(registered.time);
    writer.listing = Listing::Nodes;
    writer.layout = Layout { scheduler: false, ..layout(Count::OnMachine, Verdicts::Hidden) };
    let text = format!(
        "Go back to when the Nodes were new. A machine has only so many sockets for disks, called \
         [slots]: here, {ceiling}."
    );
    writer.say("sockets", moment, &text);

    if trace.config.attach_required
        && let Some(first_start) = first_before_zero(trace, What::PodRunning)
    {
        moment = trace.at(first_start.at.time);
        let text = "A Pod that keeps data needs [a disk](volumes). That is attached to its \
            machine: plugged into a slot, which no other disk can then use.";
        writer.say("disk-plugs-in", moment, text);
    }

    writer.layout = layout(Count::Reported, Verdicts::Hidden);
    let text = format!(
        "The scheduler, which picks each Pod's Node, can't see the slots. Each Node's storage \
         driver reports [their number](ceiling), {ceiling}: its ceiling."
    );
    writer.say("ceiling-reported", moment, &text);
}

fn the_load(writer: &mut Writer, trace: &Trace, _: &Settings) {
    let loaded = trace.at(LOADED_AT);
    writer.listing = Listing::Pods;
    writer.layout = layout(Count::Held, Verdicts::Hidden);
    let is_early_start = |change: &&Change| change.what == What::PodRunning && change.at < loaded;
    let starts: Vec<_> = trace.changes.iter().filter(is_early_start).collect();
    if starts.is_empty() {
        let text = "Every disk that a Pod uses would take one of these [slots]. So far there are \
            no Pods.";
        writer.say("no-load", loaded, text);
    } else {
        let halfway = starts[(starts.len() - 1) / 2];
        let text = "The scheduler places Pods as they arrive. [Each disk](volumes) that they use \
            takes one slot on its Node.";
        writer.say("pods-arrive", trace.at(halfway.at.time), text);
    }

    let nodes = slots(trace, loaded, None);
    let held: u32 = nodes.iter().map(|(_, slots)| slots.held()).sum();
    let all: u32 = nodes.iter().filter_map(|(_, slots)| slots.limit).sum();
    writer.listing = Listing::Nodes;
    if held < all {
        writer.title(if held == 0 { "Every slot is free" } else { "Some slots are taken" });
        let text = format!(
            "Now [{held} of {all} slots](slots) are held. Nothing would warn you if they all were: \
             being full is not a fault."
        );
        writer.say("room-left", loaded, &text);
        return;
    }
    let text = format!(
        "Now [every slot](slots) is held, {held} of {all}. Being full is not a fault, so every \
         Node is Ready and nothing warns you."
    );
    writer.say("all-full", loaded, &text);
    let has_warning = trace.events.iter().any(|event| event.warning && event.at <= loaded);
    ask_what_is_reported(writer, has_warning);
}

fn ask_what_is_reported(writer: &mut Writer, has_warning: bool) {
    let prompt = "Every slot is about to be taken. What will Kubernetes report?";
    let choices = &[
        QuestionChoice {
            label: "A Warning event",
            if_wrong: "Events tell of things that fail, and a full Node has failed at nothing.",
        },
        QuestionChoice {
            label: "DiskPressure on the Nodes",
            if_wrong: "DiskPressure is about space on the Node's own disk, not about attached \
                       volumes.",
        },
        QuestionChoice { label: "Nothing", if_wrong: "There is a Warning in this run." },
    ];
    writer.ask(prompt, choices, if has_warning { Answer::First } else { Answer::Third });
}

fn one_more_pod(writer: &mut Writer, trace: &Trace, settings: &Settings) {
    let Some(created) = trace.any(What::PodCreated) else { return };
    let claims = settings.get(CLAIMS);
    let is_first = setup::load(settings) == 0;
    if is_first {
        writer.title("The first Pod");
    }
    writer.listing = Listing::Pods;
    let pod = if is_first { "a Pod" } else { "one more Pod" };
    let needs = match claims {
        0 => "no disk at all".into(),
        1 => "a claim, which is a request for a disk".into(),
        _ => format!("{claims} claims, each a request for a disk"),
    };
    let text =
        format!("Here comes {pod}, [web-0], with {needs}. It has no Node yet, so it is Pending.");
    writer.say("pod-created", created.at, &text);

    let text = "The [scheduler] works in two rounds. It filters out the Nodes that can't take the \
        Pod, then scores the rest.";
    writer.say("filter-then-score", created.at, text);

    let (claim, rule) = match claims {
        0 => ("filter-skips", "It checks only Pods that ask for a disk, so it skips web-0"),
        _ => ("filter-applies", "A Node passes only if it has a free slot for each new disk"),
    };
    let text = format!("[One filter](filter), named `NodeVolumeLimits`, counts slots. {rule}.");
    writer.say(claim, created.at, &text);
}

fn the_count(writer: &mut Writer, trace: &Trace, _: &Settings) {
    let Some(created) = trace.any(What::PodCreated) else { return };
    let nodes = slots(trace, created.at, created.about.pod.as_deref());
    let Some((node, first_slots)) = nodes.first() else { return };
    if first_slots.new == 0 {
        writer.title("No claim to count");
    }
    writer.listing = Listing::VolumeAttachments;
    writer.layout = layout(Count::Numbered, Verdicts::Hidden);
    let leftovers = if trace.config.version.attachments_count {
        "plus any still attached from earlier Pods"
    } else {
        "and before v1.32, nothing else"
    };
    let held = first_slots.held();
    let text = format!(
        "For each Node, it counts the disks of the Pods there, {leftovers}. On [{node}] that makes \
         {held}."
    );
    writer.say("count-held", created.at, &text);

    writer.layout = layout(Count::Numbered, Verdicts::FirstNode);
    let (claim, sum) = claim_and_sum(first_slots);
    writer.say(claim, created.at, &format!("[web-0] {sum} on [{node}]."));

    writer.layout = layout(Count::Held, Verdicts::All);
    let passing = nodes.iter().filter(|(_, slots)| !slots.exceeded()).count();
    if passing == 0 {
        let refused = trace.any(What::PodUnschedulable).unwrap_or(created);
        let text = "[No Node passes](verdicts) the [filter]. With nothing left to score, the \
            scheduler puts web-0 back in its queue.";
        writer.say("none-pass", refused.at, text);
    } else {
        let all = plural(nodes.len() as u32, "Node");
        let text = format!(
            "In all, [{passing} of {all}](verdicts) can take web-0, so the scheduler has somewhere \
             to put it."
        );
        writer.say("some-pass", created.at, &text);
    }
}

/// Returns the filter's sum for one Node, as the middle of a sentence about web-0.
fn claim_and_sum(slots: &Slots) -> (&'static str, String) {
    let new = slots.new;
    if new == 0 {
        return ("first-passes", "adds nothing to that, so it passes".into());
    }
    let Some(limit) = slots.limit else {
        let sum = format!("would add {new}. The driver has reported no ceiling, so it passes");
        return ("first-passes", sum);
    };
    let sum = format!("would add {new}. That is {}", slots.held() + new);
    if slots.exceeded() {
        ("first-fails", format!("{sum}, over the ceiling of {limit}, so it fails"))
    } else {
        ("first-passes", format!("{sum}, within the ceiling of {limit}, so it passes"))
    }
}

fn the_symptom(writer: &mut Writer, trace: &Trace, _: &Settings) {
    let points = TurningPoints::of(trace);
    let moment = trace.when(points.refused.or(points.bound));
    let mut note = Note::None;
    writer.listing = Listing::Events;
    if points.refused.is_some() {
        note = Note::Event("FailedScheduling");
        let text = "All that you see is a Pending [web-0] and [this event](note). “Max volume \
            count” means that the slots have run out.";
        writer.say("symptom", moment, text).note(note.clone());
    } else {
        let node = points.bound.map_or("", node_name);
        let text = format!(
            "So [web-0] is not stuck: it goes to {node}. Had no Node passed, its event would say \
             `exceed max volume count`."
        );
        writer.say("not-stuck", moment, &text);
    }

    writer.listing = Listing::Pods;
    let cpu = busiest(trace, moment, CPU);
    let memory = busiest(trace, moment, MEMORY);
    let text = format!(
        "Your [dashboards](gauges) show plenty of room: Pods request at most {cpu}% of any Node's \
         CPU and {memory}% of its memory. Slots are not on them."
    );
    writer.say("gauges-idle", moment, &text).note(note);
}
