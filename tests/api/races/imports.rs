//! Imports.

use crate::spreadsheet::import;
use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

#[test]
fn a_party_does_not_take_a_quest_while_an_import_regroups_it() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let ((party, [aria, bram]), quest) = (guild.party_of_new([50, 50]), guild.quest(Rank::B));
        let rows = [&aria, &bram, &guild.hunter(50)]
            .map(|it| format!("{},{},50,{}\n", it.username, it.name, text(&party.json["name"])));
        let file = format!("username,name,power,party\n{}", rows.concat());

        let (take, import) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Party), &|server| {
            import(&guild.master.via(server), "hunters", file.as_str())
        });

        let (status, code, size) =
            if take.is_ok() { (422, "validation_failed", 2) } else { (409, "too_many_hunters", 3) };
        sole_winner(&[take, import], status, code);
        assert_eq!(items(&guild.master.read(&party.path)["members"]).len(), size);
    }
}

#[test]
fn a_quest_is_not_taken_on_terms_that_an_import_is_changing() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
        let header = "external_id,title,type,target,rarity,reward";
        let file =
            format!("{header}\n{},Harder,gathering,Moonpetal,mythical,10 gold\n", text(&quest.json["external_id"]));

        let (take, import) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Solo), &|server| {
            import(&guild.master.via(server), "quests", file.as_str())
        });

        let (status, code, rank) =
            if take.is_ok() { (422, "validation_failed", "C") } else { (409, "power_too_low", "S") };
        sole_winner(&[take, import], status, code);
        assert_eq!(guild.master.read(&quest.path)["rank"], rank);
    }
}
