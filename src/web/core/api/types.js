// Names for the types generated from the OpenAPI document. Only tsc reads this file.

/** @typedef {import("../../../../clients/javascript/src/types.js").Schemas} Schemas */

/** @typedef {Schemas["Activity"]} Activity */
/** @typedef {Schemas["ApiKey"]} ApiKey */
/** @typedef {Schemas["Audit"]} Audit */
/** @typedef {Schemas["Award"]} Award */
/** @typedef {Schemas["Card"]} Card */
/** @typedef {Schemas["CharacterGear"]} CharacterGear */
/** @typedef {Schemas["Coin"]} Coin */
/** @typedef {Schemas["DiscordBot"]} DiscordBot */
/** @typedef {Schemas["DiscordChoice"]} DiscordChoice */
/** @typedef {Schemas["Eligibility"]} Eligibility */
/** @typedef {Schemas["Event"]} GuildEvent */
/** @typedef {Schemas["Guild"]} Guild */
/** @typedef {Schemas["Hero"]} Hero */
/** @typedef {Schemas["HostReward"]} HostReward */
/** @typedef {Schemas["Hunter"]} Hunter */
/** @typedef {Schemas["ImportReport"]} ImportReport */
/** @typedef {ImportReport["warnings"][number]} ImportWarning */
/** @typedef {ImportReport["outline"]} Outline */
/** @typedef {Schemas["Invitation"]} Invitation */
/** @typedef {Schemas["InvitationPreview"]} InvitationPreview */
/** @typedef {Schemas["Item"]} Item */
/** @typedef {Schemas["LedgerEntry"]} LedgerEntry */
/** @typedef {Schemas["NewQuest"]} NewQuest */
/** @typedef {Schemas["Objective"]} Objective */
/** @typedef {Schemas["Offer"]} Offer */
/** @typedef {Schemas["Party"]} Party */
/** @typedef {Schemas["PartySuggestion"]} PartySuggestion */
/** @typedef {Schemas["Permission"]} Permission */
/** @typedef {Schemas["Piece"]} Piece */
/** @typedef {Schemas["PresetRulebook"]} Preset */
/** @typedef {Schemas["Problem"]} Problem */
/** @typedef {Schemas["ProfileField"]} ProfileField */
/** @typedef {Schemas["Proposal"]} Proposal */
/** @typedef {Schemas["PublicBoard"]} PublicBoard */
/** @typedef {Schemas["PublicQuest"]} PublicQuest */
/** @typedef {Schemas["Quest"]} Quest */
/** @typedef {Schemas["Repeat"]} Repeat */
/** @typedef {Schemas["Rulebook"]} Rulebook */
/** @typedef {Schemas["RulebookChange"]} RulebookChange */
/** @typedef {Schemas["RulebookRank"]} RulebookRank */
/** @typedef {Schemas["Rules"]} Rules */
/** @typedef {Schemas["Seating"]} Seating */
/** @typedef {Schemas["Settlement"]} Settlement */
/** @typedef {Schemas["ShopItem"]} ShopItem */
/** @typedef {Schemas["SignUp"]} SignUp */
/** @typedef {Schemas["Standing"]} Standing */
/** @typedef {Schemas["TextBlock"]} TextBlock */
/** @typedef {Schemas["Tokens"]} Tokens */
/** @typedef {Schemas["Transfer"]} Transfer */
/** @typedef {Schemas["Verdict"]} Verdict */
/** @typedef {Schemas["Webhook"]} Webhook */

/**
 * The fields of every event's data; an event's type says which it has.
 * @typedef {Schemas["QuestEvent"] & Schemas["PartyEvent"] & Schemas["MoneyEvent"] & Schemas["HeroEvent"]
 *   & Schemas["GearEvent"] & Schemas["ShopEvent"] & Schemas["ApiKeyEvent"] & Schemas["ImportEvent"]
 *   & Schemas["GrowthEvent"] & Schemas["RulebookEvent"] & Schemas["ItemEvent"] & Schemas["AwardEvent"]
 *   & Schemas["GiftEvent"] & Schemas["SpendingEvent"] & Schemas["SignUpEvent"] & Schemas["WebhookEvent"]
 *   & Pick<Schemas["RescheduleEvent"], "previous_starts_at">
 *   & Pick<Schemas["CounterCorrectionEvent"], "key" | "total">
 *   & Pick<Schemas["ProposalEvent"], "proposer_name"> & Pick<Schemas["PurchaseEvent"], "quantity">
 *   & Schemas["InvitationEvent"] & Omit<Schemas["OfferEvent"], "kind">} EventData
 */

/** @typedef {Hunter["rank"]} Rank */
/** @typedef {Party["members"][number]} Member */
/** @typedef {Piece["slot"]} Slot */
/** @typedef {Hero["class"]} HeroClass */
/** @typedef {keyof Hero["inventory"]} PotionSize */
/** @typedef {Schemas["Mode"]} Mode */
/** @typedef {Quest["tasks"][number]} Task */

/**
 * @template T
 * @typedef {import("../../../../clients/javascript/src/types.js").Page<T>} Page
 */

export {};
