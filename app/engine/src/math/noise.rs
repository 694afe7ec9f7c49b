//! Gradient noise from 0 to 1: simplex in one and two dimensions, Perlin's improved noise in three and four.

/// Perlin's published permutation. Worlds made from noise come out as in LÖVE only with this one.
const PERMUTATION: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37, 240,
    21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177, 33, 88,
    237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83,
    111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216,
    80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186,
    3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206, 59, 227, 47, 16, 58, 17,
    182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9, 129,
    22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193, 238,
    210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157, 184,
    84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141, 128, 195,
    78, 66, 215, 61, 156, 180,
];

pub fn noise1(x: f32) -> f32 {
    let cell = cell_of(x);
    let corner = |step: i32| {
        let offset = x - cell as f32 - step as f32;
        let hash = hash([cell], [step]);
        falloff(1.0 - offset * offset) * (signed(hash & 8, f32::from(1 + (hash & 7))) * offset)
    };
    to_unit(0.395 * (corner(0) + corner(1)))
}

pub fn noise2(x: f32, y: f32) -> f32 {
    const SKEW: f64 = 0.366_025_403;
    const UNSKEW: f64 = 0.211_324_865;
    let skew = (f64::from(x + y) * SKEW) as f32;
    let cell = [cell_of(x + skew), cell_of(y + skew)];
    let unskew = (f64::from(cell[0].wrapping_add(cell[1]) as f32) * UNSKEW) as f32;
    let first = [x - (cell[0] as f32 - unskew), y - (cell[1] as f32 - unskew)];
    let corner = |step: [i32; 2]| {
        let shift = f64::from(step[0] + step[1]) * UNSKEW;
        let [x, y] = [0, 1].map(|axis| (f64::from(first[axis] - step[axis] as f32) + shift) as f32);
        let hash = hash(cell, step);
        let (short, long) = if hash & 4 == 0 { (x, y) } else { (y, x) };
        falloff((0.5 - x * x - y * y).max(0.0)) * (signed(hash & 1, short) + signed(hash & 2, 2.0 * long))
    };
    let middle = if first[0] > first[1] { [1, 0] } else { [0, 1] };
    to_unit(45.23 * (corner([0, 0]) + corner(middle) + corner([1, 1])))
}

pub fn noise3(point: [f32; 3]) -> f32 {
    let blended = perlin(point, |hash, [x, y, z]| {
        let (first, second) = match hash & 15 {
            0..4 => (x, y),
            4..8 => (x, z),
            12 | 14 => (y, x),
            _ => (y, z),
        };
        signed(hash & 1, first) + signed(hash & 2, second)
    });
    to_unit(0.936 * blended)
}

/// Toward the middles of a hypercube's edges: the index's top bits leave out an axis, and its low bits give the others' signs.
const SLOPES_4: [[f32; 4]; 32] = {
    let (mut slopes, mut at) = ([[0.0; 4]; 32], 0);
    while at < 32 * 3 {
        let (index, bit) = (at / 3, at % 3);
        let axis = if bit < 3 - index / 8 { bit } else { bit + 1 };
        slopes[index][axis] = if index >> bit & 1 == 0 { 1.0 } else { -1.0 };
        at += 1;
    }
    slopes
};

pub fn noise4(point: [f32; 4]) -> f32 {
    let blended = perlin(point, |hash, offset| {
        SLOPES_4[usize::from(hash & 31)].into_iter().zip(offset).map(|(slope, offset)| slope * offset).sum()
    });
    to_unit(0.87 * blended)
}

/// Blends the slopes at the corners of the cell around `point`, last axis first.
#[inline]
fn perlin<const N: usize>(point: [f32; N], slope: impl Fn(u8, [f32; N]) -> f32) -> f32 {
    let cell = point.map(cell_of);
    let within: [f32; N] = std::array::from_fn(|axis| point[axis] - cell[axis] as f32);
    let mut values = [0.0; 16];
    for (corner, value) in values[..1 << N].iter_mut().enumerate() {
        let step: [i32; N] = std::array::from_fn(|axis| (corner >> axis & 1) as i32);
        *value = slope(hash(cell, step), std::array::from_fn(|axis| within[axis] - step[axis] as f32));
    }
    for (axis, t) in within.into_iter().enumerate().rev() {
        let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        for near in 0..1 << axis {
            values[near] += ease * (values[near + (1 << axis)] - values[near]);
        }
    }
    values[0]
}

#[inline]
fn hash<const N: usize>(cell: [i32; N], step: [i32; N]) -> u8 {
    (0..N)
        .rev()
        .fold(0, |hash, axis| PERMUTATION[usize::from(hash.wrapping_add(cell[axis].wrapping_add(step[axis]) as u8))])
}

/// Rounds down, with whole numbers of zero and below belonging to the cell before them.
#[inline]
fn cell_of(value: f32) -> i32 {
    (value as i32).wrapping_sub(i32::from(value <= 0.0))
}

#[inline]
fn signed(negative: u8, value: f32) -> f32 {
    if negative == 0 { value } else { -value }
}

#[inline]
fn falloff(nearness: f32) -> f32 {
    let squared = nearness * nearness;
    squared * squared
}

#[inline]
fn to_unit(value: f32) -> f32 {
    value * 0.5 + 0.5
}
