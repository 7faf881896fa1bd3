//! What the tests of several crates share, and the comparisons that the conformance run also uses.

pub mod any_action;
pub mod any_file;
pub mod decision;
pub mod drawn;
mod lines;
pub mod links;
pub mod manifests;
pub mod pinned;
pub mod recorded;
pub mod scenario;
pub mod snapshots;
pub mod timeline;

use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` search further.
pub fn seeded(cases: u32) -> Config {
    let default = Config { failure_persistence: None, max_shrink_iters: 300, ..Config::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => default,
        None => Config { cases, rng_seed: RngSeed::Fixed(1), ..default },
    }
}

pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "wanted {parts:?} in:\n{text}");
}
