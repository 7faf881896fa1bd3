//! Every sentence is chosen and filled in from the trace.

use model::cluster::{BudgetStatus, Time};
use model::sim::{Change, Moment, Trace, What};
use report::Listing;
use scene::{Lanes, Layout, Note, Tone, Verdicts};

use super::serving_replicas;
use super::setup::{
    self, DISKS, MENDED_AT, MIN_AVAILABLE, SECOND_DRAIN_AT, Sequel, Strict, drained_at,
};
use crate::objects::SPARE;
use crate::web_app::node_name;
use crate::{Run, Settings, Writer};

/// Long enough for any drain that can end to have ended.
const A_WHILE: Time = Time::seconds(55);

fn layout() -> Layout {
    Layout { zones: true, lanes: Lanes::Pods, ..Layout::default() }
}

/// The case that hangs, with the reader's release and timings. Every side run starts from it.
fn plain(settings: &Settings) -> Settings {
    settings.with(MIN_AVAILABLE, 2).with(SPARE, None).with(DISKS, true)
}

fn budget(trace: &Trace, moment: Moment) -> BudgetStatus {
    trace.state(moment).cluster.budgets.first().map(|budget| budget.status).unwrap_or_default()
}

/// The first such change at or after a time.
fn since(trace: &Trace, time: Time, what: What) -> Option<&Change> {
    trace.changes.iter().find(|change| change.what == what && change.at.time >= time)
}

/// When the second drain ended, if it did so with no help.
fn ended_unaided(trace: &Trace) -> Option<Moment> {
    drained_at(trace, 1).filter(|at| at.time < MENDED_AT)
}

pub fn write(w: &mut Writer, settings: &Settings) {
    w.steps(settings, [cordon, sum, replacement, second_drain, mend, strict_budgets, ways_past]);
}

fn cordon(w: &mut Writer, trace: &Trace, settings: &Settings) {
    w.layout(Layout { untimed: true, verdicts: Verdicts::Hidden, ..layout() });
    match ended_unaided(trace) {
        None => w.say("hangs", trace.at(SECOND_DRAIN_AT + Time::seconds(20)),
            "You want [node-2] empty for an upgrade, so you [drain it](command). That should take seconds, but it hangs, and [db-1] stays put."),
        Some(end) => w.say("ends", end, &format!(
            "You want [node-2] empty for an upgrade, so you [drain it](command). Here that ends at {}, but a drain can hang for ever.", end.time
        )),
    }
    .from(trace.at(SECOND_DRAIN_AT - Time::seconds(1)));
    let (claim, disks) = match settings.get(DISKS) {
        true => ("three-with-disks", "each with a disk of its own"),
        false => ("three-without-disks", "and none has a disk"),
    };
    w.say(claim, trace.at(Time::seconds(-1)), &format!(
        "Go back a minute. A database runs as [db-0], [db-1] and [db-2], one in each zone, {disks}."
    ));
    w.listing = Listing::Nodes;
    let started = trace.commands[0].started;
    w.say("cordoned", started,
        "You drain node-1 first. [The drain](command) begins with a [cordon](node-1 status), which keeps new Pods off the Node.");
    w.listing = Listing::Pods;
    w.say("will-evict", started,
        "Then it asks to evict [db-0]. A Pod is never moved: eviction deletes it, and a new one is made in its place.");
}

fn sum(w: &mut Writer, trace: &Trace, _: &Settings) {
    w.layout(layout());
    let started = trace.commands[0].started;
    let BudgetStatus { healthy, desired, allowed, .. } = budget(trace, started);
    w.say("budget-rule", started, &format!(
        "An eviction is only a request. [This budget](budget db) has the last word, and it says that {desired} of these Pods must stay ready."
    ));
    let sum = format!("With {healthy} ready and {desired} needed");
    match trace.any(What::PodEvicted) {
        Some(evicted) => w.say("evicted", trace.at(evicted.at.time), &format!(
            "{sum}, [the budget](budget db) can spare {allowed}. So [db-0] is evicted, and no longer counts as ready."
        )),
        None => {
            w.title("The budget lets none go");
            w.say("first-refused", trace.at(Time::ZERO), &format!(
                "{sum}, [the budget](budget db) can spare none. So it refuses to let [db-0] go."
            ))
        }
    };
}

fn replacement(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let Some(ended) = drained_at(trace, 0) else {
        w.title("No Pod leaves");
        w.say("no-replacement", trace.at(Time::seconds(10)),
            "[db-0] stays, so no new Pod is made. Kubernetes does not start a spare one to help a drain along.");
        w.say(
            "first-hangs",
            trace.at(A_WHILE),
            "[The drain](command) of node-1 goes on asking, and [the Node](node-1) stays cordoned.",
        );
        return;
    };
    let placed = trace.any(What::PodBound).filter(|bound| bound.at.time < SECOND_DRAIN_AT);
    let before_the_end = trace.before(ended);
    match placed.map(node_name) {
        None => w.say("stranded", before_the_end,
            "A new [db-0] is made, and needs the same [disk](data-db-0). That disk can't leave zone-a, whose only Node is cordoned, so the Pod is Pending."),
        Some(node) if settings.get(DISKS) => w.say("moves-in-zone", before_the_end, &format!(
            "A new [db-0] is made, and needs the same disk. That disk can't leave zone-a, but [{node}] is there too, and takes the Pod."
        )),
        Some(node) => w.say("moves-freely", before_the_end, &format!(
            "A new [db-0] is made. No disk ties it to a zone, so it goes to [{node}]."
        )),
    };
    w.say("first-succeeds", ended, &format!(
        "At {} [the drain](command) reports success. It waits only for the old Pod to go, and never for the new one to start.", ended.time
    ))
    .ask("The new db-0 has nowhere to run. What does the drain of node-1 do?", &[
        ("Waits for it", "The drain knows only the Pods that it evicted. The new one is not among them."),
        ("Fails", "Its job was to empty node-1, and node-1 is empty."),
        ("Reports success", ""),
    ], placed.is_none().then_some(2));
    let later = trace.at(A_WHILE);
    match placed {
        None => w.say(
            "unnoticed",
            later,
            "Two Pods still serve, so nobody notices that [db-0] is down.",
        ),
        Some(_) => {
            w.title("Somewhere to go");
            w.say(
                "whole-again",
                later,
                "Soon [db-0] is ready, and [the budget](budget db) counts three again.",
            )
        }
    };
}

fn second_drain(w: &mut Writer, trace: &Trace, _: &Settings) {
    w.say("second-starts", trace.commands[1].started, &format!(
        "At {SECOND_DRAIN_AT} you go on to [node-2]. [This drain](command) cordons it, and asks to evict [db-1]."
    ));
    let later = trace.at(SECOND_DRAIN_AT + A_WHILE);
    if let Some(end) = ended_unaided(trace) {
        w.title("The budget says yes");
        w.say("second-succeeds", end, &format!(
            "This time [the budget](budget db) can spare it, and [the drain](command) ends at {}.", end.time
        ));
        let BudgetStatus { healthy, desired, .. } = budget(trace, later);
        w.say("left-ready", later, &format!(
            "That leaves {healthy} of the 3 Pods ready. [The budget](budget db) needs only {desired}."
        ));
        return;
    }
    let refused = trace.at(SECOND_DRAIN_AT);
    let BudgetStatus { healthy, desired, .. } = budget(trace, refused);
    w.say("second-refused", refused, &format!(
        "Without [db-1] only {} would be ready, and [the budget](budget db) needs {desired}. So it refuses.", healthy - 1
    ));
    w.say("for-ever", later,
        "[The drain](command) asks again every 5\u{a0}s, and gets [this answer](note) each time. Unless you gave it a `--timeout`, no clock will end this.")
        .note(Note::Remark(Tone::Bad, setup::refusal(trace).into()))
        .ask("The budget has refused. When does the drain give up?", &[
            ("After a few tries", "It takes a refusal to mean “not yet”, and counts no tries."),
            ("After five minutes", "Its timeout is off by default. Some tools on top of it set one."),
            ("Never", ""),
        ], Some(2));
}

fn mend(w: &mut Writer, trace: &Trace, settings: &Settings) {
    let is_mended_here = drained_at(trace, 1).is_some_and(|end| end.time >= MENDED_AT);
    let run =
        if is_mended_here { w.main.clone() } else { Run::of(setup::scenario(&plain(settings))) };
    let trace = &*run.trace;
    w.show(&run, if is_mended_here { "" } else { "When it hangs" });
    w.say("uncordoned", trace.at(MENDED_AT),
        "The cause of the hang is not on node-2: it is that [db-0] has no Node. So you [uncordon](command) node-1, and the Pod goes back there.")
        .from(trace.at(MENDED_AT - Time::seconds(1)));
    let evicted = trace.when(since(trace, MENDED_AT, What::PodEvicted));
    let counted = trace
        .changes
        .iter()
        .rfind(|it| it.what == What::BudgetChanged && it.at.state < evicted.state);
    let counted = trace.when(counted);
    w.say(
        "counts-three",
        counted,
        &format!(
            "At {} [db-0] is ready. [The budget](budget db) counts three again, and can spare one.",
            counted.time
        ),
    );
    let end = drained_at(trace, 1).unwrap_or(trace.end());
    w.say("goes-on", end, &format!(
        "The drain was still asking, and now it may evict. [node-2] is empty at {}, with no need to run the command again.", end.time
    ));
    let later = trace.at(end.time + Time::seconds(20));
    let (claim, fate) = match since(trace, end.time, What::PodBound) {
        None => ("next-in-line", "Now [db-1] is Pending in its turn"),
        Some(_) => ("next-has-room", "[db-1] is luckier, as its zone has a spare Node"),
    };
    w.say(claim, later, &format!(
        "{fate}. So before each drain, see that every Pod is ready, and that its zone has another Node."
    ));
}

fn strict_budgets(w: &mut Writer, _: &Trace, settings: &Settings) {
    let mut show = |case, caption, claim, text: &str| {
        let run = Run::of(setup::strict(&plain(settings), case));
        w.show(&run, caption);
        w.say(claim, run.trace.at(Time::seconds(20)), text).from(run.trace.at(Time::seconds(-1)));
    };
    show(
        Strict::OneReplica,
        "One Pod",
        "one-replica",
        "Some budgets never have a Pod to spare. With one Pod and `minAvailable: 1`, [this one](budget db) refuses every drain of [node-1].",
    );
    show(
        Strict::NoneUnavailable,
        "None may be down",
        "none-unavailable",
        "So does `maxUnavailable: 0`, however many Pods there are. All three are ready, and still [the budget](budget db) keeps [db-0].",
    );
    show(
        Strict::NeverReady { always_allows: false },
        "Never ready",
        "never-ready",
        "Pods that run but never get ready block a drain too. [The budget](budget db) is short already, so it keeps even the broken [db-0].",
    );
    show(
        Strict::NeverReady { always_allows: true },
        "AlwaysAllow",
        "always-allow",
        "With `unhealthyPodEvictionPolicy: AlwaysAllow`, [the budget](budget db) lets go of a Pod that is not ready. Then [the drain](command) ends.",
    );
}

fn ways_past(w: &mut Writer, _: &Trace, settings: &Settings) {
    w.layout(Layout { verdicts: Verdicts::Hidden, ..layout() });
    let show = |w: &mut Writer, sequel, caption| {
        let run = Run::of(setup::with_sequel(&plain(settings), sequel));
        w.show(&run, caption);
        (run.trace.clone(), run.trace.at(MENDED_AT - Time::seconds(1)))
    };
    let drained = |trace: &Trace| trace.at(drained_at(trace, 1).unwrap_or(trace.end()).time);

    let (trace, hung) = show(w, Sequel::DeletePod, "Delete the Pod");
    let left = serving_replicas(trace.state(drained(&trace)));
    w.say("pod-deleted", drained(&trace), &format!(
        "Back at the hung drain, [a plain delete](command) goes straight through, as a budget guards only against eviction. The drain ends, but just {left} of the 3 Pods still serves."
    ))
    .from(hung)
    .ask("A budget refuses to let a drain evict a Pod. What if you delete that Pod instead?", &[
        ("That is refused too", "Only a request to evict is checked against a budget."),
        ("It is deleted", ""),
    ], Some(1));

    let (trace, hung) = show(w, Sequel::DeleteBudget, "Delete the budget");
    w.say("budget-deleted", drained(&trace),
        "Deleting the budget has the same price: only [db-2] serves. A database that needs a majority of its Pods is now down.")
        .from(hung);

    let (trace, hung) = show(w, Sequel::NodeFails, "A Node fails");
    let noticed = trace.when(trace.any(What::NodeNotReady));
    w.say("node-fails", trace.at(noticed.time),
        "Nor can a budget stop a failure. If [node-3] dies while db-0 is down, [the budget](budget db) just counts one ready.")
        .from(hung);

    let (trace, hung) = show(w, Sequel::AddNode, "Add a Node");
    w.say("node-added", drained(&trace), &format!(
        "The safe way is to give [db-0] a place, such as [a new Node](node-4) in zone-a. The drain ends at {}, and two Pods serve throughout.", drained(&trace).time
    ))
    .from(hung);
}
