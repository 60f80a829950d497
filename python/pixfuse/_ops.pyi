# Generated: python -m pixfuse._stub > python/pixfuse/_ops.pyi
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike
from typing_extensions import Self

from ._arrays import Each, Uniform

Numbers: TypeAlias = ArrayLike | Each | Uniform
Samples: TypeAlias = ArrayLike

__all__ = ['abs_diff', 'add', 'affine', 'autocontrast', 'bilateral_blur', 'bitwise_and', 'bitwise_not', 'bitwise_or', 'bitwise_xor', 'blend', 'box_blur', 'brightness', 'canny', 'center_crop', 'channel_dropout', 'close', 'coarse_dropout', 'color_cast', 'color_jitter', 'color_matrix', 'color_temperature', 'compare', 'contrast', 'convert', 'convert_color', 'convolve', 'crop', 'cutmix', 'demosaic', 'dilate', 'divide', 'emboss', 'equalize', 'erase', 'erode', 'exposure', 'fisheye', 'flip', 'fog', 'gamma', 'gaussian_blur', 'gaussian_noise', 'glitch', 'grid_dropout', 'gridmask', 'histogram', 'hsv_to_rgb', 'hue', 'in_range', 'invert', 'jitter', 'jpeg_distortion', 'lens_correction', 'letterbox', 'lookup', 'magnitude', 'max', 'maximum', 'mean', 'median_blur', 'min', 'minimum', 'mixup', 'multiply', 'normalize', 'open', 'pad', 'patch', 'permute_channels', 'phase', 'pixelate', 'posterize', 'prewitt', 'radial_blend', 'rain', 'rand_augment', 'random_crop', 'random_erase', 'random_flip', 'random_resized_crop', 'remap', 'resize', 'rgb_to_hsv', 'rgb_to_yuv', 'ricap', 'rotate', 'rotate90', 'salt_and_pepper', 'saturation', 'sharpen', 'sharpness', 'shot_noise', 'snow', 'snow_cover', 'sobel', 'solarize', 'spatter', 'standardize', 'std', 'subtract', 'sum', 'threshold', 'transpose', 'trivial_augment', 'vignette', 'warp_affine', 'warp_perspective', 'water', 'yuv_to_rgb']

def crop(src: Any, /, *, x: Numbers | None = None, y: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, box: Numbers | None = None, format: Literal['xywh', 'xyxy'] | None = None, outside: Literal['error', 'clip'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes a region of each image.'
def center_crop(src: Any, /, *, width: Numbers, height: Numbers, round: Literal['even', 'down'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes a region from the middle of each image.'
def flip(src: Any, /, *, horizontal: Numbers | None = None, vertical: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Mirrors each image.'
def pad(src: Any, /, *, left: Numbers | None = None, top: Numbers | None = None, right: Numbers | None = None, bottom: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Adds a border around each image.'
def resize(src: Any, /, *, width: Numbers | None = None, height: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | Uniform | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13', 'npp'] | None = None, alpha: bool | Uniform | None = None, linear_light: bool | Uniform | None = None, shorter: Numbers | None = None, longer: Numbers | None = None, scale: Numbers | None = None, edges: Literal['inside', 'replicate'] | None = None, falloff: int | Uniform | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, box: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Resamples each image to a new size.'
def letterbox(src: Any, /, *, width: Numbers, height: Numbers, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | Uniform | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13', 'npp'] | None = None, alpha: bool | Uniform | None = None, linear_light: bool | Uniform | None = None, fill: Numbers | None = None, align: Literal['center', 'top_left'] | None = None, enlarge: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Fits each image into a size, keeping its shape, and fills the rest.'
def transpose(src: Any, /, *, anti: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Swaps each image's rows and columns."
def rotate90(src: Any, /, *, turns: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Gives each image quarter turns.'
def rotate(src: Any, /, angle: Numbers, *, expand: bool | Uniform | None = None, center: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Turns each image by any angle.'
def affine(src: Any, /, *, angle: Numbers | None = None, translate_x: Numbers | None = None, translate_y: Numbers | None = None, scale: Numbers | None = None, shear_x: Numbers | None = None, shear_y: Numbers | None = None, center: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Shears, turns and scales each image about a centre, and shifts it.'
def warp_affine(src: Any, /, matrix: Numbers, *, width: Numbers | None = None, height: Numbers | None = None, inverse: bool | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Rotates, scales, shears and shifts each image by a matrix.'
def warp_perspective(src: Any, /, matrix: Numbers, *, width: Numbers | None = None, height: Numbers | None = None, inverse: bool | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Shows each image from another point of view.'
def remap(src: Any, /, map: Any = None, *, map_x: Any = None, map_y: Any = None, coordinates: Literal['pixels', 'relative', 'normalized'] | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Reads each pixel from where a map says.'
def lens_correction(src: Any, /, camera: Numbers, *, distortion: Numbers, new_camera: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Undoes a lens's distortion, by OpenCV's model."
def fisheye(src: Any, /, *, strength: Numbers | None = None, center: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes each image bulge, as through a very wide lens.'
def water(src: Any, /, *, amplitude: Numbers | None = None, wavelength: Numbers | None = None, phase: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes each image ripple.'
def jitter(src: Any, /, *, size: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Scatters each image's pixels, as frosted glass does."
def glitch(src: Any, /, *, x: Numbers | None = None, y: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Shifts each channel on its own.'
def pixelate(src: Any, /, *, size: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Turns each image into a mosaic of squares.'
def convert_color(src: Any, /, *, from_: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'] | None = None, to: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'], probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Converts between RGB, BGR and grey, with or without alpha.'
def yuv_to_rgb(src: Any, /, *, matrix: Literal['bt601', 'bt709', 'bt2020', 'smpte240m', 'fcc'] | None = None, range: Literal['limited', 'full'] | None = None, siting: Literal['left', 'center', 'top_left'] | None = None, chroma: Literal['nearest', 'linear'] | None = None, bits: int | Uniform | None = None, align: Literal['high', 'low'] | None = None, coefficients: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Converts NV12, P010, I420, YUYV, UYVY or three full channels of Y, U and V to RGB.'
def rgb_to_yuv(src: Any, /, *, matrix: Literal['bt601', 'bt709', 'bt2020', 'smpte240m', 'fcc'] | None = None, range: Literal['limited', 'full'] | None = None, siting: Literal['left', 'center', 'top_left'] | None = None, chroma: Literal['nearest', 'linear'] | None = None, bits: int | Uniform | None = None, align: Literal['high', 'low'] | None = None, coefficients: Numbers | None = None, from_: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Converts RGB to three full channels of Y, U and V (YCbCr), or to NV12, P010 or I420.'
def convert(src: Any, /, *, scale: bool | Uniform | None = None, round: Literal['even', 'away', 'zero'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Changes the sample type and the layout.'
def demosaic(src: Any, /, pattern: Literal['rggb', 'grbg', 'gbrg', 'bggr'], *, method: Literal['bilinear', 'directed'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes RGB of a Bayer mosaic.'
def brightness(src: Any, /, *, alpha: Numbers | None = None, beta: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Applies a gain and an offset.'
def normalize(src: Any, /, *, mean: Numbers | None = None, std: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Gives the floats that a model expects.'
def blend(src: Any, /, other: Any, *, alpha: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Mixes each image with a second one.'
def gamma(src: Any, /, gamma: Numbers, *, gain: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Raises each sample to a power.'
def exposure(src: Any, /, stops: Numbers, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Brightens or darkens by photographic stops.'
def invert(src: Any, /, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes a negative.'
def posterize(src: Any, /, bits: Numbers, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Keeps only the top bits of each sample.'
def solarize(src: Any, /, *, threshold: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Inverts the bright samples.'
def threshold(src: Any, /, *, threshold: Numbers | None = None, mode: Literal['binary', 'binary_inverse', 'truncate', 'to_zero', 'to_zero_inverse'] | None = None, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Treats the samples above a level and the others differently, as OpenCV does.'
def lookup(src: Any, /, table: Numbers, *, width: int | Uniform | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, levels: Numbers | None = None, outside: Literal['clamp', 'keep'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Replaces each sample by its entry in a table.'
def hue(src: Any, /, angle: Numbers, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Turns the colours round the colour wheel.'
def saturation(src: Any, /, factor: Numbers, *, method: Literal['gray', 'torchvision', 'hsv'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes the colours stronger or weaker.'
def color_matrix(src: Any, /, matrix: Numbers, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Mixes the three colour channels.'
def color_cast(src: Any, /, tint: Numbers, *, amount: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Mixes each image with one colour.'
def color_temperature(src: Any, /, shift: Numbers, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes the colours warmer or colder.'
def permute_channels(src: Any, /, order: Numbers, *, fill: float | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Reorders, repeats, drops or adds channels.'
def rgb_to_hsv(src: Any, /, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Converts to hue, saturation and value.'
def hsv_to_rgb(src: Any, /, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Converts from hue, saturation and value.'
def in_range(src: Any, /, *, low: Numbers | None = None, high: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes a mask of the pixels within bounds.'
def add(src: Any, /, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Adds an image or a constant.'
def subtract(src: Any, /, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Subtracts an image or a constant.'
def multiply(src: Any, /, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Multiplies by an image or a constant.'
def divide(src: Any, /, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Divides by an image or a constant.'
def abs_diff(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the distance from an image or a constant.'
def minimum(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the lesser of two images, or of an image and a constant.'
def maximum(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the greater of two images, or of an image and a constant.'
def magnitude(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the length of the vectors that two images make.'
def phase(src: Any, /, other: Any = None, *, value: Numbers | None = None, span: float | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the angle of the vectors that two images make.'
def compare(src: Any, /, other: Any = None, *, value: Numbers | None = None, test: Literal['less', 'less_equal', 'equal', 'not_equal', 'greater_equal', 'greater'], probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Compares with an image or a constant.'
def bitwise_and(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Keeps the bits that both have.'
def bitwise_or(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Keeps the bits that either has.'
def bitwise_xor(src: Any, /, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Keeps the bits that differ.'
def bitwise_not(src: Any, /, *, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Flips every bit.'
def contrast(src: Any, /, factor: Numbers, *, center: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Moves the levels away from their mean, or towards it.'
def autocontrast(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Stretches each channel from black to white, as torchvision does.'
def equalize(src: Any, /, *, luma: bool | Uniform | None = None, method: Literal['pillow', 'opencv'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Equalises each channel's histogram, as Pillow or OpenCV does."
def standardize(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Gives each image a mean of 0 and a deviation of 1.'
def convolve(src: Any, /, kernel: Numbers, *, width: int | Uniform | None = None, height: int | Uniform | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, divisor: Numbers | None = None, correlate: bool | Uniform | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Filters each channel with a kernel.'
def box_blur(src: Any, /, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the mean of a box around each pixel.'
def gaussian_blur(src: Any, /, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, sigma: Numbers | None = None, sigma_y: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Blurs with a Gaussian.'
def median_blur(src: Any, /, *, size: int | Uniform | None = None, width: int | Uniform | None = None, height: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the median of a window around each pixel.'
def sharpness(src: Any, /, *, factor: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Blurs or sharpens, as torchvision's `adjust_sharpness` does."
def sharpen(src: Any, /, *, amount: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Sharpens with a 3x3 kernel.'
def emboss(src: Any, /, *, strength: Numbers | None = None, size: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes a picture look raised, by adding its slope along the diagonal.'
def sobel(src: Any, /, *, size: int | Uniform | None = None, direction: Literal['x', 'y', 'magnitude'] | None = None, scale: Numbers | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Takes each channel's gradient with Sobel's kernels."
def prewitt(src: Any, /, *, direction: Literal['x', 'y', 'magnitude'] | None = None, scale: Numbers | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Takes each channel's gradient with Prewitt's kernels."
def erode(src: Any, /, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the least sample of a window around each pixel.'
def dilate(src: Any, /, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes the greatest sample of a window around each pixel.'
def open(src: Any, /, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Removes bright details that the window does not fit in.'
def close(src: Any, /, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Fills dark details that the window does not fit in.'
def bilateral_blur(src: Any, /, *, size: Numbers | None = None, sigma_space: Numbers, sigma_level: Numbers, window: Literal['disc', 'square'] | None = None, per_channel: bool | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Blurs but keeps edges, as OpenCV's `bilateralFilter` does."
def canny(src: Any, /, low: Numbers, *, high: Numbers, size: int | Uniform | None = None, norm: Literal['l1', 'l2'] | None = None, operator: Literal['sobel', 'scharr'] | None = None, match: Literal['opencv', 'npp'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Finds edges, as OpenCV's `Canny` does: one channel, white on black."
def gaussian_noise(src: Any, /, *, mean: Numbers | None = None, sigma: Numbers | None = None, kind: Literal['additive', 'signal'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Adds normal noise, drawn afresh for each sample.'
def shot_noise(src: Any, /, *, photons: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Adds the noise of counting photons, drawn afresh for each sample.'
def salt_and_pepper(src: Any, /, *, amount: Numbers | None = None, salt_share: Numbers | None = None, salt: Numbers | None = None, pepper: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Turns random pixels white or black.'
def erase(src: Any, /, boxes: Numbers, *, format: Literal['xywh', 'xyxy'] | None = None, fill: Numbers | None = None, noise: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Fills boxes with a colour or with noise.'
def random_erase(src: Any, /, *, scale: Numbers | None = None, ratio: Numbers | None = None, fill: Numbers | None = None, noise: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Erases a random box, as torchvision's `RandomErasing` does."
def coarse_dropout(src: Any, /, *, holes: Numbers | None = None, size: Numbers | None = None, fill: Numbers | None = None, noise: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Erases several small random boxes.'
def gridmask(src: Any, /, *, ratio: Numbers | None = None, offset: Numbers | None = None, fill: Numbers | None = None, period: Numbers | None = None, angle: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Erases a square in each cell of a grid, which may be turned.'
def grid_dropout(src: Any, /, *, ratio: Numbers | None = None, offset: Numbers | None = None, fill: Numbers | None = None, columns: Numbers | None = None, rows: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Divides the image into cells, and erases a box in each.'
def channel_dropout(src: Any, /, *, drop: Numbers | None = None, rate: Numbers | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Erases whole channels.'
def vignette(src: Any, /, *, strength: Numbers | None = None, center: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Darkens the image towards its corners.'
def radial_blend(src: Any, /, other: Any, *, sigma: Numbers | None = None, center: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Fades from each image at its centre to a second one around it.'
def rain(src: Any, /, *, density: Numbers | None = None, width: Numbers | None = None, opacity: Numbers | None = None, tint: Numbers | None = None, angle: Numbers | None = None, length: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Draws streaks of rain.'
def snow(src: Any, /, *, density: Numbers | None = None, size: Numbers | None = None, opacity: Numbers | None = None, tint: Numbers | None = None, angle: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Draws falling snowflakes.'
def snow_cover(src: Any, /, *, threshold: Numbers | None = None, gain: Numbers | None = None, lift_shadows: Numbers | None = None, keep_sky: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Whitens the darker parts of a scene, as if snow lay on them.'
def fog(src: Any, /, *, density: Numbers | None = None, patchiness: Numbers | None = None, size: Numbers | None = None, tint: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Veils the image in drifting fog, thickest at the top.'
def spatter(src: Any, /, *, density: Numbers | None = None, size: Numbers | None = None, opacity: Numbers | None = None, tint: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Splashes the lens with mud.'
def jpeg_distortion(src: Any, /, *, quality: Numbers | None = None, chroma: Literal['nearest', 'linear'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Gives what saving as a JPEG and loading again would, byte for byte with libjpeg-turbo.'
def random_crop(src: Any, /, *, width: Numbers, height: Numbers, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes a region of one size from anywhere in each image.'
def random_resized_crop(src: Any, /, *, width: Numbers, height: Numbers, scale: Numbers | None = None, ratio: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | Uniform | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13', 'npp'] | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Takes a region of any size and shape, and resizes it.'
def random_flip(src: Any, /, *, horizontal: Numbers | None = None, vertical: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Mirrors some of the images.'
def color_jitter(src: Any, /, *, brightness: Numbers | None = None, saturation: Numbers | None = None, hue: Numbers | None = None, contrast: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Changes brightness, saturation, hue and contrast by chance.'
def rand_augment(src: Any, /, *, bins: int | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic'] | None = None, fill: Numbers | None = None, magnitude: Numbers | None = None, count: int | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Applies operations that each image draws, as torchvision's `RandAugment`."
def trivial_augment(src: Any, /, *, bins: int | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Applies one operation of any strength, as torchvision's `TrivialAugmentWide`."
def patch(src: Any, /, other: Any, *, x: Numbers | None = None, y: Numbers | None = None, box: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Pastes a part of a second image.'
def mixup(src: Any, /, *, alpha: Numbers | None = None, partner: Numbers | None = None, weight: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Mixes each image with another of its batch.'
def cutmix(src: Any, /, *, alpha: Numbers | None = None, partner: Numbers | None = None, weight: Numbers | None = None, box: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Replaces a rectangle of each image by that of another of its batch.'
def ricap(src: Any, /, *, alpha: Numbers | None = None, x: Numbers | None = None, y: Numbers | None = None, partners: Numbers | None = None, corners: Numbers | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Makes each image of four crops from its batch.'
def sum(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Adds up each image.'
def min(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Finds each image's least sample."
def max(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Finds each image's greatest sample."
def mean(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    'Averages each image.'
def std(src: Any, /, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Gives each image's standard deviation."
def histogram(src: Any, /, *, per_channel: bool | Uniform | None = None, bins: int | Uniform | None = None, low: float | Uniform | None = None, high: float | Uniform | None = None, probability: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None, seed: int | None = None, sample: Samples = 0) -> Any:
    "Counts each image's samples in bins."

class Methods:
    def crop(self, *, x: Numbers | None = None, y: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, box: Numbers | None = None, format: Literal['xywh', 'xyxy'] | None = None, outside: Literal['error', 'clip'] | None = None, probability: Numbers | None = None) -> Self:
        'Takes a region of each image.'
    def center_crop(self, *, width: Numbers, height: Numbers, round: Literal['even', 'down'] | None = None, probability: Numbers | None = None) -> Self:
        'Takes a region from the middle of each image.'
    def flip(self, *, horizontal: Numbers | None = None, vertical: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Mirrors each image.'
    def pad(self, *, left: Numbers | None = None, top: Numbers | None = None, right: Numbers | None = None, bottom: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Adds a border around each image.'
    def resize(self, *, width: Numbers | None = None, height: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | Uniform | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13', 'npp'] | None = None, alpha: bool | Uniform | None = None, linear_light: bool | Uniform | None = None, shorter: Numbers | None = None, longer: Numbers | None = None, scale: Numbers | None = None, edges: Literal['inside', 'replicate'] | None = None, falloff: int | Uniform | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, box: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Resamples each image to a new size.'
    def letterbox(self, *, width: Numbers, height: Numbers, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | Uniform | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13', 'npp'] | None = None, alpha: bool | Uniform | None = None, linear_light: bool | Uniform | None = None, fill: Numbers | None = None, align: Literal['center', 'top_left'] | None = None, enlarge: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Fits each image into a size, keeping its shape, and fills the rest.'
    def transpose(self, *, anti: Numbers | None = None, probability: Numbers | None = None) -> Self:
        "Swaps each image's rows and columns."
    def rotate90(self, *, turns: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Gives each image quarter turns.'
    def rotate(self, angle: Numbers, *, expand: bool | Uniform | None = None, center: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Turns each image by any angle.'
    def affine(self, *, angle: Numbers | None = None, translate_x: Numbers | None = None, translate_y: Numbers | None = None, scale: Numbers | None = None, shear_x: Numbers | None = None, shear_y: Numbers | None = None, center: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Shears, turns and scales each image about a centre, and shifts it.'
    def warp_affine(self, matrix: Numbers, *, width: Numbers | None = None, height: Numbers | None = None, inverse: bool | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Rotates, scales, shears and shifts each image by a matrix.'
    def warp_perspective(self, matrix: Numbers, *, width: Numbers | None = None, height: Numbers | None = None, inverse: bool | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Shows each image from another point of view.'
    def remap(self, map: Any = None, *, map_x: Any = None, map_y: Any = None, coordinates: Literal['pixels', 'relative', 'normalized'] | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Reads each pixel from where a map says.'
    def lens_correction(self, camera: Numbers, *, distortion: Numbers, new_camera: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, cubic: Literal['catmull_rom', 'lagrange', 'b_spline', 'b05c03'] | None = None, clip: Numbers | None = None, clamp: Numbers | None = None, probability: Numbers | None = None) -> Self:
        "Undoes a lens's distortion, by OpenCV's model."
    def fisheye(self, *, strength: Numbers | None = None, center: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Makes each image bulge, as through a very wide lens.'
    def water(self, *, amplitude: Numbers | None = None, wavelength: Numbers | None = None, phase: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Makes each image ripple.'
    def jitter(self, *, size: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        "Scatters each image's pixels, as frosted glass does."
    def glitch(self, *, x: Numbers | None = None, y: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Shifts each channel on its own.'
    def pixelate(self, *, size: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Turns each image into a mosaic of squares.'
    def convert_color(self, *, from_: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'] | None = None, to: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'], probability: Numbers | None = None) -> Self:
        'Converts between RGB, BGR and grey, with or without alpha.'
    def yuv_to_rgb(self, *, matrix: Literal['bt601', 'bt709', 'bt2020', 'smpte240m', 'fcc'] | None = None, range: Literal['limited', 'full'] | None = None, siting: Literal['left', 'center', 'top_left'] | None = None, chroma: Literal['nearest', 'linear'] | None = None, bits: int | Uniform | None = None, align: Literal['high', 'low'] | None = None, coefficients: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Converts NV12, P010, I420, YUYV, UYVY or three full channels of Y, U and V to RGB.'
    def rgb_to_yuv(self, *, matrix: Literal['bt601', 'bt709', 'bt2020', 'smpte240m', 'fcc'] | None = None, range: Literal['limited', 'full'] | None = None, siting: Literal['left', 'center', 'top_left'] | None = None, chroma: Literal['nearest', 'linear'] | None = None, bits: int | Uniform | None = None, align: Literal['high', 'low'] | None = None, coefficients: Numbers | None = None, from_: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'] | None = None, dtype: Any = None, out_layout: Literal['hwc', 'chw', 'nv12', 'i420'] | None = None, probability: Numbers | None = None) -> Self:
        'Converts RGB to three full channels of Y, U and V (YCbCr), or to NV12, P010 or I420.'
    def convert(self, *, dtype: Any = None, scale: bool | Uniform | None = None, out_layout: Literal['hwc', 'chw'] | None = None, round: Literal['even', 'away', 'zero'] | None = None, probability: Numbers | None = None) -> Self:
        'Changes the sample type and the layout.'
    def demosaic(self, pattern: Literal['rggb', 'grbg', 'gbrg', 'bggr'], *, method: Literal['bilinear', 'directed'] | None = None, probability: Numbers | None = None) -> Self:
        'Makes RGB of a Bayer mosaic.'
    def brightness(self, *, alpha: Numbers | None = None, beta: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Applies a gain and an offset.'
    def normalize(self, *, mean: Numbers | None = None, std: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Gives the floats that a model expects.'
    def blend(self, other: Any, *, alpha: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Mixes each image with a second one.'
    def gamma(self, gamma: Numbers, *, gain: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Raises each sample to a power.'
    def exposure(self, stops: Numbers, *, probability: Numbers | None = None) -> Self:
        'Brightens or darkens by photographic stops.'
    def invert(self, *, probability: Numbers | None = None) -> Self:
        'Makes a negative.'
    def posterize(self, bits: Numbers, *, probability: Numbers | None = None) -> Self:
        'Keeps only the top bits of each sample.'
    def solarize(self, *, threshold: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Inverts the bright samples.'
    def threshold(self, *, threshold: Numbers | None = None, mode: Literal['binary', 'binary_inverse', 'truncate', 'to_zero', 'to_zero_inverse'] | None = None, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Treats the samples above a level and the others differently, as OpenCV does.'
    def lookup(self, table: Numbers, *, width: int | Uniform | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, levels: Numbers | None = None, outside: Literal['clamp', 'keep'] | None = None, probability: Numbers | None = None) -> Self:
        'Replaces each sample by its entry in a table.'
    def hue(self, angle: Numbers, *, probability: Numbers | None = None) -> Self:
        'Turns the colours round the colour wheel.'
    def saturation(self, factor: Numbers, *, method: Literal['gray', 'torchvision', 'hsv'] | None = None, probability: Numbers | None = None) -> Self:
        'Makes the colours stronger or weaker.'
    def color_matrix(self, matrix: Numbers, *, probability: Numbers | None = None) -> Self:
        'Mixes the three colour channels.'
    def color_cast(self, tint: Numbers, *, amount: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Mixes each image with one colour.'
    def color_temperature(self, shift: Numbers, *, probability: Numbers | None = None) -> Self:
        'Makes the colours warmer or colder.'
    def permute_channels(self, order: Numbers, *, fill: float | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Reorders, repeats, drops or adds channels.'
    def rgb_to_hsv(self, *, probability: Numbers | None = None) -> Self:
        'Converts to hue, saturation and value.'
    def hsv_to_rgb(self, *, probability: Numbers | None = None) -> Self:
        'Converts from hue, saturation and value.'
    def in_range(self, *, low: Numbers | None = None, high: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Makes a mask of the pixels within bounds.'
    def add(self, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Adds an image or a constant.'
    def subtract(self, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Subtracts an image or a constant.'
    def multiply(self, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Multiplies by an image or a constant.'
    def divide(self, other: Any = None, *, value: Numbers | None = None, scale: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Divides by an image or a constant.'
    def abs_diff(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Takes the distance from an image or a constant.'
    def minimum(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Takes the lesser of two images, or of an image and a constant.'
    def maximum(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Takes the greater of two images, or of an image and a constant.'
    def magnitude(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Takes the length of the vectors that two images make.'
    def phase(self, other: Any = None, *, value: Numbers | None = None, span: float | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Takes the angle of the vectors that two images make.'
    def compare(self, other: Any = None, *, value: Numbers | None = None, test: Literal['less', 'less_equal', 'equal', 'not_equal', 'greater_equal', 'greater'], probability: Numbers | None = None) -> Self:
        'Compares with an image or a constant.'
    def bitwise_and(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Keeps the bits that both have.'
    def bitwise_or(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Keeps the bits that either has.'
    def bitwise_xor(self, other: Any = None, *, value: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Keeps the bits that differ.'
    def bitwise_not(self, *, probability: Numbers | None = None) -> Self:
        'Flips every bit.'
    def contrast(self, factor: Numbers, *, center: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Moves the levels away from their mean, or towards it.'
    def autocontrast(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Stretches each channel from black to white, as torchvision does.'
    def equalize(self, *, luma: bool | Uniform | None = None, method: Literal['pillow', 'opencv'] | None = None, probability: Numbers | None = None) -> Self:
        "Equalises each channel's histogram, as Pillow or OpenCV does."
    def standardize(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Gives each image a mean of 0 and a deviation of 1.'
    def convolve(self, kernel: Numbers, *, width: int | Uniform | None = None, height: int | Uniform | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, divisor: Numbers | None = None, correlate: bool | Uniform | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Filters each channel with a kernel.'
    def box_blur(self, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Takes the mean of a box around each pixel.'
    def gaussian_blur(self, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, sigma: Numbers | None = None, sigma_y: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Blurs with a Gaussian.'
    def median_blur(self, *, size: int | Uniform | None = None, width: int | Uniform | None = None, height: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Takes the median of a window around each pixel.'
    def sharpness(self, *, factor: Numbers | None = None, probability: Numbers | None = None) -> Self:
        "Blurs or sharpens, as torchvision's `adjust_sharpness` does."
    def sharpen(self, *, amount: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Sharpens with a 3x3 kernel.'
    def emboss(self, *, strength: Numbers | None = None, size: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Makes a picture look raised, by adding its slope along the diagonal.'
    def sobel(self, *, size: int | Uniform | None = None, direction: Literal['x', 'y', 'magnitude'] | None = None, scale: Numbers | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Takes each channel's gradient with Sobel's kernels."
    def prewitt(self, *, direction: Literal['x', 'y', 'magnitude'] | None = None, scale: Numbers | None = None, result_dtype: Literal['u8', 'i8', 'u16', 'i16', 'f16', 'bf16', 'f32'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Takes each channel's gradient with Prewitt's kernels."
    def erode(self, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Takes the least sample of a window around each pixel.'
    def dilate(self, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Takes the greatest sample of a window around each pixel.'
    def open(self, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Removes bright details that the window does not fit in.'
    def close(self, *, size: Numbers | None = None, kernel: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, anchor_x: int | Uniform | None = None, anchor_y: int | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Fills dark details that the window does not fit in.'
    def bilateral_blur(self, *, size: Numbers | None = None, sigma_space: Numbers, sigma_level: Numbers, window: Literal['disc', 'square'] | None = None, per_channel: bool | Uniform | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Blurs but keeps edges, as OpenCV's `bilateralFilter` does."
    def canny(self, low: Numbers, *, high: Numbers, size: int | Uniform | None = None, norm: Literal['l1', 'l2'] | None = None, operator: Literal['sobel', 'scharr'] | None = None, match: Literal['opencv', 'npp'] | None = None, probability: Numbers | None = None) -> Self:
        "Finds edges, as OpenCV's `Canny` does: one channel, white on black."
    def gaussian_noise(self, *, mean: Numbers | None = None, sigma: Numbers | None = None, kind: Literal['additive', 'signal'] | None = None, probability: Numbers | None = None) -> Self:
        'Adds normal noise, drawn afresh for each sample.'
    def shot_noise(self, *, photons: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Adds the noise of counting photons, drawn afresh for each sample.'
    def salt_and_pepper(self, *, amount: Numbers | None = None, salt_share: Numbers | None = None, salt: Numbers | None = None, pepper: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Turns random pixels white or black.'
    def erase(self, boxes: Numbers, *, format: Literal['xywh', 'xyxy'] | None = None, fill: Numbers | None = None, noise: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Fills boxes with a colour or with noise.'
    def random_erase(self, *, scale: Numbers | None = None, ratio: Numbers | None = None, fill: Numbers | None = None, noise: Numbers | None = None, probability: Numbers | None = None) -> Self:
        "Erases a random box, as torchvision's `RandomErasing` does."
    def coarse_dropout(self, *, holes: Numbers | None = None, size: Numbers | None = None, fill: Numbers | None = None, noise: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Erases several small random boxes.'
    def gridmask(self, *, ratio: Numbers | None = None, offset: Numbers | None = None, fill: Numbers | None = None, period: Numbers | None = None, angle: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Erases a square in each cell of a grid, which may be turned.'
    def grid_dropout(self, *, ratio: Numbers | None = None, offset: Numbers | None = None, fill: Numbers | None = None, columns: Numbers | None = None, rows: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Divides the image into cells, and erases a box in each.'
    def channel_dropout(self, *, drop: Numbers | None = None, rate: Numbers | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Erases whole channels.'
    def vignette(self, *, strength: Numbers | None = None, center: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Darkens the image towards its corners.'
    def radial_blend(self, other: Any, *, sigma: Numbers | None = None, center: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Fades from each image at its centre to a second one around it.'
    def rain(self, *, density: Numbers | None = None, width: Numbers | None = None, opacity: Numbers | None = None, tint: Numbers | None = None, angle: Numbers | None = None, length: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Draws streaks of rain.'
    def snow(self, *, density: Numbers | None = None, size: Numbers | None = None, opacity: Numbers | None = None, tint: Numbers | None = None, angle: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Draws falling snowflakes.'
    def snow_cover(self, *, threshold: Numbers | None = None, gain: Numbers | None = None, lift_shadows: Numbers | None = None, keep_sky: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Whitens the darker parts of a scene, as if snow lay on them.'
    def fog(self, *, density: Numbers | None = None, patchiness: Numbers | None = None, size: Numbers | None = None, tint: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Veils the image in drifting fog, thickest at the top.'
    def spatter(self, *, density: Numbers | None = None, size: Numbers | None = None, opacity: Numbers | None = None, tint: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Splashes the lens with mud.'
    def jpeg_distortion(self, *, quality: Numbers | None = None, chroma: Literal['nearest', 'linear'] | None = None, probability: Numbers | None = None) -> Self:
        'Gives what saving as a JPEG and loading again would, byte for byte with libjpeg-turbo.'
    def random_crop(self, *, width: Numbers, height: Numbers, probability: Numbers | None = None) -> Self:
        'Takes a region of one size from anywhere in each image.'
    def random_resized_crop(self, *, width: Numbers, height: Numbers, scale: Numbers | None = None, ratio: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | Uniform | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13', 'npp'] | None = None, probability: Numbers | None = None) -> Self:
        'Takes a region of any size and shape, and resizes it.'
    def random_flip(self, *, horizontal: Numbers | None = None, vertical: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Mirrors some of the images.'
    def color_jitter(self, *, brightness: Numbers | None = None, saturation: Numbers | None = None, hue: Numbers | None = None, contrast: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Changes brightness, saturation, hue and contrast by chance.'
    def rand_augment(self, *, bins: int | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic'] | None = None, fill: Numbers | None = None, magnitude: Numbers | None = None, count: int | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Applies operations that each image draws, as torchvision's `RandAugment`."
    def trivial_augment(self, *, bins: int | Uniform | None = None, filter: Literal['nearest', 'linear', 'cubic'] | None = None, fill: Numbers | None = None, probability: Numbers | None = None) -> Self:
        "Applies one operation of any strength, as torchvision's `TrivialAugmentWide`."
    def patch(self, other: Any, *, x: Numbers | None = None, y: Numbers | None = None, box: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Pastes a part of a second image.'
    def mixup(self, *, alpha: Numbers | None = None, partner: Numbers | None = None, weight: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Mixes each image with another of its batch.'
    def cutmix(self, *, alpha: Numbers | None = None, partner: Numbers | None = None, weight: Numbers | None = None, box: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Replaces a rectangle of each image by that of another of its batch.'
    def ricap(self, *, alpha: Numbers | None = None, x: Numbers | None = None, y: Numbers | None = None, partners: Numbers | None = None, corners: Numbers | None = None, probability: Numbers | None = None) -> Self:
        'Makes each image of four crops from its batch.'
    def sum(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Adds up each image.'
    def min(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Finds each image's least sample."
    def max(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Finds each image's greatest sample."
    def mean(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        'Averages each image.'
    def std(self, *, per_channel: bool | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Gives each image's standard deviation."
    def histogram(self, *, per_channel: bool | Uniform | None = None, bins: int | Uniform | None = None, low: float | Uniform | None = None, high: float | Uniform | None = None, probability: Numbers | None = None) -> Self:
        "Counts each image's samples in bins."
