//! The network's operators as CPU kernels over row-major slices.
//!
//! Float code is written over arrays of [`LANES`] values, which the compiler turns into SIMD for each target.
//! It fixes the order of every sum and fuses no multiply with an add, and the integer products are exact, so all
//! targets give the same bits.

mod attention;
mod lanes;
mod linear;
mod math;
mod norm;
mod product;

pub use attention::attend;
pub use lanes::{LANES, dot};
pub use linear::{Activation, Linear, round_rows};
pub use math::{gelu_backward, gelu_in_place};
pub use norm::Norm;
