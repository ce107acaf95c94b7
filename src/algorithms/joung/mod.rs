//! Y.-J. Joung, "The congenial talking philosophers problem in computer networks", Distributed
//! Computing 15 (2002): a process asks everyone for permission.

mod ra1;
mod ra2;

pub use ra1::{Message as Permission, RicartAgrawala, Sharing};
pub use ra2::{Capturing, Ra2};
