//! The player judges a goal at the moment that it shows. Each story's own checks have the right
//! and the wrong ways to its goals.

use testing::links::open;

fn answer_at(seconds: i32) -> Result<(), &'static str> {
    let player = open(&format!("story=attach-limits&goal=1&do=20:add-node&at={seconds}"));
    let (_, answer) = player.sandbox.as_ref().unwrap().goal_progress().unwrap();
    answer
}

#[test]
fn a_goal_is_judged_at_the_moment_on_screen() {
    assert_eq!(answer_at(10), Err("The Pod has no Node yet."));
    assert_eq!(answer_at(50), Ok(()));
}
