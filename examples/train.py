"""Trains a small classifier on a folder that has a subfolder for each class.

    python examples/train.py photos --epochs 10 --checkpoint model.pt

Run it again with the same checkpoint, and it goes on where it stopped.
"""

import argparse
import os
from typing import Any

import torch

import pixfuse

MIX = pixfuse.Pipeline("mixup alpha=0.2")


def make_model(classes: int) -> Any:
    nn, layers = torch.nn, []
    for inputs, outputs in [(3, 16), (16, 32), (32, 64)]:
        layers += [nn.Conv2d(inputs, outputs, 3, 2, 1), nn.GroupNorm(4, outputs), nn.ReLU()]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, classes))


def mixed(images: Any, labels: Any, classes: int, seed: int) -> tuple[Any, Any]:
    """The same seed tells how the pictures were mixed, so that the labels can follow."""
    weight, partner = (
        torch.as_tensor(MIX.drawn(images, "mixup", key, layout="chw", seed=seed)).to(images.device)
        for key in ("weight", "partner")
    )
    one_hot = torch.nn.functional.one_hot(labels, classes).float()
    targets = one_hot[partner.long()].lerp(one_hot, weight.float()[:, None])
    return MIX(images, layout="chw", seed=seed), targets


def train_epoch(model: Any, optimizer: Any, loader: pixfuse.Loader) -> None:
    for step, (images, labels) in enumerate(loader, loader.epoch * len(loader)):
        images, targets = mixed(images, labels, len(loader.classes), seed=step)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(images), targets).backward()
        optimizer.step()


def accuracy(model: Any, loader: pixfuse.Loader) -> float:
    with torch.no_grad():
        right = sum(int((model(images).argmax(1) == labels).sum()) for images, labels in loader)
    return right / len(loader.files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--size", type=int, default=224)
    parser.add_argument("--checkpoint", default="model.pt")
    options = parser.parse_args()

    device = "cuda" if torch.cuda.is_available() else "cpu"
    presets, folder, size = pixfuse.presets, options.folder, options.size
    training = pixfuse.Loader(folder, presets.imagenet_train(size), 32, shuffle=True, device=device)
    plain = pixfuse.Loader(folder, presets.imagenet_eval(size), 32, device=device)

    torch.manual_seed(0)
    model = make_model(len(training.classes)).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
    parts = {"model": model, "optimizer": optimizer, "loader": training}
    if os.path.exists(options.checkpoint):
        for name, state in torch.load(options.checkpoint).items():
            parts[name].load_state_dict(state)

    while training.epoch < options.epochs:
        train_epoch(model, optimizer, training)
        torch.save({name: part.state_dict() for name, part in parts.items()}, options.checkpoint)
        print(f"epoch {training.epoch}: {accuracy(model, plain):.0%} of the pictures are right")


if __name__ == "__main__":
    main()
