"""On pure noise every method is at chance, whatever the reader and the protocol."""

import numpy as np
import pytest

import linkcast
import noise
from linkcast.methods.names import METHODS
from linkcast.tasks import backtesting

# Between them, these see what a leak through the links, the times or the texts would give away.
PROBES = ["adamic_adar", "katz", "text_similarity"]
MARGIN = 0.07  # of the AUC: over three standard errors on the network with the fewest test links

pytestmark = pytest.mark.filterwarnings("ignore:.*(cannot run|not suit|is not used):UserWarning")
# These are split as other networks are, so the probes suffice.
PROBED_ONLY = ["keywords of many years", "references of one year"]
DISTINCT = [name for name in noise.NETWORKS if name not in PROBED_ONLY]
every_network = pytest.mark.parametrize("network", DISTINCT)
dated_networks = pytest.mark.parametrize(
    "network", [name for name in DISTINCT if not noise.NETWORKS[name][1]]
)


def aucs(table):
    return table.query("metric == 'auc'").set_index("method")["value"]


def check_chance(network, methods, folder, seed, protocol="split by time: "):
    make, held_out = noise.NETWORKS[network]
    graph = make(np.random.default_rng(seed), folder)
    table = linkcast.evaluate(graph, methods, seed=seed)
    said = {None: protocol, "references": "hide half of their references"}
    assert said.get(held_out, f"of the {held_out} is hidden") in table.attrs["protocol"]
    found = aucs(table)
    assert found[(found - 0.5).abs() > MARGIN].to_dict() == {}

    for name, model in methods.items():  # none was left out without a cause
        lacks_text = model.needs_text and not graph.for_learning().has_text
        assert name in found or lacks_text or (model.needs_times and not graph.clock), name


@pytest.fixture
def pooled(monkeypatch):
    """With truly few links, chance itself would be far from 0.5."""
    monkeypatch.setattr(backtesting, "ENOUGH_LINKS", np.inf)
    monkeypatch.setattr(backtesting, "MAX_POOLED", 2)
    return "split by time at 2 cut-offs"


@pytest.fixture(autouse=True)
def fewer_folds(monkeypatch):
    monkeypatch.setattr(backtesting, "TEST_FOLDS", 2)


@pytest.mark.parametrize("network", noise.NETWORKS)
def test_heuristics_are_at_chance(network, quick, tmp_path):
    check_chance(network, {name: quick(name) for name in PROBES}, tmp_path, seed=0)


@pytest.mark.slow
@dated_networks
def test_heuristics_are_at_chance_over_pooled_cuts(network, quick, tmp_path, pooled):
    check_chance(network, {name: quick(name) for name in PROBES}, tmp_path, 0, pooled)


@pytest.mark.slow
def test_blend_is_at_chance(quick, tmp_path):
    check_chance("dated links and texts", {"blend": quick("blend")}, tmp_path, seed=0)


@pytest.mark.slow
@every_network
def test_every_method_is_at_chance(network, quick, tmp_path):
    check_chance(network, {name: quick(name) for name in METHODS}, tmp_path, seed=1)


@pytest.mark.slow
@dated_networks
def test_every_method_is_at_chance_over_pooled_cuts(network, quick, tmp_path, pooled):
    check_chance(network, {name: quick(name) for name in METHODS}, tmp_path, 2, pooled)


def test_the_noise_would_show_a_leak_through_bylines(tmp_path):
    graph = noise.coauthors_as_plain_links(np.random.default_rng(0), tmp_path)
    assert aucs(linkcast.evaluate(graph, PROBES[:1]))["adamic_adar"] > 0.5 + MARGIN


def test_the_noise_would_show_a_leak_through_undated_text(tmp_path):
    graph = noise.NETWORKS["dated links, undated texts"][0](np.random.default_rng(0), tmp_path)
    table = linkcast.evaluate(graph, ["text_similarity"], static_text=True)
    assert aucs(table)["text_similarity"] > 0.5 + MARGIN
