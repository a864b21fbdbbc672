//! Which hunters a roster makes characters of others.

use std::collections::{HashMap, HashSet};

use super::{HunterLine, Known, RowHunter, directory::Directory};
use crate::{
    domain::{auth::permission::Permissions, people::hunter::Hunter},
    spreadsheet::{Problem, Problems},
};

/// Gives each line in `named` its player. A username is looked for as the sheet leaves it, and then as it is stored.
pub fn settle(
    lines: &mut [HunterLine],
    named: &[(usize, String)],
    stored: &Directory<&Hunter>,
    known: &Known,
    problems: &mut Problems,
) {
    if named.is_empty() {
        return;
    }
    let mut reject = |line: &HunterLine, message| problems.push(Problem::in_cell(line.row, "player_username", message));
    let listed = Directory::of(lines.iter().map(|line| (&line.profile.username, line.hunter)));
    for (place, username) in named {
        let Some(line) = lines.get_mut(*place) else { continue };
        line.player = listed.find(username).or_else(|| Some(RowHunter::Known(stored.find(username)?.id)));
        if line.player.is_none() {
            reject(line, format!("names {username}, who is neither in the guild nor in the file"));
        }
    }

    let before = known.hunters.iter().map(|it| (RowHunter::Known(it.id), it.status.player.map(RowHunter::Known)));
    let player_of: HashMap<_, _> = before.chain(lines.iter().map(|line| (line.hunter, line.player))).collect();
    let players: HashSet<_> = player_of.values().flatten().collect();
    let officers = known.hunters.iter().filter(|hunter| hunter.status.permissions != Permissions::NONE);
    let officers: HashSet<_> = officers.map(|hunter| RowHunter::Known(hunter.id)).collect();
    for line in lines.iter() {
        let fault = match line.player {
            None => continue,
            Some(player) if player == line.hunter => "must not be the hunter's own username",
            Some(player) if player_of.get(&player).is_some_and(Option::is_some) => {
                "names a character; a character has no characters"
            }
            Some(_) if players.contains(&line.hunter) => {
                "cannot be set on a hunter who has characters; a character has none"
            }
            Some(_) if officers.contains(&line.hunter) => "would make an officer a character, who has no permissions",
            Some(_) => continue,
        };
        reject(line, fault.to_owned());
    }
}
