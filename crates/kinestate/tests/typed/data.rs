//! Events that carry Rust data.

use std::time::Duration;

kinestate::machine! {
    Inbox {
        events { Letter(String), Burst { letters: u8 }, Ping }
        Open {
            on Letter if is_wanted() do file;
            on Burst send Ping, do scatter;
            on Ping do file;
            do file;
        }
    }
}

#[derive(Default)]
struct Clerk {
    filed: Vec<String>,
    /// How many letters the `update` hook sends.
    each_update: u8,
}

fn scatter(letters: u8, inbox: &mut InboxContext<'_>) {
    for letter in 0..letters {
        inbox.send(InboxEvent::Letter(letter.to_string()));
    }
}

impl InboxHost for Clerk {
    fn update(&mut self, _: InboxState, _: Duration, inbox: &mut InboxContext<'_>) {
        scatter(self.each_update, inbox);
    }

    fn is_wanted(&mut self, inbox: &InboxContext<'_>) -> bool {
        matches!(inbox.event(), Some(InboxEvent::Letter(text)) if text != "spam")
    }

    fn file(&mut self, inbox: &mut InboxContext<'_>) {
        match inbox.event() {
            Some(InboxEvent::Letter(text)) => self.filed.push(text.clone()),
            Some(other) => self.filed.push(other.to_string()),
            None => _ = inbox.send(InboxEvent::Letter("from the pass".into())),
        }
    }

    fn scatter(&mut self, inbox: &mut InboxContext<'_>) {
        if let Some(&InboxEvent::Burst { letters }) = inbox.event() {
            scatter(letters, inbox);
        }
    }
}

fn started() -> (Inbox, Clerk) {
    let (mut inbox, mut clerk) = (Inbox::new(), Clerk::default());
    inbox.start(&mut clerk);
    (inbox, clerk)
}

#[test]
fn guards_and_actions_see_the_data() {
    let (mut inbox, mut clerk) = started();
    for text in ["spam", "bill"] {
        inbox.send(InboxEvent::Letter(text.into()), &mut clerk);
    }
    assert_eq!(clerk.filed, ["bill"]);
}

#[test]
fn data_waits_in_order_among_plain_events() {
    let (mut inbox, mut clerk) = started();
    assert!(!inbox.send(InboxEvent::Burst { letters: 3 }, &mut clerk).overflowed);
    assert_eq!(clerk.filed, ["Ping", "0", "1", "2"]);
}

#[test]
fn data_that_overflowed_does_not_reach_the_next_chain() {
    let (mut inbox, mut clerk) = started();
    clerk.each_update = 20;
    assert!(inbox.update(Duration::ZERO, &mut clerk).overflowed);
    assert_eq!(clerk.filed, ["0", "1", "2", "3", "4", "5", "6", "7", "from the pass"]);
}

#[test]
fn the_file_keeps_only_the_names() {
    assert!(Inbox::JSON.contains(r#""events": ["Letter", "Burst", "Ping"]"#), "{}", Inbox::JSON);
}

kinestate::machine! {
    Duel {
        events { Hit { damage: u8, from: String }, Heal(u8, u8) }
        Standing {
            on Hit { damage, from: foe } if !(is_friend(foe) || is_graze(damage)) do hurt(foe, damage);
            on Heal(_, amount) do heal(amount), do cheer;
        }
    }
}

impl DuelHost for Clerk {
    fn is_friend(&mut self, foe: &String, _: &DuelContext<'_>) -> bool {
        foe == "squire"
    }

    fn is_graze(&mut self, damage: &u8, _: &DuelContext<'_>) -> bool {
        *damage < 2
    }

    fn hurt(&mut self, foe: &String, damage: &u8, duel: &mut DuelContext<'_>) {
        self.filed.push(format!("{foe} {damage}"));
        duel.send(DuelEvent::Heal(0, damage - 1));
    }

    fn heal(&mut self, amount: &u8, _: &mut DuelContext<'_>) {
        self.filed.push(format!("heal {amount}"));
    }

    fn cheer(&mut self, _: &mut DuelContext<'_>) {
        self.filed.push("cheer".into());
    }
}

#[test]
fn a_transition_passes_the_fields_that_it_names() {
    let (mut duel, mut clerk) = (Duel::new(), Clerk::default());
    duel.start(&mut clerk);
    for (from, damage) in [("squire", 9), ("troll", 1), ("troll", 5)] {
        duel.send(DuelEvent::Hit { damage, from: from.into() }, &mut clerk);
    }
    assert_eq!(clerk.filed, ["troll 5", "heal 4", "cheer"]);
    assert!(Duel::JSON.contains("!(is_friend() || is_graze())"), "{}", Duel::JSON);
}
