//! Gives each request a worker of its own, which can be ended in the middle of its work.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::Function;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::Worker;
use yew::Callback;

use super::worker::Request;
use crate::ui::worker::{Reply, json, listen};

#[derive(Clone, PartialEq)]
pub struct Workers {
    spawn: Function,
    /// One that has answered is kept for the next request, which then needs no network.
    idle: Rc<RefCell<Option<Worker>>>,
}

/// This is why a worker gave no answer: it could not be loaded, or it crashed.
#[derive(Clone, PartialEq)]
pub struct Breakdown {
    /// The browser or the worker's script wrote this.
    pub message: String,
}

/// Dropping this cancels the request, if it has not been answered.
pub struct Job(Rc<RefCell<Option<BusyWorker>>>);

struct BusyWorker {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Job {
    /// Returns the worker, and hears no more of it, since its next reply is for another job.
    fn release(busy: &RefCell<Option<BusyWorker>>) -> Option<Worker> {
        Some(busy.take()?.worker)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        end(Self::release(&self.0));
    }
}

fn end(worker: Option<Worker>) {
    if let Some(worker) = worker {
        worker.terminate();
    }
}

impl Workers {
    pub fn new(spawn: Function) -> Self {
        Self { spawn, idle: Rc::default() }
    }

    pub fn ask<Answer: DeserializeOwned + 'static>(
        &self,
        request: &Request,
        on_end: Callback<Result<Answer, Breakdown>>,
    ) -> Job {
        let worker = self.idle.take().unwrap_or_else(|| self.start_worker());
        worker.post_message(&json(request).into()).unwrap_throw();
        let busy = Rc::new(RefCell::new(None));
        let on_reply = {
            let busy = busy.clone();
            let idle = self.idle.clone();
            move |reply| match reply {
                Reply::Progress(_) => {}
                Reply::Answer(answer) => {
                    end(idle.replace(Job::release(&busy)));
                    on_end.emit(Ok(answer));
                }
                Reply::Problem(message) => {
                    end(Job::release(&busy));
                    on_end.emit(Err(Breakdown { message }));
                }
            }
        };
        let listeners = listen(&worker, on_reply.into());
        busy.replace(Some(BusyWorker { worker, _listeners: listeners }));
        Job(busy)
    }

    /// The worker gets the page's own compiled module, so that it is downloaded once.
    fn start_worker(&self) -> Worker {
        let worker = Worker::from(self.spawn.call0(&JsValue::NULL).unwrap_throw());
        worker.post_message(&wasm_bindgen::module()).unwrap_throw();
        worker
    }
}
