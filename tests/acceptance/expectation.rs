//! Report paths and expected values.

use serde_json::{Value, json};

const FLOAT_TOLERANCE: f64 = 1e-8;

/// Follows a path such as `a.b[0].c`. An omitted last key is null; any other missing step gives `None`.
pub fn get_field(node: &Value, path: &str) -> Option<Value> {
    if path.is_empty() {
        return Some(node.clone());
    }
    let Some(bracketed) = path.strip_prefix('[') else {
        let path = path.trim_prefix('.');
        let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        return get_field(node.as_object()?.get(key).unwrap_or(&Value::Null), rest);
    };
    let ((selector, rest), items) = (bracketed.split_once(']')?, node.as_array()?);
    match selector {
        "*" => items.iter().map(|item| get_field(item, rest)).collect(),
        _ if let Ok(index) = selector.parse::<usize>() => get_field(items.get(index)?, rest),
        name => get_field(items.iter().find(|item| item["name"] == name.trim_matches('\''))?, rest),
    }
}

pub fn is_match(actual: &Value, expected: &Value) -> bool {
    match expected {
        _ if let Some(item) = expected.get("has") => contains_item(actual, item) == Some(true),
        _ if let Some(item) = expected.get("lacks") => contains_item(actual, item) == Some(false),
        Value::Object(_) => {
            let [low, high]: [f64; 2] = serde_json::from_value(expected["between"].clone())
                .expect("an expected object must have the key `has`, `lacks` or `between`");
            actual.as_f64().is_some_and(|actual| (low..=high).contains(&actual))
        }
        Value::Array(items) => actual.as_array().is_some_and(|actual| {
            actual.len() == items.len()
                && actual.iter().zip(items).all(|(actual, expected)| is_match(actual, expected))
        }),
        Value::Number(number) => {
            let tolerance = if number.is_f64() { FLOAT_TOLERANCE } else { 0.0 };
            let pair = actual.as_f64().zip(number.as_f64());
            pair.is_some_and(|(actual, expected)| (actual - expected).abs() <= tolerance)
        }
        _ => actual == expected,
    }
}

/// Tests for a substring, an element or a key. Returns `None` if `container` is not a container.
fn contains_item(container: &Value, item: &Value) -> Option<bool> {
    match container {
        Value::String(text) => Some(text.contains(item.as_str()?)),
        Value::Array(items) => Some(items.contains(item)),
        Value::Object(fields) => Some(fields.contains_key(item.as_str()?)),
        _ => None,
    }
}

#[test]
fn path_selects_by_index_name_and_wildcard() {
    let report = json!({ "items": [{ "name": "a.b", "rows": 1 }, { "name": "0", "rows": 2 }] });
    for (path, expected) in [
        ("items[0].rows", Some(json!(1))),
        ("items['0'].rows", Some(json!(2))),
        ("items[a.b].rows", Some(json!(1))),
        ("items[*].rows", Some(json!([1, 2]))),
        ("omitted", Some(Value::Null)),
        ("omitted.rows", None),
        ("items[2].rows", None),
    ] {
        assert_eq!(get_field(&report, path), expected, "{path}");
    }
}

#[test]
fn missing_or_different_value_does_not_match() {
    for (expected, matching, different) in [
        (json!(0.5), json!(0.500_000_001), json!(0.500_001)),
        (json!(2), json!(2.0), json!(2.000_000_001)),
        (json!([1, 2]), json!([1, 2]), json!([1])),
        (json!({ "between": [0, 1] }), json!(1), json!(1.1)),
        (json!({ "has": "a" }), json!(["a"]), json!(["ab"])),
        (json!({ "lacks": "a" }), json!("b"), json!("ab")),
    ] {
        let results = [matching, different, Value::Null].map(|actual| is_match(&actual, &expected));
        assert_eq!(results, [true, false, false], "{expected}");
    }
}
