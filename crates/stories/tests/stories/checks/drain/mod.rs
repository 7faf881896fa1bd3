mod claims;
mod goals;

use claims::{claim_holds, outcome_holds, title_holds};
use stories::compare;
use testing::links::script_of;

use super::{StoryChecks, Ways, no_remarks};

pub const CHECKS: StoryChecks = StoryChecks {
    id: "drain",
    claim_holds,
    title_holds,
    remark_holds: no_remarks,
    outcome_holds,
    wordings: &[
        "min-available=3",
        "min-available=1",
        "spare=zone-a",
        "spare=zone-b",
        "disks=false",
    ],
    pinned: &["min-available=3", "min-available=1", "spare=zone-a", "disks=false"],
    ways: &[
        Ways {
            right: "10:uncordon:node-1,10:drain:node-2",
            wrong: "10:delete-budget:db,10:drain:node-2",
        },
        Ways {
            right: "10:add-node-in:zone-a,10:add-node-in:zone-b,10:drain:node-2",
            wrong: "10:uncordon:node-1,10:add-node-in:zone-b,10:drain:node-2",
        },
    ],
    goals: goals::CHECKS,
};

#[test]
fn the_outcome_is_the_end_of_the_drains_and_not_the_start_of_a_pod() {
    let usual = script_of("story=drain").outcome;
    let lenient = script_of("story=drain&min-available=1").outcome.unwrap();
    assert_eq!(compare(lenient, usual), "Both Nodes drained after 1:02, not 2:47.");
}
