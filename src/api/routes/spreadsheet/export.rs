//! Exports, as CSV and as workbooks.

use std::pin::pin;

use actix_web::{get, web::Bytes};
use chrono::{DateTime, Utc};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};

use super::{CSV, XLSX, download};
use crate::{
    api::{
        http::{
            ApiResult, Call,
            authenticate::Who,
            body::Receive,
            download::{Binary, download_file},
        },
        input::input,
        routes::Routes,
    },
    domain::{economy::ledger::TransferKind, people::hunter::HunterKey},
    runtime::fair_queue::blocking,
    service::{
        Error, Result,
        auth::access::{May, need::Read},
        economy::ledger::TransferFilter,
        spreadsheet::{Export, export},
    },
    spreadsheet::{Writer, format::workbook::Workbook},
};

pub fn routes(config: &mut Routes) {
    config.service(export_hunters).service(export_hunters_workbook);
    config.service(export_quests).service(export_quests_workbook);
    config.service(export_items).service(export_items_workbook);
    config.service(export_ledger).service(export_ledger_workbook);
}

/// Each page borrows a connection only while it is read, and is read only when the one before has been taken.
async fn pages<I: Receive>(
    what: Export,
    call: Call<May<Read>, I>,
) -> Result<impl Stream<Item = Result<Writer>> + use<I>> {
    let Call { who: reader, state, request, .. } = call;
    let page = move |after: Option<_>| {
        let state = state.clone();
        let reader = reader.clone();
        let request = request.clone();
        let what = what.clone();
        async move {
            // The client sets the pace, and may have lost its rights since the last page.
            if after.is_some() {
                May::<Read>::authorize(&request, &state).await?;
            }
            state.database.run(reader.fairness_key(), move |db| export(db, &reader, &what, after)).await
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
    Ok(stream::iter([Ok(first)]).chain(rest))
}

async fn csv<I: Receive>(what: Export, call: Call<May<Read>, I>) -> ApiResult {
    let file_name = format!("{}.csv", <&str>::from(&what));
    Ok(download(CSV, file_name).streaming(pages(what, call).await?.map_ok(|page| Bytes::from(page.into_csv()))))
}

async fn xlsx<I: Receive>(what: Export, call: Call<May<Read>, I>) -> ApiResult {
    let name = <&str>::from(&what);
    let permit = call.state.queues.download_permit(call.fairness_key).await?;
    // The wait may have outlasted the caller's rights.
    May::<Read>::authorize(&call.request, &call.state).await?;
    let mut workbook = Workbook::new(name);
    let mut pages = pin!(pages(what, call).await?);
    while let Some(page) = pages.try_next().await? {
        workbook = blocking(move || workbook.add(page).map(|()| workbook).map_err(Error::internal)).await?;
    }
    let file = blocking(move || {
        let _permit = permit;
        workbook.finish().map_err(Error::internal)
    })
    .await?;
    Ok(download_file(XLSX, format!("{name}.xlsx"), file)?)
}

/// Export the hunters
///
/// The columns of an import, with `id`, `rank` and `items`. Text that a spreadsheet would run has an apostrophe in front.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/exports/hunters.csv")]
async fn export_hunters(call: Call<May<Read>>) -> ApiResult {
    csv(Export::Hunters, call).await
}

/// Export the hunters as a workbook
///
/// The rows of the CSV file, with text stored as text.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])),
    responses((status = 200, body = inline(Binary), content_type = XLSX)),
)]
#[get("/exports/hunters.xlsx")]
async fn export_hunters_workbook(call: Call<May<Read>>) -> ApiResult {
    xlsx(Export::Hunters, call).await
}

/// Export the quests
///
/// Quests in every state, with the columns of an import and the read-only ones.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/exports/quests.csv")]
async fn export_quests(call: Call<May<Read>>) -> ApiResult {
    csv(Export::Quests, call).await
}

/// Export the quests as a workbook
///
/// The rows of the CSV file, with text stored as text.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])),
    responses((status = 200, body = inline(Binary), content_type = XLSX)),
)]
#[get("/exports/quests.xlsx")]
async fn export_quests_workbook(call: Call<May<Read>>) -> ApiResult {
    xlsx(Export::Quests, call).await
}

/// Export the items
///
/// The columns of an import, with `id`.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])),
    responses((status = 200, body = String, content_type = "text/csv")),
)]
#[get("/exports/items.csv")]
async fn export_items(call: Call<May<Read>>) -> ApiResult {
    csv(Export::Items, call).await
}

/// Export the items as a workbook
///
/// The rows of the CSV file, with text stored as text.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])),
    responses((status = 200, body = inline(Binary), content_type = XLSX)),
)]
#[get("/exports/items.xlsx")]
async fn export_items_workbook(call: Call<May<Read>>) -> ApiResult {
    xlsx(Export::Items, call).await
}

input! {
    impl TransferFilter as "LedgerExportQuery" {
        /// Only what this hunter paid or got.
        hunter_id: Option<HunterKey>,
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
    tag = "spreadsheets", security(("read" = [])), params(TransferFilter),
    responses((status = 200, body = String, content_type = "text/csv"), (status = 404, description = "hunter_not_found")),
)]
#[get("/exports/ledger.csv")]
async fn export_ledger(call: Call<May<Read>, TransferFilter>) -> ApiResult {
    csv(Export::Ledger(call.input.clone()), call).await
}

/// Export the ledger as a workbook
///
/// The rows of the CSV file, with text stored as text.
#[utoipa::path(
    tag = "spreadsheets", security(("read" = [])), params(TransferFilter),
    responses((status = 200, body = inline(Binary), content_type = XLSX), (status = 404, description = "hunter_not_found")),
)]
#[get("/exports/ledger.xlsx")]
async fn export_ledger_workbook(call: Call<May<Read>, TransferFilter>) -> ApiResult {
    xlsx(Export::Ledger(call.input.clone()), call).await
}
