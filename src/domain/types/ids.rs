//! One id type for each kind of thing, so that they cannot be mixed up.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub i64);

        impl From<i64> for $name {
            fn from(id: i64) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids!(
    GuildId,
    /// A hunter or a Guild Master.
    UserId,
    PartyId,
    QuestId,
    AwardId,
    GearId,
        ItemId,
    /// Something that the shop has on sale.
    ListingId,
    InvitationId,
    OfferId,
    ProposalId,
    WebhookId,
    /// The id of something in Discord.
    Snowflake,
    /// A sign-in or an API key. They share one sequence, so one list of revocations serves both.
    CredentialId
);

/// A row's version, for optimistic locking. It changes whenever the row does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Version(pub i64);
