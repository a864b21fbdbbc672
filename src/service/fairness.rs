//! Whose share of a fair queue a request uses.

use std::net::{IpAddr, Ipv6Addr};

use super::{Epoch, auth::access::Credentials};
use crate::domain::types::ids::{CredentialId, GuildId, UserId};

/// A queue's permits are shared among groups, and a group's share among its members.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FairnessKey {
    pub group: Group,
    pub member: Member,
    /// If the request was authorized by what the database held in one epoch, its work runs in no other.
    pub epoch: Option<Epoch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Guild(GuildId),
    /// Batches that hold the writes of several guilds.
    SharedBatch,
    Anonymous,
    /// The operator, health checks, and what the server reads for everyone.
    Server,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Member {
    /// With all their sign-ins, so that signing in again gains no larger share.
    User(UserId),
    Key(CredentialId),
    Client(IpAddr),
    /// In a guild, for a batch of its requests.
    Server,
}

impl FairnessKey {
    pub const SERVER: Self = Self { group: Group::Server, member: Member::Server, epoch: None };

    pub fn anonymous(address: IpAddr) -> Self {
        Self { group: Group::Anonymous, member: Member::Client(client_of(address)), epoch: None }
    }

    pub fn within(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// The key of a batch that this request could be in.
    pub fn of_batch(self) -> Self {
        Self { member: Member::Server, ..self }
    }

    pub fn in_epoch(self, epoch: Option<Epoch>) -> Self {
        Self { epoch, ..self }
    }
}

/// One IPv6 client has a whole /64 to choose from.
pub(super) fn client_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

impl Credentials {
    pub fn fairness_key(&self) -> FairnessKey {
        let member = self.api_key().map_or(Member::User(self.signed_in_as), Member::Key);
        FairnessKey { group: Group::Guild(self.guild), member, epoch: self.epoch }
    }
}
