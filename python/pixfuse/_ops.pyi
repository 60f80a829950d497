# Generated: python -m pixfuse._stub > python/pixfuse/_ops.pyi
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike
from typing_extensions import Self

from ._arrays import Each

Numbers: TypeAlias = ArrayLike | Each

__all__ = ['blend', 'box_blur', 'brightness', 'center_crop', 'convert', 'convert_color', 'convolve', 'crop', 'equalize', 'flip', 'gaussian_blur', 'letterbox', 'median_blur', 'normalize', 'pad', 'resize', 'warp_affine', 'yuv_to_rgb']

def crop(src: Any, /, *, x: Numbers | None = None, y: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, box: Numbers | None = None, format: Literal['xywh', 'xyxy'] | None = None, outside: Literal['error', 'clip'] | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Takes a region of each image.'
def center_crop(src: Any, /, *, width: Numbers, height: Numbers, round: Literal['even', 'down'] | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Takes a region from the middle of each image.'
def flip(src: Any, /, *, horizontal: Numbers | None = None, vertical: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Mirrors each image.'
def pad(src: Any, /, *, left: Numbers | None = None, top: Numbers | None = None, right: Numbers | None = None, bottom: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Adds a border around each image.'
def resize(src: Any, /, *, width: Numbers | None = None, height: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13'] | None = None, alpha: bool | None = None, shorter: Numbers | None = None, longer: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Resamples each image to a new size.'
def letterbox(src: Any, /, *, width: Numbers, height: Numbers, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13'] | None = None, alpha: bool | None = None, fill: Numbers | None = None, align: Literal['center', 'top_left'] | None = None, enlarge: bool | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Fits each image into a size, keeping its shape, and fills the rest.'
def warp_affine(src: Any, /, matrix: Numbers, *, width: Numbers | None = None, height: Numbers | None = None, inverse: bool | None = None, filter: Literal['nearest', 'linear', 'cubic'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Rotates, scales, shears and shifts each image.'
def convert_color(src: Any, /, *, from_: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'] | None = None, to: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'], layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Converts between RGB, BGR and grey, with or without alpha.'
def yuv_to_rgb(src: Any, /, *, matrix: Literal['bt601', 'bt709', 'bt2020'] | None = None, range: Literal['limited', 'full'] | None = None, siting: Literal['left', 'center', 'top_left'] | None = None, chroma: Literal['nearest', 'linear'] | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Converts NV12, I420 or three full channels of Y, U and V to RGB.'
def convert(src: Any, /, *, scale: bool | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Changes the sample type and the layout.'
def brightness(src: Any, /, *, alpha: Numbers | None = None, beta: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Applies a gain and an offset.'
def normalize(src: Any, /, *, mean: Numbers | None = None, std: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Gives the floats that a model expects.'
def blend(src: Any, /, other: Any, *, alpha: Numbers | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Mixes each image with a second one.'
def equalize(src: Any, /, *, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    "Equalises each channel's histogram, as Pillow and torchvision do."
def convolve(src: Any, /, kernel: Numbers, *, width: int | None = None, height: int | None = None, anchor_x: int | None = None, anchor_y: int | None = None, divisor: Numbers | None = None, correlate: bool | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Filters each channel with a kernel.'
def box_blur(src: Any, /, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Takes the mean of a box around each pixel.'
def gaussian_blur(src: Any, /, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, sigma: Numbers | None = None, sigma_y: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Blurs with a Gaussian.'
def median_blur(src: Any, /, *, size: int | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None, layout: str = 'hwc', out_layout: str | None = None, dtype: object = None, color: str | None = None, out: Any = None, strict: bool = False, device: str = 'auto', stream: object = None) -> Any:
    'Takes the median of a window around each pixel.'

class Methods:
    def crop(self, *, x: Numbers | None = None, y: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, box: Numbers | None = None, format: Literal['xywh', 'xyxy'] | None = None, outside: Literal['error', 'clip'] | None = None) -> Self:
        'Takes a region of each image.'
    def center_crop(self, *, width: Numbers, height: Numbers, round: Literal['even', 'down'] | None = None) -> Self:
        'Takes a region from the middle of each image.'
    def flip(self, *, horizontal: Numbers | None = None, vertical: Numbers | None = None) -> Self:
        'Mirrors each image.'
    def pad(self, *, left: Numbers | None = None, top: Numbers | None = None, right: Numbers | None = None, bottom: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None) -> Self:
        'Adds a border around each image.'
    def resize(self, *, width: Numbers | None = None, height: Numbers | None = None, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13'] | None = None, alpha: bool | None = None, shorter: Numbers | None = None, longer: Numbers | None = None) -> Self:
        'Resamples each image to a new size.'
    def letterbox(self, *, width: Numbers, height: Numbers, filter: Literal['nearest', 'linear', 'cubic', 'lanczos', 'area', 'gaussian'] | None = None, antialias: bool | None = None, coordinates: Literal['half_pixel', 'asymmetric', 'align_corners'] | None = None, match: Literal['none', 'pillow', 'opencv', 'torch', 'pillow13'] | None = None, alpha: bool | None = None, fill: Numbers | None = None, align: Literal['center', 'top_left'] | None = None, enlarge: bool | None = None) -> Self:
        'Fits each image into a size, keeping its shape, and fills the rest.'
    def warp_affine(self, matrix: Numbers, *, width: Numbers | None = None, height: Numbers | None = None, inverse: bool | None = None, filter: Literal['nearest', 'linear', 'cubic'] | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None) -> Self:
        'Rotates, scales, shears and shifts each image.'
    def convert_color(self, *, from_: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra'] | None = None, to: Literal['any', 'gray', 'gray_alpha', 'rgb', 'bgr', 'rgba', 'bgra']) -> Self:
        'Converts between RGB, BGR and grey, with or without alpha.'
    def yuv_to_rgb(self, *, matrix: Literal['bt601', 'bt709', 'bt2020'] | None = None, range: Literal['limited', 'full'] | None = None, siting: Literal['left', 'center', 'top_left'] | None = None, chroma: Literal['nearest', 'linear'] | None = None) -> Self:
        'Converts NV12, I420 or three full channels of Y, U and V to RGB.'
    def convert(self, *, dtype: Any = None, scale: bool | None = None, out_layout: Literal['hwc', 'chw'] | None = None) -> Self:
        'Changes the sample type and the layout.'
    def brightness(self, *, alpha: Numbers | None = None, beta: Numbers | None = None) -> Self:
        'Applies a gain and an offset.'
    def normalize(self, *, mean: Numbers | None = None, std: Numbers | None = None) -> Self:
        'Gives the floats that a model expects.'
    def blend(self, other: Any, *, alpha: Numbers | None = None) -> Self:
        'Mixes each image with a second one.'
    def equalize(self) -> Self:
        "Equalises each channel's histogram, as Pillow and torchvision do."
    def convolve(self, kernel: Numbers, *, width: int | None = None, height: int | None = None, anchor_x: int | None = None, anchor_y: int | None = None, divisor: Numbers | None = None, correlate: bool | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None) -> Self:
        'Filters each channel with a kernel.'
    def box_blur(self, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None) -> Self:
        'Takes the mean of a box around each pixel.'
    def gaussian_blur(self, *, size: Numbers | None = None, width: Numbers | None = None, height: Numbers | None = None, sigma: Numbers | None = None, sigma_y: Numbers | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None) -> Self:
        'Blurs with a Gaussian.'
    def median_blur(self, *, size: int | None = None, border: Literal['constant', 'replicate', 'reflect', 'reflect_101', 'wrap'] | None = None, fill: Numbers | None = None, neighbors: bool | None = None) -> Self:
        'Takes the median of a window around each pixel.'
