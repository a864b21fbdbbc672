//! Descriptions as paragraphs, lists, bold text and links. Any other Markdown, and all HTML, stays as it was typed.
//!
//! The result is data and not HTML, so a client has no markup to trust.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;
use serde::Serialize;
use url::Url;
use utoipa::ToSchema;

/// A paragraph, or an item of a list.
#[derive(Serialize, ToSchema)]
pub struct TextBlock {
    /// 0 for a paragraph, 1 for an item of a list, and more for an item of a list within a list.
    depth: usize,
    /// Null unless it is an item of a numbered list.
    number: Option<u64>,
    spans: Vec<TextSpan>,
}

/// A run of text in one style.
#[derive(Serialize, ToSchema)]
pub struct TextSpan {
    /// Plain text, which may have line breaks.
    text: String,
    bold: bool,
    /// The `http` or `https` address that it leads to.
    link: Option<String>,
}

/// Markdown hides a line such as `[Reward]: 50gp`, as the definition of a link. An escaped colon prevents that.
const DEFINITION: &str = "]:";
const ESCAPED_DEFINITION: &str = "]\\:";

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"https?://[^\s<>"“”]+"#).expect("the pattern is valid"));

/// `None` for one line with nothing to format, which spares most lists of quests the parser and the bytes.
pub fn blocks(text: &str) -> Option<Vec<TextBlock>> {
    if !text.bytes().any(|byte| matches!(byte, b'\n' | b'*' | b'_' | b'/')) {
        return None;
    }
    let source = text.replace(DEFINITION, ESCAPED_DEFINITION);
    let mut writer = Writer::default();
    let mut events = Parser::new(&source).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if writer.format(&event, source.get(range.clone()).unwrap_or_default()) {
            continue;
        }
        if matches!(event, Event::Start(_)) {
            skip_to_end(&mut events);
        }
        let typed = source.get(range).unwrap_or_default().replace(ESCAPED_DEFINITION, DEFINITION);
        if is_block(&event) {
            writer.start_paragraph();
            writer.write(typed.trim_end());
            writer.needs_break = true;
        } else {
            writer.write(&typed);
        }
    }
    for block in &mut writer.blocks {
        block.spans = block.spans.drain(..).flat_map(with_addresses_linked).collect();
    }
    Some(writer.blocks)
}

fn is_block(event: &Event) -> bool {
    matches!(
        event,
        Event::Rule | Event::Start(Tag::Heading { .. } | Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::HtmlBlock)
    )
}

fn skip_to_end<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) {
    let mut open = 1_usize;
    while open > 0
        && let Some((event, _)) = events.next()
    {
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) => open -= 1,
            _ => {}
        }
    }
}

#[derive(Default)]
struct Writer {
    blocks: Vec<TextBlock>,
    /// For each open list, its next number if it is numbered.
    lists: Vec<Option<u64>>,
    bold: usize,
    link: Option<String>,
    /// The next text starts a new line of the same item.
    needs_break: bool,
}

impl Writer {
    /// Returns false for what is to be shown as it was typed.
    fn format(&mut self, event: &Event, typed: &str) -> bool {
        match event {
            Event::Start(Tag::Paragraph) => self.start_paragraph(),
            Event::Start(Tag::List(first)) => self.lists.push(*first),
            Event::End(TagEnd::List(_)) => self.lists.truncate(self.lists.len().saturating_sub(1)),
            Event::Start(Tag::Item) => {
                let next = self.lists.last_mut().and_then(Option::as_mut);
                let number = next.map(|next| std::mem::replace(next, *next + 1));
                self.blocks.push(TextBlock { depth: self.lists.len(), number, spans: Vec::new() });
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) => {}
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold -= 1,
            Event::Start(Tag::Link { dest_url, .. }) if !typed.starts_with("[]") => {
                self.link = web_address(dest_url);
                return self.link.is_some();
            }
            Event::End(TagEnd::Link) => self.link = None,
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            _ => return false,
        }
        true
    }

    fn start_paragraph(&mut self) {
        if self.lists.is_empty() {
            self.blocks.push(TextBlock { depth: 0, number: None, spans: Vec::new() });
        }
        self.needs_break = true;
    }

    fn write(&mut self, text: &str) {
        let Some(TextBlock { spans, .. }) = self.blocks.last_mut() else { return };
        if std::mem::take(&mut self.needs_break)
            && let Some(last) = spans.last_mut()
        {
            last.text.push('\n');
        }
        let bold = self.bold > 0;
        match spans.last_mut() {
            Some(last) if last.bold == bold && last.link == self.link => last.text += text,
            _ => spans.push(TextSpan { text: text.to_owned(), bold, link: self.link.clone() }),
        }
    }
}

fn web_address(text: &str) -> Option<String> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from)
}

/// Markdown leaves a bare address as text, and that is how most people paste one.
fn with_addresses_linked(span: TextSpan) -> Vec<TextSpan> {
    if span.link.is_some() {
        return vec![span];
    }
    let part = |text: &str, link| TextSpan { text: text.to_owned(), bold: span.bold, link };
    let mut parts = Vec::new();
    let mut rest = span.text.as_str();
    while let Some(found) = ADDRESS.find(rest) {
        let (before, from_address) = rest.split_at(found.start());
        let (address, after) = from_address.split_at(without_punctuation(found.as_str()).len());
        parts.extend([part(before, None), part(address, web_address(address))]);
        rest = after;
    }
    parts.push(part(rest, None));
    parts.retain(|part| !part.text.is_empty());
    parts
}

/// Leaves out what ends the sentence, or closes a bracket that the address did not open.
fn without_punctuation(address: &str) -> &str {
    let keeps_bracket = address.contains('(');
    address.trim_end_matches(|last| ".,;:!?'’*`]".contains(last) || (last == ')' && !keeps_bracket))
}
