//! These test the scheduler against real decisions (`scheduling.jsonl.gz` and `wordings.jsonl`).

use model::cluster::Version;
use serde_json::Value;
use testing::decision::{differences, recordings};
use testing::timeline::release;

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
    let wordings = testing::recorded::lines("wordings.jsonl");
    let all: Vec<_> = wordings.iter().flat_map(compare).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}
