//! This is kube-scheduler as an actor: when it tries a Pod, and what it does with the decision.
//! The decision itself is made in `crate::scheduler`.

mod binding;
pub mod schedule_one;
pub mod scheduling_queue;
