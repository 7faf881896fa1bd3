//! The moves of a reader who has taken over.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::{DESKTOP, mount, story};

const TWO_MOVES: &str = "step=4&from=0&do=10:cordon:node-2,20:add-node&at=20";

#[wasm_bindgen_test]
async fn moves_are_listed_as_made_still_to_come_or_undone() {
    let player = mount(story("rollout", TWO_MOVES), DESKTOP).await;
    let last = || player.text(".moves li:last-child");
    assert!(player.text(".moves li").contains("$ kubectl cordon node-2"));
    assert_eq!(last(), "0:20Add a Node");
    player.type_in("[aria-label=Position]", "15").await;
    assert_eq!(last(), "0:20Add a Node (still to come)");
    player.click("Undo").await;
    assert_eq!(last(), "0:20Add a Node (undone)");
    player.click("Redo").await;
    assert_eq!(player.status().query, format!("story=rollout&{TWO_MOVES}"));
}

#[wasm_bindgen_test]
async fn leaving_says_that_the_moves_are_set_aside_and_offers_them_back() {
    let player = mount(story("rollout", TWO_MOVES), DESKTOP).await;
    player.click("Return to the story").await;
    assert!(player.text(".notices[role=status]").contains("Your 2 moves are set aside."));
    player.click("Restore").await;
    assert_eq!(player.status().query, format!("story=rollout&{TWO_MOVES}"));

    player.press("2").await;
    player.click("Dismiss").await;
    player.click("Take over").await;
    player.click("Restore 2 moves").await;
    assert_eq!(player.status().query, format!("story=rollout&{TWO_MOVES}"));
}

#[wasm_bindgen_test]
async fn a_disabled_move_says_why_in_its_text() {
    let player = mount(story("wrong-ceiling", "from=0"), DESKTOP).await;
    let button = player.button("Add a Node");
    assert_eq!(button.get_attribute("aria-disabled").unwrap(), "true");
    assert!(button.text_content().unwrap().contains("the limit is 2 Nodes"));
}

#[wasm_bindgen_test]
async fn the_prompt_completes_runs_and_keeps_its_keys_to_itself() {
    let player = mount(story("drain", "step=3&from=30"), DESKTOP).await;
    const FIELD: &str = "[aria-label=Command]";
    let query = player.status().query;
    player.find(FIELD).focus().unwrap();
    for key in ["k", " ", "2", "r", "f", "ArrowRight", "End", "Tab"] {
        assert!(!player.press(key).await, "{key}");
    }
    assert_eq!(player.status().query, query);

    player.type_in(FIELD, "kubectl unc").await;
    assert!(player.press("Tab").await);
    player.click("node-1").await;
    assert_eq!(player.value(FIELD), "kubectl uncordon node-1 ");
    player.click("Run").await;
    assert!(player.text("[role=log]").contains("node/node-1 uncordoned"));
    assert!(player.status().query.contains("do=30:run:kubectl+uncordon+node-1"));
    assert_eq!(player.value(FIELD), "");

    player.type_in(FIELD, "kubectl drian").await;
    player.click("Run").await;
    assert!(player.text("[role=log] .failed").contains("unknown command"));
    assert_eq!(player.value(FIELD), "kubectl drian");
    player.find(FIELD).focus().unwrap();
    player.press("ArrowUp").await;
    player.press("ArrowUp").await;
    assert_eq!(player.value(FIELD), "kubectl uncordon node-1 ");
}
