//! Every error as an RFC 9457 problem document, and the one map from codes to statuses.

use std::fmt;

use actix_web::{
    HttpResponse, ResponseError,
    http::{
        StatusCode,
        header::{self, HeaderName},
    },
};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    domain::error::{Code, FieldError, Refusal},
    service::Error,
    spreadsheet::Outline,
};

pub const MEDIA_TYPE: &str = "application/problem+json";

pub fn status_of(code: Code) -> StatusCode {
    use Code::*;
    match code {
        MalformedJson => StatusCode::BAD_REQUEST,
        Unauthorized | InvalidCredentials => StatusCode::UNAUTHORIZED,
        Forbidden | NotQuestHolder | OwnAffair | Suspended => StatusCode::FORBIDDEN,
        NotFound | NoHero | HunterNotFound | InvitationNotFound | SetupCodeNotFound | LinkNotFound => {
            StatusCode::NOT_FOUND
        }
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        RequestTimeout => StatusCode::REQUEST_TIMEOUT,
        UsernameTaken | NameTaken | SlugTaken | ExternalIdTaken | HunterInParty | HunterOnQuest | HunterRankTooLow
        | PartyOnQuest | QuestNotAvailable | QuestNotTaken | QuestNotSubmitted | NotInParty | SoloQuestActive
        | TooManyHunters | PowerTooLow | NoEligibleRank | InsufficientFunds | BalanceLimit | HeroExists
        | PotionUnavailable | NotAMage | InventoryFull | OutOfStock | PriceChanged | NotInRulebook
        | RulebookConflict | Retired | PartyFull | TooManyOffers | ItemInUse | NotEnoughItems | NotEnoughRenown
        | NotTradable | GearNotOwned | OfferNotCovered | IdempotencyKeyInUse => StatusCode::CONFLICT,
        NeedsSignUp | AlreadyDone | PrerequisiteMissing | QuestRequired | TasksUnfinished | PowerTooHigh
        | AlreadySignedUp | SignUpFull | NoSignUp | NobodySignedUp => StatusCode::CONFLICT,
        SessionStarted | SessionUndated | TimeConflict | FirstComeSeating => StatusCode::CONFLICT,
        PartyQuestLimit | AnotherRunTaken => StatusCode::CONFLICT,
        TooManyConditionalQuests | TooManyWebhooks => StatusCode::CONFLICT,
        Pending | NotPending | TooManyCharacters | TooManyProposals | ProposalClosed => StatusCode::CONFLICT,
        LimitReached | NotOpen => StatusCode::CONFLICT,
        QuestIsAutomatic | TooManyCounters | CounterInUse => StatusCode::CONFLICT,
        AlreadySetUp => StatusCode::CONFLICT,
        QuestNotCompleted | AlreadyUndone => StatusCode::CONFLICT,
        NoPublicUrl | NoPassword | DiscordNotConnected | DiscordInUse | DiscordRefused => StatusCode::CONFLICT,
        CursorExpired => StatusCode::GONE,
        PreconditionFailed => StatusCode::PRECONDITION_FAILED,
        PayloadTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        ValidationFailed | IdempotencyKeyReused => StatusCode::UNPROCESSABLE_ENTITY,
        RateLimited => StatusCode::TOO_MANY_REQUESTS,
        InternalError => StatusCode::INTERNAL_SERVER_ERROR,
        Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}

#[derive(Debug)]
pub struct Problem(Box<Particulars>);

#[derive(Debug)]
struct Particulars {
    refusal: Refusal,
    status: StatusCode,
    errors: Vec<FieldError>,
    /// Of a file that is not imported: the number of its problems, and its outline.
    sheet: Option<(usize, Box<Outline>)>,
    header: Option<(HeaderName, String)>,
    /// For the log alone.
    cause: Option<String>,
}

/// An RFC 9457 problem document.
#[derive(Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemBody<'a> {
    /// A URI made from `code`.
    r#type: String,
    title: &'a str,
    status: u16,
    /// A sentence that a player could read.
    detail: &'a str,
    /// Stable, for programs. New codes may appear.
    code: &'a str,
    /// With status 422: each bad value. With `rulebook_conflict`: each thing in the way.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    errors: &'a [FieldError],
    /// Of a file that is not imported: how many problems it has. `errors` lists the first 200.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    error_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    outline: Option<&'a Outline>,
    /// Only with `already_done`, `limit_reached` and `not_open`: when to try again, or null if there is no such time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<DateTime<Utc>>)]
    available_at: Option<Option<DateTime<Utc>>>,
}

impl Problem {
    pub fn code(&self) -> &'static str {
        self.0.refusal.code.into()
    }

    pub fn cause(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }

    pub fn with_header(mut self, name: HeaderName, value: impl ToString) -> Self {
        self.0.header = Some((name, value.to_string()));
        self
    }

    /// A wrong current password is 403: a 401 would tell a client that its token is bad.
    pub fn for_signed_in_user(mut self) -> Self {
        if self.0.refusal.code == Code::InvalidCredentials {
            self.0.status = StatusCode::FORBIDDEN;
        }
        self
    }

    fn caused_by(mut self, cause: String) -> Self {
        self.0.cause = Some(cause);
        self
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let errors = match refusal.code {
            Code::IdempotencyKeyReused => vec![FieldError::new("Idempotency-Key", "was used for a different request")],
            _ => Vec::new(),
        };
        let header = (refusal.code == Code::RateLimited).then(|| (header::RETRY_AFTER, "1".to_owned()));
        Self(Box::new(Particulars {
            status: status_of(refusal.code),
            refusal,
            errors,
            sheet: None,
            header,
            cause: None,
        }))
    }
}

impl From<Vec<FieldError>> for Problem {
    fn from(errors: Vec<FieldError>) -> Self {
        Self::invalid(errors.len(), errors)
    }
}

impl Problem {
    /// `errors` are the first of so many.
    fn invalid(count: usize, errors: Vec<FieldError>) -> Self {
        let sentence = |error: &FieldError| match error.row {
            Some(row) => format!("Row {row}: {} {}.", error.field, error.message.trim_end_matches('.')),
            None => format!("{} {}.", error.field, error.message.trim_end_matches('.')),
        };
        let mut sentences: Vec<_> = errors.iter().take(3).map(sentence).collect();
        if count > errors.len() {
            sentences.push(format!("There are {count} problems in all; see errors for the first."));
        } else if count > sentences.len() {
            sentences.push(format!("See errors for {} more.", count - sentences.len()));
        }
        let mut problem = Self::from(Code::ValidationFailed.because(sentences.join(" ")));
        problem.0.errors = errors;
        problem
    }
}

impl From<FieldError> for Problem {
    fn from(error: FieldError) -> Self {
        vec![error].into()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let unavailable = |detail| Self::from(Code::Unavailable.because(detail)).with_header(header::RETRY_AFTER, 1);
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::Invalid(errors) => errors.into(),
            Error::BadSheet { count, listed, outline } => {
                let mut problem = Self::invalid(count, listed);
                problem.0.sheet = Some((count, outline));
                problem
            }
            Error::Throttled { what, seconds } => {
                let wait = if seconds > 120 {
                    format!("{} minutes", (seconds + 59) / 60)
                } else {
                    format!("{seconds} seconds")
                };
                let detail = format!("Too many {what}. Try again in {wait}.");
                Self::from(Code::RateLimited.because(detail)).with_header(header::RETRY_AFTER, seconds)
            }
            Error::Conflict { count, listed } => {
                let first: Vec<_> = listed.iter().take(3).map(|error| error.message.as_str()).collect();
                let more =
                    if count > first.len() { format!("; and {} more", count - first.len()) } else { String::new() };
                let detail = format!("This rulebook does not fit the guild: {}{more}.", first.join("; "));
                let mut problem = Self::from(Code::RulebookConflict.because(detail));
                problem.0.errors = listed;
                problem
            }
            Error::Busy | Error::Contended(_) | Error::MustReauthorize => {
                unavailable("The guild hall is too busy. Try again in a moment.")
            }
            Error::Unavailable(cause) => {
                unavailable("The guild hall cannot answer now. Try again in a moment.").caused_by(cause)
            }
            Error::Unwritable(cause) => {
                unavailable("The guild hall cannot save changes now. Try again later.").caused_by(cause.to_string())
            }
            Error::Internal(cause) => {
                Self::from(Code::InternalError.because("Something went wrong in the server.")).caused_by(cause)
            }
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.refusal.fmt(f)
    }
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        self.0.status
    }

    fn error_response(&self) -> HttpResponse {
        let Particulars { refusal, status, errors, sheet, header, .. } = &*self.0;
        let mut response = HttpResponse::build(*status);
        if let Some(header) = header.clone() {
            response.insert_header(header);
        }
        if *status == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
        }
        response.content_type(MEDIA_TYPE).json(ProblemBody {
            r#type: format!("urn:guildhall:problem:{}", self.code()),
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: &refusal.detail,
            code: self.code(),
            errors,
            error_count: sheet.as_ref().map(|(count, _)| *count),
            outline: sheet.as_ref().map(|(_, outline)| &**outline),
            available_at: refusal.available_at,
        })
    }
}
