//! The table of search methods. Each method has a file of its own, with its [`Definition`].

mod anneal;
mod definition;
mod tabu;

pub use definition::{Definition, Request, Strategy};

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
}

impl SearchMethod {
    /// What a result calls it, and the name of its flag.
    pub fn name(self) -> &'static str {
        self.definition().name
    }
}
