//! Every sentence is chosen and filled in from the scheduler's own verdicts.

use model::cluster::{CPU, PodSpec, Time};
use model::phrases::{list, plural};
use model::scheduler::{Refusal, Verdict};
use model::sim::{Action, MachineType, Moment, Trace, What};
use report::{Listing, percent, total};
use scene::{Card, Layout, Note, Round, Tone};

use super::STORY;
use super::setup::{self, Affinity, CPUS, MEMORY_GIB, PREFERENCE, SELECTOR, TOLERATES};
use crate::settings::KUBERNETES;
use crate::web_app::{NODE_1, WORKLOAD};
use crate::{Run, Settings, Writer};

const WHY: Note = Note::Event("FailedScheduling");

fn show(w: &mut Writer, round: Round) {
    w.layout(Layout {
        card: Card::Scores(round),
        follows: Some(WORKLOAD.into()),
        scheduler: true,
        ..Layout::default()
    });
}

fn created(trace: &Trace) -> Moment {
    trace.when(trace.any(What::PodCreated))
}

fn verdicts(trace: &Trace) -> &[Verdict] {
    trace.attempts.first().map_or(&[], |attempt| &attempt.decision.verdicts)
}

fn feasible(trace: &Trace) -> Vec<&Verdict> {
    verdicts(trace).iter().filter(|verdict| verdict.refused.is_none()).collect()
}

fn winner(trace: &Trace) -> Option<&str> {
    trace.attempts.first()?.decision.outcome.as_deref().ok()
}

/// Why a Node was refused, as the end of a sentence about it.
fn fault(verdict: &Verdict) -> Option<&'static str> {
    Some(match verdict.refused.as_ref()?.first() {
        Refusal::Taint(_) => "has a taint",
        Refusal::NodeAffinity => "has the wrong labels",
        Refusal::Insufficient { resource, .. } if **resource == *model::cluster::CPU => {
            "is short of CPU"
        }
        _ => "is short of memory",
    })
}

pub fn write(w: &mut Writer, settings: &Settings) {
    w.steps(settings, [queue, filter, requests, score, bind, nowhere, more_ways]);
}

fn queue(w: &mut Writer, trace: &Trace, settings: &Settings) {
    show(w, Round::Queue);
    w.say("pod-created", created(trace), &format!(
        "A new Pod, [web], requests {} and {}\u{a0}GiB of memory. It has no Node, so it is Pending.",
        plural(settings.get(CPUS), "CPU"), settings.get(MEMORY_GIB)
    ));
    w.say("queued", created(trace), "It waits in the [queue](Queue). The [scheduler] takes Pods from there one at a time, and filters, scores and binds.");
}

fn filter(w: &mut Writer, trace: &Trace, _: &Settings) {
    show(w, Round::Filter);
    let faults = verdicts(trace)
        .iter()
        .filter_map(|verdict| Some(format!("[{}] {}", verdict.node, fault(verdict)?)));
    match list(&faults.collect::<Vec<_>>()) {
        none if none.is_empty() => w.say("none-refused", created(trace), "[Filtering](Filter) asks each Node whether it can take the Pod at all. Here every Node can."),
        faults => w.say("refusals", created(trace), &format!("[Filtering](Filter) asks each Node if it can take the Pod. Here {faults}.")),
    };
    let names: Vec<_> =
        feasible(trace).iter().map(|verdict| format!("[{}]", verdict.node)).collect();
    let left = if names.is_empty() { "[none](verdicts)".into() } else { list(&names) };
    w.say(
        "feasible",
        created(trace),
        &format!("One failed filter, such as a taint that the Pod does not tolerate, puts a Node out. That leaves {left}."),
    );
}

fn requests(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let cluster = &trace.state(created(trace)).cluster;
    let Some(node) = cluster.nodes.get(NODE_1) else { return };
    let used = total(cluster, node, |pod| pod.spec.cpu_used) * 100 / node.allocatable.get(CPU);
    w.say("requests-not-use", created(trace), &format!(
        "The Pods on node-1 [really use](node-1 use) {used}% of its CPU, but [request](node-1 requests) {}%. The scheduler counts only requests.", percent(cluster, node, CPU)
    ));
    let modest = settings
        .with(CPUS, 0)
        .with(MEMORY_GIB, 0)
        .with(SELECTOR, None)
        .with(PREFERENCE, Affinity::Ignored);
    let run = Run::of(setup::scenario(&modest));
    let passes = feasible(&run.trace).iter().any(|verdict| *verdict.node == *NODE_1);
    w.show(&run, "With no requests");
    w.say("no-requests", created(&run.trace), "A Pod that requests nothing always passes the CPU and memory test, even on [node-1]. What it then uses is not checked.")
        .ask("Now a Pod requests no CPU, but will use plenty. Does it pass the filter on node-1?", &[
            ("Yes", "Another filter refuses it."),
            ("No, it would use too much", "The scheduler can't know what a Pod will use. It only adds up requests."),
        ], Some(usize::from(!passes)));
}

fn score(w: &mut Writer, trace: &Trace, _: &Settings) {
    let (moment, feasible) = (created(trace), feasible(trace));
    show(w, Round::Score);
    if feasible.len() < 2 {
        w.title("Nothing to score");
    }
    let best = feasible.iter().find(|verdict| Some(&*verdict.node) == winner(trace));
    let second = feasible
        .iter()
        .filter(|verdict| Some(&*verdict.node) != winner(trace))
        .map(|verdict| verdict.total())
        .max();
    let (claim, text) = match (best, second) {
        (Some(best), Some(second)) => {
            w.say("points", moment, "Each scoring plugin gives every remaining Node [points](points) from 0 to 100, times the plugin's weight.");
            let (claim, ending) = match best.total() > second {
                true => ("wins", format!("against {second} for the next best")),
                false => ("ties", "in a tie that the real scheduler breaks at random".into()),
            };
            (
                claim,
                format!(
                    "[{0}]({0} total) wins with {1} points, {ending}.",
                    best.node,
                    best.total()
                ),
            )
        }
        (Some(only), None) => (
            "lone-node",
            format!(
                "With only [{}] left, there is nothing to compare, so no scores are worked out.",
                only.node
            ),
        ),
        (None, _) => ("no-scores", "With [no Node left](verdicts), scoring never starts.".into()),
    };
    w.say(claim, moment, &text);
    w.say("required-or-preferred", moment,
        "A Pod's preference, as for a zone, only adds points, where a requirement filters. So a low [score](Score) never keeps a Pod Pending.");
}

fn bind(w: &mut Writer, trace: &Trace, _: &Settings) {
    show(w, Round::Bind);
    let (Some(bound), Some(running), Some(node)) =
        (trace.any(What::PodBound), trace.any(What::PodRunning), winner(trace))
    else {
        w.title("Nothing to bind");
        w.say("not-bound", trace.end(), "There is no Node to [bind](Bind) the Pod to. [web] goes back to the queue, until the cluster changes.");
        w.listing = Listing::Events;
        w.say("own-event", trace.end(), "All that you see of this is [one event](note).").note(WHY);
        return;
    };
    w.say("bound", bound.at, &format!("[Binding](Bind) writes `nodeName: {node}` into [web]. That is the end of the scheduler's part."));
    w.say(
        "kubelet-starts",
        running.at,
        &format!("The kubelet of [{node}] sees a Pod with its name on it, and starts [web]."),
    );
}

/// The defaults, but for the reader's release.
fn in_same_release(settings: &Settings) -> Settings {
    STORY.defaults().with(KUBERNETES, settings.get(KUBERNETES))
}

fn nowhere(w: &mut Writer, _: &Trace, settings: &Settings) {
    let picky = in_same_release(settings).with(CPUS, 6).with(SELECTOR, Some("ssd"));
    let [stuck, mended] = [picky.clone(), picky.with(TOLERATES, true)]
        .map(|settings| Run::of(setup::scenario(&settings)));
    w.show(&stuck, "A pickier Pod");
    w.listing = Listing::Events;
    w.say("passes-nowhere", stuck.trace.end(), "This Pod wants 6 CPUs and an SSD. [Every Node](verdicts) is ruled out, each by the first filter that it fails.");
    w.say("event-tallies", stuck.trace.end(), "[The event](note) adds up those first reasons. It names no Node, and hides any second reason.").note(WHY);
    w.show(&mended, "Taint tolerated");
    w.say("next-reason", mended.trace.end(), "Tolerate the taint, and [node-2] turns out to be short of CPU too. Mending one reason can uncover the next.")
        .note(WHY)
        .ask("One Node was refused only for its taint, says the event. You add a toleration. Does the Pod run?", &[
            ("Yes, on that Node", "The taint was only the first filter that node-2 failed. The later ones had not been run."),
            ("Not necessarily", "This time it does."),
        ], Some(usize::from(winner(&mended.trace).is_none())));
}

fn more_ways(w: &mut Writer, _: &Trace, settings: &Settings) {
    let base = in_same_release(settings).with(CPUS, 1).with(TOLERATES, true);
    let (usual, pod) = (MachineType::default(), || setup::pod(&base));

    let mut far =
        setup::scenario_with(&base, usual, PodSpec { claims: vec!["data".into()], ..pod() });
    far.at(
        Time::seconds(-1),
        Action::CreateVolume {
            name: "pv-web".into(),
            claim: "data".into(),
            multi_attach: false,
            zone: Some("zone-c"),
        },
    );
    let far = Run::of(far);
    w.show(&far, "Its volume");
    w.say("other-zone", far.trace.end(), "A disk lives in one zone. If [web] has its volume in zone-c, [no Node here](verdicts) will do, even with the taint tolerated.").note(WHY);

    let crowded = Run::of(setup::scenario_with(&base, MachineType { max_pods: 2, ..usual }, pod()));
    w.show(&crowded, "Pod limit");
    w.say("too-many-pods", crowded.trace.end(), "Each Node also takes only so many Pods: commonly 110, and here 2. [At that limit](verdicts), spare CPU is no help.").note(WHY);

    let lost = Run::of(setup::scenario_with(
        &base,
        usual,
        PodSpec { other_scheduler: Some("defualt-scheduler".into()), ..pod() },
    ));
    w.show(&lost, "A typing slip");
    w.say("no-scheduler", lost.trace.at(Time::seconds(600)), "And with a mistyped `schedulerName`, no scheduler ever looks at [web]. It stays Pending, with [no event at all](note).")
        .from(created(&lost.trace))
        .note(Note::Remark(Tone::Wait, "schedulerName: defualt-scheduler · Events: none".into()));
}
