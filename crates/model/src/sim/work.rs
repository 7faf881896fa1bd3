//! These are the rough sizes, in machine words, of what a trace keeps. A run adds them up as its
//! work, which `Limits::work` bounds. Each store that is copied adds its length too.

pub const STATE_WORK: usize = 100;
pub const CHANGE_WORK: usize = 100;
pub const CLOCK_WORK: usize = 30;
pub const NEW_POD_WORK: usize = 150;
pub const POD_UPDATE_WORK: usize = 40;
pub const WORKLOAD_UPDATE_WORK: usize = 60;
/// This is what a trace keeps of one Pod's try on one Node.
pub const VERDICT_WORK: usize = 32;
