"""What needs sentence-transformers. `make test-conda` runs these, on a tiny model that they build."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from huggingface_hub import constants
from sentence_transformers import SentenceTransformer
from transformers import BertConfig, BertModel, BertTokenizer

import linkcast
from linkcast.cli import main
from linkcast.text.encoder import encode
from linkcast.text.words import count_words
from runs import run

METHODS = ["text_similarity", "walk_kernel"]


def build(folder, texts, seed):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *count_words(texts).words]
    torch.manual_seed(seed)
    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    BertModel(BertConfig(vocab_size=len(words), num_attention_heads=1, **size)).save_pretrained(
        folder
    )
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    SentenceTransformer(str(folder)).save(str(folder), create_model_card=False)
    return folder


@pytest.fixture(scope="module")
def built(papers, tmp_path_factory):
    return build(tmp_path_factory.mktemp("tiny"), papers["abstract"], seed=0)


@pytest.fixture
def model(built, tmp_path):
    return shutil.copytree(built, tmp_path / "model")


def test_the_vectors_are_the_librarys(papers, model):
    texts = papers["abstract"][:600]
    vectors = encode(pd.concat([texts, pd.Series([" ", texts[0]])]), str(model)).vectors
    theirs = SentenceTransformer(str(model)).encode(texts.tolist(), normalize_embeddings=True)
    np.testing.assert_allclose(vectors, [*theirs, np.zeros(16), theirs[0]], atol=1e-5)


def test_a_name_is_found_in_the_hubs_cache_and_a_wrong_one_is_refused(model, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    cached, texts = tmp_path / "models--sentence-transformers--tiny", pd.Series(["grammar"])
    shutil.copytree(model, cached / "snapshots" / ("a" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("a" * 40)
    assert (encode(texts, "tiny").vectors == encode(texts, str(model)).vectors).all()
    for name, message in (("tinny", "no model that the Hugging"), (tmp_path, "holds no modules")):
        with pytest.raises(linkcast.InputError, match=message):
            linkcast.forecast(encoder=name)


@pytest.mark.parametrize("name", ["modules.json", "config.json"])
def test_a_models_own_code_is_not_run(model, tmp_path, name):
    (model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\nclass Own: ...")
    about = json.loads((model / name).read_text())
    if name == "modules.json":
        about[0]["type"] = "own.Own"
    else:
        about |= {
            "model_type": "own",
            "auto_map": {"AutoConfig": "own.Own", "AutoModel": "own.Own"},
        }
    (model / name).write_text(json.dumps(about))
    with pytest.raises(linkcast.InputError, match="code of its own, which linkcast never runs"):
        encode(pd.Series(["grammar"]), str(model))
    assert not (tmp_path / "ran").exists()


def test_the_stage_is_cached_and_every_use_gets_its_vectors(
    papers, papers_file, model, tmp_path, write, capsys
):
    out, config = tmp_path / "out", {"papers": papers_file, "methods": METHODS, "min_papers": 4}
    run(**config, out=out)
    plain = linkcast.load(out)
    stages = {"encode", "heuristics", "refit", "evaluate", "recommend", "report"}
    assert run(**config, encoder=model, out=out) == stages
    assert run(**config, encoder=model, out=out) == set()

    result, in_python = linkcast.load(out), linkcast.forecast(**config, encoder=model)
    pd.testing.assert_frame_equal(result.metrics, in_python.metrics)
    assert not result.metrics.equals(plain.metrics)
    assert "may have been trained" in result.trust and "may have been trained" not in plain.trust
    manuscripts = papers[-3:][["id", "title", "abstract"]]
    found, without = result.reviewers(manuscripts), plain.reviewers(manuscripts)
    assert "may have been trained" in found.trust
    assert not found.assignments["score"].equals(without.assignments["score"])

    command = ["recommend", "--text", str(write(papers.at[0, "abstract"])), "--out", str(out)]
    assert main(command) == 0
    build(model, papers["abstract"], seed=1)
    assert main(command) == 1
    assert "has changed since the run" in capsys.readouterr().err
    assert (
        main(
            [
                "run",
                "--papers",
                str(papers_file),
                "--encoder",
                str(model),
                "--out",
                str(out),
                "--dry-run",
            ]
        )
        == 0
    )
    assert "1 encode" in capsys.readouterr().out
