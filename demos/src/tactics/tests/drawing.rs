//! What is on the screen in each state.

use super::*;

fn picture(app: &App) -> Vec<u32> {
    let mut canvas = Canvas::new(App::SIZE);
    app.draw(&mut canvas);
    canvas.pixels().to_vec()
}

/// Which of red, green and blue is strongest near a square's corner.
fn hue(app: &App, square: Square) -> &'static str {
    let (x, y) = draw::corner(square);
    let [_, red, green, blue] =
        picture(app)[(y as usize + 3) * App::SIZE.0 + x as usize + 3].to_be_bytes();
    [(red, "red"), (green, "green"), (blue, "blue")].into_iter().max().unwrap().1
}

#[test]
fn the_ranges_are_painted_and_cleared() {
    let hues =
        |state| [Square(4, 2), Square(5, 1), Square(2, 7)].map(|at| hue(&in_state(state), at));
    assert_eq!(hues(Idle), ["green", "green", "green"]);
    assert_eq!(hues(ShowingMovement), ["blue", "blue", "red"]);
    assert_eq!(hues(SelectingTarget), ["red", "red", "green"]);
}

#[test]
fn every_state_has_a_field_of_its_own() {
    let (left, top) = draw::corner(Square(0, 0));
    let (right, _) = draw::corner(Square(map::COLUMNS, 0));
    let mut seen = Vec::new();
    for state in STATES {
        // The panel is left out, because the state's name in it would be enough to differ.
        let pixels = picture(&in_state(state));
        let rows = pixels.chunks(App::SIZE.0).skip(top as usize - 1);
        let field: Vec<_> = rows.map(|row| row[left as usize..right as usize].to_vec()).collect();
        assert!(!seen.contains(&field), "{state}");
        seen.push(field);
    }
}

#[test]
fn the_pointer_is_shown_on_every_square_in_every_state() {
    for state in STATES {
        let mut app = in_state(state);
        if app.tactics.is_active(Over) {
            app.wait(20);
        }
        app.give(&Input::default());
        let plain = picture(&app);
        for square in Square::all() {
            app.give(&point_at(square));
            assert!(picture(&app) != plain, "{state} at {square:?}");
        }
    }
}
