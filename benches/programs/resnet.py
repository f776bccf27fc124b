"""Trains ResNet-18 on synthetic images, taking turns as rounds.hpp describes."""

import itertools
import sys
import time

import torch  # type: ignore[import-not-found, unused-ignore]
import torchvision  # type: ignore[import-not-found, import-untyped, unused-ignore]

BATCH, SIDE, CLASSES = 32, 224, 1000
STEPS_PER_ROUND = 5

torch.manual_seed(1)
# So that the losses of two runs can be compared bit for bit.
torch.backends.cudnn.deterministic = True
with torch.device("cuda"):
    model = torchvision.models.resnet18(num_classes=CLASSES)
    images, labels = torch.randn(BATCH, 3, SIDE, SIDE), torch.randint(CLASSES, (BATCH,))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)

for _ in itertools.chain(["warm-up"], sys.stdin):
    start = time.perf_counter()
    for _step in range(STEPS_PER_ROUND):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    if not loss.isfinite():
        sys.exit("the training diverged")
    print(seconds, loss.item().hex(), flush=True)
