use std::cmp::Ordering;
use std::rc::Rc;

use super::AnyObject;

pub trait Object: Sized {
    /// Returns the scope and the name. The scope is the namespace, or is empty if there is none.
    fn key(&self) -> (&str, &str);

    /// Returns `None` for a kind that only controllers write, as `from_any` does.
    fn to_any(&self) -> Option<AnyObject> {
        None
    }

    fn from_any(_: AnyObject) -> Option<Self> {
        None
    }
}

/// An object before and after a change. One that was added or removed has only one side.
pub type Revised<'a, T> = (Option<&'a Rc<T>>, Option<&'a Rc<T>>);

/// Objects of one kind in the order that `kubectl` lists them, copied on write.
#[derive(Debug, PartialEq)]
pub struct Store<T>(Rc<Vec<Rc<T>>>);

impl<T> Clone for Store<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<T> std::ops::Deref for Store<T> {
    type Target = [Rc<T>];

    fn deref(&self) -> &[Rc<T>] {
        &self.0
    }
}

/// For many objects at once, where `put` would be quadratic. Of two with one key, the later stays.
impl<T: Object> From<Vec<Rc<T>>> for Store<T> {
    fn from(mut objects: Vec<Rc<T>>) -> Self {
        objects.reverse();
        objects.sort_by(|a, b| a.key().cmp(&b.key()));
        objects.dedup_by(|a, b| a.key() == b.key());
        Self(Rc::new(objects))
    }
}

/// Names are interned, so equal ones mostly share an address and need no reading.
fn compare(a: &str, b: &str) -> Ordering {
    if std::ptr::eq(a, b) || (a.is_empty() && b.is_empty()) { Ordering::Equal } else { a.cmp(b) }
}

impl<T: Object> Store<T> {
    /// Where the object is, or else where it would go.
    pub fn position(&self, scope: &str, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|object| {
            let (own_scope, own_name) = object.key();
            compare(own_scope, scope).then_with(|| compare(own_name, name))
        })
    }

    pub fn get(&self, name: &str) -> Option<&Rc<T>> {
        self.get_in("", name)
    }

    pub fn get_in(&self, scope: &str, name: &str) -> Option<&Rc<T>> {
        self.0.get(self.position(scope, name).ok()?)
    }

    /// Every object in one scope.
    pub fn within(&self, scope: &str) -> &[Rc<T>] {
        let (Ok(start) | Err(start)) = self.position(scope, "");
        let rest = &self.0[start..];
        &rest[..rest.partition_point(|object| compare(object.key().0, scope).is_eq())]
    }

    /// What was written since `earlier` was cloned: each object as it was and as it is.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> Vec<Revised<'a, T>> {
        let (mut old, mut new, mut changes) = (&earlier[..], &self[..], Vec::new());
        while !Rc::ptr_eq(&self.0, &earlier.0) {
            let same = old.iter().zip(new).take_while(|(a, b)| Rc::ptr_eq(a, b)).count();
            (old, new) = (&old[same..], &new[same..]);
            let order = match (old.first(), new.first()) {
                (None, None) => break,
                (Some(was), Some(is)) => was.key().cmp(&is.key()),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let was = if order.is_le() { old.split_off_first() } else { None };
            let is = if order.is_ge() { new.split_off_first() } else { None };
            changes.push((was, is));
        }
        changes
    }

    /// The same, as one list of the old and the new.
    pub fn touched_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Rc<T>> {
        self.changes_since(earlier).into_iter().flat_map(|(was, is)| was.into_iter().chain(is))
    }

    /// Adds the object, or replaces the one with its key.
    pub fn put(&mut self, object: T) -> Rc<T> {
        let object = Rc::new(object);
        self.put_shared(object.clone());
        object
    }

    pub fn put_shared(&mut self, object: Rc<T>) {
        let (scope, name) = object.key();
        let position = self.position(scope, name);
        let objects = Rc::make_mut(&mut self.0);
        match position {
            Ok(index) => objects[index] = object,
            Err(index) => objects.insert(index, object),
        }
    }

    pub fn remove(&mut self, scope: &str, name: &str) {
        if let Ok(index) = self.position(scope, name) {
            Rc::make_mut(&mut self.0).remove(index);
        }
    }
}

/// A store of any kind.
pub(super) trait AnyStore {
    fn keys(&self) -> Vec<(&str, &str)>;
    /// Two stores have the same identity until either is written.
    fn identity(&self) -> *const ();
    fn size(&self) -> usize;
    fn find(&self, scope: &str, name: &str) -> Option<AnyObject>;
    fn put_any(&mut self, object: AnyObject);
    fn remove_any(&mut self, scope: &str, name: &str);
}

impl<T: Object> AnyStore for Store<T> {
    fn keys(&self) -> Vec<(&str, &str)> {
        self.iter().map(|object| object.key()).collect()
    }

    fn identity(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn find(&self, scope: &str, name: &str) -> Option<AnyObject> {
        self.get_in(scope, name)?.to_any()
    }

    fn put_any(&mut self, object: AnyObject) {
        if let Some(object) = T::from_any(object) {
            self.put(object);
        }
    }

    fn remove_any(&mut self, scope: &str, name: &str) {
        self.remove(scope, name);
    }
}
