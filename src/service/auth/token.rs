//! Access tokens: short-lived JWTs.

use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde::{Deserialize, Serialize};

use crate::{
    domain::{
        auth::permission::Permissions,
        guild::Role,
        types::ids::{CredentialId, GuildId, UserId},
    },
    service::{Epoch, Error, Result, error::unauthorized},
    store::auth::sign_in::SignIn,
};

pub const ACCESS_TOKEN_SECONDS: i64 = 15 * 60;

#[derive(Serialize, Deserialize)]
pub(in crate::service) struct Claims {
    sub: String,
    pub role: Role,
    pub guild: GuildId,
    /// The sign-in, which can be revoked.
    pub sid: CredentialId,
    pub permissions: Permissions,
    /// The epoch in which the token was issued.
    pub epoch: Epoch,
    iat: i64,
    pub exp: i64,
}

impl Claims {
    pub fn user(&self) -> Result<UserId> {
        self.sub.parse().map(UserId).map_err(|_| unauthorized("The access token names no user.").into())
    }
}

pub(in crate::service) struct Signer {
    pub epoch: Epoch,
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
}

impl Signer {
    pub fn new(key: &[u8], epoch: Epoch) -> Result<Self> {
        let mut validation = Validation::new(Algorithm::HS256);
        validation.leeway = 0;
        let encoding = EncodingKey::from_secret(key).map_err(Error::internal)?;
        Ok(Self { epoch, encoding, decoding: DecodingKey::from_secret(key).map_err(Error::internal)?, validation })
    }

    pub fn sign(&self, sign_in: &SignIn, now: i64) -> Result<String> {
        let SignIn { guild, id: sid, user, role, permissions } = *sign_in;
        let permissions = if role == Role::GuildMaster { Permissions::ALL } else { permissions };
        let claims = Claims {
            sub: user.to_string(),
            role,
            guild,
            sid,
            permissions,
            epoch: self.epoch,
            iat: now,
            exp: now + ACCESS_TOKEN_SECONDS,
        };
        jsonwebtoken::encode(&Header::default(), &claims, &self.encoding).map_err(Error::internal)
    }

    pub fn verify(&self, token: &str) -> Result<Claims> {
        let decoded =
            jsonwebtoken::decode(token, &self.decoding, &self.validation).map_err(|error| match error.kind() {
                ErrorKind::ExpiredSignature => {
                    unauthorized("The access token has expired. Refresh it or sign in again.")
                }
                _ => unauthorized("The access token is not valid. Refresh it or sign in again."),
            })?;
        Ok(decoded.claims)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_works_for_fifteen_minutes_and_under_its_own_key() {
        let signer = Signer::new(&[1; 32], Epoch::default()).unwrap();
        let sign_in = SignIn {
            guild: GuildId(1),
            id: CredentialId(2),
            user: UserId(3),
            role: Role::Hunter,
            permissions: Permissions::NONE,
        };
        let issued = |seconds_ago| signer.sign(&sign_in, chrono::Utc::now().timestamp() - seconds_ago).unwrap();

        assert_eq!(signer.verify(&issued(14 * 60)).unwrap().user().unwrap(), UserId(3));
        assert!(signer.verify(&issued(15 * 60 + 1)).is_err_and(|error| error.to_string().contains("expired")));
        assert!(Signer::new(&[2; 32], Epoch::default()).unwrap().verify(&issued(0)).is_err());
    }
}
