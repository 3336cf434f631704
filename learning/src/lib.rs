//! Tables of data, discrete-weight nets and the golden model of the trainer.
//!
//! This crate is internal to `lehr`, which is the stable interface.
