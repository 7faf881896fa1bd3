//! Tells the page how far the work has got. It is ambient because the YAML parser takes no state.

use std::cell::Cell;

thread_local!(static LISTENER: Cell<Option<fn(&str)>> = const { Cell::new(None) });

pub fn listen(listener: fn(&str)) {
    LISTENER.set(Some(listener));
}

pub fn report(words: std::fmt::Arguments) {
    if let Some(listener) = LISTENER.get() {
        listener(&words.to_string());
    }
}
