//! The scheduler against real decisions (`scheduling.jsonl.gz` and `wordings.jsonl`).

use serde_json::Value;
use stuckpod::cluster::Version;
use stuckpod::explain::snapshot;
use stuckpod::scheduler::{DEFAULT_PROFILE, Profile, Snapshot, volume_binding};
use stuckpod::sim::simulate;

use crate::decision::{differences, recordings};
use crate::timeline::{self, release};

fn named_differences(case: &Value, real: &Value, version: &Value) -> Vec<String> {
    let modelled = Version::named(release(version.as_str().unwrap())).unwrap();
    let found = differences(case, real, modelled);
    found.iter().map(|difference| format!("{} {version} {difference}", case["name"])).collect()
}

#[test]
fn decisions_agree() {
    let compare = |case: &Value| named_differences(case, &case["expect"], &case["kubernetes"]);
    let all: Vec<_> = recordings().iter().flat_map(compare).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn each_release_has_its_own_rules_and_words() {
    let cases = recordings();
    let compare = |real: &Value| {
        let case = cases.iter().find(|case| case["name"] == real["name"]).unwrap();
        named_differences(case, real, &real["kubernetes"])
    };
    let wordings = crate::json_lines(include_str!("../recorded/wordings.jsonl"));
    let all: Vec<_> = wordings.iter().flat_map(compare).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn the_stories_lose_nothing_by_their_smaller_profile() {
    for case in timeline::recordings() {
        let mut scenario = timeline::scenario(&case);
        let small = simulate(&scenario);
        scenario.profile = &DEFAULT_PROFILE;
        let whole = simulate(&scenario);
        assert!(small.changes == whole.changes && small.events == whole.events, "{}", case["name"]);
    }
}

#[test]
fn the_check_of_bound_claims_serves_alone() {
    static FILTERS: [&stuckpod::scheduler::Filter; 1] = [&volume_binding::BOUND_CLAIMS];
    let cases = recordings();
    let case = cases.iter().find(|case| case["name"] == "pv-node-affinity-conflict").unwrap();
    let cluster = snapshot::read(&case["snapshot"].to_string()).unwrap();
    let pod = cluster.pods.get_in("default", "web-0").unwrap();
    let profile = Profile { filters: &FILTERS, scorers: &[] };
    let decision = Snapshot::new(&cluster, Version::DEFAULT).schedule(&profile, pod);
    assert_eq!(decision.outcome.unwrap_err(), case["expect"]["message"]);
}
