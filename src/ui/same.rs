//! Props that are compared by address.

use std::ops::Deref;

/// This wraps an `Rc` or a reference to something that is too large to compare, and is never
/// changed in place. A component is then drawn again only when it is given another one.
#[derive(Clone, Copy)]
pub struct Same<P>(pub P);

impl<P: Deref> PartialEq for Same<P> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.0, &*other.0)
    }
}

impl<P: Deref> Deref for Same<P> {
    type Target = P::Target;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
