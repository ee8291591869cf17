//! The few pieces that views are made of. Each is erased to an `AnyView`, which keeps the module small.

mod controls;
mod elements;
mod reactive;

pub use controls::*;
pub use elements::*;
pub use reactive::*;
