"""Writes a few valid inputs for each fuzzer to start from. Usage: seeds.py FOLDER"""

import struct
import sys
from pathlib import Path


def bmp(bits, compression, extra, pixels, info_size=40):
    info = struct.pack("<IiiHHI", info_size, 4, 2, 1, bits, compression).ljust(info_size, b"\0")
    return struct.pack("<2s8xI", b"BM", 14 + info_size + len(extra)) + info + extra + pixels


def npy(descr, fortran, shape):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(range(200))


SEEDS = {
    "files": [
        b"P1 2 2 0110",
        b"P2 # note\r\n2 1 999 0 999",
        b"P3 1 1 255 1 2 3",
        b"P4 9 1 \xff\x80",
        b"P5 1 1 65535\r\n\1\2",
        b"P6 1 1 255 abc",
        bmp(4, 0, bytes(range(64)), bytes(8)),
        bmp(8, 1, bytes(range(16)), bytes([0, 3, 1, 2, 3, 0, 0, 2, 0, 1, 1, 2, 0, 1])),
        bmp(4, 2, bytes(64), bytes([4, 0x12, 0, 0, 0, 3, 0x12, 0x30, 0, 1])),
        bmp(16, 3, bytes(range(12)), bytes(16)),
        bmp(24, 0, b"", bytes(24), 124),
        npy("|u1", False, (2, 3, 3)),
        npy(">f8", True, (2, 2, 2, 3)),
        npy("<u2", False, (3, 5, 6)),
        npy("|b1", True, (4, 5)),
    ],
    "exif": [b"Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0"],
    "text": [
        b"resize width=224 height=224 filter=cubic antialias=false match=pillow",
        b"crop box=each:1,2,3,4/5,6,7,8 brightness alpha=uniform:0.5,1e1 probability=0.5",
        b"normalize mean=0.4,0.5,0.6 std=.2 blend other=b.png convolve kernel=1,2,1,2,4,2,1,2,1",
    ],
}

for name, seeds in SEEDS.items():
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True, exist_ok=True)
    for i, seed in enumerate(seeds):
        (folder / f"seed-{i}").write_bytes(seed)
