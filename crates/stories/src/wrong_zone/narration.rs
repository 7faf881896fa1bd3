//! Every sentence is chosen and filled in from the trace.

use model::cluster::Time;
use model::sim::{Moment, Trace, What};
use report::Listing;
use scene::{Layout, Note, Verdicts};

use super::setup::{self, FIRST_NODE, LEAVES_AT, NODE_ELSEWHERE_AT, NODE_IN_ZONE_AT, Trouble};
use crate::objects::{BINDING, Binding, SPARE};
use crate::web_app::node_name;
use crate::{Run, Settings, Writer};

/// Long enough for a Pod to stop, and its disk to come off.
const A_WHILE: Time = Time::seconds(20);

struct Facts {
    settings: Settings,
    /// The first day goes well, and the rest does not.
    pinned: Run,
}

fn layout(verdicts: Verdicts) -> Layout {
    Layout { zones: true, verdicts, ..Layout::default() }
}

/// The case that is stuck, with the reader's release and timings.
fn plain(settings: &Settings) -> Settings {
    settings.with(BINDING, Binding::Immediate).with(FIRST_NODE, Trouble::Full).with(SPARE, None)
}

fn waiting(settings: &Settings) -> Settings {
    plain(settings).with(BINDING, Binding::WaitForFirstConsumer)
}

/// Of the first disk.
fn zone(trace: &Trace) -> &str {
    let mut volumes = trace.states.iter().filter_map(|state| state.cluster.volumes.first());
    volumes.next().and_then(|volume| volume.zone()).unwrap_or_default()
}

fn last_start(trace: &Trace) -> Moment {
    trace.when(trace.changes.iter().rfind(|change| change.what == What::PodRunning))
}

pub fn write(w: &mut Writer, settings: &Settings) {
    let facts =
        Facts { settings: settings.clone(), pinned: Run::of(setup::pinned(&waiting(settings))) };
    w.steps(&facts, [one_zone, who_chose, event, node_first, pinned, new_nodes, what_lasts]);
}

fn one_zone(w: &mut Writer, trace: &Trace, _: &Facts) {
    w.layout(Layout { zones: false, ..layout(Verdicts::Hidden) });
    let running = trace.any(What::PodRunning);
    let moment = running.map_or(trace.at(A_WHILE), |running| running.at);
    match running {
        None => w.say("pending-beside-room", moment,
            "[web-0] is Pending, and stays so. Yet [node-2] and [node-3] stand empty, and either has room for it."),
        Some(running) => w.say("starts", moment, &format!(
            "Here [web-0] starts on [{}] at {}. But a Pod like it can stay Pending for ever, beside Nodes that stand empty.",
            node_name(running), moment.time
        )),
    }
    .from(trace.at(Time::seconds(-1)));
    w.layout(layout(Verdicts::Hidden));
    w.say("three-zones", moment,
        "These Nodes are not side by side. They stand in three zones, which are separate data centres in one region.");
    let zone = zone(trace);
    w.say("disk-in-zone", moment, &format!(
        "web-0 needs [this disk](disk), which is in [{zone}]. It can be attached only to a Node in that zone, and it never moves."
    ));
}

fn who_chose(w: &mut Writer, trace: &Trace, Facts { settings, .. }: &Facts) {
    w.say("claim-made", trace.when(trace.any(What::PodCreated)),
        "Who chose that zone? [web-0] asks for its disk with [a claim](data-web-0), and the claim's StorageClass says when to make the disk.");
    let (made, zone) = (trace.when(trace.any(What::ClaimBound)), zone(trace));
    match trace.any(What::PodAssumed).map(node_name) {
        None => w.say("made-first", made, &format!(
            "This class says `Immediate`, so [the disk](disk) is made before web-0 has a Node. It lands in [{zone}], with no thought for the Pod."
        ))
        .ask("node-1 has no CPU left, and is the only Node in zone-a. Can the disk be made there?", &[
            ("No, never", "Whoever makes the disk sees only the claim. It knows nothing of the Pod, or of room on Nodes."),
            ("Yes, it can", ""),
        ], (settings.get(FIRST_NODE) == Trouble::Full && settings.get(SPARE) != Some(zone)).then_some(1)),
        Some(node) => {
            w.title("The Node came first");
            w.say("made-second", made, &format!(
                "This class says to wait, so the scheduler first picks [{node}]. Only then is [the disk](disk) made, in that Node's zone."
            ))
        }
    };
}

fn event(w: &mut Writer, trace: &Trace, Facts { settings, .. }: &Facts) {
    let is_stuck = trace.any(What::PodRunning).is_none();
    let run = if is_stuck { w.main.clone() } else { Run::of(setup::scenario(&plain(settings))) };
    w.show(&run, if is_stuck { "" } else { "When it is stuck" });
    let (trace, moment) = (&*run.trace, run.trace.at(A_WHILE));
    w.listing = Listing::Events;
    w.say("event-counts", moment,
        "The scheduler finds no Node for [web-0]. [Its event](note) only counts the Nodes, each under the first reason that ruled it out.")
        .note(Note::Event("FailedScheduling"));
    w.layout(layout(Verdicts::All));
    let is_full = !is_stuck || settings.get(FIRST_NODE) == Trouble::Full;
    let (claim, trouble) = if is_full {
        ("mend-the-full", "it has no CPU left")
    } else {
        ("mend-the-cordoned", "it is cordoned")
    };
    w.say(claim, moment, &format!(
        "Most Nodes fail on the disk, but they could never have worked. Only [node-1] could, so its reason is the one to mend: {trouble}."
    ))
    .ask("The event gives two reasons. Which is the one to mend?", &[
        ("The volume's node affinity", "That only says that those Nodes are in other zones. A disk's zone can't be changed."),
        ("The other one", ""),
    ], Some(1));
    w.listing = Listing::Pods;
    let volume = trace.state(moment).cluster.volumes.first().map(|it| it.name).unwrap_or_default();
    w.say("event-hides", moment,
        "The event names neither the disk nor its zone. The volume's own Node Affinity does, and [this command](note) shows it.")
        .note(Note::Command(format!("kubectl describe pv {volume}")));
}

fn node_first(w: &mut Writer, _: &Trace, Facts { pinned, .. }: &Facts) {
    let trace = &*pinned.trace;
    w.show(pinned, "A class that waits");
    let picked = trace.any(What::PodAssumed);
    w.say("node-picked", trace.when(picked), &format!(
        "Start again, with a class that says WaitForFirstConsumer. Now the scheduler goes first, and picks [{}] for [web-0], as it has room.",
        picked.map_or("", node_name)
    ))
    .from(trace.at(Time::seconds(-1)));
    let running = trace.when(trace.any(What::PodRunning));
    w.say("disk-follows", running, &format!(
        "[The disk](disk) is then made in [{}], and [web-0] runs at {}. This helps only new claims: a disk that exists stays where it is.",
        zone(trace), running.time
    ));
}

fn pinned(w: &mut Writer, _: &Trace, Facts { settings, pinned }: &Facts) {
    let trace = &*pinned.trace;
    w.show(pinned, "A class that waits");
    w.say("must-leave", trace.at(LEAVES_AT),
        "That mends only the first day. Later, [node-2] is [emptied for an upgrade](command), so [web-0] is stopped and will be made anew.")
        .from(trace.at(LEAVES_AT - Time::seconds(1)));
    w.say("pinned", trace.at(LEAVES_AT + A_WHILE),
        "The new [web-0] needs [the same disk](disk), and so the same zone. It is Pending, though [node-3] is empty.")
        .ask("node-3 is empty, and the class waits for the scheduler. Can the new web-0 go there?", &[
            ("Yes, with a new disk", "The claim has its disk already. The class had a say only when that was made."),
            ("Yes, and the disk follows", "A disk can move between the Nodes of one zone, but never out of it."),
            ("No", ""),
        ], Some(2));
    let crowded = Run::of(setup::crowded_out(&waiting(settings)));
    w.show(&crowded, "The zone fills");
    w.say("crowded-out", crowded.trace.at(NODE_ELSEWHERE_AT),
        "A full zone is as bad as one with no Node. If [another Pod](cache) takes the room while [web-0] is away, it can't come back.")
        .from(crowded.trace.at(LEAVES_AT - Time::seconds(1)));
}

fn new_nodes(w: &mut Writer, _: &Trace, Facts { settings, pinned }: &Facts) {
    let trace = &*pinned.trace;
    w.show(pinned, "A class that waits");
    w.say("node-elsewhere", trace.at(NODE_ELSEWHERE_AT + A_WHILE),
        "Back to the upgrade, where you add [node-4]. It lands in zone-c, so it is of no more use to [web-0] than node-3 was.")
        .from(trace.at(NODE_ELSEWHERE_AT - Time::seconds(1)));
    let running = last_start(trace);
    w.say("node-in-zone", running, &format!(
        "Then [node-5] joins zone-b, where the disk is. [web-0] goes there at once, and is running {} later.",
        (running.time - NODE_IN_ZONE_AT).spoken()
    ));
    let abandoned = Run::of(setup::abandoned(&waiting(settings)));
    w.show(&abandoned, "Delete the claim");
    w.say("data-lost", last_start(&abandoned.trace),
        "Deleting the claim and then the Pod also frees [web-0], but it starts on [a new, empty disk](disk). The old one is destroyed, with all its data.")
        .from(abandoned.trace.at(NODE_ELSEWHERE_AT - Time::seconds(1)));
}

fn what_lasts(w: &mut Writer, _: &Trace, Facts { settings, .. }: &Facts) {
    let spread = Run::of(setup::spread(&waiting(settings)));
    let trace = &*spread.trace;
    w.show(&spread, "Spread out");
    w.say("spread", trace.at(Time::ZERO),
        "Run a copy in each zone, each with its own disk. Then while [web-0] is away, [web-1] and [web-2] still serve.")
        .from(trace.at(Time::seconds(-1)));
    let running = last_start(trace);
    w.say("room-in-zone", running, &format!(
        "And keep spare room in every zone, or let each zone grow by itself. With [node-4] at hand, [web-0] is back at {}.", running.time
    ));
    let local = Run::of(setup::local(settings));
    w.show(&local, "A local disk");
    w.say("local", local.trace.at(A_WHILE),
        "[A disk inside a machine](disk) is like a zone of one Node. Even [node-2], in the same zone, is of no use to [web-0].")
        .from(local.trace.at(Time::seconds(-1)));
}
