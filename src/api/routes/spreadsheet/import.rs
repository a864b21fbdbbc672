//! Imports, and samples to start from.

use std::sync::Arc;

use actix_web::{HttpMessage, HttpRequest, dev::Payload, get, post, web::Bytes};
use encoding_rs::Encoding;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::{CSV, XLSX, download};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            body::{self, Receive},
            problem::Problem,
        },
        input::{Input, input},
        routes::Routes,
        state::State,
    },
    domain::{error::Code, guild::rulebook::Rules},
    runtime::fair_queue::{Permit, blocking},
    service::{
        self, Db, Result,
        auth::access::{
            May, Need,
            need::{Quests, Rewards, Roster},
        },
        fairness::FairnessKey,
        spreadsheet::{Import, Summary},
    },
    spreadsheet::{
        MAX_BYTES, Outline,
        former::DeletedRows,
        hunters::{KnownMoney, MatchOn, RowOptions},
        progress::KnownProgress,
        report::{RowChange, SheetReport, Warning},
        sample,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(import_hunters).service(import_quests).service(import_items);
    config.service(sample_hunters).service(sample_quests).service(sample_items);
}

/// Browsers on Windows call a .csv file `application/vnd.ms-excel`.
const MEDIA_TYPES: [&str; 8] = [
    "application/octet-stream",
    "text/csv",
    "text/tab-separated-values",
    "text/plain",
    "application/csv",
    "application/vnd.ms-excel",
    XLSX,
    "application/vnd.oasis.opendocument.spreadsheet",
];

input! {
    struct SheetQuery {
        /// Gives the same answer, and changes nothing.
        dry_run: Option<bool>,
        /// The sheet of a workbook to read; by default the first visible one with a known header.
        sheet: Option<String>,
        /// Reads headings as columns: `Player:username,Character:name`. `Notes:` leaves a heading unread. A backslash
        /// goes before a comma in a heading.
        columns: Option<String>,
        /// Values for new rows, where a column is missing or a cell is blank: `rank:tier1,sign_up_seats:4`.
        defaults: Option<String>,
        /// With `set`, the file replaces the values that change in play: renown, power that follows from renown,
        /// parties that players formed, and stock.
        progress: Option<KnownProgress>,
        /// With `recreate`, a row creates a new quest or item even if its name or external id was that of a deleted or
        /// renamed one.
        deleted: Option<DeletedRows>,
    }
}

input! {
    struct RosterQuery {
        /// Gives the same answer, and changes nothing.
        dry_run: Option<bool>,
        /// The sheet of a workbook to read; by default the first visible one with a known header.
        sheet: Option<String>,
        /// Reads headings as columns: `Player:username,Character:name`. `Notes:` leaves a heading unread. A backslash
        /// goes before a comma in a heading.
        columns: Option<String>,
        /// Values for new rows, where a column is missing or a cell is blank: `rank:tier1,sign_up_seats:4`.
        defaults: Option<String>,
        /// With `set`, the file replaces the values that change in play: renown, power that follows from renown,
        /// parties that players formed, and stock.
        progress: Option<KnownProgress>,
        /// For a row with a new username and a known hunter's id: `id` renames the hunter, and `username` creates a new
        /// one. `username` also creates one for a hunter's former username.
        r#match: Option<MatchOn>,
        /// With `set`, a known hunter's purse is brought to the file's amount, by an `award`.
        money: Option<KnownMoney>,
        /// With `recreate`, the row of a deleted hunter creates them again.
        deleted: Option<DeletedRows>,
    }
}

trait Query: Input + Send + Sync + 'static {
    fn options(&self) -> Import<'_>;
}

impl Query for SheetQuery {
    fn options(&self) -> Import<'_> {
        let row_options = RowOptions {
            deleted: self.deleted.unwrap_or_default(),
            progress: self.progress.unwrap_or_default(),
            ..RowOptions::default()
        };
        options(self.dry_run, row_options, [&self.sheet, &self.columns, &self.defaults])
    }
}

impl Query for RosterQuery {
    fn options(&self) -> Import<'_> {
        let row_options = RowOptions {
            match_on: self.r#match,
            money: self.money.unwrap_or_default(),
            deleted: self.deleted.unwrap_or_default(),
            progress: self.progress.unwrap_or_default(),
        };
        options(self.dry_run, row_options, [&self.sheet, &self.columns, &self.defaults])
    }
}

fn options(dry_run: Option<bool>, row_options: RowOptions, texts: [&Option<String>; 3]) -> Import<'_> {
    let [sheet, columns, defaults] = texts.map(Option::as_deref);
    let columns = columns.unwrap_or_default();
    let defaults = defaults.unwrap_or_default();
    Import { dry_run: dry_run.unwrap_or(false), sheet, columns, defaults, row_options, ..Import::default() }
}

struct Upload<Q> {
    file: Bytes,
    charset: Option<&'static Encoding>,
    query: Q,
    /// The import continues if the client disconnects, so the import holds the permit.
    _permit: Arc<Permit>,
}

impl<Q: Query> Receive for Upload<Q> {
    type Raw = (Bytes, Arc<Permit>);

    async fn receive(
        request: &HttpRequest,
        payload: Payload,
        fairness_key: FairnessKey,
    ) -> std::result::Result<(Self::Raw, Bytes), Problem> {
        let permit = State::of(request)?.queues.upload_permit(fairness_key).await?;
        let file = body::read(request, payload, MAX_BYTES).await?;
        // A retry is recognised by the digest, as a file is too large to hash on this thread.
        let hashed = file.clone();
        let mut digest = blocking(move || Ok(Sha256::digest(&hashed).to_vec())).await?;
        // In another encoding, the same bytes are another file.
        let other = charset(request).ok().flatten().filter(|encoding| *encoding != encoding_rs::UTF_8);
        digest.extend(other.map_or("", Encoding::name).bytes());
        Ok(((file, Arc::new(permit)), digest.into()))
    }

    fn parse((file, permit): &Self::Raw, request: &HttpRequest, rules: &Rules) -> std::result::Result<Self, Problem> {
        let query = body::query(request, rules)?;
        if !MEDIA_TYPES.iter().any(|known| known.eq_ignore_ascii_case(request.content_type())) {
            let detail = "Send the CSV, .xlsx or .ods file itself as the body, with Content-Type: text/csv or its own.";
            return Err(Code::UnsupportedMediaType.because(detail).into());
        }
        Ok(Self { file: file.clone(), charset: charset(request)?, query, _permit: permit.clone() })
    }
}

fn charset(request: &HttpRequest) -> std::result::Result<Option<&'static Encoding>, Problem> {
    let media_type = request.mime_type().ok().flatten();
    let Some(label) = media_type.as_ref().and_then(|media_type| media_type.get_param("charset")) else {
        return Ok(None);
    };
    let unknown = || {
        let detail = format!("The charset \"{label}\" is not known. Name one such as utf-8 or windows-1250, or none.");
        Code::UnsupportedMediaType.because(detail).into()
    };
    Encoding::for_label_no_replacement(label.as_str().as_bytes()).map(Some).ok_or_else(unknown)
}

/// What an import did, or in a dry run would do.
#[derive(Serialize, ToSchema)]
struct ImportReport {
    created: usize,
    updated: usize,
    unchanged: usize,
    /// Completed quests, runs, the rows of what was deleted or renamed, banners and totals.
    ignored_rows: usize,
    /// The headings that were not read, as the file spells them.
    ignored_columns: Vec<String>,
    /// The encoding in which a CSV file was read; null for a workbook.
    encoding: Option<&'static str>,
    /// The first 100 rows that change something.
    changes: Vec<RowChange>,
    /// Up to 100, in row order, among them some of each code that there is.
    warnings: Vec<Warning>,
    /// How many there are in all.
    warning_count: usize,
    outline: Outline,
}

impl From<Summary> for ImportReport {
    fn from(Summary { report, ignored_columns, outline }: Summary) -> Self {
        let SheetReport { created, updated, unchanged, ignored_rows, changes, warnings } = report;
        Self {
            created,
            updated,
            unchanged,
            ignored_rows,
            ignored_columns,
            encoding: outline.encoding,
            changes,
            warning_count: warnings.total(),
            warnings: warnings.into_listed(),
            outline,
        }
    }
}

type UseCase<N> = fn(&mut Db, &May<N>, &Import) -> Result<Summary>;

async fn import<N: Need, Q: Query>(call: Call<May<N>, Upload<Q>>, use_case: UseCase<N>) -> ApiResult {
    let permit = call.state.queues.import_permit(call.fairness_key).await?;
    let call = if call.input.query.options().dry_run { call.not_idempotent() } else { call };
    call.without_deadline()
        .run(move |db, officer, upload| {
            // The import continues if the client disconnects, so the import holds the permit.
            let _permit = &permit;
            let import = Import { file: &upload.file, charset: upload.charset, ..upload.query.options() };
            Reply::ok(ImportReport::from(use_case(db, officer, &import)?))
        })
        .await
}

/// Import hunters from a spreadsheet
///
/// Columns: `username`, `name`, `power`, `renown`, `gender`, `age`, `party`, `party_external_id`, `party_metadata`,
/// `external_id`, `other_external_ids`, `metadata`, `retired`, `player_username`, and `money` (with units) or
/// `money_coppers` as an opening balance. A known username updates that hunter, and keeps the values that change in play. Only the hunters whom the file names
/// change. All or nothing: a 422 names each `row`.
#[utoipa::path(
    tag = "spreadsheets", security(("roster" = [])), params(RosterQuery),
    request_body(
        description = "A CSV, .xlsx or .ods file of up to 16 MiB and 100,000 rows. `Content-Type` may also be `text/csv` or the workbook's own. A CSV file is in UTF-8, unless a byte order mark or a `charset` says otherwise.",
        content = String, content_type = "application/octet-stream",
        example = "username,name,power,party,money\nsable,Sable Reed,72,Night Owls,2g 50s\ntam,Tam Holt,55,Night Owls,\n",
    ),
    responses((status = 200, body = ImportReport), (status = 403, description = "own_affair"), (status = 409, description = "username_taken external_id_taken")),
)]
#[post("/imports/hunters")]
async fn import_hunters(call: Call<May<Roster>, Upload<RosterQuery>>) -> ApiResult {
    import(call, service::spreadsheet::import_hunters).await
}

/// Get a sample sheet of hunters
///
/// In the guild's own words, coins and ranks. It imports as it is.
#[utoipa::path(
    tag = "spreadsheets", security(("roster" = [])), responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/imports/hunters/sample")]
async fn sample_hunters(call: Call<May<Roster>>) -> ApiResult {
    Ok(download(CSV, "sample-hunters.csv".into()).body(sample::hunters(call.who.rules()).into_csv()))
}

/// Import quests from a spreadsheet
///
/// The columns are those of `/exports/quests.csv`, and a dry run lists the ones that it stores in `outline.columns`. Money
/// has units, or comes as `price_coppers` and `reward_coppers`. A known `external_id` updates that quest, and a row
/// without one that equals a quest is that quest. All or nothing: a 422 names each `row`.
#[utoipa::path(
    tag = "spreadsheets", security(("quests" = [])), params(SheetQuery),
    request_body(
        description = "A CSV, .xlsx or .ods file of up to 16 MiB and 100,000 rows. `Content-Type` may also be `text/csv` or the workbook's own. A CSV file is in UTF-8, unless a byte order mark or a `charset` says otherwise.",
        content = String, content_type = "application/octet-stream",
        example = "external_id,title,type,target,power,reward\nrats-1,Rats in the cellar,subjugation,Giant rat,35,1 silver\n",
    ),
    responses((status = 200, body = ImportReport), (status = 409, description = "external_id_taken too_many_conditional_quests")),
)]
#[post("/imports/quests")]
async fn import_quests(call: Call<May<Quests>, Upload<SheetQuery>>) -> ApiResult {
    import(call, service::spreadsheet::import_quests).await
}

/// Get a sample sheet of quests
///
/// In the guild's own words, coins and ranks. It imports as it is.
#[utoipa::path(
    tag = "spreadsheets", security(("quests" = [])), responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/imports/quests/sample")]
async fn sample_quests(call: Call<May<Quests>>) -> ApiResult {
    Ok(download(CSV, "sample-quests.csv".into()).body(sample::quests(call.who.rules()).into_csv()))
}

/// Import items from a spreadsheet
///
/// Columns: `name`, `description`, `tradable`, `is_currency`, `external_id` and `metadata`. For its listing: `shop_price`
/// (with units), `shop_price_items`, `shop_stock`, `shop_limit`, `shop_limit_per`, `shop_opens_at`, `shop_closes_at` and
/// `shop_external_id`. A known `external_id`, or else a known name, updates that item. All or nothing: a 422 names each
/// `row`.
#[utoipa::path(
    tag = "spreadsheets", security(("rewards" = [])), params(SheetQuery),
    request_body(
        description = "A CSV, .xlsx or .ods file of up to 16 MiB and 100,000 rows. `Content-Type` may also be `text/csv` or the workbook's own. A CSV file is in UTF-8, unless a byte order mark or a `charset` says otherwise.",
        content = String, content_type = "application/octet-stream",
        example = "external_id,name,shop_price,shop_stock\nchalk,Stick of chalk,5 copper,20\n",
    ),
    responses((status = 200, body = ImportReport), (status = 409, description = "name_taken external_id_taken")),
)]
#[post("/imports/items")]
async fn import_items(call: Call<May<Rewards>, Upload<SheetQuery>>) -> ApiResult {
    import(call, service::spreadsheet::import_items).await
}

/// Get a sample sheet of items
///
/// In the guild's own words, coins and ranks. It imports as it is.
#[utoipa::path(
    tag = "spreadsheets", security(("rewards" = [])), responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/imports/items/sample")]
async fn sample_items(call: Call<May<Rewards>>) -> ApiResult {
    Ok(download(CSV, "sample-items.csv".into()).body(sample::items(call.who.rules()).into_csv()))
}
