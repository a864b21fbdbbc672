//! Who and what is in the demo guild. The examples in the OpenAPI document rely on this order.

use crate::domain::{
    hero::{Class, PotionSize, gear::Slot},
    quest::objective::Rarity,
};

const SILVER: i64 = 100;
const GOLD: i64 = 100 * SILVER;

/// Username, name, power, gender and age.
pub const HUNTERS: [(&str, &str, i64, &str, i64); 16] = [
    ("aria", "Aria Windmere", 92, "female", 27),
    ("bram", "Bram Ironhand", 88, "male", 41),
    ("cora", "Cora Ashgrove", 74, "female", 33),
    ("dain", "Dain Stonebrook", 66, "male", 152),
    ("elin", "Elin Farrow", 78, "female", 24),
    ("finn", "Finn Thistledown", 70, "male", 29),
    ("gwen", "Gwen Marsh", 63, "female", 36),
    ("hugo", "Hugo Bellwether", 55, "male", 45),
    ("iris", "Iris Quill", 47, "non-binary", 22),
    ("joss", "Joss Tanner", 35, "male", 19),
    ("kira", "Kira Nightjar", 97, "female", 310),
    ("leif", "Leif Oakheart", 58, "male", 31),
    ("mira", "Mira Dewfall", 24, "female", 17),
    ("noor", "Noor Sandpiper", 69, "female", 28),
    ("otto", "Otto Brightwater", 44, "male", 52),
    ("pia", "Pia Larkspur", 38, "female", 20),
];

/// They can take rank S, A and B quests, in that order.
pub const PARTIES: [(&str, &[&str]); 3] = [
    ("Dawnbreakers", &["aria", "bram", "cora", "dain"]),
    ("Silver Foxes", &["elin", "finn", "gwen"]),
    ("Lantern Bearers", &["hugo", "iris"]),
];

pub const HEROES: [(&str, Class); 5] = [
    ("aria", Class::Mage),
    ("bram", Class::Warrior),
    ("elin", Class::Archer),
    ("hugo", Class::Warrior),
    ("kira", Class::Archer),
];

/// Name and defense, from head to foot.
pub const OUTFITS: [(&str, [(&str, i64); 5]); 3] = [
    (
        "aria",
        [("Iron Circlet", 2), ("Wyrmscale Vest", 50), ("Oak Bracers", 12), ("Ranger Leggings", 1), ("Marsh Boots", 2)],
    ),
    (
        "bram",
        [
            ("Horned Helm", 18),
            ("Forge Plate", 64),
            ("Anvil Gauntlets", 25),
            ("Steel Greaves", 14),
            ("Hobnail Boots", 5),
        ],
    ),
    (
        "elin",
        [("Fox Hood", 4), ("Mosscloth Tunic", 16), ("Bowyer's Wraps", 6), ("Deerskin Breeches", 3), ("Quiet Shoes", 7)],
    ),
];

/// Size, price and stock.
pub const POTIONS: [(PotionSize, i64, Option<i64>); 3] =
    [(PotionSize::Small, 20, None), (PotionSize::Medium, 90, None), (PotionSize::Large, 5 * SILVER, Some(12))];

/// Slot, name, defense, price and stock.
pub const WARES: [(Slot, &str, i64, i64, i64); 5] = [
    (Slot::Head, "Owlfeather Cap", 6, 12 * SILVER, 5),
    (Slot::Torso, "Riveted Brigandine", 38, 2 * GOLD, 3),
    (Slot::Arm, "Runed Vambraces", 20, 85 * SILVER, 4),
    (Slot::Leg, "Courier's Chausses", 9, 40 * SILVER, 6),
    (Slot::Foot, "Seven-League Boots", 30, 15 * GOLD, 1),
];

#[derive(Clone, Copy)]
pub enum DemoTarget {
    Gather(&'static str, Rarity),
    /// Goods, their price and their destination.
    Escort(&'static str, i64, &'static str),
    Subdue(&'static str, i64),
}

/// Title, aim, reward and description.
pub type DemoQuest = (&'static str, DemoTarget, i64, &'static str);

use DemoTarget::{Escort, Gather, Subdue};

pub const BOARD: [DemoQuest; 16] = [
    (
        "Moonpetals for the apothecary",
        Gather("Moonpetal", Rarity::Rare),
        3 * SILVER,
        "They open only after dusk, along the mill stream.",
    ),
    (
        "Cheese to Millbrook",
        Escort("Aged cheese", 3 * GOLD, "Millbrook"),
        180,
        "Two wheels. Do not let the mule near them.",
    ),
    ("Rats in the granary", Subdue("Dire rat", 35), 120, "The miller counted one. The miller's cat counted more."),
    (
        "Emberroot from the caldera",
        Gather("Emberroot", Rarity::Epic),
        65 * SILVER,
        "Bring gloves, and a box that does not burn.",
    ),
    (
        "Spice caravan to Dunmarch",
        Escort("Saffron", 28 * GOLD, "Dunmarch"),
        80 * SILVER,
        "Three days by the old road, if the ford is low.",
    ),
    (
        "The troll under Greywater Bridge",
        Subdue("Bridge troll", 140),
        95 * SILVER,
        "Its toll has doubled since harvest.",
    ),
    ("Frostbloom on the high pass", Gather("Frostbloom", Rarity::Legendary), 250 * SILVER, "It melts in a warm hand."),
    ("Silk for Port Ash", Escort("Silk", 60 * GOLD, "Port Ash"), 3 * GOLD, "The ship sails with or without it."),
    ("A basilisk in the quarry", Subdue("Basilisk", 260), 4 * GOLD, "The new statues are not the masons' work."),
    ("The last starlily", Gather("Starlily", Rarity::Mythical), 12 * GOLD, "It grows where the comet fell."),
    (
        "The crown goes home",
        Escort("Crown of Eldermoor", 900 * GOLD, "Eldermoor"),
        15 * GOLD,
        "Travel as turnip sellers.",
    ),
    (
        "Wyvern over the vineyards",
        Subdue("Wyvern", 320),
        18 * GOLD + 2,
        "It nests in the bell tower and dislikes the bell.",
    ),
    ("Letters to the lighthouse", Escort("Sealed letters", GOLD, "Gull Point"), 50, "Cross at low tide."),
    ("Wolves at the sheepfold", Subdue("Winter wolf", 70), 2 * SILVER, "The shepherd will lend a lantern."),
    (
        "Glowcaps from the old mine",
        Gather("Glowcap", Rarity::Epic),
        55 * SILVER,
        "Follow the rails, and not the singing.",
    ),
    ("The lich of Hollow Tarn", Subdue("Lich", 540), 25 * GOLD, "Find the jar first."),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Held,
    Submitted,
    Completed,
}

/// Quests that have left the board: who took each, whether with their party, and how far they are.
pub const PLAYED: [(DemoQuest, &str, bool, Stage); 8] = [
    (
        ("Harpies on the cliff road", Subdue("Harpy", 210), 3 * GOLD, "Bring a feather as proof."),
        "elin",
        true,
        Stage::Submitted,
    ),
    (
        ("Wine for the wedding", Escort("Elderberry wine", 14 * GOLD, "Highcastle"), 60 * SILVER, "Full barrels only."),
        "hugo",
        true,
        Stage::Held,
    ),
    (
        ("The hydra of Saltfen", Subdue("Hydra", 410), 16 * GOLD + 3, "Count the heads twice."),
        "aria",
        true,
        Stage::Completed,
    ),
    (
        ("Sunthistle for the temple", Gather("Sunthistle", Rarity::Legendary), 2 * GOLD, "Cut it at noon."),
        "finn",
        true,
        Stage::Completed,
    ),
    (
        ("An ogre at the crossroads", Subdue("Ogre", 120), 70 * SILVER, "It has eaten the signpost."),
        "kira",
        false,
        Stage::Completed,
    ),
    (
        ("Salt to the uplands", Escort("Salt", 11 * GOLD, "Windle"), 50 * SILVER, "Keep it dry."),
        "iris",
        true,
        Stage::Completed,
    ),
    (
        ("Feverfew for the midwife", Gather("Feverfew", Rarity::Rare), 90, "A basketful will do."),
        "joss",
        false,
        Stage::Completed,
    ),
    (("A boar in the orchard", Subdue("Razorback", 60), 150, "Spare the trees."), "aria", false, Stage::Completed),
];
