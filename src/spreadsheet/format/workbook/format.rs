//! What an `.xlsx` cell shows under its number format. None where that depends on the reader's language, or where the
//! format is beyond the common ones.

use chrono::{Datelike, NaiveDateTime, Timelike};

#[derive(Debug, PartialEq, Eq)]
enum Part {
    Literal(String),
    /// A run of one letter, or of digit placeholders.
    Code(String),
}

/// The section for positive values.
fn parts(format: &str) -> Option<Vec<Part>> {
    let is_placeholder = |c: char| "0#,.".contains(c);
    let mut parts = Vec::new();
    let mut rest = format;
    while let Some(first) = rest.chars().next().filter(|&c| c != ';') {
        let after = rest.get(first.len_utf8()..)?;
        let run = |is_same: &dyn Fn(char) -> bool| rest.split_at(rest.find(|c| !is_same(c)).unwrap_or(rest.len()));
        let next = || after.split_at_checked(after.chars().next()?.len_utf8());
        let literal = |(text, rest): (&str, _)| (Part::Literal(text.into()), rest);
        let code = |(text, rest): (&str, _)| (Part::Code(text.to_ascii_lowercase()), rest);
        let part;
        (part, rest) = match first {
            '"' => literal(after.split_once('"')?),
            '\\' => literal(next()?),
            '_' | '*' => literal(("", next()?.1)),
            '[' => match after.split_once(']')? {
                ("h" | "hh" | "H" | "HH", rest) => code(("[h]", rest)),
                // The system's own date and time formats.
                (inside, _) if inside.contains("F800") || inside.contains("F400") => return None,
                (inside, rest) => literal((inside.strip_prefix('$')?.split('-').next()?, rest)),
            },
            _ if rest.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("am/pm")) => code(rest.split_at(5)),
            '0' | '#' => code(run(&is_placeholder)),
            _ if first.is_ascii_alphabetic() || "?@%".contains(first) => code(run(&|c| c == first)),
            _ => literal(rest.split_at(first.len_utf8())),
        };
        parts.push(part);
    }
    Some(parts)
}

pub fn number(value: f64, format: &str) -> Option<String> {
    let parts = parts(format)?;
    let value = if parts.contains(&Part::Code("%".into())) { value * 100.0 } else { value };
    let mut shown = String::from(if value < 0.0 { "-" } else { "" });
    let mut has_digits = false;
    for part in &parts {
        match part {
            Part::Literal(text) => shown += text,
            Part::Code(code) if code == "%" => shown += code,
            Part::Code(code) if code.starts_with(['0', '#']) && !code.ends_with(',') && !has_digits => {
                has_digits = true;
                shown += &digits(value.abs(), code)?;
            }
            Part::Code(_) => return None,
        }
    }
    has_digits.then_some(shown)
}

fn digits(value: f64, code: &str) -> Option<String> {
    let (before, after) = code.split_once('.').unwrap_or((code, ""));
    let rounded = format!("{value:.*}", after.len());
    let (integer, fraction) = rounded.split_once('.').unwrap_or((&rounded, ""));
    let mut integer = format!("{integer:0>width$}", width = before.matches('0').count());
    if before.contains(',') {
        (1..integer.len()).rev().skip(2).step_by(3).for_each(|place| integer.insert(place, ','));
    }
    let fraction = fraction.get(..fraction.trim_end_matches('0').len().max(after.matches('0').count()))?;
    Some(if fraction.is_empty() { integer } else { format!("{integer}.{fraction}") })
}

/// `hours` is the value as a duration.
pub fn time(value: NaiveDateTime, hours: i64, format: &str) -> Option<String> {
    let parts = parts(format)?;
    let codes = Vec::from_iter(parts.iter().filter_map(|part| if let Part::Code(it) = part { Some(it) } else { None }));
    let (is_pm, hour12) = value.hour12();
    let hour = if codes.iter().any(|code| *code == "am/pm") { hour12 } else { value.hour() };
    let mut shown = String::new();
    let mut place = 0_usize;
    for part in &parts {
        let code = match part {
            Part::Literal(text) => {
                shown += text;
                continue;
            }
            Part::Code(code) => code.as_str(),
        };
        let is_minutes = place.checked_sub(1).and_then(|last| codes.get(last)).is_some_and(|it| it.contains('h'))
            || codes.get(place + 1).is_some_and(|it| it.starts_with('s'));
        let padded = |number: u32| format!("{number:0width$}", width = code.len());
        shown += &match code {
            "yyyy" => value.year().to_string(),
            "yy" => format!("{:02}", value.year() % 100),
            "m" | "mm" => padded(if is_minutes { value.minute() } else { value.month() }),
            "d" | "dd" => padded(value.day()),
            "h" | "hh" => padded(hour),
            "[h]" => hours.to_string(),
            "s" | "ss" => padded(value.second()),
            "am/pm" => String::from(if is_pm { "PM" } else { "AM" }),
            _ => return None,
        };
        place += 1;
    }
    Some(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_shown_in_its_format() {
        for (value, format, shown) in [
            (7.0, "000", Some("007")),
            (1.1, "0.00", Some("1.10")),
            (1_234_567.0, "#,##0\\ \"gp\";[Red]0", Some("1,234,567 gp")),
            (0.5, "0%", Some("50%")),
            (2.5, "[$€-407]0.##", Some("€2.5")),
            (0.5, "# ?/?", None),
            (5.0, "0.00E+00", None),
        ] {
            assert_eq!(number(value, format).as_deref(), shown, "{format}");
        }
    }

    #[test]
    fn a_time_is_shown_in_its_format() {
        for (format, shown) in [
            ("h:mm", Some("19:05")),
            ("h:mm AM/PM", Some("7:05 PM")),
            ("[h]:mm:ss", Some("43:05:00")),
            ("yyyy\\-mm\\-dd", Some("2027-01-23")),
            ("d-mmm", None),
        ] {
            assert_eq!(time("2027-01-23T19:05:00".parse().unwrap(), 43, format).as_deref(), shown, "{format}");
        }
    }
}
