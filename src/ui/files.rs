//! Files that a reader chooses, drops on a page or downloads.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use js_sys::Function;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{DragEvent, Event, File, FileList, HtmlInputElement};
use yew::prelude::{Callback, TargetCast, hook, use_effect_with};

fn files_of(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

/// `save` is `saveText` of `static/download.js`.
pub fn saver(save: Function, name: &'static str) -> Callback<String> {
    Callback::from(move |text: String| {
        save.call2(&JsValue::NULL, &text.into(), &name.into()).unwrap_throw();
    })
}

/// Takes the files, so that choosing the same ones again is a change too.
pub fn chosen(event: &Event) -> Vec<File> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let files = files_of(input.files());
    input.set_value("");
    files
}

/// Anywhere in the window, or else a near miss would open the file in place of the page.
#[hook]
pub fn use_dropped_files(on_files: Callback<Vec<File>>) {
    use_effect_with(on_files, |on_files| {
        let listen = |name, on_files: Option<Callback<Vec<File>>>| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&window(), name, options, move |event| {
                let data = event.unchecked_ref::<DragEvent>().data_transfer();
                if let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) {
                    event.prevent_default();
                    on_files.iter().for_each(|on_files| on_files.emit(files_of(data.files())));
                }
            })
        };
        let listeners = [listen("dragover", None), listen("drop", Some(on_files.clone()))];
        move || drop(listeners)
    });
}

/// Has the browser ask before a reload or a link drops input that is stored nowhere.
#[hook]
pub fn use_leave_warning(warns: bool) {
    use_effect_with(warns, |warns| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = warns.then(|| {
            EventListener::new_with_options(
                &window(),
                "beforeunload",
                options,
                Event::prevent_default,
            )
        });
        move || drop(listener)
    });
}
