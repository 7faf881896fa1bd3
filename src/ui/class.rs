//! Classes that an element has only at times.

/// Yew's `classes!` leaves out a `None`.
pub fn class_if(condition: bool, class: &'static str) -> Option<&'static str> {
    if condition { Some(class) } else { None }
}
