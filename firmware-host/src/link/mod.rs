//! The serial link.
