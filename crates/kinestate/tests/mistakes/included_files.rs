kinestate::include_machine!(Missing = "missing.fsm.json");
kinestate::include_machine!(Broken = "broken.fsm.json");
kinestate::include_machine!(Misnamed = "echo.fsm.json", events { Pnig(u8) });
kinestate::include_machine!(SendsData = "echo.fsm.json", events { Ping(u8) });
kinestate::include_machine!(Misspelt = "echo.fsm.json", entiti = "Door");

fn main() {}
