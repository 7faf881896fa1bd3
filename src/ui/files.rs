//! Files that a reader chooses, drops on a page or downloads.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use js_sys::Function;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{DataTransfer, DragEvent, Event, File, FileList, HtmlInputElement};
use yew::prelude::{Callback, TargetCast, hook, use_effect_with};

fn files_of(list: Option<FileList>) -> Vec<File> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).collect()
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

/// The whole window takes a drop, or else a near miss would open the file in place of the page.
#[hook]
pub fn use_dropped_files(on_files: Callback<Vec<File>>) {
    use_effect_with(on_files, |on_files| {
        let on_files = on_files.clone();
        let on_drag = listen_on_window("dragover", |event| {
            if dragged_files(event).is_some() {
                event.prevent_default();
            }
        });
        let on_drop = listen_on_window("drop", move |event| {
            if let Some(data) = dragged_files(event) {
                event.prevent_default();
                on_files.emit(files_of(data.files()));
            }
        });
        move || drop([on_drag, on_drop])
    });
}

/// Returns what is being dragged, unless that is something other than files.
fn dragged_files(event: &Event) -> Option<DataTransfer> {
    let data = event.unchecked_ref::<DragEvent>().data_transfer()?;
    let has_files = data.types().includes(&"Files".into(), 0);
    if has_files { Some(data) } else { None }
}

/// Has the browser ask before a reload or a link drops input that is stored nowhere.
#[hook]
pub fn use_leave_warning(warns: bool) {
    use_effect_with(warns, |warns| {
        let mut listener = None;
        if *warns {
            listener = Some(listen_on_window("beforeunload", Event::prevent_default));
        }
        move || drop(listener)
    });
}

/// The listener may prevent the event's default action.
fn listen_on_window(name: &'static str, listener: impl FnMut(&Event) + 'static) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), name, options, listener)
}
