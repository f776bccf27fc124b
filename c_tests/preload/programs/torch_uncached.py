"""Trains a small network in PyTorch. Run it with PYTORCH_NO_CUDA_MEMORY_CACHING=1."""

import sys

try:
    import torch
except ImportError as error:
    print(error)
    sys.exit(77)

if not torch.cuda.is_available():
    print("no GPU")
    sys.exit(77)

torch.manual_seed(1)
torch.backends.cudnn.deterministic = True
model = torch.nn.Sequential(
    torch.nn.Conv2d(3, 16, 3), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.Linear(16 * 30 * 30, 10)
).cuda()
images, labels = torch.randn(64, 3, 32, 32).pin_memory(), torch.randint(10, (64,)).cuda()

losses = []
for _ in range(20):
    loss = torch.nn.functional.cross_entropy(model(images.cuda(non_blocking=True)), labels)
    gradients = torch.autograd.grad(loss, list(model.parameters()))
    # By hand, since torch.optim takes seconds to import its compiler.
    with torch.no_grad():
        for parameter, gradient in zip(model.parameters(), gradients, strict=True):
            parameter -= 0.002 * gradient
    losses.append(loss.detach())

print(*(loss.item().hex() for loss in losses), sep="\n")
if not losses[-1] < losses[0]:
    sys.exit("the loss did not fall")
