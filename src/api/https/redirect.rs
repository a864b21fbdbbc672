//! The plain port of a domain. It answers the authority's challenges, and sends everything else to HTTPS.

use std::{io, net::TcpListener, sync::Arc};

use actix_web::{
    App, HttpRequest, HttpResponse, HttpServer,
    http::header::{self, ContentType},
    rt::spawn,
    web::{self, Data},
};
use tokio::sync::watch;

use crate::{
    acme::certificate::CurrentCertificate,
    api::{
        http::{ApiResult, client},
        state::State,
    },
    service::certificate,
};

pub const NO_CERTIFICATE: &str = "This server has no HTTPS certificate yet. Getting one takes a minute.\n\
    If this lasts, `guildhall doctor` and the server's log say what to check.\n";

pub fn start(
    listener: TcpListener,
    state: Data<State>,
    current: Arc<CurrentCertificate>,
    mut is_stopping: watch::Receiver<bool>,
) -> io::Result<()> {
    let server = HttpServer::new(move || {
        App::new()
            .app_data(state.clone())
            .app_data(Data::from(current.clone()))
            .route("/.well-known/acme-challenge/{token:[A-Za-z0-9_-]+}", web::get().to(answer_challenge))
            .default_service(web::to(redirect))
    });
    let server = server.workers(1).auto_h2c(false).disable_signals().listen(listener)?.run();
    let handle = server.handle();
    spawn(server);
    // Not by `shutdown_signal`, which would also stop the main server's workers, with their requests under way.
    spawn(async move {
        _ = is_stopping.wait_for(|is_stopping| *is_stopping).await;
        handle.stop(false).await;
    });
    Ok(())
}

async fn answer_challenge(request: HttpRequest, state: Data<State>) -> ApiResult {
    let token = request.match_info().query("token").to_owned();
    let fairness_key = client::anonymous_key(&request, &state);
    Ok(match state.database.run(fairness_key, move |db| certificate::challenge_answer(db, &token)).await? {
        Some(answer) => HttpResponse::Ok().content_type("application/octet-stream").body(answer),
        None => HttpResponse::NotFound().finish(),
    })
}

/// To the public URL, whatever the `Host` header says, which is the client's text.
async fn redirect(request: HttpRequest, state: Data<State>, current: Data<CurrentCertificate>) -> HttpResponse {
    if !current.exists() {
        return HttpResponse::ServiceUnavailable()
            .insert_header(ContentType::plaintext())
            .insert_header((header::RETRY_AFTER, "10"))
            .body(NO_CERTIFICATE);
    }
    let target = request.uri().path_and_query().map(|target| target.as_str()).filter(|target| target.starts_with('/'));
    let location = format!("{}{}", state.public_url, target.unwrap_or("/"));
    HttpResponse::PermanentRedirect().insert_header((header::LOCATION, location)).finish()
}
