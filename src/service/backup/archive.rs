//! The backup file: gzipped lines of JSON, the last of which has the SHA-256 of all the others.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use chrono::{DateTime, Utc};
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;
const LONGEST_LINE_BYTES: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not a Guildhall backup")]
    Foreign,
    #[error("its format (version {0}) is newer than this program; upgrade Guildhall")]
    Newer(u32),
    #[error("it is damaged ({0}); use another copy")]
    Damaged(String),
}

fn damaged(cause: impl ToString) -> Unreadable {
    Unreadable::Damaged(cause.to_string())
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u32,
    pub taken_at: DateTime<Utc>,
    /// The versions of the migrations that had run.
    pub migrations: Vec<String>,
}

/// The part of the first line that no later version may change.
#[derive(Serialize, Deserialize)]
struct FirstLine<T> {
    guildhall_backup: T,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    /// The rows that follow are this table's.
    Table {
        name: String,
        columns: Vec<String>,
    },
    /// An array with each column's text, or null.
    Row(Box<RawValue>),
    Sequence {
        name: String,
        last_value: i64,
    },
    End {
        sha256: String,
    },
}

pub struct Writer<W: Write> {
    output: BufWriter<GzEncoder<W>>,
    digest: Sha256,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W, migrations: Vec<String>) -> io::Result<Self> {
        let output = BufWriter::new(GzEncoder::new(output, Compression::default()));
        let mut writer = Self { output, digest: Sha256::new() };
        writer.write_line(&FirstLine {
            guildhall_backup: Header { version: VERSION, taken_at: Utc::now(), migrations },
        })?;
        Ok(writer)
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.write_line(record)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write(&Record::End { sha256: hex::encode(self.digest.clone().finalize()) })?;
        self.output.into_inner()?.finish()?.flush()
    }

    fn write_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        if line.len() as u64 > LONGEST_LINE_BYTES {
            return Err(io::Error::other("a row is too large to be restored"));
        }
        self.digest.update(&line);
        self.output.write_all(&line)
    }
}

pub struct Reader<R> {
    input: BufReader<MultiGzDecoder<R>>,
    digest: Sha256,
    line: Vec<u8>,
}

impl<R: Read> Reader<R> {
    pub fn open(input: R) -> Result<(Self, Header), Unreadable> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u32,
        }
        let input = MultiGzDecoder::new(input);
        if input.header().is_none() {
            return Err(Unreadable::Foreign);
        }
        let mut reader = Self { input: BufReader::new(input), digest: Sha256::new(), line: Vec::new() };
        let line = reader.next_line()?;
        let first: FirstLine<AnyVersion> = serde_json::from_slice(line).map_err(|_| Unreadable::Foreign)?;
        if first.guildhall_backup.version > VERSION {
            return Err(Unreadable::Newer(first.guildhall_backup.version));
        }
        let first: FirstLine<Header> = serde_json::from_slice(line).map_err(damaged)?;
        Ok((reader, first.guildhall_backup))
    }

    /// Gives `None` only at the end of a file that has proved whole.
    pub fn next_record(&mut self) -> Result<Option<Record>, Unreadable> {
        let record = match self.next_line()? {
            [] => return Err(damaged("its end is missing")),
            line => serde_json::from_slice(line).map_err(|_| damaged("a line makes no sense"))?,
        };
        let Record::End { sha256 } = record else { return Ok(Some(record)) };
        if sha256 != hex::encode(self.digest.clone().finalize()) {
            return Err(damaged("its checksum does not match"));
        }
        if self.next_line()?.is_empty() { Ok(None) } else { Err(damaged("something follows its end")) }
    }

    /// The digest stays one line behind, since the last line is no part of it.
    fn next_line(&mut self) -> Result<&[u8], Unreadable> {
        self.digest.update(&self.line);
        self.line.clear();
        (&mut self.input).take(LONGEST_LINE_BYTES).read_until(b'\n', &mut self.line).map_err(damaged)?;
        Ok(&self.line)
    }
}
