use std::collections::BTreeSet;

use model::cluster::{CPU, MEMORY, Time};
use model::scheduler::{PreFilter, Snapshot, node_volume_limits};
use model::sim::{DRIVER, State};

use super::{Case, pod};

pub fn used(state: &State, node: &str) -> BTreeSet<String> {
    let pods = state.cluster.pods.iter().filter(|pod| pod.is_on(node));
    pods.flat_map(|pod| state.cluster.volumes_of(pod))
        .map(|volume| volume.name.to_string())
        .collect()
}

fn attached(state: &State, node: &str) -> BTreeSet<String> {
    state
        .cluster
        .attachments
        .iter()
        .filter(|a| *a.node == *node)
        .map(|a| a.volume.to_string())
        .collect()
}

pub fn held(case: &Case, state: &State, node: &str) -> u32 {
    let mut volumes = used(state, node);
    if case.settings.text("kubernetes") != "1.31" {
        volumes.extend(attached(state, node));
    }
    volumes.len() as u32
}

pub fn fits(case: &Case, state: &State, node: &str) -> bool {
    let claims = case.settings.count("claims");
    claims == 0
        || state
            .cluster
            .volume_limit(node, DRIVER)
            .is_none_or(|limit| held(case, state, node) + claims <= limit)
}

fn web_runs(state: &State) -> bool {
    pod(state, "web-0").is_some_and(|pod| pod.ready)
}

pub fn holds(case: &Case) -> bool {
    let (ceiling, claims) = (case.settings.count("ceiling"), case.settings.count("claims"));
    let nodes: Vec<&str> = case.cluster.nodes.iter().map(|node| &*node.name).collect();
    let last = format!("node-{}", case.settings.count("nodes"));
    let total: u32 = nodes.iter().map(|node| held(case, case.state, node)).sum();
    let slots = ceiling * nodes.len() as u32;
    let passing = nodes.iter().filter(|node| fits(case, case.state, node)).count();
    let written = nodes.iter().all(|node| case.cluster.volume_limit(node, DRIVER) == Some(ceiling));
    let pending = case.pod("web-0").is_some_and(|pod| pod.node_name.is_none());
    let refused = case.trace.events.iter().any(|event| event.reason == "FailedScheduling");
    let home = pod(case.last(), "web-0").and_then(|pod| pod.node_name).unwrap_or_default();
    let bound = case.when(|state| pod(state, "web-0").is_some_and(|pod| pod.node_name.is_some()));
    let runs = case.times(web_runs) && case.says(home);
    let leftover = attached(case.state, &last).difference(&used(case.state, &last)).count();
    let first = held(case, case.state, "node-1");
    match case.claim {
        "puzzle" => {
            let spare = |node: &std::rc::Rc<model::cluster::Node>| {
                let pods = case.cluster.pods.iter().filter(|pod| pod.is_on(&node.name));
                100 - pods.map(|pod| pod.spec.requests.get(CPU)).sum::<i64>() * 100
                    / node.allocatable.get(CPU)
            };
            let least = case.cluster.nodes.iter().map(spare).min().unwrap();
            pending && passing == 0 && least >= 50 && case.says(format!("has {least}%"))
        }
        "no-puzzle" => !refused && !pending && case.time == Time::ZERO,
        "sockets" => {
            case.cluster.pods.is_empty()
                && case.says(format!("here, {}.", case.state.machines[0].kind.max_volumes))
        }
        "disk-plugs-in" => case.cluster.attachments.iter().any(|attachment| attachment.attached),
        "ceiling-reported" => written && case.says(format!("number, {ceiling}:")),
        "pods-arrive" => total > 0,
        "no-load" => case.cluster.pods.is_empty(),
        "room-left" => total < slots && case.says(format!("{total} of {slots}")),
        "all-full" => {
            total == slots
                && case.says(format!("{total} of {slots}"))
                && !case.warned("")
                && case.cluster.nodes.iter().all(|node| node.ready)
        }
        "pod-created" => {
            pending
                && case.pod("web-0").unwrap().spec.claims.len() as u32 == claims
                && (claims < 2 || case.says(claims))
                && case.says("one more") == (case.cluster.pods.len() > 1)
        }
        "filter-then-score" => pending,
        "filter-applies" | "filter-skips" => {
            let snapshot = Snapshot::new(case.cluster, case.trace.config.version);
            let pre_filter =
                (node_volume_limits::FILTER.pre_filter)(&snapshot, case.pod("web-0").unwrap());
            matches!(pre_filter, PreFilter::Skip) == case.says("skips web-0")
        }
        "count-held" => {
            case.says(format!("makes {first}."))
                && case.says("before v1.32") == (case.settings.text("kubernetes") == "1.31")
        }
        "first-fails" => {
            !fits(case, case.state, "node-1") && case.says(format!("is {}, over", first + claims))
        }
        "first-passes" => fits(case, case.state, "node-1"),
        "none-pass" => passing == 0 && pending && refused,
        "some-pass" => !refused && case.says(format!("{passing} of {}", nodes.len())),
        "symptom" => {
            pending && case.warned(&format!("{} node(s) exceed max volume count", nodes.len()))
        }
        "not-stuck" => !refused && case.says(format!("goes to {home}.")),
        "gauges-idle" => [CPU, MEMORY].iter().all(|resource| {
            let share = |node: &std::rc::Rc<model::cluster::Node>| {
                let pods = case.cluster.pods.iter().filter(|pod| pod.is_on(&node.name));
                pods.map(|pod| pod.spec.requests.get(resource)).sum::<i64>() * 100
                    / node.allocatable.get(resource)
            };
            let most = case.cluster.nodes.iter().map(share).max().unwrap();
            most <= 50 && case.says(format!(" {most}%"))
        }),
        "nothing-deleted" => {
            case.when(|state| state.cluster.pods.iter().any(|pod| pod.terminating)).is_none()
        }
        "pod-deleted" => {
            case.cluster.pods.iter().any(|pod| {
                pod.terminating
                    && pod.owner.is_none()
                    && pod.is_on(&last)
                    && case.says(format!("{} on {last}", pod.name))
            }) && case.times(|state| state.cluster.pods.iter().any(|pod| pod.terminating))
        }
        "slot-outlives-pod" => {
            leftover > 0 && held(case, case.state, &last) as usize > used(case.state, &last).len()
        }
        "slot-freed-early" => leftover > 0 && case.settings.text("kubernetes") == "1.31",
        "nothing-to-detach" => {
            case.trace.states.iter().all(|state| state.cluster.attachments.is_empty())
        }
        "detached" => {
            case.says(format!("At {}", case.time))
                && case.says(format!("holds {} slot", held(case, case.state, &last)))
        }
        "pending-for-good" => pending && passing == 0 && bound.is_none(),
        "never-waited" => runs && !refused,
        "bound-after-detach" | "bound-after-rewrite" | "bound-after-delete" => {
            let bound = bound.unwrap();
            // The scheduler's backoff can put up to ten seconds between the cause and the binding.
            // Before 1.33 a new count wakes no Pod, which then waits for the five-minute retry.
            let unwoken = case.claim == "bound-after-rewrite"
                && !case.trace.config.version.raised_limit_wakes;
            let delay = Time::seconds(if unwoken { 330 } else { 10 });
            let recent =
                |pair: &&[State]| pair[1].time <= bound.time && pair[1].time + delay >= bound.time;
            let changed = |pair: &[State]| match case.claim {
                "bound-after-detach" => {
                    attached(&pair[1], &home).len() < attached(&pair[0], &home).len()
                }
                "bound-after-rewrite" => pair[1].cluster.csi_nodes != pair[0].cluster.csi_nodes,
                _ => used(&pair[1], &home).len() < used(&pair[0], &home).len(),
            };
            let counts_detach =
                case.claim != "bound-after-detach" || case.settings.text("kubernetes") != "1.31";
            runs && refused
                && counts_detach
                && case.trace.states.windows(2).filter(recent).any(changed)
        }
        "lever" | "needless-lever" => {
            let left_alone = case.run_with(&[("delete-at", "never"), ("reregister-at", "never")]);
            let runs_anyway = left_alone.states.iter().any(web_runs);
            runs_anyway == (case.claim == "needless-lever")
                && !case.ever(|state| state.cluster.pods.iter().any(|pod| pod.terminating))
                && (!case.says("More CPU") || runs_anyway != home.is_empty())
                && if home.is_empty() { case.says("stays Pending") } else { case.times(web_runs) }
        }
        other => panic!("no check for {other}"),
    }
}
