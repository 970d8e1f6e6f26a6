"""The verdicts of the slower experiments, on small runs of them."""

import pandas as pd
import pytest

from linkcast.reproduce.latent import protocol as latent
from linkcast.reproduce.latent.section import latent_section
from linkcast.reproduce.srw import protocol as srw
from linkcast.reproduce.srw import synthetic as srw_synthetic
from linkcast.reproduce.srw.section import Network, srw_section


def test_latent_bounds_hold_and_tighten(monkeypatch):
    monkeypatch.setattr(latent, "NODES", 400)  # for the weighting, whose verdicts are not read
    monkeypatch.setattr(latent, "MIXED_NODES", latent.MIXED_NODES // 5)
    bounds = pd.concat(latent.bounds(nodes, 2, graphs=2, seed=0) for nodes in (500, 3000))
    assert bounds.eval("d_opt <= d_max <= limit and exact_width < published_width").all()
    section = latent_section(bounds, latent.weighting(2, 0), latent.mixed_radii(2, 0), "")
    assert section.claims["verdict"].tolist()[:3] == ["holds"] * 3
    assert "D = 2, N = 3,000" in section.html


@pytest.mark.slow
def test_srw_verdicts_follow_the_figures(collaborations):
    _, auc = srw_synthetic.recover(False, 0.0, seed=0, nodes=500, graphs=5)
    synthetic = pd.concat(auc.assign(kind=kind, variance=0, w1=1, w2=-1) for kind in "ab")
    noiseless = pd.DataFrame({"kind": list("aabb"), "w1": [1, 1.02, 0.5, 0.6], "w2": -1})
    sources, curve = srw.compare(srw.cases(collaborations), 0)
    size = {"nodes": 1}
    impossible = {"auc": 9.0, "hits": 99}
    published = {
        "hep-th": {
            "size": size,
            "SRW: multiple edge types": impossible,
            "LR: All features": impossible,
        },
        "source": "",
        "unavailable": {"Facebook": [0.8, 0.7]},
    }
    network = Network("hep-th", "", size, sources, curve)
    found = srw_section(synthetic, noiseless, [network], published).claims["verdict"].tolist()
    assert found[:2] == ["holds", "does not hold"]
    assert found[3:5] == ["does not hold"] * 2
    assert found[-1] == "not reproduced"
    assert "Co-authors" not in srw_section(synthetic, noiseless, [], published).html
