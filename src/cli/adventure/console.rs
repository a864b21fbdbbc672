//! Questions and answers on standard input and output, whether they are a terminal or a pipe.

use std::io::{self, BufRead, IsTerminal, Read, StdinLock, Write};
use std::ops::RangeInclusive;

const PROMPT: &str = "Enter choice >> ";
const ATTEMPTS: usize = 5;
const LONGEST_LINE_BYTES: u64 = 4096;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("Please enter a whole number from {} to {}", .0.start(), .0.end())]
struct RangeError(RangeInclusive<u32>);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("Please enter Y or N")]
struct YesNoError;

fn check_range(answer: &str, allowed: RangeInclusive<u32>) -> Result<u32, RangeError> {
    answer.trim().parse().ok().filter(|number| allowed.contains(number)).ok_or(RangeError(allowed))
}

fn check_yes_no(answer: &str) -> Result<bool, YesNoError> {
    match answer.trim() {
        "Y" | "y" => Ok(true),
        "N" | "n" => Ok(false),
        _ => Err(YesNoError),
    }
}

/// Why a question got no answer.
#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    #[error("No valid entry has been made")]
    OutOfAttempts,
    #[error("the input has ended")]
    EndOfInput,
    #[error("cannot use the terminal")]
    Broken(#[from] io::Error),
}

pub struct Console {
    input: StdinLock<'static>,
}

impl Console {
    pub fn new() -> Self {
        Self { input: io::stdin().lock() }
    }

    pub fn say(&self, text: &str) -> io::Result<()> {
        text.split('\n').try_for_each(|line| writeln!(io::stdout(), "{}", printable(line)))
    }

    pub fn ask_number(&mut self, question: &str, allowed: RangeInclusive<u32>) -> Result<u32, Unanswered> {
        self.ask(question, |answer| check_range(answer, allowed.clone()))
    }

    pub fn ask_yes_no(&mut self, question: &str) -> Result<bool, Unanswered> {
        self.ask(&format!("{question} (Y/N)"), check_yes_no)
    }

    /// Numbers the labels from 1, and gives the value beside the chosen one.
    pub fn choose<T: Copy>(&mut self, question: &str, options: &[(&str, T)]) -> Result<T, Unanswered> {
        let (mut menu, mut last) = (question.to_owned(), 0);
        for (label, _) in options {
            last += 1;
            menu += &format!("\n{last}. {label}");
        }
        self.ask(&menu, |answer| {
            let chosen = check_range(answer, 1..=last)?;
            let option = (1..).zip(options).find(|(number, _)| *number == chosen);
            option.map(|(_, (_, value))| *value).ok_or(RangeError(1..=last))
        })
    }

    /// A line without its ending, or nothing at the end of input. An overlong line reads as an unusable one.
    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        let mut bounded = (&mut self.input).take(LONGEST_LINE_BYTES);
        if bounded.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if bounded.limit() == 0 && !line.ends_with(b"\n") {
            self.input.skip_until(b'\n')?;
            line.clear();
        }
        Ok(Some(String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned()))
    }

    fn ask<T, E: ToString>(&mut self, question: &str, check: impl Fn(&str) -> Result<T, E>) -> Result<T, Unanswered> {
        self.say(question)?;
        for _ in 0..ATTEMPTS {
            write!(io::stdout(), "{PROMPT}")?;
            io::stdout().flush()?;
            let answer = self.read_line()?;
            if answer.is_none() || !self.input.is_terminal() {
                // Nobody pressed Enter, so the cursor is still on the prompt's line.
                self.say("")?;
            }
            match check(&answer.ok_or(Unanswered::EndOfInput)?) {
                Ok(value) => return Ok(value),
                Err(mistake) => self.say(&mistake.to_string())?,
            }
        }
        self.say(&Unanswered::OutOfAttempts.to_string())?;
        Err(Unanswered::OutOfAttempts)
    }
}

/// One line that a terminal can only show: no escape sequences, and no overrides of the writing direction.
pub fn printable(text: &str) -> String {
    let steers =
        |letter: char| letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{FFFD}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_must_be_whole_and_within_its_range() {
        for (answer, number) in [("0", 0), ("100000", 100_000), (" 7\t", 7)] {
            assert_eq!(check_range(answer, 0..=100_000), Ok(number));
        }
        for answer in ["-1", "100001", "", "1.5", "1 2", "ten", "99999999999999999999"] {
            assert_eq!(check_range(answer, 0..=100_000), Err(RangeError(0..=100_000)), "{answer}");
        }
    }

    #[test]
    fn yes_and_no_are_one_letter_in_either_case() {
        assert_eq!(["Y", "y", "N", " n "].map(check_yes_no), [Ok(true), Ok(true), Ok(false), Ok(false)]);
        for answer in ["", "yes", "1", "YN"] {
            assert_eq!(check_yes_no(answer), Err(YesNoError), "{answer}");
        }
    }

    #[test]
    fn printable_text_keeps_every_script_and_loses_every_control() {
        assert_eq!(printable("Åsa 勇者 \u{1b}[2J\u{9b}\r\u{202E}"), "Åsa 勇者 \u{FFFD}[2J\u{FFFD}\u{FFFD}\u{FFFD}");
    }
}
