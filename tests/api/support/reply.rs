//! A reply, what tests expect of one, and short ways into its JSON.

use std::fmt;

use serde_json::Value;
use ureq::http::HeaderMap;

#[must_use = "say what is expected of the reply"]
#[derive(Clone)]
pub struct Reply {
    /// What was sent, for failure messages.
    pub request: String,
    pub status: u16,
    pub headers: HeaderMap,
    /// Null where the body is not JSON.
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// The problem's code; empty for a success.
    pub fn code(&self) -> &str {
        self.json["code"].as_str().unwrap_or_default()
    }

    /// The body of any 2xx.
    #[track_caller]
    pub fn expect_ok(&self) -> Value {
        assert!(self.is_ok(), "expected a success: {self:?}");
        self.json.clone()
    }

    #[track_caller]
    pub fn expect_status(&self, status: u16) -> Value {
        assert!(self.status == status, "expected {status}: {self:?}");
        self.json.clone()
    }

    /// Checks the whole form of a problem document too, so that every refusal in every test does.
    #[track_caller]
    pub fn expect_problem(&self, status: u16, code: &str) -> Value {
        assert!((self.status, self.code()) == (status, code), "expected {status} {code}: {self:?}");
        assert_eq!(self.header("Content-Type"), Some("application/problem+json"), "{self:?}");
        assert_eq!(self.json["status"], status, "{self:?}");
        for field in ["type", "title", "detail"] {
            assert!(self.json[field].as_str().is_some_and(|value| !value.is_empty()), "no {field}: {self:?}");
        }
        self.json.clone()
    }

    /// A 422 that names exactly these fields, in any order.
    #[track_caller]
    pub fn expect_invalid(&self, fields: &[&str]) {
        let problem = self.expect_problem(422, "validation_failed");
        let errors = problem["errors"].as_array().expect("a 422 lists its errors");
        assert!(errors.iter().all(|error| !text(&error["message"]).is_empty()), "{self:?}");
        let named: std::collections::BTreeSet<_> = errors.iter().map(|error| text(&error["field"])).collect();
        assert!(named == fields.iter().copied().collect(), "expected errors in {fields:?}: {self:?}");
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} -> {} {:.1500}", self.request, self.status, self.text())
    }
}

#[track_caller]
pub fn int(value: &Value) -> i64 {
    let Some(number) = value.as_i64() else { panic!("not an integer: {value}") };
    number
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else { panic!("not a string: {value}") };
    text
}

/// The rows of an array, or of a page.
#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    let Some(rows) = list.as_array().or(list["items"].as_array()) else { panic!("not a list: {list}") };
    rows
}

#[track_caller]
pub fn id(resource: &Value) -> i64 {
    int(&resource["id"])
}

pub fn ids(rows: &[Value]) -> Vec<i64> {
    rows.iter().map(id).collect()
}

/// One field of each row; `field` may be a path such as `hunter/name`.
pub fn column(rows: &[Value], field: &str) -> Vec<Value> {
    let pointer = format!("/{field}");
    rows.iter().map(|row| row.pointer(&pointer).unwrap_or_else(|| panic!("no {field} in {row}")).clone()).collect()
}

/// Asserts that `actual` has every field of `expected`, at any depth; it may have more.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    assert!(has(actual, &expected), "expected {expected}\nwithin {actual}");
}

fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(fields)) if !fields.is_empty() => {
            fields.iter().all(|(name, field)| actual.get(name).is_some_and(|found| has(found, field)))
        }
        (Value::Array(actual), Value::Array(rows)) => {
            actual.len() == rows.len() && actual.iter().zip(rows).all(|(found, row)| has(found, row))
        }
        _ => actual == expected,
    }
}

/// Asserts that a sentence has every part of `said` and none of `unsaid`.
#[track_caller]
pub fn assert_says(sentence: &Value, said: &[&str], unsaid: &[&str]) {
    let has = |part: &&str| text(sentence).contains(part);
    assert!(said.iter().all(has) && !unsaid.iter().any(has), "expected {said:?} and not {unsaid:?} in {sentence}");
}

/// Asserts that `winners` of the replies are successes, and that the rest are refused as given.
#[track_caller]
pub fn assert_winners(replies: &[Reply], winners: usize, status: u16, code: &str) {
    assert_eq!(replies.iter().filter(|reply| reply.is_ok()).count(), winners, "{replies:#?}");
    for reply in replies.iter().filter(|reply| !reply.is_ok()) {
        reply.expect_problem(status, code);
    }
}

/// Text, escaped for a query string.
pub fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

#[track_caller]
pub fn time(value: &Value) -> chrono::DateTime<chrono::Utc> {
    text(value).parse().expect("an RFC 3339 time")
}
