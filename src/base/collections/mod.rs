//! Collections with a fixed capacity, which need no heap.

mod fixed_string;
mod fixed_vec;
mod full;
mod pool;

pub use fixed_string::FixedString;
pub use fixed_vec::FixedVec;
pub use full::Full;
pub use pool::{Handle, Pool};
