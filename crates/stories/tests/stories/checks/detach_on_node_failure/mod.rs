mod claims;
mod goals;
mod states;
mod titles;

use claims::claim_holds;
use model::cluster::{Time, ZONE};
use model::sim::Condition;
use states::{disk, outage, serving, was_healthy};
use stories::compare;
use stories::glossary::used_in;
use testing::links::script_of;
use titles::title_holds;

use super::{StoryChecks, Ways};
use crate::case::{Case, pod};
use crate::narration::{answer, assert_hidden_while_asked, assert_remark, check};

const STORY: &str = "story=detach-on-node-failure";

pub const CHECKS: StoryChecks = StoryChecks {
    id: "detach-on-node-failure",
    claim_holds,
    title_holds,
    remark_holds,
    outcome_holds,
    wordings: &[
        "workload=statefulset&force-delete-at=never",
        "workload=statefulset&force-delete-at=100&lost=power",
        "toleration=never&force-delete-at=never&tolerates-taint=true",
        "taint-at=20",
        "recover-at=30",
        "recover-at=200&force-delete-at=never",
        "recover-at=380",
        "fail=zone",
        "fail=cluster",
        "access=rwx",
        "attach-required=false",
        "force-detach=off",
        "node-delete-at=20&taint-at=100",
        "force-delete-at=10&prefer=node-1",
        "toleration=10&tolerates-taint=true",
        "tolerates-taint=true",
        "access=rwx&taint-at=100&attach-takes=60",
        "force-delete-at=0&recover-at=0&fail=zone",
        "recover-at=30&fail=cluster&taint-at=200",
        "recover-at=30&prefer=node-1",
        "access=rwx&workload=statefulset",
    ],
    pinned: &[
        "workload=statefulset&force-delete-at=never",
        "toleration=never",
        "taint-at=20",
        "recover-at=30",
        "fail=zone",
        "access=rwx",
    ],
    ways: &[
        Ways { right: "60:power-off:node-1,60:taint:node-1", wrong: "60:taint:node-1" },
        Ways {
            right: "60:power-off:node-1,60:force-delete-pod:web-a",
            wrong: "60:force-delete-pod:web-a",
        },
    ],
    goals: goals::CHECKS,
};

fn remark_holds(case: &Case) -> bool {
    match case.claim {
        "force-delete-at" | "taint-at" if case.says("does nothing") => {
            case.is_the_same_with("never")
        }
        "force-delete-at" => was_healthy(case),
        "fail" => {
            let spare = case.cluster.nodes.get("node-3").unwrap();
            let wanted_zone = case.state_at(-1).cluster.pods[0].spec.node_selector.get(ZONE);
            spare.ready && wanted_zone != spare.labels.get(ZONE)
        }
        other => panic!("no check for {other}"),
    }
}

fn outcome_holds(case: &Case) -> bool {
    match outage(case.trace) {
        Some((down, until)) if down == until => case.text == format!("Running after {until}."),
        Some((down, until)) => {
            case.says(format!("Down for {down} in all")) && case.says(format!("until {until}."))
        }
        None => {
            let mut pairs = case.trace.states.array_windows();
            let served =
                pairs.any(|[state, next]| next.time > state.time.max(Time::ZERO) && serving(state));
            case.says(if served { "for a while" } else { "Never: " }) && endless_wait_holds(case)
        }
    }
}

fn endless_wait_holds(case: &Case) -> bool {
    let last = case.last();
    let waiting = case.last_web_pod();
    let machine = waiting.and_then(|pod| last.machine(pod.node_name.as_ref()?));
    match case.reason() {
        "the old Pod keeps the name that a new one needs" => {
            waiting.is_none() && pod(last, "web-0").is_some()
        }
        "no Node in its zone can take the new Pod" => {
            let selector = &waiting.unwrap().spec.node_selector;
            let mut in_zone =
                last.cluster.nodes.iter().filter(|node| node.labels.includes(selector));
            case.web_ends_pending() && in_zone.all(|node| !node.taints.is_empty())
        }
        "nothing is left that would free the disk" => {
            disk(last, "node-1").is_some()
                && waiting.unwrap().is_on("node-2")
                && machine.unwrap().condition == Condition::Up
        }
        "nothing evicts the Pod from its silent Node" => {
            machine.is_some_and(|machine| machine.condition != Condition::Up)
        }
        other => panic!("no check for {other}"),
    }
}

fn with(settings: &str) -> String {
    format!("{STORY}&{settings}")
}

#[test]
fn a_node_can_come_back_and_then_be_deleted() {
    check(&with("recover-at=430&node-delete-at=781&fail=cluster"));
    check(&with("recover-at=779&node-delete-at=781"));
    check(&with("recover-at=354&node-delete-at=356&lost=power"));
    check(&with("recover-at=0&node-delete-at=421"));
    check(&with("recover-at=0&node-delete-at=421&prefer=node-1"));
}

#[test]
fn two_taints_in_one_second_are_told_apart() {
    check(&with("taint-at=53"));
}

#[test]
fn the_model_supplies_the_answer() {
    assert_eq!(answer(STORY, "object is gone"), "In six minutes");
    assert_eq!(answer(&with("taint-at=100"), "object is gone"), "At once");
    assert_eq!(answer(&with("force-detach=off"), "object is gone"), "Never");
}

#[test]
fn no_question_stands_over_its_answer() {
    assert_hidden_while_asked(STORY, "when does its disk leave", "o deadline");
}

#[test]
fn a_second_outage_is_not_told_as_one_long_wait() {
    let outcome = script_of(&with("recover-at=30")).outcome.unwrap();
    assert_eq!(compare(outcome, None), "Down for 0:47 in all, the last time until 7:17.");
}

#[test]
fn a_setting_that_surprises_gets_a_remark() {
    assert_remark(&with("fail=zone"), "fail", "another zone");
    assert_remark(&with("recover-at=30"), "force-delete-at", "healthy Pod");
}

fn claims_at(settings: &str) -> Vec<&'static str> {
    check(&with(settings)).beats.iter().map(|beat| beat.claim).collect()
}

#[test]
fn no_wait_is_told_of_where_a_new_pod_can_have_the_disk_too() {
    for settings in ["access=rwx", "attach-required=false"] {
        let claims = claims_at(settings);
        for wait in ["disk-held", "waiting-is-safe", "deadlock", "no-deadline"] {
            assert!(!claims.contains(&wait), "{wait} at {settings}");
        }
    }
}

#[test]
fn a_stateful_set_waits_for_the_name_even_with_a_shared_disk() {
    let claims = claims_at("access=rwx&workload=statefulset");
    assert!(claims.contains(&"name-held") && claims.contains(&"no-deadline"), "{claims:?}");
}

#[test]
fn the_glossary_lists_each_term_of_the_story_once_and_in_order() {
    let story = stories::story(CHECKS.id).unwrap();
    let terms = used_in(story, &script_of(STORY));
    let names: Vec<_> = terms.iter().map(|term| term.name().to_lowercase()).collect();
    assert!(names.is_sorted_by(|a, b| a < b), "{names:?}");
    assert!(names.contains(&"taint".into()) && !names.contains(&"provisioner".into()));
}
