//! Fixed-width arithmetic that compiles to SIMD.

/// Every width that a kernel takes is a multiple of this.
pub const LANES: usize = 16;

pub(crate) type Lanes = [f32; LANES];

/// Runs `$body` compiled for the widest SIMD that this processor has. Whatever it calls must be inlined.
macro_rules! vectorized {
    ($body:block) => {{
        #[cfg(target_arch = "wasm32")]
        $body
        #[cfg(not(target_arch = "wasm32"))]
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || $body,
        )
    }};
}
pub(crate) use vectorized;

#[inline(always)]
pub(crate) fn lanes<T>(values: &[T]) -> &[[T; LANES]] {
    debug_assert!(values.len().is_multiple_of(LANES));
    values.as_chunks().0
}

#[inline(always)]
pub(crate) fn lanes_mut<T>(values: &mut [T]) -> &mut [[T; LANES]] {
    debug_assert!(values.len().is_multiple_of(LANES));
    values.as_chunks_mut().0
}

#[inline(always)]
pub(crate) fn each(f: impl Fn(usize) -> f32) -> Lanes {
    let mut result = [0.0; LANES];
    for (lane, value) in result.iter_mut().enumerate() {
        *value = f(lane);
    }
    result
}

/// Unlike `f32::max`, one instruction on every target, because it ignores NaN.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// Never inlined: next to a reduction, the compiler leaves the loop that feeds it scalar.
#[inline(never)]
pub(crate) fn sum(values: &Lanes) -> f32 {
    reduce(values, |a, b| a + b)
}

#[inline(never)]
pub(crate) fn highest(values: &Lanes) -> f32 {
    reduce(values, max)
}

#[inline(never)]
pub(crate) fn lowest(values: &Lanes) -> f32 {
    reduce(values, min)
}

#[inline(always)]
fn reduce(v: &Lanes, f: impl Fn(f32, f32) -> f32) -> f32 {
    let [a, b, c, d] = std::array::from_fn(|i| f(f(v[i], v[i + 4]), f(v[i + 8], v[i + 12])));
    f(f(a, c), f(b, d))
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut total = [0.0; LANES];
    for (a, b) in lanes(a).iter().zip(lanes(b)) {
        total = each(|i| total[i] + a[i] * b[i]);
    }
    sum(&total)
}
