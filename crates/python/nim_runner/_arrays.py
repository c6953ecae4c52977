"""Arrays and tensors as arguments. Nothing here imports the library that they come from."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


def as_array(value: Any) -> NDArray[Any]:
    """NumPy by itself refuses a PyTorch tensor that has a gradient, is on a GPU, or is in bfloat16."""
    import numpy as np

    if hasattr(value, "detach"):
        value = value.detach().cpu()
        if str(value.dtype).endswith("bfloat16"):
            value = value.float()
    return np.asarray(value)


def plain(value: Any) -> Any:
    """An array, a tensor or one of their numbers as a Python list or number. Anything else stays as it is."""
    if hasattr(value, "tolist"):
        return value.tolist()
    # TensorFlow's tensors have no `tolist`.
    return as_array(value).tolist() if hasattr(value, "__array__") else value
