//! Every sentence is chosen and filled in from the trace. The first step shows the reader's own
//! settings, and each later one breaks a single link.

use std::rc::Rc;

use model::cluster::Time;
use model::sim::{Moment, Scenario, Trace, What};
use report::Listing;
use scene::{ChainLink, Layout, Note, Tone};

use super::setup::{
    self, DELETE_CLAIM, HAS_DEFAULT, MENDED_AT, NAMED_CLASS, PLUGIN, POD_DELETED_AT, PROVISIONER,
    RETAINS, UNKNOWN_CLASS,
};
use crate::objects::{BINDING, Binding, CLASS};
use crate::web_app::{WORKLOAD, node_name};
use crate::{Run, Settings, Writer};

/// Long enough for a healthy claim's Pod to have started.
const A_WHILE: Time = Time::seconds(30);

fn draw_as_far_as(w: &mut Writer, link: ChainLink) {
    w.layout(Layout { chain: Some(link), follows: Some(WORKLOAD.into()), ..Layout::default() });
}

/// With every link whole, and the reader's reclaim policy.
fn healthy(settings: &Settings) -> Settings {
    let class = settings.with(NAMED_CLASS, Some(CLASS)).with(HAS_DEFAULT, false);
    class.with(PROVISIONER, true).with(PLUGIN, true).with(BINDING, Binding::Immediate)
}

fn show(w: &mut Writer, scenario: Scenario, caption: &'static str) -> Rc<Trace> {
    let run = Run::of(scenario);
    w.show(&run, caption);
    run.trace
}

fn start(trace: &Trace) -> Moment {
    trace.at(Time::seconds(-1))
}

fn running(trace: &Trace) -> Moment {
    trace.when(trace.any(What::PodRunning))
}

pub fn write(w: &mut Writer, settings: &Settings) {
    w.steps(
        settings,
        [request, link_by_link, no_class, no_provisioner, on_purpose, no_plugin, way_back],
    );
    if settings.get(HAS_DEFAULT) && settings.get(NAMED_CLASS).is_some() {
        w.remark(HAS_DEFAULT.setting, "Only a claim that names no class takes the default.");
    }
}

fn request(w: &mut Writer, trace: &Trace, _: &Settings) {
    draw_as_far_as(w, ChainLink::Pod);
    let moment = trace.at(A_WHILE);
    let (started, placed) = (trace.any(What::PodRunning), trace.any(What::PodBound));
    match (started, placed) {
        (Some(started), _) => w.say("starts", moment, &format!(
            "Here [web] starts at {}. But a Pod like it can wait for ever, beside Nodes that stand empty.", started.at.time
        )),
        (None, Some(placed)) => w.say("never-starts", moment, &format!(
            "[web] has a place on [{}], but it stays in ContainerCreating. The Node is healthy, and has plenty of room.", node_name(placed)
        )),
        (None, None) => w.say("pending", moment,
            "[web] is Pending, and stays so. Yet [node-1] and [node-2] are healthy, and both stand empty."),
    }
    .from(start(trace));
    draw_as_far_as(w, ChainLink::Claim);
    w.say("only-a-request", moment,
        "The Pod wants somewhere to keep its files, so it names [a claim](claim), here `data`. A claim is no disk: it is only a request for one.");
    w.listing = Listing::Events;
    match (placed, trace.any(What::PodAssumed)) {
        (Some(_), _) => w.say("answered", moment,
            "[This claim](claim) is Bound, which means that a disk has answered it. That is only halfway to a running Pod."),
        (None, Some(_)) => w.say("no-event", moment,
            "Nothing has answered [this claim](claim), so [web] must wait. The Pod has no event yet to say why."),
        (None, None) => w.say("unbound", moment,
            "Nothing has answered [this claim](claim), so it is unbound. [The Pod's event](note) says that much, but not why.")
            .note(Note::Event("FailedScheduling")),
    };
    w.listing = Listing::Pods;
}

fn link_by_link(w: &mut Writer, _: &Trace, settings: &Settings) {
    let trace = &*show(w, setup::scenario(&healthy(settings)), "All goes well");
    draw_as_far_as(w, ChainLink::Class);
    w.say("class", trace.at(Time::ZERO),
        "First see it work. [The claim](claim) names a [StorageClass](class), which is a kind of disk that the cluster offers.")
        .from(start(trace));
    draw_as_far_as(w, ChainLink::Volume);
    let bound = trace.when(trace.any(What::ClaimBound));
    w.say("provisioned", bound, &format!(
        "The class names a [provisioner], the program that makes such disks. At {} it has made this [volume], and the claim is Bound to it.", bound.time
    ));
    draw_as_far_as(w, ChainLink::Attach);
    let attached = trace.any(What::Attached);
    w.say("attached", trace.when(attached), &format!(
        "Now the Pod can have a Node, and gets [{}]. The volume is [attached](attach) there, like a drive that is plugged in.",
        attached.map_or("", node_name)
    ));
    draw_as_far_as(w, ChainLink::Mount);
    w.say("mounted", running(trace), &format!(
        "Last, the Node [mounts](mount) it, which opens its files to the Pod. [web] runs at {}, but any one of these links can break.", running(trace).time
    ));
}

fn no_class(w: &mut Writer, _: &Trace, settings: &Settings) {
    let classless = healthy(settings).with(NAMED_CLASS, None);
    let trace = &*show(w, setup::mended(&classless), "No class");
    w.say("no-default", trace.at(A_WHILE),
        "A claim that names no class gets the cluster's default one. Here there is [no default](class), so no provisioner is ever asked.")
        .from(start(trace));
    w.listing = Listing::Events;
    w.say("on-the-claim", trace.at(A_WHILE),
        "The cause is in [the claim's own events](note), not the Pod's. `kubectl describe pvc data` shows them.")
        .note(Note::Event("FailedBinding"))
        .ask("On a real cluster, where do you read why the claim is unbound?", &[
            ("In the Pod's events", "Those say only that a claim is unbound."),
            ("In the Pod's logs", "No container has started, so there are no logs."),
            ("In the claim's events", ""),
        ], Some(2));
    w.listing = Listing::Pods;
    w.say("default-made", running(trace), &format!(
        "Mark [a class](class) as the default, and the waiting claim takes it by itself. [web] runs at {}.", running(trace).time
    ))
    .from(trace.at(MENDED_AT - Time::seconds(1)));

    let unknown = classless.with(NAMED_CLASS, Some(UNKNOWN_CLASS));
    let trace = &*show(w, setup::scenario(&unknown), "Unknown class");
    w.listing = Listing::Events;
    w.say("unknown-class", trace.at(A_WHILE),
        "A claim can also name [a class that does not exist](class), as when it comes from another cluster. No default helps then: create that class, or a new claim.")
        .note(Note::Event("ProvisioningFailed"))
        .from(start(trace));
    w.listing = Listing::Pods;
}

fn no_provisioner(w: &mut Writer, _: &Trace, settings: &Settings) {
    let trace =
        &*show(w, setup::mended(&healthy(settings).with(PROVISIONER, false)), "No provisioner");
    w.say("provisioner-down", trace.at(A_WHILE),
        "Here [the class](class) exists, but [its provisioner](provisioner) is not running. It may have crashed, or never have been installed.")
        .from(start(trace));
    w.listing = Listing::Events;
    w.say("no-warning", trace.at(A_WHILE),
        "Nothing fails, so the claim gets no warning, only [this event](note). A healthy claim has it too, but for seconds and not for minutes.")
        .note(Note::Event("ExternalProvisioning"));
    w.listing = Listing::Pods;
    w.say("provisioner-back", running(trace), &format!(
        "[The provisioner](provisioner) is usually a Pod itself, so find it and mend it. Once it runs it answers the waiting claim, and [web] starts at {}.", running(trace).time
    ))
    .from(trace.at(MENDED_AT - Time::seconds(1)));
}

fn on_purpose(w: &mut Writer, _: &Trace, settings: &Settings) {
    let trace = &*show(w, setup::claim_first(&healthy(settings)), "A class that waits");
    w.listing = Listing::Events;
    w.say("waits-for-a-pod", trace.at(A_WHILE),
        "[This claim](claim) is Pending, and nothing is broken. [Its class](class) says WaitForFirstConsumer: make no volume until a Pod needs it.")
        .note(Note::Event("WaitForFirstConsumer"))
        .from(start(trace))
        .ask("A new claim stays Pending, and no Pod uses it yet. Must a link be broken?", &[
            ("Yes", "A class can tell its claims to wait, and on most clouds the default class does."),
            ("No", ""),
        ], Some(1));
    w.listing = Listing::Pods;
    let picked = trace.any(What::PodAssumed);
    w.say("node-first", trace.when(picked), &format!(
        "When [web] comes, the scheduler first picks [{}] for it. Only then is [the provisioner](provisioner) asked.", picked.map_or("", node_name)
    ));
    w.say(
        "within-reach",
        running(trace),
        &format!(
            "So [the volume](volume) is made where that Node can reach it, and [web] runs at {}.",
            running(trace).time
        ),
    );
}

fn no_plugin(w: &mut Writer, _: &Trace, settings: &Settings) {
    let trace = &*show(w, setup::mended(&healthy(settings).with(PLUGIN, false)), "No plugin");
    w.say("plugin-dies", trace.when(trace.any(What::Attached)),
        "The [mount] is done by a plugin of the storage driver, which runs on each Node. Here the one on [node-1] dies, just as the [attach] ends.")
        .from(start(trace));
    w.listing = Listing::Events;
    w.say("mount-fails", trace.at(A_WHILE),
        "The claim is Bound and looks well, but [web] stays in ContainerCreating. This time [the cause](note) is in the Pod's events, under FailedMount.")
        .note(Note::Remark(Tone::Bad, setup::mount_error(trace).into()));
    w.listing = Listing::Pods;
    w.say("plugin-back", running(trace),
        "The Node goes on trying. Once the plugin runs again, the [mount] works and [web] starts, with no need to delete the Pod.");
}

fn way_back(w: &mut Writer, _: &Trace, settings: &Settings) {
    let trace = &*show(w, setup::torn_down(&healthy(settings)), "Deleting it");
    w.say("kept-in-use", trace.at(MENDED_AT + A_WHILE),
        "You [delete the claim](note), but it only turns Terminating. A finalizer keeps [it](claim) for as long as [web] uses it.")
        .note(Note::Command(DELETE_CLAIM.into()))
        .from(trace.at(MENDED_AT - Time::seconds(1)))
        .ask("web is running, and you delete its claim. What happens?", &[
            ("The Pod loses its disk", "Kubernetes protects a claim that is in use."),
            ("The delete is refused", "It is accepted, and can't be taken back. It only takes effect later."),
            ("The delete waits", ""),
        ], Some(2));
    w.say("claim-goes", trace.when(trace.any(What::VolumeReleased)),
        "The delete can't be taken back. As soon as the Pod goes, even just to be replaced, [the claim](claim) goes too.")
        .from(trace.at(POD_DELETED_AT - Time::seconds(1)));
    reclaim(w, trace);
    let other = healthy(settings).with(RETAINS, !settings.get(RETAINS));
    let trace = &*show(w, setup::torn_down(&other), "The other policy");
    reclaim(w, trace);
}

fn reclaim(w: &mut Writer, trace: &Trace) {
    let (claim, text) = match trace.state(trace.end()).cluster.volumes.is_empty() {
        true => (
            "destroyed",
            "With the reclaim policy `Delete`, which is the default, [the volume](volume) is then destroyed. All its data is lost.",
        ),
        false => (
            "retained",
            "With the reclaim policy `Retain`, [the volume](volume) stays, with its data. It is Released, and no new claim gets it until you free it by hand.",
        ),
    };
    w.say(claim, trace.end(), text).from(trace.when(trace.any(What::VolumeReleased)));
}
