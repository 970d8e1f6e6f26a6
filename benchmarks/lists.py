"""Every node's top 20, against the fastest way that each peer offers."""

from functools import partial
from heapq import nlargest

import igraph
import linkpred
import networkit
import networkx as nx
import numpy as np
from scipy import sparse
from sknetwork.ranking import PageRank

import linkcast
from networks import network
from timing import header, row, timed

TOP, SAMPLE = 20, 300  # the slow peers are timed on a sample of the sources, and scaled up
WEIGHTS = {
    "common_neighbors": np.ones_like,
    "jaccard": np.ones_like,
    "adamic_adar": lambda degree: 1 / np.log(np.maximum(degree, 2)),
    "resource_allocation": lambda degree: 1 / np.maximum(degree, 1),
}
NETWORKIT = ("CommonNeighborsIndex", "JaccardIndex", "AdamicAdarIndex", "ResourceAllocationIndex")
NETWORKX = (None, nx.jaccard_coefficient, nx.adamic_adar_index, nx.resource_allocation_index)
LINKPRED = ("CommonNeighbours", "Jaccard", "AdamicAdar", "ResourceAllocation")
networkit.setNumberOfThreads(1)


def largest(values):
    values = np.asarray(values, float)
    best = np.sort(np.partition(values, -TOP)[-TOP:] if len(values) > TOP else values)[::-1]
    return np.pad(best, (0, TOP - len(best)))


def by_scipy(graph, name, sources):
    """No peer library, but what one would write with the sparse matrices of scikit-network."""
    adjacency, degree, best = graph.adjacency, graph.degree, []
    weighted = adjacency @ sparse.diags_array(WEIGHTS[name](degree))
    for block in np.array_split(sources, 1 + len(sources) // 2000):
        scores = (weighted[block] @ adjacency).tocsr()
        rows = np.repeat(block, np.diff(scores.indptr))
        if name == "jaccard":
            scores.data /= degree[rows] + degree[scores.indices] - scores.data
        scores.data[rows == scores.indices] = 0
        scores = scores - scores * adjacency[block]
        best += map(largest, np.split(scores.data, scores.indptr[1:-1]))
    return best


def by_networkit(own, name, sources):
    index = getattr(networkit.linkprediction, dict(zip(WEIGHTS, NETWORKIT, strict=True))[name])(own)
    finder = networkit.linkprediction.MissingLinksFinder(own)
    return [largest([s for _, s in index.runOn(finder.findFromNode(u, 2))]) for u in sources]


def by_networkx(own, name, sources):
    function, best = dict(zip(WEIGHTS, NETWORKX, strict=True))[name], []
    for u in sources:
        pairs = [(u, v) for v in {v for w in own[u] for v in own[w]} - {u, *own[u]}]
        scores = (
            (s for *_, s in function(own, pairs))
            if function
            else (len(nx.common_neighbors(own, *p)) for p in pairs)
        )
        best.append(largest(nlargest(TOP, scores)))
    return best


def by_linkpred(own, name):
    predictor = getattr(linkpred.predictors, dict(zip(WEIGHTS, LINKPRED, strict=True))[name])
    scores = [[] for _ in own]
    for pair, score in predictor(own, excluded=own.edges()).predict().items():
        for end in pair:
            scores[end].append(score)
    return list(map(largest, scores))


def by_rows(scores_from, graph, name, sources):
    """For peers that give whole rows. The walk in one direction gives that in the other."""
    best, adjacency = [], graph.adjacency
    for u in sources:
        scores = np.array(scores_from(u))
        if name == "random_walk":
            scores *= 1 + graph.degree[u] / np.maximum(graph.degree, 1)
        scores[u] = scores[adjacency.indices[adjacency.indptr[u] : adjacency.indptr[u + 1]]] = 0
        best.append(largest(scores))
    return best


def ours(graph, name):
    return linkcast.method(name).fit(graph).recommend(TOP)


def generated(size):
    links, documents = network(size, 5 * size)
    return linkcast.from_pandas(links, nodes=documents["node"])


def compare(title, graph, names):
    size, ends = len(graph.nodes), np.stack(graph.undirected_pairs, axis=1).tolist()
    in_networkx, in_igraph = nx.empty_graph(size), igraph.Graph(size, ends)
    in_networkx.add_edges_from(ends)
    in_networkit = networkit.nxadapter.nx2nk(in_networkx)
    sample, every = np.linspace(0, size - 1, SAMPLE).astype(int).tolist(), np.arange(size)
    matrix, walk = sparse.csr_matrix(graph.adjacency), PageRank(0.7, n_iter=100, tol=1e-7)
    rows = {
        "adamic_adar": {"igraph": lambda u: in_igraph.similarity_inverse_log_weighted([u])[0]},
        "random_walk": {
            "igraph": lambda u: in_igraph.personalized_pagerank(damping=0.7, reset_vertices=u),
            "scikit-network": lambda u: walk.fit_predict(matrix, weights={u: 1}),
        },
    }
    for name in names:
        links, seconds = timed(
            partial(ours, graph, name), 2 if name in WEIGHTS or size < 5000 else 1
        )
        expected = np.zeros((size, TOP))
        expected[graph.locate(links["source"]), links["rank"] - 1] = links["score"]
        peers = {}
        for peer, scores_from in rows.get(name, {}).items():
            peers[peer] = partial(by_rows, scores_from, graph, name, sample), sample
        if name in WEIGHTS:
            peers["NetworKit"] = partial(by_networkit, in_networkit, name, sample), sample
            peers["networkx"] = partial(by_networkx, in_networkx, name, sample[::5]), sample[::5]
            peers["SciPy"] = partial(by_scipy, graph, name, every), every
            if size < 2000:
                peers["linkpred"] = partial(by_linkpred, in_networkx, name), every
        theirs = {}
        for peer, (work, sources) in peers.items():
            found, their_seconds = timed(work)
            np.testing.assert_allclose(found, expected[sources], rtol=1e-6, atol=2e-7, err_msg=peer)
            theirs[peer] = their_seconds * size / len(sources)
        by_hand = theirs.pop("SciPy", None)
        for peer in theirs if name == "random_walk" else [min(theirs, key=theirs.get)]:
            ratios = theirs[peer] / seconds, by_hand / seconds if by_hand else ""
            row(title, f"`{name}`", peer, theirs[peer], seconds, *ratios)


header("Graph", "Method", "Peer", "Its s", "linkcast, s", "Ratio", "Against SciPy by hand")
EVERY = [*WEIGHTS, "random_walk"]
compare("VIS citations", linkcast.from_pandas(linkcast.load_dataset("vis").links()), EVERY)
compare("Cora", linkcast.load_dataset("cora"), EVERY)
compare(
    "20,000 nodes",
    generated(20_000),
    ["adamic_adar", "random_walk"],
)
compare("100,000 nodes", generated(100_000), WEIGHTS)
