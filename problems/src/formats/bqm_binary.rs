//! dimod's binary quadratic models, as `to_file()` writes them: versions 1 and 2 of its layout.

use super::Document;
use super::bqm::Bqm;
use crate::encodings::{Label, MAX_TERMS, MAX_VARIABLES, Names};
use crate::text::{Fault, excerpt};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// What all of dimod's files begin with. Three letters for the kind of model follow.
pub(super) const MAGIC: &[u8] = b"DIMOD";

#[derive(Deserialize)]
struct Header {
    /// The variables and the interactions.
    shape: [usize; 2],
    /// The types of a bias, of a variable's number, and of the place of its first neighbour.
    dtype: String,
    itype: String,
    ntype: String,
    vartype: String,
    variables: Variables,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Variables {
    Listed(Vec<Label>),
    /// Whether a section of labels follows the biases.
    Later(bool),
}

pub(super) fn parse(bytes: &[u8]) -> Result<Document, Fault> {
    let document = read(&mut Bytes(bytes))
        .and_then(|bqm| bqm.document().map_err(|(key, cause)| format!("{key} {cause}")));
    document.map_err(|cause| Fault::whole(format!("this dimod file cannot be read: {cause}")))
}

fn read(bytes: &mut Bytes) -> Result<Bqm, String> {
    match bytes.take(10)?[MAGIC.len()..] {
        [b'B', b'Q', b'M', 1 | 2, _] => {}
        [b'B', b'Q', b'M', version, _] => {
            return Err(format!("it has version {version}, and lehr reads 1 and 2"));
        }
        _ => return Err("it holds another kind of model than a BinaryQuadraticModel".into()),
    }
    let header: Header = bytes.json()?;
    let [variables, interactions] = header.shape;
    if variables > MAX_VARIABLES || interactions > MAX_TERMS {
        return Err(format!("it has more than the limit of {MAX_VARIABLES} variables or {MAX_TERMS} terms"));
    }
    let bias = size(&header.dtype, "float")?;
    let index = size(&header.itype, "int")?;
    let place = size(&header.ntype, "int")?;
    let mut bqm = Bqm { variable_type: header.vartype, offset: bytes.real(bias)?, ..Bqm::default() };
    let mut starts = Vec::new();
    for _ in 0..variables {
        starts.push(bytes.whole(place)?);
        bqm.linear_biases.push(bytes.real(bias)?);
    }
    starts.push(2 * interactions as u64);
    if starts[0] != 0 || !starts.is_sorted() {
        return Err("its lists of neighbours overlap".into());
    }
    // Each interaction is listed under both of its variables.
    let mut mirrors = Vec::new();
    for (variable, range) in (0..).zip(starts.windows(2)) {
        for _ in range[0]..range[1] {
            let other = bytes.whole(index)?.try_into().unwrap_or(u32::MAX);
            let weight = bytes.real(bias)?;
            if other < variable {
                mirrors.push((other, variable, weight));
            } else {
                bqm.quadratic_head.push(variable);
                bqm.quadratic_tail.push(other);
                bqm.quadratic_biases.push(weight);
            }
        }
    }
    mirrors.sort_unstable_by_key(|&(head, tail, _)| (head, tail));
    let listed = bqm.quadratic_head.iter().zip(&bqm.quadratic_tail).zip(&bqm.quadratic_biases);
    if !listed.map(|((&head, &tail), &weight)| (head, tail, weight)).eq(mirrors) {
        return Err("the two copies of an interaction differ".into());
    }
    bqm.variable_labels = match header.variables {
        Variables::Listed(labels) => labels,
        Variables::Later(false) => Names::From(0).labels(variables),
        Variables::Later(true) if bytes.take(4)? == b"VARS" => bytes.json()?,
        Variables::Later(true) => return Err("its labels are missing".into()),
    };
    if bytes.0.is_empty() { Ok(bqm) } else { Err("there are bytes after the end of the model".into()) }
}

/// The bytes of a NumPy type such as `float64`.
fn size(name: &str, kind: &str) -> Result<usize, String> {
    match name.trim_start_matches('u').strip_prefix(kind) {
        Some("32") => Ok(4),
        Some("64") => Ok(8),
        _ => Err(format!("expected {kind}32 or {kind}64, found `{}`", excerpt(name))),
    }
}

/// What is left of the file, whose numbers are little-endian.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(|| "it is cut short".into())
    }

    fn whole(&mut self, size: usize) -> Result<u64, String> {
        Ok(self.take(size)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn real(&mut self, size: usize) -> Result<f64, String> {
        let bits = self.whole(size)?;
        let value = if size == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
        if value.is_finite() { Ok(value) } else { Err(format!("a bias is {value}, which is not finite")) }
    }

    /// Reads a length, and then that many bytes of JSON.
    fn json<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        let length = self.whole(4)? as usize;
        serde_json::from_slice(self.take(length)?).map_err(|error| excerpt(&error.to_string()))
    }
}
