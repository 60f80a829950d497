"""Runs a pipeline over a folder of pictures with Ray Data, on one machine or on a cluster.

    python examples/ray_data.py photos out --pipeline "resize width=224 height=224"

`out` gets Parquet files with a row for each picture: its path, its sample number and its result.
On a cluster every node needs pixfuse, and must see both folders under the same paths.
"""

import argparse
import os
from typing import Any

import numpy as np
import ray

import pixfuse


def process(batch: dict[str, Any], pipeline: pixfuse.Pipeline, seed: int) -> dict[str, Any]:
    """Ray pickles the pipeline for its workers.

    What a picture draws depends on the seed and on its sample number alone, so the results are
    those of one process however Ray cuts and places the batches.
    """
    pixfuse.set_threads(1)  # Ray runs a task on each core
    pictures = [pixfuse.read(path, channels=3, dtype="u8") for path in batch["path"]]
    return batch | {"image": np.asarray(pipeline(pictures, seed=seed, sample=batch["sample"]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=os.path.abspath)
    parser.add_argument("out", type=os.path.abspath)
    parser.add_argument("--pipeline", type=pixfuse.Pipeline, default=pixfuse.presets.clip())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--batch-size", type=int, default=32)
    options = parser.parse_args()

    ray.init()  # joins the cluster at RAY_ADDRESS, or starts a local one
    paths = pixfuse.find_pictures(options.folder)
    files = ray.data.from_items([{"path": path, "sample": i} for i, path in enumerate(paths)])
    settings = {"pipeline": options.pipeline, "seed": options.seed}
    results = files.map_batches(process, batch_size=options.batch_size, fn_kwargs=settings)
    results.write_parquet(options.out)


if __name__ == "__main__":
    main()
