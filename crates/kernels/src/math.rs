//! Polynomial forms of the network's non-linear functions.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LOG2_E};

use crate::lanes::{max, min, vectorized};

/// Adding 1.5 × 2²³ rounds to the nearest integer, and leaves that integer in the low bits.
pub(crate) const ROUND: f32 = 12_582_912.0;

/// 2ˣ for x ≤ 0, with a relative error under 5 × 10⁻⁶.
#[inline(always)]
pub(crate) fn exp2(x: f32) -> f32 {
    let x = max(x, -100.0);
    let shifted = x + ROUND;
    let f = x - (shifted - ROUND);
    let fraction = 1.0 + f * (0.693_121 + f * (0.240_223_5 + f * (0.055_921_976 + f * 0.009_666_368)));
    f32::from_bits(fraction.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// The normal distribution function: a minimax fit that reaches exactly 0 and 1 at ±4.
#[inline(always)]
fn normal_cdf(x: f32) -> f32 {
    let x = min(max(x, -4.0), 4.0);
    let s = x * x;
    let tail = -8.121_801e-4 + s * (4.776_319_6e-5 + s * (-1.588_795_5e-6 + s * 2.258_764e-8));
    0.5 + x * (0.397_870_18 + s * (-6.455_431e-2 + s * (8.763_651e-3 + s * tail)))
}

/// Within 2 × 10⁻⁴ of the exact GELU.
#[inline(always)]
pub(crate) fn gelu(x: f32) -> f32 {
    x * normal_cdf(x)
}

pub fn gelu_in_place(values: &mut [f32]) {
    vectorized!({
        for value in values {
            *value = gelu(*value);
        }
    })
}

/// Multiplies each gradient by GELU's slope at its input.
pub fn gelu_backward(inputs: &[f32], gradients: &mut [f32]) {
    const DENSITY_AT_ZERO: f32 = 0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI;
    vectorized!({
        for (gradient, &x) in gradients.iter_mut().zip(inputs) {
            *gradient *= normal_cdf(x) + x * DENSITY_AT_ZERO * exp2(max(-0.5 * LOG2_E * x * x, -30.0));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp2_keeps_its_stated_error() {
        for step in 0..9000 {
            let x = step as f32 * -0.01;
            assert!((exp2(x) / x.exp2() - 1.0).abs() < 5e-6, "at {x}");
        }
    }

    #[test]
    fn gelu_and_its_slope_match_tabled_values() {
        // (x, Φ(x), φ(x))
        let table =
            [(-50.0, 0.0, 0.0), (-2.0, 0.022_75, 0.053_99), (0.5, 0.691_46, 0.352_07), (3.0, 0.998_65, 0.004_43)];
        for (x, cdf, density) in table {
            let mut slope = [1.0];
            gelu_backward(&[x], &mut slope);
            assert!((gelu(x) - x * cdf).abs() < 2e-4, "at {x}");
            assert!((slope[0] - (cdf + x * density)).abs() < 5e-4, "slope at {x}");
        }
    }
}
