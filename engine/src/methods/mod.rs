//! The table of search methods. Each method has a file of its own, with its [`Definition`].

mod anneal;
mod branch;
mod costs;
mod definition;
mod generations;
mod renormalise;
mod tabu;

pub use definition::{Definition, Growth, Request, Rounds, Strategy};

macro_rules! search_methods {
    ($($(#[$attribute:meta])* $method:ident => $definition:expr,)*) => {
        /// A way to look for low energies.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum SearchMethod {
            $($(#[$attribute])* $method,)*
        }

        impl SearchMethod {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$method),*];

            #[doc(hidden)]
            pub fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$method => &$definition,)*
                }
            }
        }
    };
}

search_methods! {
    /// Independent runs that cool once.
    #[default]
    Anneal => anneal::DEFINITION,
    /// Always the best flip, which may not be undone for a while.
    Tabu => tabu::DEFINITION,
    /// After an anneal, runs are crossed with each other, and the children annealed briefly.
    Generations => generations::DEFINITION,
    /// After an anneal, units that move together in several runs are annealed as blocks.
    Renormalise => renormalise::DEFINITION,
    /// Variables are decided one by one, with a lesson from each conflict, and then parts are solved again.
    Branch => branch::DEFINITION,
}

impl SearchMethod {
    /// What a result calls it, and the name of its flag.
    pub fn name(self) -> &'static str {
        self.definition().name
    }
}
