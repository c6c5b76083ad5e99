//! A floor, a light and a camera, with the character scaled to suit them.

use bevy::camera::primitives::Aabb;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::SLATE;

/// The longest side of the character, in metres.
const SIZE: f32 = 2.0;

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let eye = Transform::from_xyz(2.8, 1.9, 3.2).looking_at(vec3(0.0, 1.0, 0.0), Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        eye,
        AmbientLight { brightness: 400.0, ..default() },
    ));
    let sun = Transform::from_xyz(1.0, 4.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 2500.0, ..default() }, sun));
    let floor = Mesh3d(meshes.add(Cylinder::new(1.5, 0.1)));
    commands.spawn((
        floor,
        MeshMaterial3d(materials.add(SLATE)),
        Transform::from_xyz(0.0, -0.05, 0.0),
    ));
}

/// Models come in any unit, so this measures the character once its meshes are there.
pub fn fit(
    mut character: Single<&mut Transform, With<StateMachine>>,
    meshes: Query<&Aabb, (With<ChildOf>, With<Mesh3d>)>,
    mut is_done: Local<bool>,
) {
    let ends = meshes.iter().flat_map(|bounds| [bounds.min(), bounds.max()]);
    let (least, greatest) =
        ends.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), end| (low.min(end), high.max(end)));
    if !*is_done && least.x < greatest.x {
        character.scale = Vec3::splat(SIZE / (greatest - least).max_element());
        *is_done = true;
    }
}
