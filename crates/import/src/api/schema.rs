//! The API's schema, learnt from k8s-openapi's types. Each is read once from a `Field::Probe`,
//! which notes what the type asks for, and answers with a sample.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use model::cluster::Kind;
use serde::Deserialize;
use serde_json::Value;

use super::Path;
use crate::field::Field;
use crate::kinds::learn_schema;

/// This is the type of an object, or of a field of one.
#[derive(Clone, Default)]
pub struct Type(Rc<OnceCell<Shape>>);

pub enum Shape {
    Text,
    Bool,
    Int32,
    Int64,
    IntOrString,
    Quantity,
    Time,
    /// The value may be any JSON at all.
    Any,
    List(Type),
    Map(Type),
    /// A struct has its name in the API, and its fields.
    Struct(&'static str, Vec<(&'static str, Type)>),
}

thread_local! {
    static KINDS: RefCell<BTreeMap<Kind, Type>> = RefCell::default();
}

impl Shape {
    /// Returns a struct whose fields are yet to be learnt.
    pub(crate) fn of_struct(name: &'static str, fields: &[&'static str]) -> Self {
        let field = |name: &&'static str| {
            let schema = Type::default();
            if is_type_meta(name) {
                schema.0.get_or_init(|| Self::Text);
            }
            (*name, schema)
        };
        Self::Struct(name, fields.iter().map(field).collect())
    }

    fn sample<'de>(&self) -> Field<'de> {
        match self {
            Self::Text | Self::IntOrString | Self::Quantity | Self::Any => Field::Text("".into()),
            Self::Bool => Field::Bool(false),
            Self::Int32 | Self::Int64 => Field::Number(0.into()),
            Self::Time => Field::Text("1970-01-01T00:00:00Z".into()),
            Self::List(item) => Field::List(vec![Field::Probe(item.clone())]),
            Self::Map(value) => Field::Map(vec![("".into(), Field::Probe(value.clone()))]),
            Self::Struct(_, fields) => {
                let asked = fields.iter().filter(|(name, _)| !is_type_meta(name));
                Field::Map(
                    asked.map(|(name, it)| ((*name).into(), Field::Probe(it.clone()))).collect(),
                )
            }
        }
    }
}

/// A kind refuses any `apiVersion` or `kind` but its own, so those two fields get no sample.
fn is_type_meta(field: &str) -> bool {
    field == "apiVersion" || field == "kind"
}

impl Type {
    pub fn of(kind: Kind) -> Self {
        KINDS.with_borrow_mut(|all| all.entry(kind).or_insert_with(|| learn_schema(kind)).clone())
    }

    pub(crate) fn learn<'de, T: Deserialize<'de>>() -> Self {
        let schema = Self::default();
        T::deserialize(Field::Probe(schema.clone()))
            .expect("every sample fits the type that asked for it");
        schema
    }

    pub fn of_template() -> Self {
        let template = Path::of_pointer("/spec/template");
        Self::of(Kind::ReplicaSet).at(&template).cloned().unwrap_or_default()
    }

    pub(crate) fn answer<'de>(self, asked: Shape) -> Field<'de> {
        self.0.get_or_init(|| asked).sample()
    }

    pub fn shape(&self) -> &Shape {
        self.0.get_or_init(|| Shape::Any)
    }

    /// The name is empty unless the type is a struct.
    pub fn name(&self) -> &'static str {
        if let Shape::Struct(name, _) = self.shape() { name } else { "" }
    }

    pub fn fields(&self) -> &[(&'static str, Type)] {
        if let Shape::Struct(_, fields) = self.shape() { fields } else { &[] }
    }

    /// Returns the type of a struct's field, a map's value or a list's item.
    pub fn child(&self, key: &str) -> Option<&Self> {
        match self.shape() {
            Shape::List(child) | Shape::Map(child) => Some(child),
            _ => self.fields().iter().find(|(name, _)| *name == key).map(|(_, field)| field),
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Self> {
        path.0.iter().try_fold(self, |schema, key| schema.child(key))
    }

    /// Visits a value of this type, and each value within it that the schema has a place for.
    pub fn walk(&self, value: &Value, visit: &mut dyn FnMut(&Self, &Value, &Path)) {
        self.walk_from(value, &mut Path::default(), visit);
    }

    fn walk_from(
        &self,
        value: &Value,
        path: &mut Path,
        visit: &mut dyn FnMut(&Self, &Value, &Path),
    ) {
        visit(self, value, path);
        let children: Vec<_> = match (self.shape(), value) {
            (Shape::List(_), Value::Array(items)) => {
                items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
            }
            (Shape::Map(_) | Shape::Struct(..), Value::Object(map)) => {
                map.iter().map(|(key, it)| (key.clone(), it)).collect()
            }
            _ => return,
        };
        for (key, child) in children {
            if let Some(schema) = self.child(&key) {
                path.0.push(key);
                schema.walk_from(child, path, visit);
                path.0.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_has_the_shape_that_the_api_gives_it() {
        let deployment = Type::of(Kind::Deployment);
        let at = |pointer| deployment.at(&Path::of_pointer(pointer)).map(Type::shape);
        let container = "/spec/template/spec/containers/0";
        let within = |rest| deployment.at(&Path::of_pointer(&format!("{container}{rest}")));
        assert!(matches!(at("/spec/replicas"), Some(Shape::Int32)));
        assert!(matches!(at("/spec/paused"), Some(Shape::Bool)));
        assert!(matches!(at("/spec/strategy/rollingUpdate/maxSurge"), Some(Shape::IntOrString)));
        assert!(matches!(at("/metadata/labels/any"), Some(Shape::Text)));
        assert!(matches!(at("/metadata/generation"), Some(Shape::Int64)));
        assert!(matches!(at("/metadata/creationTimestamp"), Some(Shape::Time)));
        assert!(matches!(at("/metadata/managedFields/0/fieldsV1"), Some(Shape::Any)));
        assert!(matches!(within("/resources/limits/cpu").unwrap().shape(), Shape::Quantity));
        assert_eq!(within("/livenessProbe").unwrap().name(), "Probe");
        assert!(at("/spec/replica").is_none());
    }
}
