"""Linear algebra on short arrays, for compiled code. Results are written into arrays that the caller has."""

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2


@compiled
def dot(a: Array1, b: Array1) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


@compiled
def clear(values: Array1) -> None:
    for index in range(len(values)):
        values[index] = 0.0


@compiled
def copy(target: Array1, values: Array1) -> None:
    for index in range(len(target)):
        target[index] = values[index]


@compiled
def add_scaled(target: Array1, values: Array1, factor: float) -> None:
    for index in range(len(target)):
        target[index] += factor * values[index]


@compiled
def solve(matrix: Array2, values: Array1) -> None:
    """Replace `values` by the `x` in `matrix @ x == values`. The matrix, positive definite, is overwritten."""
    for pivot in range(len(values)):
        for row in range(len(values)):
            if row != pivot:
                factor = -matrix[row, pivot] / matrix[pivot, pivot]
                add_scaled(matrix[row], matrix[pivot], factor)
                values[row] += factor * values[pivot]
    for row in range(len(values)):
        values[row] /= matrix[row, row]
