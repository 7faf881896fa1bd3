//! The WASM bundle. Its exports are in `ui`, and nothing runs until the element calls one.
#![cfg_attr(all(target_arch = "wasm32", not(test)), no_main)]

#[cfg(target_arch = "wasm32")]
pub use stuckpod::ui::Handle;

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
