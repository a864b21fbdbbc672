//! A guild's own backup.

use actix_web::get;

use crate::{
    api::{
        http::{
            ApiResult, Call,
            authenticate::Who,
            download::{Binary, download_file},
        },
        routes::Routes,
    },
    runtime::database::Access,
    service::{auth::access::GuildMasterInPerson, backup},
};

const GZIP: &str = "application/gzip";

pub fn routes(config: &mut Routes) {
    config.service(back_up_guild);
}

/// Back up the guild
///
/// One moment of this guild, with nothing of any other. `guildhall restore` loads it into an empty database. It holds
/// the hashes of passwords and API keys, and webhooks' addresses and secrets.
#[utoipa::path(
    tag = "guild", security(("guild_master_in_person" = [])),
    responses((status = 200, body = inline(Binary), content_type = GZIP)),
)]
#[get("/guild/backup")]
async fn back_up_guild(call: Call<GuildMasterInPerson>) -> ApiResult {
    let permit = call.state.queues.download_permit(call.fairness_key).await?;
    // The wait may have outlasted the sign-in.
    let master = GuildMasterInPerson::authorize(&call.request, &call.state).await?;
    let work = move |db: &mut _| {
        let _permit = permit;
        backup::guild::back_up(db, &master)
    };
    let (slug, file) = call.state.database.run(Access::LongRequest(call.fairness_key), work).await?;
    let name = format!("{slug}-{}.backup", chrono::Utc::now().format("%Y-%m-%d"));
    Ok(download_file(GZIP, name, file)?)
}
