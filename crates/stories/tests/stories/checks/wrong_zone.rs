use model::cluster::{CPU, Time, ZONE};
use model::sim::State;

use super::{StoryChecks, USUAL_GOALS, Ways, no_remarks};
use crate::case::{Case, is_pending, pod, web_runs};

pub const CHECKS: StoryChecks = StoryChecks {
    id: "wrong-zone",
    claim_holds,
    title_holds,
    remark_holds: no_remarks,
    outcome_holds: |case| case.runs_or_never(web_runs, endless_wait_holds),
    wordings: &["binding=wait", "first-node=cordoned&kubernetes=1.31", "spare=zone-a"],
    pinned: &["binding=wait", "first-node=cordoned&kubernetes=1.31"],
    ways: &[
        Ways { right: "10:add-node-in:zone-a", wrong: "10:delete-pod:batch" },
        Ways { right: "10:delete-pod:batch", wrong: "10:add-node-in:zone-a" },
    ],
    goals: USUAL_GOALS,
};

fn zone_of<'a>(state: &'a State, node: &str) -> &'a str {
    state.cluster.nodes.get(node).unwrap().labels.get(ZONE).unwrap()
}

fn has_room(state: &State, node: &str) -> bool {
    let pods = state.cluster.pods.iter().filter(|pod| pod.is_on(node));
    let used: i64 = pods.map(|pod| pod.spec.requests.get(CPU)).sum();
    used + 1000 <= state.cluster.nodes.get(node).unwrap().allocatable.get(CPU)
}

fn is_idle(state: &State, node: &str) -> bool {
    let is_open = !state.cluster.nodes.get(node).unwrap().unschedulable;
    is_open && !state.cluster.pods.iter().any(|pod| pod.is_on(node))
}

/// Returns whether web-0 has no Node, and each one in its disk's zone is full or cordoned.
fn is_shut_out(state: &State) -> bool {
    let zone = state.cluster.volumes[0].zone();
    let mut nodes = state.cluster.nodes.iter().filter(|node| node.labels.get(ZONE) == zone);
    is_pending(state, "web-0")
        && nodes.all(|node| node.unschedulable || !has_room(state, &node.name))
}

/// Returns whether the scheduler had picked a Node when the disk was made.
fn node_came_first(case: &Case) -> bool {
    let made = case.when(|state| !state.cluster.volumes.is_empty()).unwrap();
    made.cluster.claims[0].selected_node.is_some()
}

/// Returns whether the Event gives two reasons, and the disk's is that of every Node but one.
fn most_fail_on_the_disk(case: &Case, event: &str) -> bool {
    let first_sentence = event.split(". ").next().unwrap();
    let (_, reasons) = first_sentence.split_once(": ").unwrap();
    let reasons: Vec<_> = reasons.split(", ").collect();
    let count = format!("{} ", case.cluster.nodes.len() - 1);
    reasons.len() == 2
        && reasons
            .iter()
            .any(|reason| reason.starts_with(&count) && reason.contains("node affinity"))
}

#[expect(clippy::too_many_lines, reason = "this is one flat table of claims")]
fn claim_holds(case: &Case) -> bool {
    let state = case.state;
    let cluster = case.cluster;
    let web = case.pod("web-0").unwrap();
    let home = web.node_name.unwrap_or_default();
    let disk = cluster.volumes_of(web).pop();
    let zone = disk.and_then(|disk| disk.zone()).unwrap_or_default();
    let picked = cluster.claims[0].selected_node.unwrap_or_default();
    let event = case
        .trace
        .events
        .iter()
        .rfind(|event| event.reason == "FailedScheduling" && event.at.time <= case.time);
    let event = event.map_or("", |event| &event.message);
    let starts_now = web.ready && web.started_at == Some(case.time);
    match case.claim {
        "pending-beside-room" => {
            !case.ever(web_runs) && is_idle(state, "node-2") && is_idle(state, "node-3")
        }
        "starts" => case.says_when(web_runs) && case.says(format!("on {home} ")),
        "three-zones" => {
            ["node-1", "node-2", "node-3"].map(|node| zone_of(state, node))
                == ["zone-a", "zone-b", "zone-c"]
        }
        "disk-in-zone" => !zone.is_empty() && case.says(format!("is in {zone}.")),
        "claim-made" => web.spec.claims == [cluster.claims[0].name] && cluster.volumes.is_empty(),
        "made-first" => {
            !node_came_first(case) && home.is_empty() && case.says(format!("lands in {zone},"))
        }
        "made-second" => case.says(format!("picks {picked}.")) && zone_of(state, &picked) == zone,
        "event-counts" => is_shut_out(state) && most_fail_on_the_disk(case, event),
        "mend-the-full" => {
            most_fail_on_the_disk(case, event)
                && zone == "zone-a"
                && event.contains("1 Insufficient cpu")
        }
        "mend-the-cordoned" => {
            most_fail_on_the_disk(case, event)
                && zone == "zone-a"
                && event.contains("1 node(s) were unschedulable")
        }
        "event-hides" => {
            !event.contains(zone)
                && !event.contains(&*disk.unwrap().name)
                && !event.contains("data-web")
        }
        "node-picked" => {
            disk.is_none() && case.says(format!("picks {picked} ")) && has_room(state, &picked)
        }
        "disk-follows" => {
            case.says_when(web_runs)
                && case.says(format!("in {zone},"))
                && zone_of(state, &home) == zone
        }
        "must-leave" => {
            web.terminating
                && *home == *"node-2"
                && cluster.nodes.get("node-2").unwrap().unschedulable
        }
        "pinned" => is_shut_out(state) && is_idle(state, "node-3") && web.created_at > Time::ZERO,
        "crowded-out" => {
            is_shut_out(state)
                && case.pod("cache").unwrap().is_on("node-2")
                && cluster.nodes.iter().all(|node| !node.unschedulable)
        }
        "node-elsewhere" => {
            is_shut_out(state) && is_idle(state, "node-4") && zone_of(state, "node-4") == "zone-c"
        }
        "node-in-zone" => {
            let joined = cluster.nodes.get("node-5").unwrap().created_at;
            let bound =
                case.when(|state| pod(state, "web-0").is_some_and(|pod| pod.is_on("node-5")));
            starts_now
                && (zone, bound.unwrap().time) == ("zone-b", joined)
                && case.says(format!("running {} later", (case.time - joined).spoken()))
        }
        "data-lost" => {
            let old =
                &case.when(|state| !state.cluster.volumes.is_empty()).unwrap().cluster.volumes[0];
            starts_now && cluster.volumes.get(&old.name).is_none()
        }
        "spread" => {
            let zones = cluster.pods.iter().map(|pod| cluster.volumes_of(pod)[0].zone().unwrap());
            zones.eq(["zone-a", "zone-b", "zone-c"])
                && !state.serves(web)
                && !case.ever(|state| {
                    ["web-1", "web-2"].iter().any(|name| !state.serves(pod(state, name).unwrap()))
                })
        }
        "room-in-zone" => {
            starts_now && *home == *"node-4" && case.says(format!("at {}.", case.time))
        }
        "local" => {
            is_pending(case.last(), "web-0")
                && is_idle(state, "node-2")
                && zone_of(state, "node-1") == zone_of(state, "node-2")
                && event.contains("node affinity")
        }
        other => panic!("no check for {other}"),
    }
}

fn title_holds(case: &Case) -> bool {
    match case.claim {
        "A disk lives in one zone" => case.cluster.volumes[0].zone().is_some(),
        "The disk came first" => !node_came_first(case),
        "The Node came first" | "Pick the Node first" => node_came_first(case),
        "What the event hides" => case.warned("node affinity"),
        "The disk pins the Pod" | "Only its own zone helps" => {
            case.ever(|state| !state.cluster.volumes.is_empty() && is_shut_out(state))
        }
        // A title that names a topic asserts nothing of the run.
        "What lasts" => true,
        other => panic!("no check for {other}"),
    }
}

fn endless_wait_holds(case: &Case) -> bool {
    case.reason() == "no Node in its disk's zone can take it" && is_shut_out(case.last())
}
