//! Imports and exports.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    dev::Payload,
    get,
    http::header::{CACHE_CONTROL, ContentDisposition},
    post,
    web::Bytes,
};
use chrono::{DateTime, Utc};
use futures_util::{StreamExt, stream};
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    gate::{Gate, Turn, blocking},
    http::{
        Call, Outcome, Reply,
        body::{self, Receive},
        problem::Problem,
        who::Who,
    },
    input::{DryRun, input},
};
use crate::{
    rules::{hunter::Named, ledger::TransferKind},
    rules::{refusal::Code, rulebook::Rules},
    service::{
        Db, Error, Result,
        access::{
            May, Need,
            need::{Quests, Read, Roster},
        },
        ledger::Wanted,
        sheet::{self, Export, MOST_BYTES, Summary},
    },
};

pub fn routes(config: &mut ServiceConfig) {
    config.service(import_hunters).service(import_quests);
    config.service(export_hunters).service(export_quests).service(export_ledger);
}

/// Browsers on Windows call a .csv file `application/vnd.ms-excel`.
const MEDIA_TYPES: [&str; 5] =
    ["text/csv", "text/tab-separated-values", "text/plain", "application/csv", "application/vnd.ms-excel"];

/// These bound the process's memory: a few files are held, and one is worked on. A slow upload holds up no import.
static UPLOADS: LazyLock<Gate> = LazyLock::new(|| Gate::new(4, 64));
static IMPORTS: LazyLock<Gate> = LazyLock::new(|| Gate::new(1, 4));
const PATIENCE: Duration = Duration::from_secs(60);

async fn turn_at(gate: &Gate) -> Result<Turn> {
    tokio::time::timeout(PATIENCE, gate.enter()).await.map_err(|_| Error::Busy)?
}

struct Upload {
    file: Bytes,
    dry_run: bool,
    /// The work goes on when its client leaves, so it is the work that keeps the turn.
    _turn: Arc<Turn>,
}

impl Receive for Upload {
    type Raw = (Bytes, Arc<Turn>);

    async fn receive(request: &HttpRequest, payload: Payload) -> std::result::Result<(Self::Raw, Bytes), Problem> {
        let turn = turn_at(&UPLOADS).await?;
        let file = body::read(request, payload, MOST_BYTES).await?;
        // A retry is recognised by the digest, as a file is too large to hash on this thread.
        let hashed = file.clone();
        let digest = blocking(move || Ok(Sha256::digest(&hashed).to_vec())).await?;
        Ok(((file, Arc::new(turn)), digest.into()))
    }

    fn judge((file, turn): &Self::Raw, request: &HttpRequest, rules: Rules) -> std::result::Result<Self, Problem> {
        let query: DryRun = body::query(request, rules)?;
        if !MEDIA_TYPES.iter().any(|known| known.eq_ignore_ascii_case(request.content_type())) {
            let detail = "Send the CSV file itself as the body, with Content-Type: text/csv.";
            return Err(Code::UnsupportedMediaType.because(detail).into());
        }
        Ok(Self { file: file.clone(), dry_run: query.dry_run.unwrap_or(false), _turn: turn.clone() })
    }
}

/// What an import did, or in a dry run would do.
#[derive(Serialize, ToSchema)]
struct ImportReport {
    created: usize,
    updated: usize,
    unchanged: usize,
    /// Rows whose `state` is `completed`.
    ignored_rows: usize,
    /// Hunters taken out of a party because the sheet lists it without them.
    members_left_out: usize,
    /// The headings that were not read, as the file spells them.
    ignored_columns: Vec<String>,
}

impl From<Summary> for ImportReport {
    fn from(Summary { created, updated, unchanged, ignored_rows, members_left_out, ignored_columns }: Summary) -> Self {
        Self { created, updated, unchanged, ignored_rows, members_left_out, ignored_columns }
    }
}

type Import<N> = fn(&mut Db, &May<N>, &[u8], bool) -> Result<Summary>;

async fn import<N: Need>(call: Call<May<N>, Upload>, import: Import<N>) -> Outcome {
    let turn = turn_at(&IMPORTS).await?;
    let call = if call.input.dry_run { call.unrecorded() } else { call };
    call.patient()
        .run(move |db, officer, upload| {
            // The work goes on when its client leaves, so it is the work that keeps the turn.
            let _turn = &turn;
            Reply::ok(ImportReport::from(import(db, officer, &upload.file, upload.dry_run)?))
        })
        .await
}

/// Import hunters from a spreadsheet
///
/// Columns: `username`, `name`, `power`, `gender`, `age`, `party`, `external_id`, `metadata`, and `money` (with units)
/// or `money_coppers` as an opening balance. A known username updates that hunter. Rows with the same `party` form
/// that party, or become its whole membership. Up to 16 MiB and 100,000 rows, all or nothing: a 422 names each `row`.
#[utoipa::path(
    tag = "spreadsheets", security(("roster" = [])), params(DryRun),
    request_body(
        content = String, content_type = "text/csv",
        example = "username,name,power,party,money\nsable,Sable Reed,72,Night Owls,2g 50s\ntam,Tam Holt,55,Night Owls,\n",
    ),
    responses((status = 200, body = ImportReport), (status = 403, description = "own_affair"), (status = 409, description = "username_taken external_id_taken")),
)]
#[post("/imports/hunters")]
async fn import_hunters(call: Call<May<Roster>, Upload>) -> Outcome {
    import(call, sheet::import_hunters).await
}

/// Import quests from a spreadsheet
///
/// Columns: `title`, `type`, `target`, `rarity`, `value`, `price`, `destination`, `power`, `reward`, `description`,
/// `needs_review`, `time_limit_seconds`, `external_id` and `metadata`. Money has units, or comes as `price_coppers` and
/// `reward_coppers`. A known `external_id` updates that quest. Up to 16 MiB and 100,000 rows, all or nothing: a 422
/// names each `row`.
#[utoipa::path(
    tag = "spreadsheets", security(("quests" = [])), params(DryRun),
    request_body(
        content = String, content_type = "text/csv",
        example = "external_id,title,type,target,power,reward\nrats-1,Rats in the cellar,subjugation,Giant rat,35,1 silver\n",
    ),
    responses((status = 200, body = ImportReport), (status = 409, description = "external_id_taken")),
)]
#[post("/imports/quests")]
async fn import_quests(call: Call<May<Quests>, Upload>) -> Outcome {
    import(call, sheet::import_quests).await
}

/// Each page borrows a connection only while it is read, and is read only when the client has taken the one before.
async fn export<I: Receive>(call: Call<May<Read>, I>, what: Export, file_name: &str) -> Outcome {
    let Call { who: reader, state, request, .. } = call;
    let page = move |after: Option<_>| {
        let (state, reader, request, what) = (state.clone(), reader.clone(), request.clone(), what.clone());
        async move {
            // The client sets the pace, and may have lost its rights since the last page.
            if after.is_some() {
                May::<Read>::admit(&request, &state).await?;
            }
            state.with_db(move |db| sheet::export(db, &reader, &what, after)).await
        }
    };
    // Read before the status is sent, so that it can be a refusal. A later failure breaks the download off.
    let (first, next) = page(None).await?;
    let rest = stream::try_unfold(next, move |after| {
        let reading = after.map(|key| page(Some(key)));
        async move {
            let Some(reading) = reading else { return Ok(None) };
            reading.await.map(Some).inspect_err(|error| tracing::warn!(%error, "an export broke off"))
        }
    });
    Ok(HttpResponse::Ok()
        .content_type("text/csv; charset=utf-8")
        .insert_header(ContentDisposition::attachment(file_name))
        .insert_header((CACHE_CONTROL, "no-store"))
        .streaming(stream::iter([Ok(first)]).chain(rest).map(|text| text.map(Bytes::from))))
}

/// Export the hunters
///
/// The columns of an import, with `id` and `rank`. Text that a spreadsheet would run has an apostrophe in front.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])), responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/exports/hunters.csv")]
async fn export_hunters(call: Call<May<Read>>) -> Outcome {
    export(call, Export::Hunters, "hunters.csv").await
}

/// Export the quests
///
/// Quests in every state, with the columns of an import and the read-only ones.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])), responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/exports/quests.csv")]
async fn export_quests(call: Call<May<Read>>) -> Outcome {
    export(call, Export::Quests, "quests.csv").await
}

input! {
    impl Wanted as "LedgerExportQuery" {
        /// Only what this hunter paid or got.
        hunter_id: Option<Named>,
        kind: Option<TransferKind>,
        /// From this moment on.
        from: Option<DateTime<Utc>>,
        /// Before this moment.
        until: Option<DateTime<Utc>>,
    }
}

/// Export the ledger
///
/// Oldest first.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])), params(Wanted),
    responses((status = 200, body = String, content_type = "text/csv"), (status = 404, description = "hunter_not_found")),
)]
#[get("/exports/ledger.csv")]
async fn export_ledger(call: Call<May<Read>, Wanted>) -> Outcome {
    let what = Export::Ledger(call.input.clone());
    export(call, what, "ledger.csv").await
}
