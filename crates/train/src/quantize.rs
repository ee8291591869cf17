//! Rounds a network's weights for shipping.

use tala_model::{Matrix, Role, Shape, Values, Weights};

pub fn weights(shape: &Shape, floats: &Weights) -> Weights {
    let stored = |(name, role, [rows, _]): (String, Role, [usize; 2])| {
        let matrix = &floats[&name];
        let matrix = match role {
            Role::Table => int4(matrix),
            Role::Linear => int8(matrix),
            Role::Small if rows > 16 => int8(matrix),
            Role::Small => matrix.clone(),
        };
        (name, matrix)
    };
    shape.weights().into_iter().map(stored).collect()
}

fn peak(row: &[f32]) -> f32 {
    row.iter().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()))
}

pub fn int8(matrix: &Matrix) -> Matrix {
    let (levels, scales) = tala_kernels::round_rows(&matrix.floats(), matrix.columns);
    Matrix { values: Values::Int8 { levels, scales }, ..*matrix }
}

/// With so few levels, clipping a row's extremes pays. A row that is already rounded keeps its values.
pub fn int4(matrix: &Matrix) -> Matrix {
    let level = |value: f32, scale: f32| (value / scale + 7.5).round().clamp(0.0, 15.0);
    let (mut levels, mut scales) = (Vec::new(), Vec::new());
    for row in matrix.floats().chunks_exact(matrix.columns) {
        let error = |scale| row.iter().map(|&value| ((level(value, scale) - 7.5) * scale - value).powi(2)).sum::<f32>();
        let unclipped = peak(row) / 7.5;
        let candidates =
            (8..=20).map(|twentieths| unclipped * twentieths as f32 / 20.0).map(|scale| (error(scale), scale));
        let (_, scale) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are candidates");
        levels.extend(
            row.as_chunks().0.iter().map(|&[low, high]| level(low, scale) as u8 | (level(high, scale) as u8) << 4),
        );
        scales.push(scale);
    }
    Matrix { values: Values::Int4 { levels, scales }, ..*matrix }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relative_error(a: &Matrix, b: &Matrix) -> f32 {
        let squares = a.floats().iter().zip(&*b.floats()).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
        (squares / a.floats().iter().map(|a| a * a).sum::<f32>()).sqrt()
    }

    #[test]
    fn rounding_is_close_and_a_second_rounding_changes_nothing() {
        let mut rng = fastrand::Rng::with_seed(1);
        let matrix = Matrix::float(64, (0..640).map(|i| (rng.f32() - rng.f32()) * (i / 64) as f32).collect());
        assert!(relative_error(&matrix, &int8(&matrix)) < 0.01);
        let rounded = int4(&matrix);
        assert!(relative_error(&matrix, &rounded) < 0.1);
        assert!(relative_error(&rounded, &int4(&rounded)) < 1e-6);
    }
}
