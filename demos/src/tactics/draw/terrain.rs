//! One tile of ground.

use super::{At, TILE};
use crate::stage::{Canvas, rgb};
use crate::tactics::map::Terrain;

/// An odd and an even `variety` differ in shade, which shows the grid without lines.
pub(super) fn draw_ground(terrain: Terrain, (x, y): At, variety: i32, canvas: &mut Canvas) {
    let shades = match terrain {
        Terrain::Water | Terrain::Bridge => [0x5F_C0CE, 0x5A_BAC9],
        _ => [0xA9_CC7C, 0xA0_C473],
    };
    canvas.rectangle((x, y), (TILE, TILE), rgb(shades[variety as usize % 2]));
    let (across, down) = (variety * 5 % 11, variety * 3 % 7);
    match terrain {
        Terrain::Grass => {
            for (right, height) in [(0, 2), (2, 4), (4, 3)] {
                let blade = (x + 4 + across * 2 + right, y + 9 + down * 3 - height);
                canvas.rectangle(blade, (1, height), rgb(0x86_AE5E));
            }
        }
        Terrain::Water => {
            canvas.rectangle((x + 3 + across, y + 5 + down), (8, 1), rgb(0xC4_EEF2));
            canvas.rectangle((x + 20 - across, y + 20 + down), (8, 1), rgb(0xC4_EEF2));
        }
        Terrain::Bridge => {
            canvas.rectangle((x, y + 3), (TILE, 26), rgb(0x6E_4A2E));
            for plank in (0..TILE).step_by(4) {
                canvas.rectangle((x + plank, y + 6), (3, 20), rgb(0xCF_A268));
            }
        }
        Terrain::Forest | Terrain::Hill => {}
    }
}

/// What stands on the ground. It goes over a range's colour, so that it can still be read there.
pub(super) fn draw_scenery(terrain: Terrain, (x, y): At, canvas: &mut Canvas) {
    match terrain {
        Terrain::Grass | Terrain::Water | Terrain::Bridge => {}
        Terrain::Forest => {
            for (right, down) in [(9, 1), (23, 3), (15, 10)] {
                tree((x + right, y + down), canvas);
            }
        }
        Terrain::Hill => {
            hill((x + 21, y + 10), 8, 15, canvas);
            hill((x + 13, y + 4), 12, 24, canvas);
        }
    }
}

fn tree((x, top): At, canvas: &mut Canvas) {
    canvas.rectangle((x - 1, top + 16), (3, 4), rgb(0x5E_3F28));
    canvas.triangle([(x, top + 3), (x - 7, top + 16), (x + 7, top + 16)], rgb(0x25_6340));
    canvas.triangle([(x, top), (x - 5, top + 10), (x + 5, top + 10)], rgb(0x35_8050));
}

fn hill((x, top): At, reach: i32, height: i32, canvas: &mut Canvas) {
    let foot = top + height;
    canvas.triangle([(x, top), (x - reach, foot), (x + reach, foot)], rgb(0xB5_A088));
    canvas.triangle([(x, top), (x + 3, foot), (x + reach, foot)], rgb(0x80_6C5C));
    canvas.triangle([(x, top), (x - 3, top + 6), (x + 2, top + 5)], rgb(0xF4_EFE6));
}
