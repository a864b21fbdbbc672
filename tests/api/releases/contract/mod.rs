//! Today's OpenAPI document still promises all that each release's did.

mod schemas;
mod self_test;

use self::schemas::Flow;
use super::breaks::assert_all_allowed;
use super::{read_json, releases, todays_document};
use crate::support::*;

#[test]
fn todays_document_keeps_the_promises_of_every_release() {
    let today = todays_document();
    for release in releases() {
        let breaks = Documents { then: &read_json(&release.join("openapi.json")), now: &today }.breaks();
        assert_all_allowed(breaks);
    }
}

/// What would stop a program that was written against the earlier document, a line each.
type Breaks = Vec<String>;

struct Documents<'a> {
    then: &'a Value,
    now: &'a Value,
}

impl Documents<'_> {
    fn breaks(&self) -> Breaks {
        each_kept(&self.then["paths"], &self.now["paths"], |then, now| {
            each_kept(then, now, |then, now| self.operation(then, now))
        })
    }

    fn operation(&self, then: &Value, now: &Value) -> Breaks {
        let mut breaks = self.parameters(then, now);
        breaks.extend(within("body", self.body(&then["requestBody"], &now["requestBody"])));
        breaks.extend(each_kept(&then["responses"], &now["responses"], |then, now| self.response(then, now)));
        // A generated client names its functions after these.
        if then["operationId"] != now["operationId"] {
            breaks.push("operationId changed".into());
        }
        if elements(&then["security"]).is_empty() && !elements(&now["security"]).is_empty() {
            breaks.push("a token is now required".into());
        }
        breaks
    }

    fn parameters(&self, then: &Value, now: &Value) -> Breaks {
        let by_name = |document: &Value, operation: &Value| -> Value {
            let parameters = elements(&operation["parameters"]).iter().map(|found| resolved(document, found));
            parameters.map(|it| (format!("{} {}", text(&it["in"]), text(&it["name"])), it.clone())).collect()
        };
        let (then, now) = (by_name(self.then, then), by_name(self.now, now));
        let mut breaks = each_kept(&then, &now, |then, now| self.schema(&then["schema"], &now["schema"], Flow::In));
        breaks.extend(entries(&now).flat_map(|(name, now)| within(name, newly_required(&then[name], now))));
        breaks
    }

    fn body(&self, then: &Value, now: &Value) -> Breaks {
        let (then, now) = (resolved(self.then, then), resolved(self.now, now));
        [newly_required(then, now), self.content(then, now, Flow::In)].concat()
    }

    fn response(&self, then: &Value, now: &Value) -> Breaks {
        let (then, now) = (resolved(self.then, then), resolved(self.now, now));
        let codes = each_kept(&error_codes(then), &error_codes(now), |_, _| Vec::new());
        let headers = each_kept(&then["headers"], &now["headers"], |_, _| Vec::new());
        [codes, headers, self.content(then, now, Flow::Out)].concat()
    }

    fn content(&self, then: &Value, now: &Value, flow: Flow) -> Breaks {
        each_kept(&then["content"], &now["content"], |then, now| self.schema(&then["schema"], &now["schema"], flow))
    }
}

/// A refusal lists its codes in backticks.
fn error_codes(response: &Value) -> Value {
    let is_refusal = response["content"].get("application/problem+json").is_some();
    let description = if is_refusal { text(&response["description"]) } else { "" };
    description.split('`').skip(1).step_by(2).map(|code| (code, true)).collect()
}

fn newly_required(then: &Value, now: &Value) -> Breaks {
    Vec::from_iter((now["required"] == true && then["required"] != true).then(|| "is now required".into()))
}

/// Each entry of `then` must be in `now`, and pass `compare`.
fn each_kept(then: &Value, now: &Value, compare: impl Fn(&Value, &Value) -> Breaks) -> Breaks {
    let kept = |(name, then): (&String, &Value)| {
        within(name, now.get(name).map_or_else(|| vec!["is gone".into()], |now| compare(then, now)))
    };
    entries(then).flat_map(kept).collect()
}

fn within(place: &str, breaks: Breaks) -> Breaks {
    breaks.into_iter().map(|what| format!("{place} {what}")).collect()
}

fn resolved<'a>(document: &'a Value, value: &'a Value) -> &'a Value {
    let Some(reference) = value["$ref"].as_str() else { return value };
    resolved(document, document.pointer(&reference[1..]).unwrap_or_else(|| panic!("{reference} leads nowhere")))
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn elements(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}
