//! The WASM bundle. Its exports are in `ui`, and nothing runs until the element calls one.

#[cfg(target_arch = "wasm32")]
pub use stuckpod::ui::Handle;

fn main() {}
