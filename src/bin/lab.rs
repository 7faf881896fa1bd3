//! The WASM bundle that reads scenario files: the player with `import`, and the lab.
#![cfg_attr(all(target_arch = "wasm32", not(test)), no_main)]

#[cfg(target_arch = "wasm32")]
pub use stuckpod::ui::{Handle, show_lab};

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
