//! Each goal can be met, and is not met by doing nothing or by the tempting wrong way.

use player::Input;
use stories::STORIES;
use testing::links::{open, settle};

/// A story, a goal, actions that meet it, and actions that get the Pod running but don't.
const WAYS: &[(&str, usize, &str, &str)] = &[
    ("filter-score-bind", 1, "20:add-node", "5:delete-pod:app-7"),
    ("filter-score-bind", 2, "5:delete-pod:app-1,5:delete-pod:app-2", "5:add-node"),
    ("wrong-ceiling", 1, "10:cordon:node-1,10:delete-pod:web-a", "10:delete-pod:db"),
    ("wrong-ceiling", 2, "10:delete-pod:db", "10:cordon:node-1,10:delete-pod:web-a"),
    ("unbound-claim", 1, "10:make-default:standard", "55:make-default:standard"),
    (
        "unbound-claim",
        2,
        "10:make-default:standard,30:start-provisioner:disk.csi.example.com",
        "10:make-default:standard,180:start-provisioner:disk.csi.example.com",
    ),
    ("wrong-zone", 1, "10:add-node-in:zone-a", "10:delete-pod:batch"),
    ("wrong-zone", 2, "10:delete-pod:batch", "10:add-node-in:zone-a"),
    ("drain", 1, "10:uncordon:node-1,10:drain:node-2", "10:delete-budget:db,10:drain:node-2"),
    (
        "drain",
        2,
        "10:add-node-in:zone-a,10:add-node-in:zone-b,10:drain:node-2",
        "10:uncordon:node-1,10:add-node-in:zone-b,10:drain:node-2",
    ),
    ("rollout", 1, "10:delete-pod:web-a", "90:delete-pod:web-a"),
    ("rollout", 2, "10:cordon:node-2,10:delete-pod:web-b", "10:delete-pod:web-a"),
    ("attach-limits", 1, "20:add-node", "5:delete-pod:db-3"),
    ("attach-limits", 2, "5:delete-pod:db-1", "5:delete-pod:db-2"),
    ("detach-on-node-failure", 1, "60:power-off:node-1,60:taint:node-1", "60:taint:node-1"),
    (
        "detach-on-node-failure",
        2,
        "60:power-off:node-1,60:force-delete-pod:web-a",
        "60:force-delete-pod:web-a",
    ),
];

/// Whether the goal is met at any moment as the run plays out.
fn is_met(story: &str, goal: usize, actions: &str) -> bool {
    let mut player = open(&format!("story={story}&goal={goal}&do={actions}&at=0"));
    (0..60).any(|_| {
        player.apply(Input::Next);
        settle(&mut player);
        player.sandbox.as_ref().unwrap().goal().unwrap().1.is_ok()
    })
}

#[test]
fn every_goal_is_earned() {
    assert_eq!(WAYS.len(), STORIES.len() * 2);
    for &(story, goal, right, wrong) in WAYS {
        assert!(is_met(story, goal, right), "{story} {goal}");
        assert!(!is_met(story, goal, wrong), "{story} {goal}");
        assert!(!is_met(story, goal, ""), "{story} {goal}");
    }
}

#[test]
fn a_deadline_counts() {
    assert!(!is_met("attach-limits", 1, "56:add-node"));
    assert!(!is_met("detach-on-node-failure", 1, "60:power-off:node-1,160:taint:node-1"));
}
