//! Named matrices, float or quantized, and their safetensors form.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap, ops::Index};

use bytemuck::{cast_slice, cast_vec, pod_collect_to_vec};
use safetensors::{
    Dtype, SafeTensorError, SafeTensors,
    tensor::{TensorInfo, TensorView},
};

/// The suffix of the tensor that holds a quantized matrix's scales.
const SCALES: &str = ".scales";

/// Row-major. A vector is one row, and a linear layer is `[outputs, inputs]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    Float(Vec<f32>),
    /// `level × scale`, with a scale for each row.
    Int8 {
        levels: Vec<i8>,
        scales: Vec<f32>,
    },
    /// `(level − 7.5) × scale`, with a scale for each row. Two levels a byte, the low half first.
    Int4 {
        levels: Vec<u8>,
        scales: Vec<f32>,
    },
}

impl Matrix {
    pub fn float(columns: usize, values: Vec<f32>) -> Self {
        Self { rows: values.len() / columns, columns, values: Values::Float(values) }
    }

    /// Appends one row's values to `out`.
    pub fn push_row(&self, row: usize, out: &mut Vec<f32>) {
        let span = row * self.columns..(row + 1) * self.columns;
        match &self.values {
            Values::Float(values) => out.extend(&values[span]),
            Values::Int8 { levels, scales } => out.extend(levels[span].iter().map(|&l| f32::from(l) * scales[row])),
            Values::Int4 { levels, scales } => {
                let table: [f32; 16] = std::array::from_fn(|level| (level as f32 - 7.5) * scales[row]);
                let both = |&byte: &u8| [table[usize::from(byte & 15)], table[usize::from(byte >> 4)]];
                out.extend(levels[span.start / 2..span.end / 2].iter().flat_map(both));
            }
        }
    }

    pub fn at(&self, row: usize, column: usize) -> f32 {
        let index = row * self.columns + column;
        match &self.values {
            Values::Float(values) => values[index],
            Values::Int8 { levels, scales } => f32::from(levels[index]) * scales[row],
            Values::Int4 { levels, scales } => {
                (f32::from((levels[index / 2] >> (index % 2 * 4)) & 15) - 7.5) * scales[row]
            }
        }
    }

    pub fn floats(&self) -> Cow<'_, [f32]> {
        if let Values::Float(values) = &self.values {
            return values.into();
        }
        let mut values = Vec::with_capacity(self.rows * self.columns);
        (0..self.rows).for_each(|row| self.push_row(row, &mut values));
        values.into()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(pub BTreeMap<String, Matrix>);

impl Index<&str> for Weights {
    type Output = Matrix;

    fn index(&self, name: &str) -> &Matrix {
        &self.0[name]
    }
}

impl FromIterator<(String, Matrix)> for Weights {
    fn from_iter<I: IntoIterator<Item = (String, Matrix)>>(matrices: I) -> Self {
        Self(matrices.into_iter().collect())
    }
}

impl Weights {
    /// Reads the vectors and matrices of a safetensors file that are `f32` or quantized, and passes over the rest.
    pub fn from_bytes<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self, SafeTensorError> {
        let (scales, tensors): (BTreeMap<_, _>, _) =
            take_apart(bytes.into())?.into_iter().partition(|(name, _)| name.ends_with(SCALES));
        let mut weights = Self::default();
        for (name, (info, data)) in tensors {
            let (rows, mut columns) = match *info.shape {
                [columns] => (1, columns),
                [rows, columns] => (rows, columns),
                _ => continue,
            };
            let scales = || match scales.get(&format!("{name}{SCALES}")) {
                Some((info, data)) if info.dtype == Dtype::F32 && info.shape == [rows] => Ok(pod_collect_to_vec(data)),
                Some(_) => Err(SafeTensorError::TensorInvalidInfo),
                None => Err(SafeTensorError::TensorNotFound(format!("{name}{SCALES}"))),
            };
            let values = match info.dtype {
                Dtype::F32 => Values::Float(pod_collect_to_vec(&data)),
                Dtype::I8 => Values::Int8 { levels: cast_vec(data), scales: scales()? },
                Dtype::U8 => {
                    columns *= 2;
                    Values::Int4 { levels: data, scales: scales()? }
                }
                _ => continue,
            };
            weights.0.insert(name, Matrix { rows, columns, values });
        }
        Ok(weights)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with(None)
    }

    /// With one entry of metadata.
    pub(crate) fn to_bytes_with(&self, metadata: Option<(&str, String)>) -> Vec<u8> {
        let mut tensors = Vec::new();
        for (name, Matrix { rows, columns, values }) in &self.0 {
            let (dtype, columns, bytes, scales) = match values {
                Values::Float(values) => (Dtype::F32, *columns, cast_slice(values), None),
                Values::Int8 { levels, scales } => (Dtype::I8, *columns, cast_slice(levels), Some(scales)),
                Values::Int4 { levels, scales } => (Dtype::U8, columns / 2, &levels[..], Some(scales)),
            };
            tensors.push((name.clone(), dtype, vec![*rows, columns], bytes));
            tensors
                .extend(scales.map(|scales| (format!("{name}{SCALES}"), Dtype::F32, vec![*rows], cast_slice(scales))));
        }
        let views = tensors.into_iter().map(|(name, dtype, shape, bytes)| {
            (name, TensorView::new(dtype, shape, bytes).expect("a matrix holds rows × columns values"))
        });
        let metadata = metadata.map(|(key, value)| [(key.to_owned(), value)].into());
        safetensors::serialize(views, metadata).expect("the header is far below the format's limit")
    }
}

/// Each tensor with its bytes. A wasm heap never shrinks, so an owned file is given up from its end as it is read, and
/// the weights are never there twice.
fn take_apart(mut file: Cow<[u8]>) -> Result<BTreeMap<String, (TensorInfo, Vec<u8>)>, SafeTensorError> {
    let (_, header) = SafeTensors::read_metadata(&file)?;
    let data = file.len() - header.data_len();
    let mut tensors = Vec::from_iter(header.tensors());
    tensors.sort_unstable_by_key(|(_, info)| Reverse(info.data_offsets));
    let take = |(name, info): (String, &TensorInfo)| {
        let (start, end) = info.data_offsets;
        let bytes = file[data + start..data + end].to_vec();
        if let Cow::Owned(file) = &mut file {
            file.truncate(data + start);
            file.shrink_to_fit();
        }
        (name, (info.clone(), bytes))
    };
    Ok(tensors.into_iter().map(take).collect())
}
