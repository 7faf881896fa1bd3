//! Time and size. Each hook owns its timer or observer, so nothing outlives its component.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_render::{AnimationFrame, request_animation_frame};
use gloo_timers::callback::Interval;
use player::{Input, Pace};
use scene::Size;
use wasm_bindgen::prelude::{Closure, JsCast, UnwrapThrowExt};
use web_sys::{Element, ResizeObserver};
use yew::prelude::{Callback, NodeRef, hook, use_effect_with, use_state_eq};

/// A longer gap between frames was a stall, and no one was watching.
const LONGEST_FRAME_MS: f64 = 100.0;
/// While the reader reads, only the scrubber moves, by about a pixel in this time.
const READING_TICK_MS: u32 = 250;

/// Tells the player of the time that passes, no more often than it needs.
#[hook]
pub fn use_ticks(pace: Pace, on_input: &Callback<Input>) {
    use_effect_with((pace, on_input.clone()), |(pace, on_input)| {
        let tick = on_input.reform(Input::Tick);
        let mut frames = None;
        let mut timer = None;
        match pace {
            Pace::Still => {}
            Pace::Moving => frames = Some(Frames::start(tick)),
            Pace::Reading => {
                let on_interval = move || tick.emit(READING_TICK_MS as i32);
                timer = Some(Interval::new(READING_TICK_MS, on_interval));
            }
        }
        move || drop((frames, timer))
    });
}

/// This reports the milliseconds between animation frames, until it is dropped.
struct Frames {
    next: RefCell<Option<AnimationFrame>>,
    on_frame: Callback<i32>,
}

impl Frames {
    fn start(on_frame: Callback<i32>) -> Rc<Self> {
        let frames = Rc::new(Self { next: RefCell::default(), on_frame });
        frames.request(None);
        frames
    }

    fn request(self: &Rc<Self>, last_ms: Option<f64>) {
        let frames = Rc::downgrade(self);
        let request = request_animation_frame(move |now_ms| {
            if let Some(frames) = frames.upgrade() {
                frames.advance(last_ms, now_ms.round());
            }
        });
        self.next.replace(Some(request));
    }

    fn advance(self: &Rc<Self>, last_ms: Option<f64>, now_ms: f64) {
        self.request(Some(now_ms));
        if let Some(last_ms) = last_ms {
            let gap_ms = (now_ms - last_ms).min(LONGEST_FRAME_MS);
            self.on_frame.emit(gap_ms as i32);
        }
    }
}

/// Returns the element's size, which is `None` until the element is on the page.
#[hook]
pub fn use_size(node: &NodeRef) -> Option<Size> {
    let size = use_state_eq(|| None);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect("the node is an element");
        let measured = element.clone();
        let measure = move || {
            let width = measured.client_width();
            let height = measured.client_height();
            // An element that its page has hidden has no size, and keeps its last.
            if width > 0 {
                setter.set(Some(Size { width: width as f32, height: height as f32 }));
            }
        };
        measure();
        // Drawing at the new size may resize the element again. Within the observer's own frame
        // that is an error, so the measuring waits for the next.
        let next_frame = RefCell::new(None);
        let on_resize = Closure::<dyn Fn()>::new(move || {
            let measure = measure.clone();
            next_frame.replace(Some(request_animation_frame(move |_| measure())));
        });
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *size
}
