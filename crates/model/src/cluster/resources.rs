use super::Name;

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const PODS: &str = "pods";

pub const MIB: i64 = 1 << 20;
pub const GIB: i64 = 1 << 30;

/// These are amounts by resource name, in the scheduler's units: millicores of CPU, and whole units
/// of the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources(pub Vec<(Name, i64)>);

impl Resources {
    pub fn of(amounts: &[(&str, i64)]) -> Self {
        Self(amounts.iter().map(|&(name, amount)| (name.into(), amount)).collect())
    }

    pub fn get(&self, resource: &str) -> i64 {
        for (name, amount) in &self.0 {
            if name.as_str() == resource {
                return *amount;
            }
        }
        0
    }

    pub fn set(&mut self, resource: Name, amount: i64) {
        match self.0.iter_mut().find(|(name, _)| *name == resource) {
            Some((_, old)) => *old = amount,
            None => self.0.push((resource, amount)),
        }
    }
}
