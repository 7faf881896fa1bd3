//! Reading snapshots, as kubectl prints them and as people save them.

use explain::decode;
use import::snapshot::read;
use model::cluster::{CPU, Cluster, MEMORY};
use testing::recorded::real_json;

fn real_yaml() -> String {
    testing::recorded::text("pending-during-detach.yaml.gz")
}

fn read_bytes(bytes: &[u8]) -> Cluster {
    read(&decode(bytes).unwrap()).unwrap()
}

const POD: &str = "\
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: app
    resources: {limits: {cpu: 0.5, memory: 1e9}}
";

#[test]
fn json_and_yaml_read_the_same() {
    let cluster = read(&real_json()).unwrap();
    assert_eq!((cluster.nodes.len(), cluster.pods.len(), cluster.attachments.len()), (3, 24, 24));
    assert!(cluster == read(&real_yaml()).unwrap());
}

#[test]
fn files_from_windows_read_the_same() {
    for text in [real_json(), real_yaml()] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let cluster = read(&text).unwrap();
        assert!(cluster == read_bytes(saved.as_bytes()) && cluster == read_bytes(&utf16));
    }
}

#[test]
fn documents_add_up_in_any_order_of_keys() {
    let yaml =
        format!("---\n{POD}---\nmetadata: {{name: a}}\nkind: Node\n---\nkind: Secret\n---\n");
    let cluster = read(&yaml).unwrap();
    let requests = &cluster.pods.get_in("default", "web").unwrap().spec.requests;
    assert_eq!((requests.get(CPU), requests.get(MEMORY)), (500, 1_000_000_000));
    assert!(cluster.nodes.get("a").is_some());
    assert!(read(&real_json().repeat(2)).unwrap() == read(&real_json()).unwrap());
}

#[test]
fn an_error_gives_the_line_and_the_cause() {
    let cases: [(&str, &[&str]); 8] = [
        ("{\"items\": [\n{\"kind\": \"Pod\",\n", &["EOF", "line 3"]),
        ("{\"kind\": \"Node\",\n\"spec\": {\"taints\": 7}}", &["expected a sequence", "line 2"]),
        ("{\"items\": [\n{}]}", &["no `kind`", "line 2"]),
        ("{\"kind\": \"Node.\"}", &["not a kind", "line 1"]),
        ("kind: Pod\nspec: [\n", &["line 2"]),
        (
            &real_yaml().replace("128Mi", "1GB"),
            &["\"1GB\" is not a quantity", "Pod \"db-10\"", "line 1766"],
        ),
        ("NAME   READY\nweb-0  0/1\n", &["NAME", "not what `kubectl get"]),
        ("", &["kubectl get nodes,"]),
    ];
    for (text, parts) in cases {
        let error = read(text).unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn nesting_and_aliases_have_limits() {
    let level =
        |depth: u32| format!("a{depth}: &a{depth} [{}]\n", format!("*a{},", depth - 1).repeat(9));
    let bomb = format!("a0: &a0 [x]\n{}kind: List\n", (1..12).map(level).collect::<String>());
    for text in ["[".repeat(100_000), "- ".repeat(100_000), bomb] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.contains("limit") || error.contains("too complex"), "{error}");
    }
}

#[test]
fn typed_lists_and_dumps_open() {
    let json = r#"{"kind": "NodeList", "items": [{"metadata": {"name": "a"}}]}
==== START logs for container app of pod shop/web ====
{"level": "error", "unfinished==== END logs for container app of pod shop/web ====
{"kind": "PodList", "items": [{"metadata": {"name": "web"}, "spec": {}}]}
"#;
    let yaml = "items:\n- metadata: {name: a}\nkind: NodeList\n\
        ==== START logs for container app of pod shop/web ====\n: [\n\
        ==== END logs for container app of pod shop/web ====\n\
        ---\nitems:\n- {metadata: {name: web}, spec: {}}\nkind: PodList\n";
    let cluster = read(json).unwrap();
    assert!(cluster.nodes.get("a").is_some() && cluster.pods.get_in("default", "web").is_some());
    assert!(cluster == read(yaml).unwrap());
}

#[test]
fn a_support_bundles_spellings_and_unused_fields_refuse_nothing() {
    let cluster = read(
        "kind: Pod
apiVersion: v0
metadata: {name: web, generation: many, deletionTimestamp: '9999-12-31T23:59:59Z', creationTimestamp: 'null'}
spec: {priority: 2e+09, nodeName: 'null', dnsConfig: 7, containers: [{name: app, stdin: [1]}]}
status: {startTime: yesterday, conditions: [{type: Ready, status: 'True', lastProbeTime: never}]}",
    );
    let pod = cluster.unwrap().pods[0].clone();
    assert_eq!((pod.spec.priority, pod.node_name, pod.ready), (2_000_000_000, None, true));
}
