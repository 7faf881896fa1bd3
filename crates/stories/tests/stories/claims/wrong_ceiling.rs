use model::cluster::{Phase, Time};
use model::sim::{DRIVER, State};

use super::{Case, pod};

pub fn web_runs(state: &State) -> bool {
    state.cluster.pods.iter().any(|pod| pod.ready && pod.name.starts_with("web"))
}

fn web_failed(state: &State) -> bool {
    pod(state, "web-a").is_some_and(|pod| pod.phase == Phase::Failed)
}

pub fn holds(case: &Case) -> bool {
    let web = case.pod("web-a");
    let home = web.and_then(|pod| pod.node_name.as_deref());
    let machine = case.state.machine(home.unwrap_or("node-1")).unwrap();
    let hardware = machine.kind.hardware.unwrap();
    let real = hardware.attachments
        - hardware.own_disks
        - if hardware.shared { machine.interfaces } else { 0 };
    let believed = case.cluster.volume_limit(&machine.name, DRIVER).unwrap();
    let attached =
        case.cluster.attachments.iter().filter(|a| a.attached && a.node == machine.name).count()
            as u32;
    let failures = case
        .cluster
        .attachments
        .iter()
        .find_map(|a| a.attach_error)
        .map_or(0, |error| error.failures);
    let ever_fails = case.trace.events.iter().any(|event| event.message.contains("Attach failed"));
    let claims = web.map_or(0, |pod| pod.spec.claims.len());
    match case.claim {
        "shared" | "dedicated" => {
            hardware.shared == (case.claim == "shared")
                && case.says(format!("{} attachments", hardware.attachments))
        }
        "capacity" => case.says(format!("has {real} left")),
        "belief" => case.says(format!("here, {believed}.")) && believed == machine.kind.max_volumes,
        "belief-refreshed" => {
            case.says(format!("here, {believed}."))
                && case.says(format!("first one, {}.", machine.kind.max_volumes))
                && believed != machine.kind.max_volumes
        }
        "belief-is-safe" => believed <= real,
        "belief-is-wrong" | "belief-is-stale" => {
            let corrected = case.last().cluster.volume_limit(&machine.name, DRIVER) == Some(real);
            case.says(format!("in {} slot", believed - real)) && corrected == case.says("refresh")
        }
        "pod-created" => case.says(format!("needs {claims} volume")),
        "bound" => case.says(format!("bound to {}.", home.unwrap())) && claims as u32 <= believed,
        "refused" => home.is_none() && case.warned("exceed max volume count"),
        "attaches" | "last-slots-fit" => web_runs(case.state) && !ever_fails,
        "nothing-to-attach" => home.is_none() && !ever_fails,
        "no-failure" => !ever_fails,
        "attach-fails" => {
            failures == 1 && attached == real && case.says(format!("takes {real} volumes"))
        }
        "retried" => case.says(format!("By {} it has failed {failures} time", case.time)),
        "given-up" => web_failed(case.state) && pod(case.last(), "web-b").is_some(),
        "never-moved" => {
            web.unwrap().status() == "ContainerCreating" && pod(case.last(), "web-a") == web
        }
        "25-run" => (believed, claims, real) == (25, 25, 26) && case.times(web_runs),
        "26-refused" => {
            (believed, claims, home) == (25, 26, None) && case.warned("exceed max volume count")
        }
        "driver-is-right" => {
            believed == real
                && case.says(format!(": {real}."))
                && case.last().cluster.csi_nodes == case.cluster.csi_nodes
        }
        "interface-added" => {
            believed > real
                && case.says(format!("room for {real},"))
                && case.says(format!("believes {believed}"))
        }
        "interface-is-free" => believed == real && machine.interfaces > 1,
        "fails-again" => claims == 2 && failures > 0,
        "refresh-fails-pod" => {
            case.times(web_failed) && believed == real && case.time == Time::seconds(123)
        }
        "remedy" => {
            case.times(web_runs)
                && case.cluster.pods.iter().any(|pod| {
                    pod.ready
                        && case.says(format!(
                            "{} runs on {}",
                            pod.name,
                            pod.node_name.as_ref().unwrap()
                        ))
                })
        }
        other => panic!("no check for {other}"),
    }
}
