//! What a client needs to let someone choose a file's sheet, its encoding and the meaning of its headings.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Layout, problem::excerpt};
use crate::domain::guild::rulebook::Rules;

/// As many as a workbook may have.
const MAX_HEADINGS: usize = 256;

/// How a file was read, as far as it could be.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
#[schema(as = SheetOutline)]
pub struct Outline {
    /// The encoding of a CSV file.
    pub encoding: Option<&'static str>,
    /// A workbook's sheets, in order.
    pub sheets: Vec<String>,
    /// The sheet that was read.
    pub sheet: Option<String>,
    /// Those of the header or, if none was found, of the likeliest row.
    pub headings: Vec<Heading>,
    /// What the option `columns` can read a heading as.
    pub columns: Vec<String>,
    /// In a refusal: the columns that rows need and the sheet lacks. The option `defaults` can supply them.
    pub missing_columns: Vec<&'static str>,
}

impl Outline {
    /// Before anything is read.
    pub fn of(layout: &Layout, rules: &Rules) -> Self {
        Self { columns: layout.columns(rules), ..Self::default() }
    }

    /// For a message.
    pub(super) fn sheet_names(&self) -> String {
        Vec::from_iter(self.sheets.iter().take(20).map(|name| excerpt(name))).join(", ")
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = SheetHeading)]
pub struct Heading {
    /// As the file spells it; `column C` if it is blank.
    pub heading: String,
    /// What it is read as, if it is read.
    pub column: Option<String>,
    /// Whether it is a column that exports have and imports do not store.
    pub read_only: bool,
}

impl Heading {
    pub(super) fn listed(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        all.into_iter().take(MAX_HEADINGS).collect()
    }
}
