"""The settings' types, their defaults and their schema."""

import pytest
import yaml
from snakemake.utils import update_config

from cervibench.errors import InputError
from cervibench.settings import without_names
from cervibench.workflow.catalogue import declare_stages
from cervibench.workflow.configuration import read_settings, settings_type
from project import HOME


def defaults():
    return yaml.safe_load((HOME / "config/config.yaml").read_text())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sead": 1}, "unknown setting sead; did you mean seed"),
        ({"glcm": {"gama": 1}}, "unknown setting glcm.gama"),
        ({"datasets": {"a": {"samples": "s", "modality": "cytology", "positve": []}}}, "datasets.a.positve"),
        ({"datasets": {"a": {"samples": "s"}}}, "modality"),
        ({"datasets": {"a": {"modality": "cytology"}}}, "exactly one of"),
        ({"seed": True}, "seed: Input should be a valid integer"),
        ({"studies": ["glmc"]}, "studies.0"),
        ({"methods": {"a": {"estimator": "b:c"}}}, "estimator and features go together"),
        ({"methods": {"a": {"finetune": "dinov2", "epochs": 2, "training": {"epochs": 3}}}}, "both here and under"),
        ({"backbones": {"a": {"model": "b", "sise": 64}}}, "backbones.a.sise; did you mean size"),
        ({"backbones": {"a": {"model": "b", "std": [1, 0, 1]}}}, "backbones.a.std.1"),
        ({"use": ["herlve"]}, "herlve"),
        ({"evaluation": {"folds": 1}}, "evaluation.folds"),
    ],
)
def test_a_wrong_setting_is_named(change, message):
    with pytest.raises(InputError, match=message):
        read_settings(defaults() | change)


def test_the_long_form_of_a_backbone_and_the_short_one_of_epochs():
    config = defaults()
    long = {"model": "a/b", "revision": "c", "size": "64", "mean": [0, 0.5, 1]}
    update_config(config, {"backbones": {"big": long, "resnet50": {"model": "d"}}})
    settings = read_settings(config | {"methods": {"tuned": {"finetune": "big", "epochs": 10}}})
    assert [settings.backbones[name].location for name in ("big", "resnet50")] == ["a/b@c", "d"]
    assert settings.backbones["big"].normalisation == {"mean": (0, 0.5, 1)}
    assert declare_stages(settings, "herlev", "cytology")["big"].function.keywords == {"side": 64}
    assert settings.methods["tuned"].schedule.epochs == 10


@pytest.mark.parametrize("name", ["config", "demo", "full", "finetune_short", "starter"])
def test_the_shipped_settings_are_valid(name):
    config = defaults()
    update_config(config, yaml.safe_load((HOME / f"config/{name}.yaml").read_text()))
    assert read_settings(config).model_dump(mode="json", exclude_unset=True) == config


def test_numbers_that_arrive_as_text_are_read():
    config = defaults()
    changes = {"glcm": {"angle": "45", "draws": 1e3}, "classifiers": {"svm": {"gamma": "1e-5"}}}
    update_config(config, changes | {"reference": {"enabled": "False"}, "anfis": {"images": ["5", "6"]}})
    settings = read_settings(config)
    assert (settings.glcm.angle, settings.glcm.draws, settings.classifiers.svm.gamma) == (45, 1000, 1e-5)
    assert (settings.reference.enabled, settings.anfis.images) == (False, (5, 6))


def test_an_anonymous_report_shows_no_setting_that_names_a_file():
    shown = without_names(read_settings(defaults()))
    assert "reference" not in shown["anfis"] and shown["anfis"]["rules"] == 4
    assert not {"results_dir", "local_data", "datasets", "features", "methods", "backbones", "sources"} & set(shown)


def test_the_schema_file_is_that_of_the_types():
    assert yaml.safe_load((HOME / "config/schema.yaml").read_text()) == settings_type().model_json_schema()
