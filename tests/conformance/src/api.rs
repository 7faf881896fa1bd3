//! Requests to the API server, with objects as plain JSON.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures::TryStreamExt;
use k8s_openapi::jiff::Timestamp;
use kube::api::{DeleteParams, Patch, WatchEvent};
use kube::core::Request;
use serde_json::{Value, json};
pub use testing::scenario::list;
use tokio::sync::broadcast;
use tokio::time::{Instant, sleep};

/// One version of an object, as a watch delivered it.
#[derive(Clone)]
pub struct Seen {
    pub at: Instant,
    pub deleted: bool,
    pub object: std::rc::Rc<Value>,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub fn uid(object: &Value) -> &str {
    text(&object["metadata"]["uid"])
}

pub fn is_deleting(object: &Value) -> bool {
    object["metadata"]["deletionTimestamp"].is_string()
}

pub fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    let conditions = list(&object["status"]["conditions"]);
    conditions.iter().find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

/// With microseconds, which a Lease insists on.
pub fn now() -> String {
    format!("{:.6}", Timestamp::now())
}

/// The least that names an object. `namespace` is empty for a kind that has none.
pub fn object(kind: &str, namespace: &str, name: &str) -> Value {
    json!({"kind": kind, "metadata": {"name": name, "namespace": namespace}})
}

fn api_version(kind: &str) -> &'static str {
    match kind {
        "CSIDriver" | "CSINode" | "StorageClass" | "VolumeAttachment" => "storage.k8s.io/v1",
        "Deployment" | "StatefulSet" => "apps/v1",
        "PodDisruptionBudget" => "policy/v1",
        "Lease" => "coordination.k8s.io/v1",
        _ => "v1",
    }
}

fn collection(object: &Value) -> Request {
    let kind = text(&object["kind"]);
    let root = if api_version(kind) == "v1" { "api" } else { "apis" };
    let scope = match text(&object["metadata"]["namespace"]) {
        "" => String::new(),
        namespace => format!("/namespaces/{namespace}"),
    };
    let plural = kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" };
    Request::new(format!("/{root}/{}{scope}/{plural}", api_version(kind)))
}

/// `None` where the object has gone, is there already, or was changed by another in the meantime.
fn unless_raced(answer: kube::Result<Value>) -> Result<Option<Value>> {
    match answer {
        Err(kube::Error::Api(status)) if matches!(status.code, 404 | 409) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

#[derive(Clone)]
pub struct Api(pub kube::Client);

impl Api {
    pub async fn get(&self, object: &Value) -> Result<Option<Value>> {
        let request = collection(object).get(name(object), &Default::default())?;
        unless_raced(self.0.request(request).await)
    }

    pub async fn list(&self, kind: &str) -> Result<Vec<Value>> {
        let request = collection(&object(kind, "", "")).list(&Default::default())?;
        let mut items = list(&self.0.request::<Value>(request).await?["items"]).to_vec();
        items.iter_mut().for_each(|item| item["kind"] = kind.into());
        Ok(items)
    }

    pub async fn create(&self, object: &Value) -> Result<Value> {
        let mut body = object.clone();
        body["apiVersion"] = api_version(text(&object["kind"])).into();
        let request = collection(object).create(&Default::default(), body.to_string().into())?;
        let answer = self.0.request(request).await;
        answer.with_context(|| format!("creating {} {}", text(&object["kind"]), name(object)))
    }

    pub async fn ensure(&self, object: &Value) -> Result<()> {
        if self.get(object).await?.is_none() {
            self.create(object).await?;
        }
        Ok(())
    }

    pub async fn patch(&self, object: &Value, change: Value) -> Result<Option<Value>> {
        let patch = Patch::Merge(change);
        let request = collection(object).patch(name(object), &Default::default(), &patch)?;
        unless_raced(self.0.request(request).await)
    }

    pub async fn set_status(&self, object: &Value, status: Value) -> Result<Option<Value>> {
        let (patch, params) = (Patch::Merge(json!({"status": status})), Default::default());
        let request =
            collection(object).patch_subresource("status", name(object), &params, &patch)?;
        unless_raced(self.0.request(request).await)
    }

    /// A grace period of 0 is a force delete. With a uid, a successor of the same name is safe.
    pub async fn delete(&self, object: &Value, grace_period_seconds: Option<u32>) -> Result<()> {
        let uid = object["metadata"]["uid"].as_str().map(String::from);
        let preconditions = Some(kube::api::Preconditions { uid, resource_version: None });
        let params = DeleteParams { grace_period_seconds, preconditions, ..Default::default() };
        let request = collection(object).delete(name(object), &params)?;
        unless_raced(self.0.request(request).await).map(drop)
    }

    /// Returns only if the watch breaks, which would falsify the run.
    pub async fn watch(&self, kind: &str, out: &broadcast::Sender<Seen>) -> Result<()> {
        // One request for the whole run, where kube's would end after five minutes: by then etcd
        // may have compacted away the version from which a quiet watch would resume.
        let all = collection(&object(kind, "", ""));
        let mut request = all.list(&Default::default())?;
        let query = "watch=true&resourceVersion=0&timeoutSeconds=7200";
        *request.uri_mut() = format!("{}?{query}", all.url_path).parse()?;
        let mut events = std::pin::pin!(self.0.request_events::<Value>(request).await?);
        while let Some(event) = events.try_next().await? {
            let (deleted, object) = match event {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => (false, object),
                WatchEvent::Deleted(object) => (true, object),
                WatchEvent::Bookmark(_) => continue,
                WatchEvent::Error(error) => bail!("the watch of {kind}s broke: {error:?}"),
            };
            // It is no fault if no case is listening.
            let _ = out.send(Seen { at: Instant::now(), deleted, object: object.into() });
        }
        bail!("the watch of {kind}s ended")
    }
}

pub const PATIENCE: Duration = Duration::from_secs(180);

/// Asks again and again until there is an answer.
pub async fn until<T>(what: &str, mut ask: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(answer) = ask().await? {
            return Ok(answer);
        }
        sleep(Duration::from_millis(100)).await;
    }
    bail!("gave up waiting for {what}")
}
