"""What each operation is timed on, and with which arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pixfuse import Pipeline

from ..contenders import argument
from ..frames import Batch, Frames
from ..results import FIVE_COLORS, FIVE_MEMBERS, PER_PIXEL, TRANSCENDENTAL
from ..workloads import MEAN, STD, Resize, Rotate, Stencil, Workload, YuvToRgb
from . import inputs as given

Step = tuple[str, dict[str, Any]]
_REPLICATE = {"border": "replicate"}


@dataclass(frozen=True)
class Steps(Workload):
    """Operations and their arguments. A function among these makes a batch for the source."""

    name: str
    out: Frames
    steps: tuple[Step, ...] = field(repr=False, compare=False)
    reads: float = 1  # the bytes, over those of the source
    is_picture: bool = False

    @property
    def dst(self) -> Frames:
        return self.out

    @property
    def has_answer(self) -> bool:
        return False

    def draw(self, src: Batch) -> None:
        (src.draw_blotches if self.is_picture else src.randomize)()

    def pipeline(self, device: str) -> Pipeline:
        def value(given: Any) -> Any:
            return argument(given(self.src, device)) if callable(given) else given

        pipeline = Pipeline()
        for op, arguments in self.steps:
            pipeline = getattr(pipeline, op)(**{key: value(v) for key, v in arguments.items()})
        return pipeline

    def share_read(self) -> float:
        return self.reads


@dataclass(frozen=True)
class Case:
    """A second word in the name tells an operation's cases apart."""

    name: str
    work: Workload
    kind: str = ""

    @property
    def op(self) -> str:
        return self.name.split()[0]


def _maker(
    src: Frames, kind: str = "", out: Frames | None = None, **traits: Any
) -> Callable[..., Case]:
    """A function that makes cases from a name and the operation's arguments."""

    def make(name: str, **arguments: Any) -> Case:
        steps = ((name.split()[0], arguments),)
        return Case(name, Steps(src, name, out or src, steps, **traits), kind)

    return make


def _sized(frames: Frames, width: int, height: int) -> Frames:
    return replace(frames, width=width, height=height)


def _framing(rgb: Frames) -> Iterator[Case]:
    _, _, width, height = given.BOX
    part, margin, side = _sized(rgb, width, height), given.PADDING, given.LETTERBOX
    cut = _maker(rgb, out=part, reads=part.nbytes / rgb.nbytes)
    yield cut("crop", box=given.BOX)
    yield from (cut(name, width=width, height=height) for name in ("center_crop", "random_crop"))
    yield _maker(rgb)("flip")
    padded = _sized(rgb, rgb.width + 2 * margin, rgb.height + 2 * margin)
    yield _maker(rgb, out=padded)("pad", left=margin, top=margin, right=margin, bottom=margin)
    yield from map(_maker(rgb, out=_sized(rgb, rgb.height, rgb.width)), ("transpose", "rotate90"))
    yield Case("resize", Resize(rgb, width, height, "linear"))
    square = _maker(rgb, out=_sized(rgb, side, side))
    yield square("letterbox", width=side, height=side, antialias=False)


def _warps(rgb: Frames) -> Iterator[Case]:
    warp = _maker(rgb)
    yield Case("rotate", Rotate(rgb))
    yield warp("affine", angle=given.ANGLE, scale=given.ZOOM)
    yield warp("warp_affine", matrix=given.AFFINE.ravel())
    yield warp("warp_perspective", matrix=given.PERSPECTIVE.ravel())
    yield _maker(rgb, reads=1 + 8 / (3 * rgb.count))(
        "remap", map=lambda _, device: given.bent_map(device)
    )
    yield warp("lens_correction", camera=given.CAMERA.ravel(), distortion=given.DISTORTION)
    yield from map(warp, ("fisheye", "water", "jitter"))
    yield warp("glitch", x=(9, 0, -7), y=(2, 0, -3))
    yield warp("pixelate", size=given.BLOCK)


def _formats(rgb: Frames) -> Iterator[Case]:
    grey, nv12 = replace(rgb, channels=1), replace(rgb, layout="nv12")
    to_floats = _maker(rgb, PER_PIXEL, replace(rgb, dtype="f32"))
    yield to_floats("convert", dtype="f32")
    yield to_floats("normalize", mean=MEAN, std=STD)
    yield _maker(rgb, PER_PIXEL, grey)("convert_color", from_="rgb", to="gray")
    yield Case("yuv_to_rgb", YuvToRgb(nv12), PER_PIXEL)
    yield _maker(rgb, PER_PIXEL, nv12)("rgb_to_yuv", siting="center")
    yield _maker(grey, out=rgb)("demosaic", pattern="rggb")


def _colors(rgb: Frames) -> Iterator[Case]:
    pixel = _maker(rgb, PER_PIXEL)
    yield pixel("brightness", alpha=given.GAIN)
    yield pixel("exposure", stops=given.STOPS)
    yield _maker(rgb, TRANSCENDENTAL)("gamma", gamma=given.GAMMA)
    yield pixel("posterize", bits=given.BITS)
    yield from (pixel(name, threshold=given.LEVEL) for name in ("solarize", "threshold"))
    yield pixel("lookup", table=given.CURVE)
    yield pixel("hue", angle=given.HUE)
    yield pixel("saturation", factor=given.SATURATION)
    yield pixel("color_matrix", matrix=given.SEPIA.ravel())
    yield pixel("color_cast", tint=given.TINT)
    yield pixel("color_temperature", shift=given.SHIFT)
    yield pixel("permute_channels", order=(2, 1, 0))
    yield from map(pixel, ("invert", "rgb_to_hsv", "hsv_to_rgb"))
    mask = _maker(rgb, PER_PIXEL, replace(rgb, channels=1))
    yield mask("in_range", low=given.LOW, high=given.HIGH)


def _arithmetic(rgb: Frames) -> Iterator[Case]:
    other, floats = given.second_batch, replace(rgb, channels=1, dtype="f32")
    pair = _maker(rgb, PER_PIXEL, reads=2)
    names = ["add", "subtract", "multiply", "divide", "abs_diff", "minimum", "maximum"]
    names += ["bitwise_and", "bitwise_or", "bitwise_xor"]
    yield from (pair(name, other=other) for name in names)
    yield _maker(rgb, PER_PIXEL)("bitwise_not")
    yield pair("compare", other=other, test="greater")
    yield pair("blend", other=other, alpha=given.WEIGHT)
    polar, polar_floats = (_maker(src, TRANSCENDENTAL, reads=2) for src in (rgb, floats))
    yield from (polar(name, other=other) for name in ("magnitude", "phase"))
    # The peers have these for floats alone.
    yield polar_floats("magnitude f32", other=other)
    yield polar_floats("phase f32", other=other, span=1)
    yield _maker(rgb, PER_PIXEL)(
        "patch", other=other, x=given.BOX[0], y=given.BOX[1], box=given.BOX
    )


def _measures(rgb: Frames) -> Iterator[Case]:
    yield _maker(rgb)("contrast", factor=given.CONTRAST)
    yield from map(_maker(rgb), ("autocontrast", "equalize"))
    yield _maker(replace(rgb, channels=1))("equalize grey")
    yield _maker(rgb, out=replace(rgb, dtype="f32"))("standardize")
    for name, dtype in {
        "sum": "i64",
        "min": "u8",
        "max": "u8",
        "mean": "f64",
        "std": "f64",
    }.items():
        yield _maker(rgb, out=replace(rgb, width=1, height=1, dtype=dtype))(name)
    yield _maker(rgb, out=replace(rgb, width=256, height=1, dtype="i64"))("histogram")


def _effects(rgb: Frames) -> Iterator[Case]:
    pixel = _maker(rgb, PER_PIXEL)
    yield pixel("erase", boxes=given.BOX)
    yield from map(pixel, ("coarse_dropout", "gridmask", "grid_dropout"))
    yield from map(pixel, ("channel_dropout", "salt_and_pepper", "rain", "snow", "snow_cover"))
    names = "gaussian_noise", "shot_noise", "vignette", "fog", "spatter"
    yield from map(_maker(rgb, TRANSCENDENTAL), names)
    yield _maker(rgb, TRANSCENDENTAL, reads=2)("radial_blend", other=given.second_batch)


def _filters(rgb: Frames) -> Iterator[Case]:
    window, (kernel, divisor) = _maker(rgb), given.KERNELS["convolve"]
    yield window("convolve", kernel=kernel, divisor=divisor, correlate=True, **_REPLICATE)
    yield window("box_blur", size=given.WINDOW, **_REPLICATE)
    yield Case("gaussian_blur", Stencil(rgb, "gaussian_blur", given.WINDOW, given.SIGMA))
    yield window("sharpness", factor=given.SHARPNESS)
    yield from (window(name, **_REPLICATE) for name in ("sharpen", "emboss"))
    yield from (window(name, direction="x", **_REPLICATE) for name in ("sobel", "prewitt"))
    yield from map(window, ("median_blur", "erode", "dilate", "open", "close"))
    photo, grey_photo = (_maker(replace(rgb, channels=c), is_picture=True) for c in (3, 1))
    sigmas = {"sigma_space": given.SIGMA, "sigma_level": given.SIGMA_LEVEL}
    yield photo("bilateral_blur", size=given.WINDOW, **sigmas, **_REPLICATE)
    yield photo("jpeg_distortion", quality=given.QUALITY)
    yield grey_photo("canny", low=given.EDGE_LOW, high=given.EDGE_HIGH)


def _from_crops(name: str, photos: Frames, dtype: str, *steps: Step) -> Case:
    """A chain that starts with `random_resized_crop`, and so reads only what its boxes hold."""
    size = {"width": given.CROP, "height": given.CROP}
    shape, crop = (photos.count, photos.height, photos.width, 3), "random_resized_crop"
    pipeline = Pipeline(f"{crop} width={given.CROP} height={given.CROP}")
    widths, heights = (pipeline.drawn(shape, 0, f"crop_{side}", seed=0) for side in size)
    reads = float((widths * heights).mean()) / (photos.width * photos.height)
    out = Frames(photos.count, given.CROP, given.CROP, 3, dtype, "chw" if steps else "hwc")
    return Case(name, Steps(photos, name, out, ((crop, size), *steps), reads))


def _training(on_gpu: bool) -> Iterator[Case]:
    """Batches that are large enough for their draws to be mixed."""
    photos = Frames(256 if on_gpu else 32, 500, 375)
    crops = _sized(photos, given.CROP, given.CROP)
    draw = _maker(crops)
    yield _from_crops("random_resized_crop", photos, "u8")
    yield from map(_maker(crops, PER_PIXEL), ("random_erase", "mixup"))
    yield from map(draw, ("random_flip", "cutmix", "ricap", "rand_augment", "trivial_augment"))
    yield draw("color_jitter", **given.JITTER)
    flip: Step = "random_flip", {}
    normalize: Step = "normalize", {"mean": MEAN, "std": STD}
    erase: Step = "random_erase", {"probability": 0.1}
    yield _from_crops("supervised", photos, "f32", flip, ("trivial_augment", {}), normalize, erase)
    views: list[Step] = [
        ("color_jitter", given.JITTER | {"probability": 0.8}),
        ("gaussian_blur", {"size": 9, "sigma": 1.5, "probability": 0.5}),
        ("solarize", {"threshold": given.LEVEL, "probability": 0.2}),
    ]
    yield _from_crops("self_supervised", photos, "f32", flip, *views, normalize)


def _five_colors(rgb: Frames) -> Iterator[Case]:
    works = {case.name: case.work for case in _colors(rgb) if isinstance(case.work, Steps)}
    steps = tuple(works[name].steps[0] for name in FIVE_MEMBERS)
    yield Case(FIVE_COLORS, Steps(rgb, FIVE_COLORS, rgb, steps))


def cases(on_gpu: bool) -> list[Case]:
    """Sixteen frames are twice the size of an H100's L2."""
    rgb = Frames(16 if on_gpu else 1, given.WIDTH, given.HEIGHT)
    families = _framing, _warps, _formats, _colors, _five_colors
    others = _arithmetic, _measures, _effects, _filters
    return [case for family in families + others for case in family(rgb)] + [*_training(on_gpu)]
