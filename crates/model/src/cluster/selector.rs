use super::{Name, Node};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(pub Vec<(Name, Name)>);

impl Labels {
    pub fn of(pairs: &[(&str, &str)]) -> Self {
        Self(pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.value(key).map(Name::as_str)
    }

    pub(crate) fn value(&self, key: &str) -> Option<Name> {
        for (name, value) in &self.0 {
            if name.as_str() == key {
                return Some(*value);
            }
        }
        None
    }

    /// Keys stay sorted if they were, so that equal labels compare equal.
    pub fn set(&mut self, key: &str, value: &str) {
        self.remove(key);
        let index = self.0.partition_point(|(name, _)| name.as_str() < key);
        self.0.insert(index, (key.into(), value.into()));
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name.as_str() != key);
    }

    pub fn includes(&self, wanted: &Self) -> bool {
        wanted.0.iter().all(|pair| self.0.contains(pair))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt(i64),
    Lt(i64),
}

/// This is one expression of a node selector or a label selector.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: Name,
    pub operator: Operator,
    pub values: Vec<Name>,
}

impl Requirement {
    pub fn is(key: &str, value: &str) -> Self {
        Self { key: key.into(), operator: Operator::In, values: vec![value.into()] }
    }

    /// Returns the one value that the key must have, if this is how `matchLabels` puts it.
    pub(crate) fn only_value(&self) -> Option<Name> {
        match (self.operator, self.values.as_slice()) {
            (Operator::In, [value]) => Some(*value),
            _ => None,
        }
    }

    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed = self.values.iter().any(|listed| Some(listed.as_str()) == value);
        let number = || value?.parse::<i64>().ok();
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt(bound) => number().is_some_and(|number| number > bound),
            Operator::Lt(bound) => number().is_some_and(|number| number < bound),
        }
    }

    pub(crate) fn matches(&self, labels: &Labels) -> bool {
        match self.only_value() {
            // Controllers ask this of every Pod, so the usual rule compares names and reads no
            // text.
            Some(value) => labels.0.contains(&(self.key, value)),
            None => self.accepts(labels.get(&self.key)),
        }
    }
}

/// This has `matchLabels` written as expressions. An empty selector matches everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelSelector(pub Vec<Requirement>);

impl LabelSelector {
    pub fn of(labels: &Labels) -> Self {
        Self(labels.0.iter().map(|(key, value)| Requirement::is(key, value)).collect())
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|rule| rule.matches(labels))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeSelectorTerm {
    pub match_expressions: Vec<Requirement>,
    /// The only field that the API allows is `metadata.name`.
    pub match_fields: Vec<Requirement>,
}

impl NodeSelectorTerm {
    pub fn label_is(key: &str, value: &str) -> Self {
        Self { match_expressions: vec![Requirement::is(key, value)], match_fields: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.match_expressions.is_empty() && self.match_fields.is_empty()
    }

    /// An empty term matches nothing.
    pub fn matches(&self, node: &Node) -> bool {
        !self.is_empty()
            && self.match_expressions.iter().all(|rule| rule.matches(&node.labels))
            && self.match_fields.iter().all(|rule| rule.accepts(Some(&node.name)))
    }
}
