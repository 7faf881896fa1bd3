use model::cluster::{Amount, Pod, Time, ZONE};
use model::sim::{Condition, State, Trace, Wait};

use crate::case::{Case, is_pending, pod};

fn serving(state: &State) -> usize {
    state.cluster.pods.iter().filter(|pod| pod.owner.is_some() && state.serves(pod)).count()
}

fn is_new(pod: &Pod) -> bool {
    pod.created_at >= Time::ZERO
}

fn replacement_runs(state: &State) -> bool {
    state.cluster.pods.iter().any(|pod| is_new(pod) && pod.status() == "Running")
}

/// Returns the time at which the drain of this Node printed its success.
fn drained(trace: &Trace, node: &str) -> Option<Time> {
    let mut lines = trace.commands.iter().flat_map(|command| &command.output);
    lines.find(|(_, line)| *line == format!("node/{node} drained")).map(|(at, _)| at.time)
}

fn is_empty(state: &State, node: &str) -> bool {
    !state.cluster.pods.iter().any(|pod| pod.is_on(node))
}

/// Returns whether a drain has been refused this Pod, and has no try due that could succeed.
fn is_kept(case: &Case, name: &str) -> bool {
    let is_refused = case.trace.clocks.iter().any(|clock| {
        (clock.wait, clock.deadline) == (Wait::Eviction, None)
            && clock.runs_at(case.moment)
            && *clock.about.pod.as_ref().unwrap().name == *name
    });
    is_refused && case.pod(name).is_some_and(|pod| !pod.terminating && !is_new(pod))
}

#[expect(clippy::too_many_lines, reason = "this is one flat table of claims")]
pub fn claim_holds(case: &Case) -> bool {
    let state = case.state;
    let cluster = case.cluster;
    let trace = case.trace;
    let budget = cluster.budgets.first();
    let ready = serving(state);
    let needed = match budget.and_then(|budget| budget.min_available) {
        Some(Amount::Count(count)) => count as usize,
        _ => 0,
    };
    let cordoned = |node: &str| cluster.nodes.get(node).unwrap().unschedulable;
    let zone = |node: &str| cluster.nodes.get(node).unwrap().labels.get(ZONE).unwrap();
    let first = case.pod("db-0");
    let home = first.and_then(|pod| pod.node_name).unwrap_or_default();
    let one_in_each_zone = || {
        let homes = cluster.pods.iter().map(|pod| zone(&pod.node_name.unwrap()));
        ready == 3 && homes.eq(["zone-a", "zone-b", "zone-c"])
    };
    let ends_now = |node| drained(trace, node) == Some(case.time);
    let says_now = case.says(format!(" {}", case.time));
    let never_ends = || is_kept(case, "db-0") && drained(trace, "node-1").is_none();
    let disk_zone = || cluster.volumes_of(first.unwrap())[0].zone().unwrap();
    match case.claim {
        "hangs" => is_kept(case, "db-1") && cordoned("node-2"),
        "ends" => ends_now("node-2") && says_now,
        "three-with-disks" => one_in_each_zone() && cluster.attachments.len() == 3,
        "three-without-disks" => one_in_each_zone() && cluster.volumes.is_empty(),
        "cordoned" | "will-evict" => {
            cordoned("node-1") && !cordoned("node-2") && ready == 3 && *home == *"node-1"
        }
        "budget-rule" => case.says(format!("that {needed} of")) && ready == 3,
        "can-spare" => {
            ready == 3
                && case.says(format!(
                    "3 ready and {needed} needed, the budget can spare {}.",
                    3 - needed
                ))
        }
        "evicted" => {
            first.unwrap().terminating
                && ready == 2
                && case.says(format!("leaves 2, and the budget can spare {} more", 2 - needed))
        }
        "first-refused" => {
            is_kept(case, "db-0") && case.says("3 ready and 3 needed") && needed == 3
        }
        "no-replacement" => cluster.pods.len() == 3 && !cluster.pods.iter().any(|pod| is_new(pod)),
        "first-hangs" => never_ends() && cordoned("node-1"),
        "stranded" => {
            let mut in_zone = cluster.nodes.iter().filter(|node| zone(&node.name) == "zone-a");
            is_pending(state, "db-0")
                && disk_zone() == "zone-a"
                && in_zone.all(|node| node.unschedulable)
        }
        "moves-in-zone" => is_new(first.unwrap()) && case.says(home) && zone(&home) == disk_zone(),
        "moves-freely" => {
            is_new(first.unwrap()) && case.says(format!("to {home}.")) && cluster.claims.is_empty()
        }
        "first-succeeds" => ends_now("node-1") && says_now && is_empty(state, "node-1"),
        "unnoticed" => ready == 2 && is_pending(state, "db-0"),
        "whole-again" => ready == 3 && budget.unwrap().status.healthy == 3,
        "second-starts" => {
            says_now && cordoned("node-2") && case.pod("db-1").unwrap().is_on("node-2")
        }
        "second-succeeds" => ends_now("node-2") && says_now && is_empty(state, "node-2"),
        "left-ready" => {
            case.says(format!("leaves {ready} of"))
                && case.says(format!("only {needed}."))
                && ready >= needed
        }
        "second-refused" => {
            is_kept(case, "db-1")
                && case.says(format!("only {} would", ready - 1))
                && case.says(format!("needs {needed}."))
        }
        "for-ever" => {
            let mut alone = (case.story.scenario)(case.settings);
            alone.drop_after(case.time);
            is_kept(case, "db-1")
                && drained(&model::sim::simulate(&alone), "node-2").is_none()
                && trace.commands[1].output.iter().any(|(_, line)| line.contains("retry after 5s"))
        }
        "uncordoned" => !cordoned("node-1") && *home == *"node-1" && is_new(first.unwrap()),
        "counts-three" => {
            budget.unwrap().status.allowed == 1
                && ready == 3
                && case.says_when(|state| {
                    pod(state, "db-0").is_some_and(|pod| is_new(pod) && pod.ready)
                })
        }
        "goes-on" => {
            let drains =
                trace.commands.iter().filter(|command| command.text.contains("drain node-2"));
            ends_now("node-2") && says_now && is_empty(state, "node-2") && drains.count() == 1
        }
        "next-in-line" => is_pending(state, "db-1"),
        "next-has-room" => case.pod("db-1").unwrap().is_on("node-4") && zone("node-4") == "zone-b",
        "one-replica" => never_ends() && (cluster.pods.len(), needed) == (1, 1),
        "none-unavailable" => {
            never_ends() && ready == 3 && budget.unwrap().max_unavailable == Some(Amount::Count(0))
        }
        "never-ready" => never_ends() && ready == 0 && first.unwrap().status() == "Running",
        "always-allow" => {
            ready == 0
                && budget.unwrap().always_allows_unhealthy
                && drained(trace, "node-1").is_some_and(|at| at <= case.time)
        }
        "pod-deleted" => {
            ends_now("node-2") && budget.is_some() && ready == 1 && case.says("just 1 of")
        }
        "budget-deleted" => {
            ends_now("node-2")
                && budget.is_none()
                && ready == 1
                && state.serves(case.pod("db-2").unwrap())
        }
        "node-fails" => {
            state.machine("node-3").unwrap().condition == Condition::PoweredOff
                && is_pending(state, "db-0")
                && budget.unwrap().status.healthy == 1
        }
        "node-added" => {
            ends_now("node-2")
                && says_now
                && *home == *"node-4"
                && zone("node-4") == "zone-a"
                && !case.ever(|state| serving(state) < 2)
        }
        other => panic!("no check for {other}"),
    }
}

pub fn title_holds(case: &Case) -> bool {
    let at = |seconds| case.state_at(seconds);
    let second_ends = || drained(case.trace, "node-2").is_some_and(|at| at < Time::seconds(150));
    match case.claim {
        // A title that names a topic asserts nothing of the run.
        "Cordon, then evict" | "Budgets that never allow one" | "The ways past it" => true,
        "The budget lets one go" => pod(at(0), "db-0").unwrap().terminating && serving(at(0)) == 2,
        "The budget lets none go" | "No Pod leaves" => {
            serving(at(59)) == 3 && !case.ever(replacement_runs)
        }
        "Nowhere to go" => is_pending(at(59), "db-0"),
        "Somewhere to go" => replacement_runs(at(59)),
        "The budget says no" => !second_ends(),
        "The budget says yes" => second_ends(),
        "Mend the Pending Pod" => is_pending(at(149), "db-0") && case.ever(replacement_runs),
        other => panic!("no check for {other}"),
    }
}

pub fn outcome_holds(case: &Case) -> bool {
    match (drained(case.trace, "node-1"), drained(case.trace, "node-2")) {
        (Some(first), Some(second)) => {
            case.text == format!("Both Nodes drained after {}.", first.max(second))
        }
        (first, _) => {
            case.text == "Never: the budget lets no Pod move."
                && serving(case.last()) == 3
                && first.is_none()
        }
    }
}
