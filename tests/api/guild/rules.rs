//! `GET /rules`.

use crate::support::*;

#[test]
fn the_numbers_of_heroes_and_gear_are_published_to_anyone() {
    let rules = Guild::new().anonymous().read("/rules");

    assert_fields(&rules, "heroes gear");
    assert_has(&rules["heroes"], json!({"starting_health": 100, "level_up_over": 1000}));
    assert_eq!(column(items(&rules["heroes"]["classes"]), "health_per_level"), [10, 12, 9]);
    assert_eq!(
        rules["gear"],
        json!({"min_stamina_decrease": 1, "max_stamina_decrease": 100, "speed_per_defense": 2.4})
    );
}
