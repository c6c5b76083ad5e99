use super::*;

const FRAME: Duration = Duration::from_millis(20);
const MIDDLE: (i32, i32) = (CENTRE.0 as i32, CENTRE.1 as i32);

fn pointing() -> Input {
    Input { pointer: Some(MIDDLE), ..Input::default() }
}

impl World {
    fn small() -> Self {
        Self::new(3_000)
    }

    fn play(&mut self, input: &Input, millis: u32) {
        for _ in 0..millis / FRAME.subsec_millis() {
            self.update(input, FRAME);
        }
    }

    fn mode(&self, slot: usize) -> &'static str {
        let is_active = |mode: &&str| self.crowd.is_active(self.ids[slot], *mode).unwrap();
        ["calm", "curious", "fleeing", "recovering"].into_iter().find(is_active).unwrap()
    }

    fn count(&self, mode: &str) -> usize {
        (0..self.ids.len()).filter(|&slot| self.mode(slot) == mode).count()
    }

    fn distance(&self, slot: usize) -> f32 {
        self.bodies.felt_distances(CENTRE).nth(slot).unwrap()
    }

    fn agent_at(&self, distance: f32) -> usize {
        self.bodies.felt_distances(CENTRE).position(|at| (at - distance).abs() < 3.0).unwrap()
    }

    /// How many of the field's pixels are more red than blue.
    fn warm_pixels(&self) -> usize {
        let mut canvas = Canvas::new(Self::SIZE);
        self.draw(&mut canvas);
        let field = &canvas.pixels()[..(FIELD.0 * FIELD.1) as usize];
        field.iter().filter(|&&pixel| pixel >> 16 > pixel & 0xFF).count()
    }
}

#[test]
fn an_agent_comes_to_look_takes_fright_and_recovers() {
    let mut world = World::small();
    let (near, far) = (world.agent_at(60.0), world.agent_at(300.0));
    let mut story = vec![(world.mode(near), world.distance(near))];
    for _ in 0..250 {
        world.update(&pointing(), FRAME);
        assert_eq!(world.mode(far), "calm");
        if story.last().unwrap().0 != world.mode(near) {
            story.push((world.mode(near), world.distance(near)));
        }
    }
    let (modes, distances): (Vec<_>, Vec<_>) = story.into_iter().unzip();
    assert_eq!(modes[..5], ["calm", "curious", "fleeing", "recovering", "calm"]);
    assert!(distances[2] < 25.0 && distances[3] > 60.0, "{distances:?}");
}

#[test]
fn a_click_startles_those_in_reach_as_its_wave_passes() {
    let mut world = World::small();
    let agents = [150.0, 250.0, 350.0].map(|distance| world.agent_at(distance));
    world.update(&Input { clicked: true, ..pointing() }, FRAME);
    world.play(&pointing(), 360);
    assert_eq!(agents.map(|slot| world.mode(slot)), ["fleeing", "calm", "calm"]);
    world.play(&pointing(), 540);
    assert_eq!(agents.map(|slot| world.mode(slot)), ["recovering", "fleeing", "calm"]);
}

#[test]
fn left_alone_they_fade_back_to_blue_and_fall_asleep() {
    let mut world = World::small();
    world.play(&pointing(), 1_000);
    assert!(world.warm_pixels() > 100 && world.crowd.awake() > 0);
    world.play(&Input::default(), 4_000);
    assert_eq!((world.count("calm"), world.crowd.awake(), world.warm_pixels()), (3_000, 0, 0));
}

#[test]
fn space_soothes_everybody_at_once() {
    let mut world = World::small();
    world.play(&pointing(), 1_000);
    assert!(world.count("fleeing") > 0);
    world.update(&Input::press(Key::Space), FRAME);
    assert_eq!(world.count("calm"), 3_000);
}
