"""Our library beside NVIDIA's, on the seeded calls of npp_cases.

python npp_compare.py [PATTERN]                  both libraries, on the GPU
python npp_compare.py [PATTERN] --record FILE    also keep NPP's answers
python npp_compare.py [PATTERN] --replay FILE    ours against those, with or without a GPU
"""

import argparse
import lzma
import pickle
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from npp_calls import Buffer, Memory, Outcome, buffers_of, declared, has_gpu, nvidias, ours
from npp_cases import case_of, maker_of

TRIALS = 8


def before(case):
    """The arrays of a call as it finds them; None for those that are not compared."""
    return [
        (buffer.array if buffer.compared else None) if isinstance(buffer, Buffer) else buffer
        for buffer in buffers_of(case.arguments)
    ]


def difference(case, mine, theirs):
    """What is wrong, or None."""
    if mine.status != theirs.status:
        reason = ours().pxf_last_error().decode() if mine.status < 0 else ""
        return f"status {mine.status}, not {theirs.status} {reason}"
    for number, buffer in enumerate(buffers_of(case.arguments)):
        a, b = mine.arrays[number], theirs.arrays[number]
        is_buffer = isinstance(buffer, Buffer)
        if (is_buffer and not buffer.compared) or a.tobytes() == b.tobytes():
            continue
        inside = buffer.inside if is_buffer else np.asarray
        with np.errstate(invalid="ignore"):
            same = (a == b) | ((a != a) & (b != b))
            if np.count_nonzero(~same) > np.count_nonzero(~inside(same)):
                return f"buffer {number} differs outside its region"
            a, b, same = inside(a).astype(float), inside(b).astype(float), inside(same)
            wrong = ~(same | (abs(a - b) <= case.tolerance + case.relative * abs(b)))
        if wrong.mean() > case.outliers:
            at = tuple(np.argwhere(wrong)[0].tolist())
            count = f"{wrong.sum()} of {a.shape}, by up to {abs(a - b)[wrong].max():g}"
            return f"buffer {number}: {count}; at {at}, {a[at]:.9g} is not {b[at]:.9g}"
    return None


class Recording:
    """NPP's answers, as the bits that each call changed, under a checksum of its arguments."""

    def __init__(self, path=None):
        self.answers = pickle.loads(lzma.decompress(Path(path).read_bytes())) if path else {}

    def save(self, path):
        Path(path).write_bytes(lzma.compress(pickle.dumps(self.answers), preset=0))

    @staticmethod
    def _key(function, case):
        numbers = [np.float64(a) for a in case.arguments if np.isscalar(a) or type(a) is tuple]
        arrays = [array for array in before(case) if array is not None]
        return function.name, zlib.crc32(b"".join(part.tobytes() for part in numbers + arrays))

    def add(self, function, case, outcome):
        changes = [
            None if old is None else (new.view(np.uint8) ^ old.view(np.uint8)).tobytes()
            for old, new in zip(before(case), outcome.arrays, strict=True)
        ]
        self.answers[self._key(function, case)] = outcome.status, changes

    def find(self, function, case):
        if not (found := self.answers.get(self._key(function, case))):
            return None
        arrays = [None if old is None else old.copy() for old in before(case)]
        for array, change in zip(arrays, found[1], strict=True):
            if array is not None:
                array.reshape(-1).view(np.uint8)[:] ^= np.frombuffer(change, np.uint8)
        return Outcome(found[0], arrays)


def _parse():
    parser = argparse.ArgumentParser(usage=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="a regular expression for the functions' names")
    add("--record", metavar="FILE")
    add("--replay", metavar="FILE")
    add("--trials", type=int, default=TRIALS, help="calls of each function")
    add("--on", choices=("gpu", "cpu", "both"), help="where ours runs; by default all that exist")
    return parser.parse_args()


def main():
    options = _parse()
    if not options.replay and not (has_gpu() and nvidias()):
        sys.exit("This needs a GPU and NPP, or --replay")
    places = {"cpu": Memory(False)} | ({"gpu": Memory(True)} if has_gpu() else {})
    tried = {name: m for name, m in places.items() if options.on in (name, "both", None)}
    recording, counts = Recording(options.replay), Counter()
    functions = [f for f in declared().values() if re.search(options.pattern, f.name)]
    for function in filter(maker_of, functions):
        counts["functions"] += 1
        for trial in range(options.trials):
            case = case_of(function, trial)
            if options.replay:
                theirs = recording.find(function, case)
            else:
                theirs = places["gpu"].call(nvidias(), function, case.arguments)
            if options.record:
                recording.add(function, case, theirs)
            for place, memory in tried.items() if theirs else ():
                mine = memory.call(ours(), function, case.arguments, with_context=trial % 2)
                fault = difference(case, mine, theirs)
                verdict = "agree" if not fault else "meet a defect" if case.defect else "differ"
                counts[f"{verdict} on the {place}"] += 1
                if verdict == "differ":
                    print(f"{function.name}, trial {trial}, {place}: {fault}", flush=True)
    if options.record:
        recording.save(options.record)
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return any("differ" in what for what in counts)


if __name__ == "__main__":
    sys.exit(main())
