//! Steps 2 to 5: the slots fill up, and the scheduler refuses web-0.
//!
//! `script::words` explains the markup in the text, such as `[words](subject)`.

use model::cluster::{CPU, MEMORY, Time};
use model::phrases::plural;
use model::scheduler::node_volume_limits::Slots;
use model::sim::{Change, Moment, Trace, What};
use report::{Listing, percent, slots};
use scene::{Card, Exhibit, Floor, Handle, Note, SchedulerView, SlotsView};
use script::{Effect, QuestionChoice};

use super::frames::{scheduling, slots_of_node_1, web, whole_cluster};
use super::setup::{
    self, CLAIMS, CSI_NODE_COMMAND, DELETE_AT, LOAD, MAX_LOAD, NEW_CEILING, REREGISTER_AT,
    TurningPoints,
};
use super::{STORY, ceiling, deletion, remedies};
use crate::moments::{count_changes, node_name};
use crate::web_app::NODE_1;
use crate::writer::Answer;
use crate::{Settings, Writer};

/// By now every Pod but web-0 has started, and no setting has changed a Node's driver yet.
const LOADED_AT: Time = Time::seconds(-2);

pub fn narrate(writer: &mut Writer, settings: &Settings) {
    writer.steps(
        settings,
        [
            ceiling::narrate,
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
pub fn busiest(trace: &Trace, moment: Moment, resource: &str) -> i64 {
    let cluster = &trace.state(moment).cluster;
    cluster.nodes.iter().map(|node| percent(cluster, node, resource)).max().unwrap_or(0)
}

pub fn first_before_zero(trace: &Trace, what: What) -> Option<&Change> {
    trace.changes.iter().find(|change| change.what == what && change.at.time < Time::ZERO)
}

fn the_first_disk(writer: &mut Writer, trace: &Trace) {
    let Some(attached) = first_before_zero(trace, What::Attached) else { return };
    let (Some(volume), Some(node)) = (attached.about.volume, attached.about.node) else { return };
    writer.listing = Listing::VolumeAttachments;
    let attachment = Exhibit::Attachment { volume, node };
    writer
        .close_up([None, Some(attachment), None], Floor::Slots(node, SlotsView::Enlarged(volume)));
    let text = "A Pod that keeps data needs its disk plugged into [a slot](slot), or attached. \
        Kubernetes records that in another object, a [VolumeAttachment].";
    let beat = writer.say("disk-plugs-in", trace.at(attached.at.time), text);
    beat.from(trace.when(first_before_zero(trace, What::AttachStarted)))
        .lead("The first Pods arrive.");
}

fn the_load(writer: &mut Writer, trace: &Trace, _: &Settings) {
    the_first_disk(writer, trace);

    let loaded = trace.at(LOADED_AT);
    writer.listing = Listing::Pods;
    writer.close_up([None; 3], slots_of_node_1(SlotsView::Plain));
    let is_early_start = |change: &&Change| change.what == What::PodRunning && change.at < loaded;
    let starts: Vec<_> = trace.changes.iter().filter(is_early_start).collect();
    if starts.is_empty() {
        let text = "Every disk that a Pod uses would take one of these [slots]. So far there are \
            no Pods.";
        writer.say("no-load", loaded, text);
    } else {
        let halfway = starts[(starts.len() - 1) / 2];
        let text = "[Each disk](volumes) that a Pod uses takes one slot on the Pod's Node, \
            whatever its size.";
        writer.say("pods-arrive", trace.at(halfway.at.time), text).lead("More Pods arrive.");
    }

    let nodes = slots(trace, loaded, None);
    let held: u32 = nodes.iter().map(|(_, slots)| slots.held()).sum();
    let all: u32 = nodes.iter().filter_map(|(_, slots)| slots.limit).sum();
    writer.listing = Listing::Nodes;
    writer.close_up(
        [None, Some(Exhibit::Node(NODE_1.into())), None],
        slots_of_node_1(SlotsView::Plain),
    );
    if held < all {
        writer.title(if held == 0 { "Every slot is free" } else { "Some slots are taken" });
        let text = format!(
            "Now [{held} of {all} slots](slots) are taken. Nothing would warn you if they all \
             were: being full is not a fault."
        );
        writer.say("room-left", loaded, &text);
        return;
    }
    let text = format!(
        "Now [every slot](slots) in the cluster is taken, {held} of {all}. A full Node is a \
         healthy one, so it reads [Ready](node-1 status) and nothing warns you."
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
    writer.close_up([None, None, web(trace)], slots_of_node_1(SlotsView::Plain));
    writer.say("pod-created", created.at, &text);

    scheduling(writer, trace, SchedulerView::Rounds, SlotsView::Plain);
    let text = "The [scheduler] first filters out the Nodes that can't take the Pod. Only those \
        that are left get a score, so spare CPU can't make up for a failed filter.";
    writer.say("filter-then-score", created.at, text);

    let (claim, rule) = match claims {
        0 => ("filter-skips", "It checks only Pods that ask for a disk, so it skips web-0"),
        _ => ("filter-applies", "A Node passes only if it has a free slot for each new disk"),
    };
    scheduling(writer, trace, SchedulerView::Filter, SlotsView::Plain);
    let text = format!("One filter, named [NodeVolumeLimits](filter), counts slots. {rule}.");
    writer.say(claim, created.at, &text);
    if claims > 0 {
        with_no_claim(writer, settings);
    }
}

fn with_no_claim(writer: &mut Writer, settings: &Settings) {
    let scenario = setup::scenario(&setup::left_alone(settings).with(CLAIMS, 0));
    let trace = &writer.show_side_run(scenario, "web-0 has no claim");
    let points = TurningPoints::of(trace);
    let node = points.bound.map_or(NODE_1, node_name);
    let scheduler = Exhibit::Scheduler(SchedulerView::Filter);
    writer
        .close_up([None, Some(scheduler), web(trace)], Floor::Slots(node.into(), SlotsView::Plain));
    let text = format!(
        "[That filter](filter) skips a Pod with no claim. So with no disk, [web-0] would run on \
         {node} at once, however many slots are taken."
    );
    writer.say("no-claim", trace.when(points.running), &text);
}

fn the_count(writer: &mut Writer, trace: &Trace, _: &Settings) {
    let Some(created) = trace.any(What::PodCreated) else { return };
    let nodes = slots(trace, created.at, created.about.pod.as_deref());
    let Some((node, first_slots)) = nodes.first() else { return };
    writer.listing = Listing::VolumeAttachments;
    let counting = SchedulerView::Count(*node);
    scheduling(writer, trace, counting, SlotsView::Counted);
    let leftovers = if trace.config.version.attachments_count {
        "and adds any disk that a VolumeAttachment still holds there without a Pod"
    } else {
        "and before v1.32, nothing else"
    };
    let held = first_slots.held();
    let text = format!(
        "[The filter](filter) counts each disk of a Node's Pods once, {leftovers}. On [{node}] \
         that makes {held}."
    );
    let beat = writer.say("count-held", created.at, &text);
    if first_slots.new > 0 {
        let tries = Effect::Play(&["first-fails", "first-passes"]);
        beat.invite("plug in the new disk", vec![(Handle::OfferDisk, tries)]);
    } else {
        writer.title("No claim to count");
    }

    scheduling(writer, trace, counting, SlotsView::Tried);
    let (claim, sum) = claim_and_sum(first_slots);
    writer.say(claim, created.at, &format!("[web-0] {sum} on [{node}]."));

    scheduling(writer, trace, counting, SlotsView::AllTried);
    let passing = nodes.iter().filter(|(_, slots)| !slots.exceeded()).count();
    if passing == 0 {
        let refused = trace.any(What::PodUnschedulable).unwrap_or(created);
        let text = "[No Node passes](verdicts). With nothing left to score, the scheduler puts \
            [web-0] back in its queue.";
        writer.say("none-pass", refused.at, text);
    } else {
        let all = plural(nodes.len() as u32, "Node");
        let text = format!(
            "In all, {passing} of {all} can take [web-0], so the scheduler has somewhere to put it."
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
    writer.layout = whole_cluster(Card::Gauges);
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
         CPU and {memory}% of its memory. No dashboard here counts slots."
    );
    writer.say("gauges-idle", moment, &text).note(note);

    writer.listing = Listing::VolumeAttachments;
    writer.close_up(
        [None, Some(Exhibit::CsiNode(NODE_1.into())), None],
        slots_of_node_1(SlotsView::Counted),
    );
    let text = "On your own cluster, [this command](note) shows the ceiling in a Node's [CSINode]. \
        Count that Node's rows in `kubectl get volumeattachments` to see how many slots are taken.";
    writer.say("how-to-confirm", moment, text).note(Note::Command(CSI_NODE_COMMAND.into()));
}
