//! Points, boxes and curves, in pixels from the top left corner.

#![expect(missing_docs, reason = "coordinates explain themselves")]

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A cubic Bézier curve: its start, two control points and its end.
pub type Bezier = [Point; 4];

impl Point {
    pub(super) fn moved(self, by: Self) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y }
    }

    pub(super) fn transposed(self) -> Self {
        Self { x: self.y, y: self.x }
    }
}

impl Size {
    pub(super) fn at(self, Point { x, y }: Point) -> Rect {
        Rect { x, y, width: self.width, height: self.height }
    }

    pub(super) fn around(self, centre: Point) -> Rect {
        self.at(Point { x: centre.x - self.width / 2.0, y: centre.y - self.height / 2.0 })
    }

    pub(super) fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }
}

impl Rect {
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub(super) fn corner(self) -> Point {
        Point { x: self.x, y: self.y }
    }

    pub(super) fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    pub(super) fn transposed(self) -> Self {
        Self { x: self.y, y: self.x, width: self.height, height: self.width }
    }
}

/// A straight line. Each control point lies on the far end, so both ends have a direction.
pub(super) fn line(from: Point, to: Point) -> Bezier {
    [from, to, from, to]
}

/// An S-curve that is vertical at both ends, and stays inside the box that its ends span.
pub(super) fn bend(from: Point, to: Point) -> Bezier {
    let y = from.y.midpoint(to.y);
    [from, Point { y, ..from }, Point { y, ..to }, to]
}
