//! Plenty of CPU and memory, so why is the Pod Pending?

mod premise;

pub use premise::PREMISE;
