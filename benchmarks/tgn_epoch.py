"""The peer's side of tgn.py: one epoch of TGN (Rossi et al. 2020) on PyTorch Geometric's parts.

It reads an array of sources, targets and times, and needs nothing of linkcast. The events have no
features, so each message is a single zero. With the 172 of the original data, TGN would be slower.
"""

import sys
import time

import numpy as np
import torch
from torch import nn
from torch.nn.functional import softplus

# PyTorch 2.16 lacks this, and PyTorch Geometric 2.8 calls it on import, for other models' parts.
if not hasattr(torch.jit, "script"):
    torch.jit.script = lambda code: code

import torch_geometric
from torch_geometric.nn import TGNMemory, TransformerConv
from torch_geometric.nn.models.tgn import IdentityMessage, LastAggregator, LastNeighborLoader

WIDTH, NEIGHBORS, BATCH, HEADS, DROPOUT, LEARNING_RATE = 100, 10, 200, 2, 0.1, 1e-4


class TemporalGraphNetwork(nn.Module):
    def __init__(self, nodes, times):
        super().__init__()
        self.times, self.neighbors = times, LastNeighborLoader(nodes, NEIGHBORS)
        message = IdentityMessage(1, WIDTH, WIDTH)
        self.memory = TGNMemory(nodes, 1, WIDTH, WIDTH, message, LastAggregator())
        self.attention = TransformerConv(
            WIDTH, WIDTH // HEADS, HEADS, dropout=DROPOUT, edge_dim=WIDTH
        )
        self.decoder = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.place = torch.zeros(nodes, dtype=torch.long)

    def forward(self, sources, *candidates):
        """The log-odds of a link from each source to each of its candidates."""
        nodes, arcs, events = self.neighbors(torch.cat([sources, *candidates]).unique())
        self.place[nodes] = torch.arange(len(nodes))
        remembered, updated = self.memory(nodes)
        ages = self.memory.time_enc((updated[arcs[0]] - self.times[events]).float())
        vectors = self.attention(remembered, arcs, ages)
        own = vectors[self.place[sources]]
        return [self.decoder(torch.cat([own, vectors[self.place[c]]], 1)) for c in candidates]

    def observe(self, sources, targets, times):
        self.memory.update_state(sources, targets, times, torch.zeros(len(times), 1))
        self.neighbors.insert(sources, targets)


torch.manual_seed(0)
log = torch.from_numpy(np.load(sys.argv[1]).T.copy())
model = TemporalGraphNetwork(int(log[:2].max()) + 1, log[2]).train()
optimiser, pages = torch.optim.Adam(model.parameters(), LEARNING_RATE), log[1].unique()

started, losses = time.perf_counter(), []
for sources, targets, times in log.split(BATCH, dim=1):
    optimiser.zero_grad()
    true, false = model(sources, targets, pages[torch.randint(len(pages), targets.shape)])
    loss = softplus(-true).mean() + softplus(false).mean()
    model.observe(sources, targets, times)
    loss.backward()
    optimiser.step()
    model.memory.detach()
    losses.append(loss.item())
versions = f"PyTorch {torch.__version__}, PyTorch Geometric {torch_geometric.__version__}"
print(time.perf_counter() - started, np.mean(losses), versions)
