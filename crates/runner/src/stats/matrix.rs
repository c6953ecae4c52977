//! Solving and inverting positive definite matrices fast enough for a thousand bots.

use nalgebra::{DMatrix, DVector};

/// Conjugate gradients, scaled by the diagonal. A round-robin needs a handful of products, where a
/// factorisation at each of Newton's steps would cost the cube of the bots.
pub fn solve(matrix: &DMatrix<f64>, mut residual: DVector<f64>) -> DVector<f64> {
    let diagonal = matrix.diagonal();
    let (mut solution, mut direction) = (DVector::zeros(residual.len()), residual.component_div(&diagonal));
    let mut error = residual.dot(&direction);
    let small_enough = error * 1e-16;
    for _ in 0..2 * residual.len() + 10 {
        if error <= small_enough {
            break;
        }
        let bent = matrix * &direction;
        let length = error / direction.dot(&bent);
        solution += length * &direction;
        residual -= length * bent;
        let scaled = residual.component_div(&diagonal);
        let next_error = residual.dot(&scaled);
        direction = scaled + next_error / error * direction;
        error = next_error;
    }
    solution
}

/// Inverts a positive definite matrix by halves, so that nearly all the work is in fast matrix products.
pub fn inverse(matrix: DMatrix<f64>) -> DMatrix<f64> {
    let size = matrix.nrows();
    if size <= 1 {
        return matrix.map(f64::recip);
    }
    let (first, second) = (0..size / 2, size / 2..size);
    let top = inverse(matrix.view_range(first.clone(), first.clone()).into_owned());
    let corner = matrix.view_range(second.clone(), first.clone());
    let carried = corner * &top;
    let bottom = inverse(matrix.view_range(second.clone(), second.clone()) - &carried * corner.transpose());
    let across = -(&bottom * &carried);

    let mut whole = DMatrix::zeros(size, size);
    whole.view_range_mut(first.clone(), first.clone()).copy_from(&(top - carried.transpose() * &across));
    whole.view_range_mut(first.clone(), second.clone()).copy_from(&across.transpose());
    whole.view_range_mut(second.clone(), first).copy_from(&across);
    whole.view_range_mut(second.clone(), second).copy_from(&bottom);
    whole
}
