//! The What if form.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::{DESKTOP, PHONE, mount, story};

#[wasm_bindgen_test]
async fn a_setting_and_a_move_reach_the_picture() {
    let player = mount(story("attach-limits", "step=5"), DESKTOP).await;
    player.click("What if").await;
    player.click("Decrease Nodes").await;
    assert!(player.text("[part=stage]").contains("0/2 nodes are available"));
    player.click("Take over").await;
    player.click("Add a Node").await;
    assert!(player.text("[part=stage]").contains("ContainerCreating on node-3"));
    assert!(player.text(".outcome").starts_with("In the story"));
}

#[wasm_bindgen_test]
async fn a_refused_value_keeps_the_earlier_one_and_is_named_by_its_label() {
    let player = mount(story("attach-limits", "nodes=4"), DESKTOP).await;
    for (field, keystrokes, label) in
        [("#nodes", ["2", "20"], "“Nodes”"), ("#detach-takes", ["15", "15m"], "“Detach takes”")]
    {
        for text in keystrokes {
            player.type_in(field, text).await;
        }
        player.enter(field, keystrokes[1]).await;
        assert!(player.text(&format!("{field}-error")).starts_with(label));
        assert_eq!(player.value(field), keystrokes[1]);
        assert_eq!(player.status().query, "story=attach-limits&step=1&nodes=4");
    }
    player.click("Reset").await;
    assert!(!player.has("[role=alert]") && player.value("#nodes") == "3");
}

#[wasm_bindgen_test]
async fn closing_the_sheet_keeps_what_was_typed() {
    let player = mount(story("attach-limits", ""), PHONE).await;
    player.click("What if").await;
    player.enter("#nodes", "many").await;
    player.click("Steps").await;
    player.click("What if").await;
    assert_eq!(player.value("#nodes"), "many");
}

#[wasm_bindgen_test]
async fn choices_are_shown_by_their_labels() {
    let player = mount(story("rollout", ""), DESKTOP).await;
    assert_eq!(player.text("#full-nodes :checked"), "No");
    assert_eq!(player.text("#access :checked"), "ReadWriteOnce");
}

#[wasm_bindgen_test]
async fn a_remark_stands_beside_its_setting() {
    let player = mount(story("attach-limits", "load=100"), DESKTOP).await;
    assert!(player.text(".field:has(#load) .remark").contains("24"));
    assert!(player.text(".more summary").contains("1 note"));
}

#[wasm_bindgen_test]
async fn a_challenge_says_that_it_has_its_own_settings() {
    let player = mount(story("rollout", "goal=1"), DESKTOP).await;
    assert!(player.text("[part=settings]").contains("A challenge has its own settings"));
    assert!(!player.has(".field"));
    player.click("Return to the story").await;
    assert!(player.has(".field"));
}
