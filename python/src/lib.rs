//! `qtesla._native`, which the Python package re-exports. The `///` comments are its docstrings.

mod batch;
mod buffer;
mod encoding;
mod error;
mod keyfile;
mod message;
mod params;
mod path;
mod policy;
mod private_key;
mod public_key;
mod release;
mod signing;
mod stack;
mod stream;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        error::{InvalidSignature, ReleaseError},
        keyfile::{load_private_key, load_public_key},
        params::{ParameterSet, oqs_hybrids, parameter_sets, standard_schemes},
        policy::Policy,
        private_key::PrivateKey,
        public_key::PublicKey,
        release::{sign_release, verify_release},
        stream::{MessageSigner, MessageVerifier},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.py().get_type::<InvalidSignature>().setattr("report", module.py().None())
    }
}
