//! The Node is down, so why does its disk not move?

mod premise;

pub use premise::PREMISE;
