//! A webhook's URL.

use std::{fmt, sync::LazyLock};

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use super::WebhookFormat;

static DISCORD_API: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^/api(/v\d+)?/webhooks/").expect("a valid pattern"));

/// Whoever knows it can post there, so it prints as no more than its host.
#[derive(Clone, PartialEq, Eq)]
pub struct WebhookUrl(Url);

impl fmt::Debug for WebhookUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.host())
    }
}

impl WebhookUrl {
    pub const MAX_CHARS: usize = 2000;

    /// As a browser reads it, so that every spelling of an address comes out as that address.
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_one_word = !text.trim().contains(|c: char| c.is_whitespace() || c.is_control());
        let url = Url::parse(text).ok().filter(|url| is_one_word && matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or("must be a whole address that starts with https://")?;
        url.set_fragment(None);
        if url.as_str().len() > Self::MAX_CHARS {
            return Err(format!("must have at most {} characters", Self::MAX_CHARS));
        }
        Ok(Self(url))
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    pub fn reveal(&self) -> &str {
        self.0.as_str()
    }

    pub fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// The address to call, without its `credentials`.
    pub fn to_call(&self, format: WebhookFormat) -> String {
        let mut url = self.0.clone();
        let _always_possible_for_http = (url.set_username(""), url.set_password(None));
        if format == WebhookFormat::Discord {
            // The URL that Discord hands out names no version, and so means a deprecated one.
            url.set_path(&DISCORD_API.replace(self.0.path(), "/api/v10/webhooks/"));
            // Without `wait=true`, Discord reports success for a message that it then drops.
            let others = self.0.query_pairs().filter(|(name, _)| name != "wait");
            url.query_pairs_mut().clear().extend_pairs(others).append_pair("wait", "true");
        }
        url.into()
    }

    /// `user:password` for basic authentication, if the URL has either.
    pub fn credentials(&self) -> Option<Vec<u8>> {
        let both = format!("{}:{}", self.0.username(), self.0.password().unwrap_or_default());
        (both != ":").then(|| percent_decode_str(&both).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_one_word_of_http_and_within_its_length() {
        let of_length = |length: usize| format!("{:a<length$}", "https://bot.example/");
        assert!(WebhookUrl::parse(&of_length(2000)).is_ok() && WebhookUrl::parse(" https://bot.example\n").is_ok());
        for text in ["", "bot.example", "https://", "file:///a", "https://a.example/\r\nb", &of_length(2001)] {
            assert!(WebhookUrl::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn discord_is_asked_to_wait_and_keeps_its_thread() {
        let url = WebhookUrl::parse("https://chat.example/1/a?wait=false&thread_id=7#top").unwrap();
        assert_eq!(url.to_call(WebhookFormat::Discord), "https://chat.example/1/a?thread_id=7&wait=true");
        assert_eq!(url.to_call(WebhookFormat::Json), "https://chat.example/1/a?wait=false&thread_id=7");
    }
}
