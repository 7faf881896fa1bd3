use model::cluster::{Time, VolumePhase};
use model::sim::{DRIVER, Event, State};

use super::{StoryChecks, USUAL_GOALS, Ways};
use crate::case::{Case, pod, web_runs};

pub const CHECKS: StoryChecks = StoryChecks {
    id: "unbound-claim",
    claim_holds,
    title_holds,
    remark_holds,
    outcome_holds: |case| case.runs_or_never(web_runs, endless_wait_holds),
    wordings: &[
        "class=standard&default-class=true",
        "default-class=true&plugin-survives=false",
        "class=standard&provisioner=off&binding=wait",
        "class=fast&reclaim=retain",
    ],
    pinned: &[
        "class=standard&plugin-survives=false",
        "default-class=true&provisioner=off&binding=wait",
    ],
    ways: &[
        Ways { right: "10:make-default:standard", wrong: "55:make-default:standard" },
        Ways {
            right: "10:make-default:standard,30:start-provisioner:disk.csi.example.com",
            wrong: "10:make-default:standard,180:start-provisioner:disk.csi.example.com",
        },
    ],
    goals: USUAL_GOALS,
};

fn is_bound(state: &State) -> bool {
    state.cluster.claims.first().is_some_and(|claim| claim.is_bound())
}

fn is_attached(state: &State) -> bool {
    state.cluster.attachments.iter().any(|attachment| attachment.attached)
}

fn has_provisioner(state: &State) -> bool {
    !state.stopped_provisioners.contains(&DRIVER.into())
}

fn has_class(state: &State) -> bool {
    state.cluster.class_of(&state.cluster.claims[0]).is_some()
}

fn is_classless(state: &State) -> bool {
    state.cluster.claims[0].wants.class.is_empty() && state.cluster.default_class().is_none()
}

fn is_unmounted(state: &State) -> bool {
    let web = pod(state, "web").unwrap();
    is_attached(state)
        && web.status() == "ContainerCreating"
        && state.machine(&web.node_name.unwrap()).unwrap().plugin_stopped
}

/// Returns whether the note under the picture is the last part of the kubelet's Event.
fn note_ends_the_event(case: &Case) -> bool {
    let event = case.trace.events.iter().find(|event| event.reason == "FailedMount").unwrap();
    let (_, last_part) = event.message.rsplit_once(": ").unwrap();
    case.aside == format!("(Another run: suppose that the plugin had died) {last_part}")
}

#[expect(clippy::too_many_lines, reason = "this is one flat table of claims")]
fn claim_holds(case: &Case) -> bool {
    let state = case.state;
    let cluster = case.cluster;
    let web = case.pod("web");
    let claim = cluster.claims.first();
    let home = web.and_then(|pod| pod.node_name).unwrap_or_default();
    let events = |object: &str| -> Vec<&Event> {
        let all = case.trace.events.iter().filter(|event| event.at.state <= case.moment.state);
        all.filter(|event| event.object == object).collect()
    };
    let pod_events = events("pod/web");
    let claim_events = events("persistentvolumeclaim/data");
    let mention =
        |events: &[&Event], words| events.iter().any(|event| event.message.contains(words));
    let first_pod_runs = || case.says_when(web_runs) && web.unwrap().created_at == Time::ZERO;
    let policy_deletes = !cluster.storage_classes[0].retains;
    match case.claim {
        "starts" | "mounted" => first_pod_runs(),
        "never-starts" => {
            !case.ever(web_runs) && is_unmounted(case.last()) && case.says(format!("on {home},"))
        }
        "pending" => {
            pod(case.last(), "web").unwrap().node_name.is_none() && cluster.pods.len() == 1
        }
        "only-a-request" => web.unwrap().spec.claims == [claim.unwrap().name],
        "answered" => is_bound(state),
        "no-event" => !is_bound(state) && pod_events.is_empty(),
        "unbound" => {
            !is_bound(state)
                && mention(&pod_events, "unbound")
                && !mention(&pod_events, "class")
                && !mention(&pod_events, "provision")
        }
        "class" => has_class(state) && cluster.volumes.is_empty(),
        "provisioned" => {
            case.says_when(is_bound) && cluster.volumes[0].provisioned && home.is_empty()
        }
        "attached" => is_attached(state) && !web_runs(state) && case.says(format!("gets {home}.")),
        "no-default" => is_classless(state) && claim.unwrap().provisioning_since.is_none(),
        "on-the-claim" => {
            mention(&claim_events, "no storage class is set") && !mention(&pod_events, "class")
        }
        "default-made" => {
            first_pod_runs()
                && claim.unwrap().created_at == Time::ZERO
                && cluster.storage_classes[0].is_default
        }
        "unknown-class" => {
            let with_default = case.run_with(&[("class", "fast"), ("default-class", "true")]);
            mention(&claim_events, "\"fast\" not found")
                && !with_default.states.iter().any(is_bound)
        }
        "provisioner-down" => has_class(state) && !has_provisioner(state) && !is_bound(state),
        "no-warning" => claim_events
            .iter()
            .map(|event| (event.warning, event.reason))
            .eq([(false, "ExternalProvisioning")]),
        "provisioner-back" => has_provisioner(state) && first_pod_runs(),
        "waits-for-a-pod" => {
            web.is_none()
                && !is_bound(state)
                && mention(&claim_events, "first consumer")
                && case.ever(web_runs)
        }
        "node-first" => {
            case.says(format!("picks {} ", claim.unwrap().selected_node.unwrap()))
                && claim.unwrap().provisioning_since.is_none()
        }
        "within-reach" => case.says_when(web_runs) && claim.unwrap().selected_node == Some(home),
        "plugin-dies" => is_unmounted(state) && *home == *"node-1",
        "mount-fails" => {
            is_unmounted(state)
                && is_bound(state)
                && mention(&pod_events, "MountDevice")
                && note_ends_the_event(case)
                && claim_events.iter().all(|event| !event.warning)
        }
        "plugin-back" => {
            web_runs(state)
                && web.unwrap().created_at == Time::ZERO
                && !state.machine(&home).unwrap().plugin_stopped
        }
        "kept-in-use" => claim.unwrap().status() == "Terminating" && web_runs(state),
        "claim-goes" => {
            let gone = case.when(|state| state.time > Time::ZERO && pod(state, "web").is_none());
            claim.is_none() && gone.unwrap().time == case.time
        }
        "destroyed" => policy_deletes && cluster.volumes.is_empty(),
        "retained" => !policy_deletes && cluster.volumes[0].phase == VolumePhase::Released,
        other => panic!("no check for {other}"),
    }
}

fn title_holds(case: &Case) -> bool {
    match case.claim {
        // A title that names a topic asserts nothing of the run.
        "A claim is only a request" => true,
        "Link by link" => case.ever(web_runs),
        "No class, no answer" => is_classless(case.state) && !is_bound(case.state),
        "The provisioner is down" => !has_provisioner(case.state),
        "Pending on purpose" => {
            case.cluster.storage_classes[0].waits_for_first_consumer && !is_bound(case.state)
        }
        "Attached is not mounted" => is_unmounted(case.state),
        "The way back" => case.last().cluster.claims.is_empty(),
        other => panic!("no check for {other}"),
    }
}

fn remark_holds(case: &Case) -> bool {
    case.claim == "default-class"
        && case.run_with(&[(case.claim, "false")]).events == case.trace.events
}

fn endless_wait_holds(case: &Case) -> bool {
    let state = case.last();
    match case.reason() {
        "no plugin is there to mount the volume" => is_unmounted(state),
        "no provisioner is there to make a volume" => has_class(state) && !has_provisioner(state),
        "the claim has no class" => is_classless(state),
        "the claim's class does not exist" => {
            !has_class(state) && !state.cluster.claims[0].wants.class.is_empty()
        }
        other => panic!("no check for {other}"),
    }
}
