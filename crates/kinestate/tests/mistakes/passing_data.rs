kinestate::machine! {
    Duel {
        events { Hit { damage: u8 }, Heal(u8), Rest }
        Standing {
            on Hit { damage } do hurt(damag);
            on Hit { force } do stagger(force);
            on Rest do sleep(hours);
            on Heal(amount) do mend(amount);
            on Rest do mend;
        }
    }
}

fn main() {}
