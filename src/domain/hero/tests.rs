use super::{Class::*, PotionSize::*, *};

fn hero(class: Class) -> Hero {
    Hero::new(class)
}

#[test]
fn each_class_upgrades_with_its_new_level() {
    let table = [
        (Archer, [(120, Some(6), None), (150, Some(7), None), (190, Some(8), None)]),
        (Warrior, [(124, None, None), (160, None, None), (208, None, None)]),
        (Mage, [(118, None, Some(20)), (145, None, Some(30)), (181, None, Some(40))]),
    ];
    for (class, upgrades) in table {
        let mut hero = hero(class).damaged(50).unwrap();
        for (level, (health, bonus_exp, heal_rate)) in (2..).zip(upgrades) {
            assert!(hero.gain_experience(100_000).leveled_up);
            assert_eq!((hero.level, hero.experience, hero.health, hero.max_health), (level, 0, health, health));
            assert_eq!((hero.bonus_exp, hero.heal_rate), (bonus_exp.map(Tenths), heal_rate));
        }
    }
}

#[test]
fn a_hero_levels_up_over_1000_experience_and_not_at_it() {
    for (class, amount, level, experience) in
        [(Warrior, 1000, 1, 1000), (Warrior, 1001, 2, 0), (Archer, 667, 1, 1000), (Archer, 668, 2, 0)]
    {
        let mut hero = hero(class);
        hero.gain_experience(amount);
        assert_eq!((hero.level, hero.experience), (level, experience), "{class} given {amount}");
    }
}

#[test]
fn an_archers_bonus_is_exact_and_rounded_down() {
    for (tenths, amount, gained) in [(8, 10, 18), (5, 1, 1), (5, 3, 4), (7, 0, 0)] {
        let mut archer = Hero { bonus_exp: Some(Tenths(tenths)), ..hero(Archer) };
        assert_eq!(archer.gain_experience(amount).amount, gained);
    }
}

#[test]
fn numbers_stop_at_their_limits() {
    let mut mage = Hero { level: 9_999, max_health: MAX_NUMBER - 1, heal_rate: Some(MAX_NUMBER - 1), ..hero(Mage) };
    assert!(mage.gain_experience(1001).leveled_up);
    assert_eq!((mage.level, mage.max_health, mage.heal_rate), (10_000, MAX_NUMBER, Some(MAX_NUMBER)));
    assert_eq!(mage.gain_experience(5000), ExperienceGain { amount: 1000, leveled_up: false });
    assert_eq!((mage.level, mage.experience), (10_000, 1000));

    mage.inventory.large = MAX_NUMBER - 1;
    assert!(mage.receive_potion(Large).is_ok());
    assert_eq!(mage.receive_potion(Large).unwrap_err().code, Code::InventoryFull);
}

#[test]
fn a_hero_lives_at_health_1_and_faints_at_0() {
    assert_eq!(hero(Warrior).damaged(99).unwrap().health, 1);
    assert_eq!(hero(Warrior).damaged(100), None);
}

#[test]
fn each_potion_heals_its_amount_up_to_max_health_and_is_used_up() {
    for (size, healing) in [(Small, 10), (Medium, 50), (Large, 100)] {
        for (before, after) in [(199 - healing, 199), (200 - healing, 200), (201 - healing, 200), (200, 200)] {
            let inventory = BySize { small: 1, medium: 1, large: 1 };
            let mut hero = Hero { health: before, max_health: 200, inventory, ..hero(Warrior) };
            hero.drink(size).unwrap();
            assert_eq!((hero.health, hero.inventory.of(size)), (after, 0));
            assert_eq!(hero.drink(size).unwrap_err().code, Code::PotionUnavailable);
            assert_eq!(hero.health, after);
        }
    }
}

#[test]
fn magic_heal_is_level_times_heal_rate_and_only_for_a_mage() {
    let mut mage = Hero { health: 1, level: 3, heal_rate: Some(30), ..hero(Mage) };
    mage.magic_heal().unwrap();
    assert_eq!(mage.health, 91);
    mage.magic_heal().unwrap();
    assert_eq!(mage.health, 100);
    assert_eq!(hero(Archer).magic_heal().unwrap_err().code, Code::NotAMage);
}

#[test]
fn the_display_text_ends_with_the_class_special() {
    let numbers = "Health: 100\nLevel: 1\nExperience: 0\nMax Health: 100\nPotions\n- Small: 2\n- Medium: 1\n- Large: 0";
    assert_eq!(hero(Archer).to_string(), format!("Type: Archer\n{numbers}\nBonus Exp: 0.5"));
    assert_eq!(hero(Warrior).to_string(), format!("Type: Warrior\n{numbers}"));
    assert_eq!(hero(Mage).to_string(), format!("Type: Mage\n{numbers}\nHeal Rate: 10"));
}
