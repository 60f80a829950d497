"""A chain of operations, run as one."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _arrays, _core, _labels
from ._catalog import OPERATIONS
from ._ops import Methods

# A pickle holds one of these numbers, and then the text or a list of stored steps.
_AS_TEXT, _AS_STEPS = 1, 2
_StoredStep = str | tuple[str, dict[str, Any]]
_RANDOM = frozenset(op.name for op in OPERATIONS if op.is_random)


def _keep(value: Any, op: str, key: str, referred: list[Any]) -> Any:
    """A value that the caller can no longer change, unless it is on a GPU."""
    if isinstance(value, _arrays.Each):
        return _arrays.Each(_keep(value.values, op, key, referred))
    if value is None or isinstance(value, int | float | str | _arrays.Uniform):
        return value
    if _arrays.is_on_gpu(value):
        referred.append(value)
        return value
    kind = _arrays.kind_of(value)
    return kind.dense_numbers(value) if kind else _arrays.numbers(value, op, key)


def _stand_in(src: Any) -> Any:
    """The questions about a run take a shape in place of an array. Its pages are never touched."""
    if isinstance(src, list):
        return [_stand_in(item) for item in src]
    if isinstance(src, tuple) and src and all(isinstance(size, int) for size in src):
        return np.empty(src, np.uint8)
    return src


def _indices(masks: Any) -> Any:
    """The labels of a Pillow image with a palette are its indices, not their colours."""
    if isinstance(masks, list | tuple):
        return type(masks)(map(_indices, masks))
    return np.asarray(masks) if _arrays.is_pillow(masks) and masks.mode == "P" else masks


def _stored(step: Any) -> _StoredStep:
    """Its text; or, where that cannot hold the arguments, its name and those."""
    text = _core.format_chain((step,))
    if "<" not in text:
        return text
    op = OPERATIONS[step[0]]
    values = zip(op.params, step[1:], strict=True)
    return op.name, {param.keyword: value for param, value in values if value is not None}


class Pipeline(Methods):
    """Operations that run as one chain, in as few passes over memory as it allows.

    `Pipeline("resize width=224 height=224 normalize")` is the same as
    `Pipeline().resize(width=224, height=224).normalize()`. A pipeline never changes: its methods
    give new ones. It copies its arguments, except for second images and arrays on a GPU, which it
    reads at each call.
    """

    def __init__(self, text: str = "") -> None:
        self._steps = _core.parse_chain(text)
        self._referred: tuple[Any, ...] = ()

    def _extended(self, steps: tuple[object, ...], referred: tuple[Any, ...]) -> Pipeline:
        longer = object.__new__(type(self))
        longer._steps = self._steps + steps
        longer._referred = self._referred + referred
        return longer

    def _then(self, index: int, values: tuple[Any, ...]) -> Pipeline:
        op = OPERATIONS[index]
        _core.check_chain(((index, *values),))
        step: list[Any] = [index]
        referred: list[Any] = []
        for param, value in zip(op.params, values, strict=True):
            if param.type == "images" and value is not None:
                referred += value if isinstance(value, list | tuple) else [value]
                step.append(list(value) if isinstance(value, list) else value)
            else:
                step.append(value if param.choices else _keep(value, op.name, param.name, referred))
        return self._extended((tuple(step),), tuple(referred))

    def __call__(
        self,
        src: Any,
        /,
        *,
        layout: str = "hwc",
        out_layout: str | None = None,
        dtype: object = None,
        color: str | None = None,
        out: Any = None,
        strict: bool = False,
        device: str = "auto",
        stream: object = None,
        seed: int | None = None,
        sample: npt.ArrayLike = 0,
    ) -> Any:
        """Puts each image through the operations.

        Args:
            src: An image (2 or 3 axes), a batch (4 axes) or a list of images of any sizes, from
                NumPy, PyTorch, CuPy, JAX or Pillow. One image serves any number of per-image
                values.
            layout: That of `src`: hwc, chw, nv12, i420, yuyv or uyvy. An nv12 or i420 frame is an
                array of the shape (H * 3 / 2, W), or a tuple of planes; the others are (H, W, 2).
            out_layout: hwc or chw; by default that of `src`. After rgb_to_yuv, also nv12 or i420.
            dtype: The result's type, to which it is scaled: u8, i8, u16, i16, f16, bf16, f32, or
                a framework's dtype. By default what the last operation gives.
            color: What the channels of `src` mean: gray, gray_alpha, rgb, bgr, rgba or bgra. Alpha
                is treated as alpha only if this declares it.
            out: An array, or a list of them, to write to and return.
            strict: Round after each operation, so as to equal separate calls exactly.
            device: cpu, cuda or hip, to insist on one. A call always runs where `src` is.
            stream: The CUDA stream to work on, in place of the framework's current one.
            seed: For ranges, probabilities and random operations. By default a new one.
            sample: The first image's sample number, or a list with one for each. What an image
                draws depends on the seed and this number alone, so a dataset's indices suit it.

        Returns:
            Arrays of the kind of `src`, and NumPy's for Pillow's: an image for an image; a batch
            if the chain gives all outputs one size whatever the inputs and per-image values are;
            otherwise a list.
        """
        return _core.run(
            self._steps,
            src,
            layout,
            out_layout,
            dtype,
            color,
            out,
            strict,
            device,
            stream,
            seed,
            sample,
            None,
        )

    def map_masks(
        self,
        masks: Any,
        /,
        *,
        fill: float = 0,
        layout: str = "hwc",
        out: Any = None,
        stream: object = None,
        seed: int | None = None,
        sample: npt.ArrayLike = 0,
    ) -> Any:
        """Moves images of labels as a call with this `seed` and `sample` moves pictures.

        Each output takes its nearest label, or `fill` outside the picture. Operations that move
        nothing are passed over.
        """
        self._check_seed(seed)
        return _core.run(
            self._steps,
            _indices(masks),
            layout,
            None,
            None,
            None,
            out,
            False,
            None,
            stream,
            seed,
            sample,
            fill,
        )

    def map_points(
        self,
        src: Any,
        points: Any,
        /,
        *,
        to: str = "output",
        layout: str = "hwc",
        seed: int | None = None,
        sample: npt.ArrayLike = 0,
    ) -> Any:
        """Moves (x, y) points of `src` to the output, or with `to="source"` back.

        `points` has the shape (K, 2) for one image. For a batch it is (N, K, 2), or a list with
        an array for each image. The result is alike, in NumPy. (0, 0) is the top left corner of
        the top left pixel, and a point with no place at the other end becomes NaN.
        """
        return _labels.move(self._asking(src, layout, seed, sample), "points", points, to)

    def map_boxes(
        self,
        src: Any,
        boxes: Any,
        /,
        *,
        to: str = "output",
        layout: str = "hwc",
        seed: int | None = None,
        sample: npt.ArrayLike = 0,
    ) -> Any:
        """As `map_points`, for (left, top, right, bottom).

        Each box becomes the bounds of its outline, cut to the image: one that is gone has no area.
        """
        return _labels.move(self._asking(src, layout, seed, sample), "boxes", boxes, to)

    def drawn(
        self,
        src: Any,
        op: str | int,
        key: str,
        /,
        *,
        layout: str = "hwc",
        seed: int,
        sample: npt.ArrayLike = 0,
    ) -> Any:
        """What each image draws in an operation, which is given by its name or its index.

        `key` is a parameter of one number, one that the operation's formula names, or "applied"
        for the outcome of its probability.
        """
        names = self._names()
        if isinstance(op, str) and names.count(op) != 1:
            raise ValueError(f"the pipeline has {op} {names.count(op)} times; give its index")
        index = names.index(op) if isinstance(op, str) else range(len(names))[op]
        data, is_batch = _core.drawn_values(*self._asking(src, layout, seed, sample), (index, key))
        values = np.frombuffer(data).copy()
        return values if is_batch else values[0]

    def _names(self) -> list[str]:
        return [word for word in str(self).split() if "=" not in word]

    def _check_seed(self, seed: int | None) -> None:
        if seed is not None:
            return
        text = str(self)
        if "=uniform:" in text or " probability=" in text or _RANDOM.intersection(self._names()):
            raise ValueError("the pipeline is random, so give the seed that its pictures get")

    def _asking(
        self, src: Any, layout: str, seed: int | None, sample: object
    ) -> tuple[object, ...]:
        """The extension's arguments for a question about where pixels go."""
        self._check_seed(seed)
        return (
            self._steps,
            _stand_in(src),
            layout,
            None,
            None,
            None,
            None,
            False,
            None,
            None,
            seed,
            sample,
            None,
        )

    def output_shape(
        self,
        src: Any,
        /,
        *,
        layout: str = "hwc",
        out_layout: str | None = None,
        seed: int = 0,
        sample: npt.ArrayLike = 0,
    ) -> tuple[int, ...] | list[tuple[int, ...]]:
        """The shape, or the list of shapes, that a call gives. Shapes may stand in for arrays."""
        return _core.output_shape(
            self._steps,
            _stand_in(src),
            layout,
            out_layout,
            None,
            None,
            None,
            False,
            None,
            None,
            seed,
            sample,
            None,
        )

    def _output_form(
        self, shape: tuple[int, ...], source_dtype: str, dtype: object, out_layout: str | None
    ) -> tuple[tuple[int, ...], str, str]:
        """The shape, type and layout of one packed image's result."""
        src = np.empty(shape, _arrays.numpy_dtype(source_dtype))
        unused = None, None, False, None, None, 0, 0, None
        return _core.output_form(self._steps, src, "hwc", out_layout, dtype, *unused)

    def source_transform(
        self,
        src: Any,
        /,
        *,
        layout: str = "hwc",
        seed: int | None = None,
        sample: npt.ArrayLike = 0,
    ) -> npt.NDArray[np.float64]:
        """The 2x3 matrix, or one for each output, that takes (x, y, 1) back to the source.

        (0, 0) is the top left corner of the top left pixel, as in a detector's boxes. Shapes may
        stand in for arrays.
        """
        data, is_batch = _core.source_transforms(*self._asking(src, layout, seed, sample))
        return np.frombuffer(data).reshape((-1, 2, 3) if is_batch else (2, 3)).copy()

    def explain(
        self,
        src: Any,
        /,
        *,
        layout: str = "hwc",
        out_layout: str | None = None,
        dtype: object = None,
        color: str | None = None,
        strict: bool = False,
    ) -> str:
        """The passes that a call would make, for people. A shape stands for an array of u8."""
        return _core.explain(
            self._steps,
            _stand_in(src),
            layout,
            out_layout,
            dtype,
            color,
            None,
            strict,
            None,
            None,
            0,
            0,
            None,
        )

    def __add__(self, other: Pipeline) -> Pipeline:
        if not isinstance(other, Pipeline):
            return NotImplemented
        return self._extended(other._steps, other._referred)

    def __str__(self) -> str:
        return _core.format_chain(self._steps)

    def __repr__(self) -> str:
        return f"Pipeline({str(self)!r})"

    def _identity(self) -> tuple[object, ...]:
        return str(self), *map(id, self._referred)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pipeline):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __copy__(self) -> Pipeline:
        return self

    def __deepcopy__(self, memo: object) -> Pipeline:
        return self

    def __getstate__(self) -> tuple[int, str | list[_StoredStep]]:
        text = str(self)
        return (_AS_STEPS, list(map(_stored, self._steps))) if "<" in text else (_AS_TEXT, text)

    def __setstate__(self, state: tuple[int, Any]) -> None:
        if state[0] > _AS_STEPS:
            raise ValueError(f"this pipeline was pickled by a later pixfuse (format {state[0]})")
        whole = Pipeline()
        for step in [state[1]] if state[0] == _AS_TEXT else state[1]:
            is_text = isinstance(step, str)
            whole = whole + Pipeline(step) if is_text else getattr(whole, step[0])(**step[1])
        self._steps, self._referred = whole._steps, whole._referred


# Pickles name the class, so they must not name this private module.
Pipeline.__module__ = "pixfuse"
