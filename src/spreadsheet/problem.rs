//! What is wrong with a file, said so that its author can find and fix it.

/// The most problems that one refusal lists; a wrong column would otherwise give one for each of 100,000 rows.
const MAX_LISTED: usize = 200;
const LONGEST_EXCERPT: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// As a spreadsheet numbers it; none for a problem of the whole file.
    pub row: Option<u32>,
    /// The column's name, or else `file`, `row` or an option of the import.
    pub field: &'static str,
    /// Continues a sentence that starts with the field's name.
    pub message: String,
}

impl Problem {
    pub fn in_file(message: impl Into<String>) -> Self {
        Self::in_option("file", message)
    }

    pub fn in_option(field: &'static str, message: impl Into<String>) -> Self {
        Self { row: None, field, message: message.into() }
    }

    pub fn in_row(row: u32, message: impl Into<String>) -> Self {
        Self::in_cell(row, "row", message)
    }

    pub fn in_cell(row: u32, field: &'static str, message: impl Into<String>) -> Self {
        Self { row: Some(row), field, message: message.into() }
    }
}

/// The earliest problems of a file in row order, and the number of all.
#[derive(Debug, Default)]
pub struct Problems {
    listed: Vec<Problem>,
    total: usize,
    /// Each missing column, with the cause, the first row that needs it and the number of rows that do.
    lacking: Vec<(&'static str, &'static str, u32, usize)>,
}

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        self.total += 1;
        let place = self.listed.partition_point(|earlier| earlier.row <= problem.row);
        self.listed.insert(place, problem);
        self.listed.truncate(MAX_LISTED);
    }

    pub fn missing_columns(&self) -> Vec<&'static str> {
        self.lacking.iter().map(|(field, ..)| *field).collect()
    }

    /// It is one problem, however many rows need the column.
    pub fn lack(&mut self, field: &'static str, cause: &'static str, row: u32) {
        match self.lacking.iter_mut().find(|(known, ..)| *known == field) {
            Some((.., rows)) => *rows += 1,
            None => self.lacking.push((field, cause, row, 1)),
        }
    }

    pub fn into_listed(mut self) -> Vec<Problem> {
        for (field, cause, row, rows) in std::mem::take(&mut self.lacking) {
            let needed = if rows == 1 { "here".to_owned() } else { format!("in {rows} rows from here on") };
            let hint = if is_name(field) { String::new() } else { option_hint(&format!("defaults={field}:VALUE")) };
            self.push(Problem::in_cell(row, field, format!("is required {needed}, and {cause}{hint}")));
        }
        self.listed
    }

    pub fn total(&self) -> usize {
        self.total + self.lacking.len()
    }

    /// `value`, if nothing is wrong.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.total() == 0 { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self { listed: vec![problem], total: 1, lacking: Vec::new() }
    }
}

/// How a program does what a message suggests. The web app has controls for that, and drops whatever has this form.
pub fn option_hint(syntax: &str) -> String {
    format!(" (option {syntax})")
}

/// The start of a cell's text, short and printable enough to repeat in an answer.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = characters.by_ref().take(LONGEST_EXCERPT).collect();
    start.extend(characters.next().map(|_| '…'));
    start
}

/// Whether a field identifies a row's hunter, quest or item.
pub fn is_name(field: &str) -> bool {
    ["id", "external_id", "other_external_ids", "username", "name", "title"].contains(&field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_problems_are_kept_and_all_are_counted() {
        let mut problems = Problems::default();
        (1..=1000).rev().for_each(|row| problems.push(Problem::in_row(row, "bad")));

        assert_eq!(problems.total(), 1000);
        assert!(problems.into_listed().iter().map(|problem| problem.row.unwrap()).eq(1..=200));
    }

    #[test]
    fn an_excerpt_is_short_and_has_no_control_characters() {
        assert_eq!(excerpt("a\u{1b}[0m"), "a [0m");
        assert_eq!(excerpt(&"é".repeat(40)), "é".repeat(40));
        assert_eq!(excerpt(&"é".repeat(41)), "é".repeat(40) + "…");
    }
}
