//! Machines from `machine!`, as a game uses them.

mod data;
mod instance;
mod table;

#[test]
fn mistakes_are_compile_errors_at_the_users_own_token() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
