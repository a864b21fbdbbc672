//! Compares two JSON Schemas by what they allow, however they are named or put together.

use super::{Breaks, Documents, each_kept, elements, entries, resolved, within};
use crate::support::*;

/// Whether a client sends the value or reads it.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    In,
    Out,
}

const UPPER_LIMITS: [&str; 5] = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
const LOWER_LIMITS: [&str; 5] = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
/// Limits with no order: they may go, but neither come nor change.
const OTHER_LIMITS: [&str; 4] = ["pattern", "format", "multipleOf", "uniqueItems"];

impl Documents<'_> {
    /// Each form that the value could take must live on in one of its forms today.
    pub(super) fn schema(&self, then: &Value, now: &Value, flow: Flow) -> Breaks {
        if let Some(breaks) = self.events(resolved(self.then, then), resolved(self.now, now)) {
            return breaks;
        }
        let successors = forms(self.now, now);
        let mut breaks = Vec::new();
        // No reader misses a null that has stopped coming.
        for form in forms(self.then, then).iter().filter(|form| flow == Flow::In || form["type"] != "null") {
            let candidates = successors.iter().filter(|successor| covers(successor, form, flow));
            let closest = candidates.map(|successor| self.form(form, successor, flow)).min_by_key(Vec::len);
            breaks.extend(
                closest.unwrap_or_else(|| vec![format!("{} is gone", form.get("const").unwrap_or(&form["type"]))]),
            );
        }
        let (then, now) = (resolved(self.then, then), resolved(self.now, now));
        if flow == Flow::In && then.get("default").is_some_and(|default| *default != now["default"]) {
            breaks.push("default changed".into());
        }
        breaks.extend(each_kept(&then["x-schema-by-type"], &now["x-schema-by-type"], |then, now| {
            self.schema(&json!({"$ref": then}), &json!({"$ref": now}), flow)
        }));
        breaks
    }

    /// Up to 0.2.0 there was one schema of an event, and an extension named each type's `data`.
    fn events(&self, then: &Value, now: &Value) -> Option<Breaks> {
        let data_by_type = then["properties"]["data"].get("x-schema-by-type")?;
        Some(each_kept(data_by_type, now["discriminator"].get("mapping")?, |data, event| {
            let mut then = then.clone();
            then["properties"]["type"] = resolved(self.now, &json!({"$ref": event}))["properties"]["type"].clone();
            then["properties"]["data"] = json!({"$ref": data});
            self.schema(&then, &json!({"$ref": event}), Flow::Out)
        }))
    }

    fn form(&self, then: &Value, now: &Value, flow: Flow) -> Breaks {
        let mut breaks = each_kept(&then["properties"], &now["properties"], |then, now| self.schema(then, now, flow));
        if let (Some(then), Some(now)) = (then.get("items"), now.get("items")) {
            breaks.extend(within("items", self.schema(then, now, flow)));
        }
        let (more, fewer, complaint) = match flow {
            Flow::In => (now, then, "is now required"),
            Flow::Out => (then, now, "may now be missing"),
        };
        let moved = elements(&more["required"]).iter().filter(|name| !elements(&fewer["required"]).contains(name));
        breaks.extend(moved.map(|name| format!("{} {complaint}", text(name))));
        if flow == Flow::In {
            breaks.extend(narrowed_limits(then, now).into_iter().map(|limit| format!("{limit} narrowed")));
        }
        breaks
    }
}

fn covers(successor: &Value, form: &Value, flow: Flow) -> bool {
    let widened = flow == Flow::In && form["type"] == "integer" && successor["type"] == "number";
    let same = |keyword: &str| successor.get(keyword).is_none_or(|value| *value == form[keyword]);
    (same("type") || widened) && same("const")
}

fn narrowed_limits(then: &Value, now: &Value) -> Vec<&'static str> {
    // One value of an enum has its own length for a limit. Only the tests that send it can try it on a new pattern.
    let exact = then["const"]
        .as_str()
        .map(|value| value.chars().count())
        .map(|length| json!({"minLength": length, "maxLength": length, "pattern": now["pattern"]}));
    let then = exact.as_ref().unwrap_or(then);
    let tighter = |limit: &str, sign: f64| {
        let old = then[limit].as_f64().or((limit.starts_with("min") && limit != "minimum").then_some(0.0));
        now[limit].as_f64().is_some_and(|new| old.is_none_or(|old| sign * new < sign * old))
    };
    let closed = |form: &Value| form["additionalProperties"] == false;
    (UPPER_LIMITS.into_iter().filter(|limit| tighter(limit, 1.0)))
        .chain(LOWER_LIMITS.into_iter().filter(|limit| tighter(limit, -1.0)))
        .chain(OTHER_LIMITS.into_iter().filter(|limit| now.get(limit).is_some_and(|new| *new != then[limit])))
        .chain((closed(now) && !closed(then)).then_some("additionalProperties"))
        .collect()
}

/// A schema as plain alternatives: each has one type, at most one value, and no `$ref`, `oneOf`, `anyOf` or `allOf`.
fn forms(document: &Value, schema: &Value) -> Vec<Value> {
    let schema = resolved(document, schema);
    let nested = |keyword: &str| elements(&schema[keyword]).iter().map(|part| forms(document, part));
    let mut choices: Vec<Vec<Value>> = nested("allOf").collect();
    choices.extend(["oneOf", "anyOf"].map(|keyword| nested(keyword).flatten().collect::<Vec<_>>()));
    choices.push(elements(&schema["type"]).iter().map(|name| json!({"type": name})).collect());
    choices.push(elements(&schema["enum"]).iter().map(|value| json!({"const": value})).collect());

    choices.iter().filter(|choice| !choice.is_empty()).fold(vec![schema.clone()], |forms, choice| {
        forms.iter().flat_map(|form| choice.iter().map(move |part| joined(form, part))).collect()
    })
}

fn joined(form: &Value, part: &Value) -> Value {
    let both = entries(&form["properties"]).chain(entries(&part["properties"]));
    let properties: Value = both.map(|(name, schema)| (name.clone(), schema.clone())).collect();
    let required = [elements(&form["required"]), elements(&part["required"])].concat();
    merged(merged(form.clone(), part.clone()), json!({"properties": properties, "required": required}))
}
