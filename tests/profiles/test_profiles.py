import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from einkpipe import ProfileError, load_profile
from einkpipe.methods import METHODS
from einkpipe.profiles.base import Method
from einkpipe.profiles.catalogue import list_profiles, user_folder
from einkpipe.profiles.schema import json_schema, reference, schema_text
from einkpipe.units import millimetres

ROOT = Path(__file__).parents[2]
CARD = "extends: laser-card\ndescription: Café\nkerf: 0.2mm\n"


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def test_every_built_in_profile_survives_show_and_check(run):
    for entry in list_profiles():
        assert entry.description and entry.kind != "invalid"
        Path("shown.yaml").write_text(run("profiles", "show", entry.name).stdout, "utf-8")
        assert run("profiles", "check", "shown.yaml").exit_code == 0
        assert load_profile("shown.yaml") == load_profile(entry.name)


def test_profiles_offer_every_method():
    assert set(get_args(Method)) == set(METHODS)


@pytest.mark.parametrize(
    "data",
    [
        CARD.encode("utf-8-sig"),
        CARD.replace("\n", "\r\n").encode(),
        CARD.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{CARD}".encode("utf-16-be"),
        CARD.replace("0.2mm", "0.2 mm").encode(),
        CARD.replace("0.2mm", '".2 MM"  # measured').encode(),
        CARD.replace("laser-card", "Laser_Card").encode(),
        CARD.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        f"{CARD}version: '1'\nkind: Cutter\n".encode(),
        f"---\n{CARD}".rstrip().encode(),
    ],
)
def test_a_profile_as_people_save_it(written, data):
    assert load_profile(written(data, "mine.YML")) == load_profile(written(CARD))


@pytest.mark.parametrize(("text", "mm"), [("8in", 203.2), ('2"', 50.8), ("1.5 cm", 15)])
def test_lengths(text, mm):
    assert millimetres(text) == pytest.approx(mm)


def test_names_ignore_case_and_punctuation():
    assert load_profile("1-BPP") == load_profile("1bpp")


def test_a_leading_zero_is_not_octal(written):
    assert load_profile(written("width: 0600\nheight: 0480\n")).size == (600, 480)


@pytest.mark.parametrize(
    ("parent", "rest", "line", "cause"),
    [
        ("1bpp", "paper: #ff0000", 2, 'Write paper: "#ff0000" with quotes'),
        ("1bpp", "paper: 000000", 2, "in quotes"),
        ("laser-card", "kerf: 0.2", 2, "has no unit"),
        ("laser-card", "kerf: 0,2mm", 2, "has a comma"),
        ("1bpp", "strength: 1,5", 2, "has a comma"),
        ("1bpp", "tone: {black: 0,1}", 2, "comma splits this number"),
        ("1bpp", "depth: 1\ndepth: 2", 3, "'depth' is repeated: line 2"),
        ("1bpp", "tone:\n\tblack: 0.1", 3, "tab"),
        ("1bpp", "depth:2\nrotate: 90", 2, "space after the colon"),
        ("1bpp", "depth:", 2, "no value"),
        ("1bpp", "tone:\n  mixng: linear", 3, "Did you mean 'mixing'?"),
        ("1bpp", "kernel: bayer4", 2, "belongs under 'dither:'"),
        ("1bpp", "\nrotate: 45", 3, "should be 0, 90, 180, 270 or 'auto'"),
        ("1bpp", "strength: .nan", 2, "finite"),
        ("1bpp", "version: 2", 2, "upgrade einkpipe"),
        ("1bpp", "kind: dispaly", 2, "Did you mean 'display'?"),
        ("1bpp", "inks: {black: black, white: white, rde: red}", 2, "Did you mean 'red'?"),
        ("1bpp", "seed: !!python/object/apply:os.getpid []", 2, "Tags are not allowed"),
        ("1bp", "", 1, "Did you mean '1bpp'?"),
        ("gone.yaml", "", 1, "There is no file"),
        ("mine.yaml", "", 1, "loop: mine.yaml -> mine.yaml"),
    ],
)
def test_a_fault_is_named_with_its_line(written, parent, rest, line, cause):
    with pytest.raises(ProfileError) as caught:
        load_profile(written(f"extends: {parent}\n{rest}\n"))
    assert f"mine.yaml, line {line}: " in str(caught.value)
    assert cause in str(caught.value)


def test_a_fault_in_a_parent_names_the_parent(written):
    written("extends: 1bpp\ndepth: 9\n", "base.yaml")
    with pytest.raises(ProfileError, match=r"base\.yaml, line 2: depth"):
        load_profile(written("extends: base\n"))


@pytest.mark.parametrize(
    "text",
    [
        "a: &a [*a]",
        "a: " + "[" * 600,
        "".join(f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9 * (n > 0)}0]\n" for n in range(12)),
        "#" * 300_000,
    ],
    ids=["itself", "deep", "multiplied", "long"],
)
def test_oversized_yaml_is_refused(written, text):
    with pytest.raises(ProfileError, match=r"too deeply|over"):
        load_profile(written(text))


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    key=st.sampled_from(["extends", "kind", "method", "model", "inks", "tone", "version", "panel"]),
    value=st.text("a1 :-[]{},#&*!\"'\n\t.~\0", max_size=8),
)
def test_any_text_loads_or_is_refused(written, key, value):
    with suppress(ProfileError):
        assert load_profile(written(f"{key}: {value}")).name == "mine"


def test_paths_are_relative_to_the_file_that_names_them(written, tmp_path):
    written("extends: 1bpp\nmodel: mine.einkmodel\n", "base/parent.yaml")
    profile = load_profile(written("extends: ../base/parent.yaml\n", "other/child.yaml"))
    assert Path(profile.model).resolve() == tmp_path / "base/mine.einkmodel"


def test_a_model_stays_with_its_method():
    assert load_profile("1bpp", {"method": "ascii"}).model is None
    assert load_profile(load_profile("1bpp"), {"method": "ascii"}).model is None
    assert load_profile("waveshare-7in3-e", {"method": "texture"}).model == "texture-1"


def test_inks_are_corrected_singly_or_replaced_as_a_set():
    corrected = load_profile("waveshare-7in3-e", {"inks.red": "#a00"}).inks
    assert (len(corrected), corrected["red"]) == (6, "#aa0000")
    inks = {"white": "white", "black": "black", "red": "red"}
    assert list(load_profile("waveshare-7in3-e", {"inks": inks, "panel": "null"}).inks) == [*inks]


def test_edits_and_new_files_are_noticed(written):
    assert load_profile("1bpp").rotate == 0
    own = written("extends: 1bpp\nrotate: 90\n", Path(user_folder(), "1bpp.yml"))
    assert load_profile("1bpp").rotate == 90
    own.write_text("extends: 1bpp\nrotate: 180\n")
    assert load_profile("1bpp").rotate == 180


def test_new_makes_a_working_profile_and_overwrites_nothing(run):
    path = Path(run("profiles", "new", "hall", "--extends", "trmnl").stdout.strip())
    assert load_profile("Hall").size == (800, 480)
    assert "(yours) My trmnl" in run("profiles").stdout
    path.write_text("depth: two\n")
    assert run("profiles", "new", "hall").exit_code == 2
    assert run("profiles", "new", path).exit_code == 2
    assert "line 1: depth" in run("profiles", "check", "hall").stderr


def test_listing_imports_nothing_slow():
    script = (
        "import sys; from einkpipe.cli import main; main(['profiles'], standalone_mode=False);"
        "assert not {'numpy', 'pydantic', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_the_schema_describes_partial_files():
    cutter = json_schema()["$defs"]["CutterProfile"]
    assert "required" not in cutter and not cutter["additionalProperties"]
    assert cutter["properties"]["kerf"]["type"] == cutter["properties"]["extends"]["type"]


def test_the_published_schema_and_reference_are_current():
    cure = "Run: python docs/gallery/profile_reference.py"
    assert (ROOT / "docs/profile-reference.md").read_text("utf-8") == reference(), cure
    published = (ROOT / "docs/profile.schema.json").read_text("utf-8")
    assert json.loads(published) == json.loads(schema_text()), cure
