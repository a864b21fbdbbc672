//! The daily activity report.

use crate::support::*;

#[test]
fn activity_has_a_row_for_each_day() {
    let guild = Guild::new();
    guild.hunter(50).complete(&guild.quest(Rank::C), Solo);

    let activity = guild.master.read("/guild/activity?days=7&utc_offset_minutes=-300");

    let days = items(&activity["days"]);
    let total = |field| column(days, field).iter().map(int).sum::<i64>();
    assert_eq!((days.len(), total("quests_completed"), total("paid_coppers")), (7, 1, 50));
    assert!(days.is_sorted_by(|earlier, later| text(&earlier["date"]) < text(&later["date"])));
}
