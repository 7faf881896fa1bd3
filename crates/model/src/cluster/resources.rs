use super::Name;

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const PODS: &str = "pods";

pub const MIB: i64 = 1 << 20;

/// Amounts by resource name, in the scheduler's units: millicores of CPU, whole units of the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources(pub Vec<(Name, i64)>);

impl Resources {
    pub fn of(amounts: &[(&str, i64)]) -> Self {
        Self(amounts.iter().map(|&(name, amount)| (name.into(), amount)).collect())
    }

    pub fn get(&self, resource: &str) -> i64 {
        self.0.iter().find(|(name, _)| **name == *resource).map_or(0, |(_, amount)| *amount)
    }

    pub fn set(&mut self, resource: Name, amount: i64) {
        match self.0.iter_mut().find(|(name, _)| *name == resource) {
            Some((_, own)) => *own = amount,
            None => self.0.push((resource, amount)),
        }
    }
}
