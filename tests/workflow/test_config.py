from datetime import date

import pytest
import yaml

import linkcast
from linkcast.cli import main, parser
from linkcast.commands.options import settings_from
from linkcast.forecasting.settings import Settings, validate
from linkcast.locations import PROJECT
from linkcast.pipeline.run import Run


def test_the_commented_defaults_are_the_models():
    written = yaml.safe_load((PROJECT / "config" / "config.yaml").read_text())
    assert written == Settings().model_dump()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"topcs": 5}, "unknown config key 'topcs'. Did you mean 'topics'"),
        ({"methods": "katz,adamic"}, "Did you mean 'adamic_adar'"),
        ({"dataset": "ann"}, "Did you mean 'aan'"),
        (
            {"parameters": {"katz": {"beat": 1}}},
            "katz: unknown parameter 'beat'. Did you mean 'beta'",
        ),
        ({"parameters": {"walk_kernel": {"hops": 3}}}, "walk_kernel: hops is 3"),
        ({"parameters": {"recent_activity": {"half_life": float("inf")}}}, "must be finite"),
        ({"keep_idle": True, "active_since": 2020}, "not both"),
        ({"top": 0}, "top is 0"),
        ({"topics": "4,x"}, "topics is 'x'"),
        ({"parameters": {"katz": {"beta": [0.1, -1]}}}, "katz: beta is -1"),
        ({"train_until": [1, 2], "test_until": [3, 4, 5]}, "differ in length"),
        ({"network": "friends"}, "network is 'friends'"),
        ({"dataset": "vis", "links": "a.csv"}, "not both"),
        ({"documents": "a.csv"}, "goes with links"),
        ({"links": "a.csv", "min_papers": 2}, "goes with papers"),
    ],
)
def test_faults_are_named(config, message):
    with pytest.raises(linkcast.InputError, match=message):
        validate(config)


def test_options_override_the_config_file(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("", "x{1}.csv.gz")
    file = write("dataset: vis\nmin_papers: 4\ntop: 3\nseed: 5\n", "my.yaml")
    options = ["run", "--config", str(file), "--links", "x{1}.csv.gz", "--top", "7"]
    settings = settings_from(vars(parser().parse_args(options)))
    assert (settings.dataset, settings.top, settings.seed) == (None, 7, [5])
    assert Run(settings).out.name == "x_1_"


def test_a_data_sets_window_yields_to_the_users():
    assert validate({"dataset": "aan"}).windows[0]["train_from"] == "2006"
    own = validate({"dataset": "aan", "train_until": date(2003, 1, 31)}).windows[0]
    assert own == {"train_from": None, "train_until": "2003-01-31", "test_until": None}


def test_a_missing_file_makes_no_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["run", "--links", "absent.csv"]) == 1
    assert "absent.csv: no such file" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_users_own_files_are_never_overwritten(write, tmp_path, capsys):
    write("my own figures", "metrics.csv")
    assert main(["run", "--out", str(tmp_path)]) == 1
    assert "metrics.csv would be overwritten" in capsys.readouterr().err
    write('{"versions": {"linkcast": "0"}}', "manifest.json")
    assert main(["run", "--links", str(tmp_path / "metrics.csv"), "--out", str(tmp_path)]) == 1
    assert (tmp_path / "metrics.csv").read_text() == "my own figures"


def test_a_cache_folder_of_the_users_is_left_alone(write, tmp_path, capsys):
    (tmp_path / "cache").mkdir()
    own = write("mine", "cache/run.json")
    assert main(["run", "--out", str(tmp_path), "--dry-run"]) == 1
    assert "is not linkcast's" in capsys.readouterr().err
    assert list(own.parent.iterdir()) == [own]
