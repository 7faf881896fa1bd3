//! Every sentence is chosen and filled in from the trace.

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{DRIVER, LIMIT_EXCEEDED, Machine, Moment, Trace, What};
use report::Listing;
use scene::{Card, Layout, Note, Tally, Verdicts};

use super::STORY;
use super::setup::{self, CLAIMS, INTERFACES, LOAD, M7I, MACHINE, REFRESH, REPORTED};
use crate::settings::{ATTACH_TAKES, DETACH_TAKES, KUBERNETES};
use crate::web_app::{NODE_1, WORKLOAD, node_name, pod_name};
use crate::{Beat, Run, Settings, Writer};

const FIRST_POD: &str = "web-a";

fn layout(believed: bool, verdicts: Verdicts) -> Layout {
    let (card, follows) = (Card::Hardware { believed }, Some(WORKLOAD.into()));
    Layout { card, follows, scheduler: believed, verdicts, ..Layout::default() }
}

fn run(settings: &Settings) -> Run {
    Run::of(setup::scenario(settings))
}

fn at(trace: &Trace, what: What) -> Moment {
    trace.when(trace.any(what))
}

/// What a Node can take, and what its CSINode says.
fn ceilings(trace: &Trace, moment: Moment, node: &str) -> (u32, u32) {
    let state = trace.state(moment);
    (
        state.machine(node).and_then(Machine::capacity).unwrap_or(0),
        state.cluster.volume_limit(node, DRIVER).unwrap_or(0),
    )
}

pub fn write(w: &mut Writer, settings: &Settings) {
    w.steps(
        settings,
        [the_machine, the_belief, the_binding, the_attach, a_safer_number, wrong_again, remedies],
    );
    remarks(w, settings);
}

fn remarks(w: &mut Writer, settings: &Settings) {
    let trace = w.main.trace.clone();
    let (before, version) = (trace.at(Time::seconds(-1)), trace.config.version);
    let load = setup::load(settings);
    if load < settings.get(LOAD) {
        w.remark(LOAD.setting, &format!("The machine can take only {load}."));
    }
    let added =
        trace.changes.iter().filter(|change| change.what == What::InterfaceAttached).count() as u32;
    if added < settings.get(INTERFACES) {
        let room = if added == 0 { "none".into() } else { format!("only {added}") };
        w.remark(INTERFACES.setting, &format!("With those volumes, node-1 has room for {room}."));
    }
    let (reported, (_, believed)) = (settings.get(REPORTED), ceilings(&trace, before, NODE_1));
    if believed != reported {
        w.remark(
            REFRESH.setting,
            &format!("The refresh corrects {reported} to {believed} before the Pod comes."),
        );
    } else if settings.get(REFRESH) && !version.refreshes_limit {
        w.remark(
            REFRESH.setting,
            &format!("This does nothing on v{}: the refresh came in v1.33.", version.name),
        );
    }
}

fn the_machine(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let (before, hardware) = (trace.at(Time::seconds(-1)), settings.get(MACHINE).hardware);
    let interfaces = trace.state(before).machine(NODE_1).map_or(1, |machine| machine.interfaces);
    let (capacity, _) = ceilings(trace, before, NODE_1);
    w.listing = Listing::Nodes;
    w.layout(layout(false, Verdicts::Hidden));
    let (claim, sharing, taken) = match hardware.shared {
        true => (
            "shared",
            "Disks and network interfaces all draw on them",
            format!(" and [{}](interfaces)", plural(interfaces, "interface")),
        ),
        false => ("dedicated", "On this type, network interfaces take none of them", String::new()),
    };
    w.say(
        claim,
        before,
        &format!(
            "An AWS {} has [{} attachments](node-1 machine). {sharing}.",
            settings.get(MACHINE).name,
            hardware.attachments
        ),
    );
    let own = if hardware.own_disks > 1 { "its root disk, a local disk" } else { "its root disk" };
    w.say(
        "capacity",
        before,
        &format!("After [{own}](own){taken}, node-1 has {capacity} left for volumes."),
    );
}

fn the_belief(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let before = trace.at(Time::seconds(-1));
    let (capacity, believed) = ceilings(trace, before, NODE_1);
    w.layout(layout(true, Verdicts::Hidden));
    let (claim, origin) = match settings.get(REPORTED) {
        reported if reported == believed => {
            ("belief", "In 2018 it assumed 39 for every AWS machine".into())
        }
        reported => {
            ("belief-refreshed", format!("The refresh has replaced the first one, {reported}"))
        }
    };
    w.say(claim, before, &format!(
        "The scheduler never sees the machine, only [a number](node-1 belief): here, {believed}. {origin}."
    ));
    let (claim, check) = match settings.get(REFRESH) && trace.config.version.refreshes_limit {
        true => ("belief-is-stale", "The refresh has yet to notice the new interfaces"),
        false => ("belief-is-wrong", "Nothing checks the number against the hardware"),
    };
    match believed.saturating_sub(capacity) {
        0 => w.say(
            "belief-is-safe",
            before,
            &format!("[node-1] really can take {believed}, so the scheduler will not overfill it."),
        ),
        excess => w.say(
            claim,
            before,
            &format!(
                "So it believes in [{}](imagined) that node-1 does not have. {check}.",
                plural(excess, "slot")
            ),
        ),
    };
}

fn the_binding(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let claims = settings.get(CLAIMS);
    w.listing = Listing::Pods;
    w.say(
        "pod-created",
        at(trace, What::PodCreated),
        &format!("A Deployment creates [web-a], which needs {}.", plural(claims, "volume")),
    );
    w.layout(layout(true, Verdicts::All));
    let bound = trace.any(What::PodBound).filter(|bound| bound.at.time == Time::ZERO);
    let (capacity, _) = ceilings(trace, trace.at(Time::ZERO), NODE_1);
    if trace.any(What::AttachFailed).is_none() {
        w.title(if bound.is_some() { "Bound within the hardware" } else { "Refused up front" });
    }
    match bound {
        Some(bound) => w.say("bound", bound.at, &format!(
            "That fits [the scheduler's number]({0} belief), so [web-a] is bound to {0}.", node_name(bound)
        )),
        None => w.say("refused", at(trace, What::PodUnschedulable), "By the scheduler's number, [no Node](verdicts) has that many, so [web-a] is refused up front."),
    }
    .ask(&format!("web-a needs {claims} slots, and the machines have {capacity}. What does the scheduler do?"), &[
        ("Leaves it Pending", "It goes by the number that it was given, and by that number there is room."),
        ("Binds it to a Node", "Its own number is too small for this Pod as well."),
    ], (claims > capacity && settings.get(INTERFACES) == 0).then_some(usize::from(bound.is_some())));
}

fn the_attach(w: &mut Writer, trace: &Trace, _: &Settings) {
    let running = trace.any(What::PodRunning);
    let Some(failed) = trace.any(What::AttachFailed) else {
        w.title(if running.is_some() { "Every attach works" } else { "Nothing to attach" });
        match running {
            Some(running) => w.say(
                "attaches",
                running.at,
                &format!(
                    "The machine has room for them all, and [web-a] runs at {}.",
                    running.at.time
                ),
            ),
            None => w.say(
                "nothing-to-attach",
                trace.end(),
                "With no Node for [web-a], no attach is ever tried.",
            ),
        };
        w.say("no-failure", trace.end(), "An attach fails only where the scheduler hands out a slot that [the machine](node-1 machine) does not have.");
        return;
    };
    let node = node_name(failed);
    let (capacity, _) = ceilings(trace, failed.at, node);
    w.listing = Listing::Events;
    w.say("attach-fails", failed.at, &format!("The machine takes {capacity} volumes, and then [the next one](refused) is [turned away](note)."))
        .note(Note::Event("FailedAttachVolume"));
    let given_up = trace.any(What::PodFailed);
    let end = given_up.map_or(trace.at(Time::seconds(240)), |change| trace.before(change.at));
    let tries = trace
        .changes
        .iter()
        .filter(|c| c.what == What::AttachFailed && c.about == failed.about && c.at <= end)
        .count();
    w.say("retried", end, &format!(
        "[The attach](refused) is tried again, after a wait that doubles each time. By {} it has failed {}.", end.time, plural(tries as u32, "time")
    ));
    w.listing = Listing::Pods;
    match given_up {
        Some(given_up) => w.say("given-up", given_up.at, "With the refresh on, the kubelet gives up on [web-a], and its Deployment makes another Pod."),
        None => w.say("never-moved", trace.end(), &format!("[web-a] stays in ContainerCreating on {node}. A bound Pod is never moved, whatever room there is elsewhere.")),
    }
    .ask("The attach keeps failing. What becomes of web-a?", &[
        ("It moves to another Node", "A Pod's Node is written once. Only a new Pod can go elsewhere."),
        ("It fails, and is replaced", "That takes the refresh of step 7, on v1.34 or later."),
        ("It waits where it is", "With the refresh on, the kubelet ends that wait."),
    ], Some(if given_up.is_some() { 1 } else { 2 }));
}

fn a_safer_number(w: &mut Writer, _: &Trace, settings: &Settings) {
    let base = STORY.defaults().with(REPORTED, 25).with(KUBERNETES, settings.get(KUBERNETES));
    let [fits, too_many] = [25, 26].map(|claims| run(&base.with(CLAIMS, claims)));
    w.show(&fits, "The 2018 fix");
    let running = at(&fits.trace, What::PodRunning);
    w.say("25-run", running, &format!(
        "The fix at the time was [a ceiling of 25](node-1 belief) for M5 machines. Cut down to 25 volumes, [web-a] runs at {}.", running.time
    ))
    .from(at(&fits.trace, What::PodCreated));
    w.show(&too_many, "The 2018 fix");
    w.listing = Listing::Events;
    w.say("26-refused", at(&too_many.trace, What::PodUnschedulable), "With 26, it is [refused up front](verdicts). It is still stuck, but now [the event](note) says why, and no Node is tied up.")
        .note(Note::Event("FailedScheduling"));
}

/// The reader's machine, with a driver that answers truly and a Pod that needs its last two slots.
fn answering_truly(settings: &Settings) -> Settings {
    let capacity = settings.get(MACHINE).hardware.capacity(1);
    settings
        .with(REPORTED, capacity)
        .with(LOAD, capacity - 2)
        .with(CLAIMS, 2)
        .with(INTERFACES, settings.get(INTERFACES).max(1))
        .with(REFRESH, false)
}

fn wrong_again(w: &mut Writer, _: &Trace, settings: &Settings) {
    let run = run(&answering_truly(settings));
    let (trace, [before, after]) =
        (&*run.trace, [-2, -1].map(|seconds| run.trace.at(Time::seconds(seconds))));
    let ((real, believed), (later, _)) =
        (ceilings(trace, before, NODE_1), ceilings(trace, after, NODE_1));
    w.show(&run, "With no refresh");
    w.listing = Listing::Pods;
    w.say("driver-is-right", before, &format!(
        "Today the CSI driver works out [the number](node-1 belief) from the machine: {believed}. With no refresh, it is asked only once."
    ));
    if later == real {
        w.title("Right once, and still right");
    }
    match later < real {
        true => w.say("interface-added", after, &format!(
            "Later, the network plugin adds to [the interfaces](interfaces) of node-1. Now it has room for {later}, and the scheduler [still believes {believed}](imagined)."
        )),
        false => w.say("interface-is-free", after, "Later, the network plugin gives [node-1] more interfaces. On this machine type that costs no slot."),
    };
    match trace.any(What::AttachFailed) {
        Some(failed) => w.say("fails-again", failed.at, "Another Pod holds most of node-1's slots. This time [web-a] asks only for the last two, is bound, and [its attach fails](refused) just as before."),
        None => w.say("last-slots-fit", trace.end(), "[web-a] asks for the last two slots, and gets them."),
    };
}

fn remedies(w: &mut Writer, _: &Trace, settings: &Settings) {
    let base = setup::one_short(&STORY.defaults())
        .with(ATTACH_TAKES, settings.get(ATTACH_TAKES))
        .with(DETACH_TAKES, settings.get(DETACH_TAKES));
    let reserved = run(&base.with(REPORTED, 24));
    remedy(
        w,
        "Reserve slots",
        &reserved,
        "[Reserve slots] for the interfaces that may come, with a flag of the driver. Told 24, the scheduler looks elsewhere, and",
    );
    let dedicated = run(&answering_truly(&base.with(MACHINE, M7I)));
    remedy(
        w,
        "Dedicated slots",
        &dedicated,
        "Or use a type with [dedicated slots](Dedicated slots), which interfaces can't take. On an m7i,",
    );

    let refreshed = run(&base.with(REFRESH, true));
    let (trace, given_up) = (&*refreshed.trace, at(&refreshed.trace, What::PodFailed));
    w.show(&refreshed, "Refresh");
    w.listing = Listing::Events;
    w.say("refresh-fails-pod", given_up, &format!(
        "Or have the kubelet [refresh the number](node-1 belief), the default for EBS from v1.35. At {} it also [fails the stuck Pod](note).", given_up.time
    ))
    .from(at(trace, What::AttachFailed))
    .note(Note::Event(LIMIT_EXCEEDED));
    remedy(
        w,
        "Refresh",
        &refreshed,
        "The Deployment makes another Pod. With [the refreshed number](Refresh),",
    )
    .from(given_up);
}

/// Ends the sentence with what the model makes of the run.
fn remedy<'a>(w: &'a mut Writer, label: &'static str, run: &Run, opening: &str) -> &'a mut Beat {
    let running = run.trace.any(What::PodRunning);
    let (pod, outcome) = match running {
        Some(running) => {
            (pod_name(running), format!("runs on {} at {}", node_name(running), running.at.time))
        }
        None => (FIRST_POD, "waits".into()),
    };
    w.show(run, label);
    w.listing = Listing::Pods;
    w.say("remedy", at(&run.trace, What::PodRunning), &format!("{opening} [{pod}] {outcome}."))
        .from(at(&run.trace, What::PodCreated));
    w.tally(Tally { label, outcome, works: Some(running.is_some()) })
}
