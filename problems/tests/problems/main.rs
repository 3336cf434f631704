//! Problem files, and the encodings of what they hold.

mod conversion;
mod encodings;
mod faults;
mod fuzz;
mod layouts;
mod reading;
mod samples;
mod silence;
mod tsplib;
