import itertools

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter

from einkpipe.methods.outline import is_two_tone
from einkpipe.methods.texture.model import TextureModel
from einkpipe.pipeline.cut import cut

DARK = {"openings": "dark"}


def flat(hue=None):
    chroma = 0 if hue is None else 50 * np.exp(1j * np.radians(hue))
    colour = (140, round(128 + chroma.real), round(128 + chroma.imag))
    return Image.new("YCbCr", (64, 64), colour).convert("RGB")


def direction(sheet):
    """Twice the slots' mean angle, as a unit vector."""
    edges = np.concatenate([np.diff(loop.coords, axis=0) for loop in sheet.loops[:-1]]) @ [1, 1j]
    doubled = np.sum(np.abs(edges) * np.exp(2j * np.angle(edges)))
    return doubled / abs(doubled)


def degrees_between(first, second):
    return abs(np.degrees(np.angle(first / second))) / 2


@pytest.mark.parametrize("openings", ["light", "dark"])
@pytest.mark.parametrize(("profile", "width"), [("laser-card", 140), ("laser-plywood-3mm", 200)])
def test_a_photograph_is_cuttable_and_looks_like_itself(
    samples, simulate, profile, width, openings
):
    job = cut(samples / "coffee.jpg", profile, width, overrides={"openings": openings})
    simulate(job).assert_cuttable()
    seen = np.asarray(job.preview(2 * width, mark_bridges=False).convert("L"), float)[
        10:-10, 10:-10
    ]
    photo = Image.open(samples / "coffee.jpg").convert("L").resize(seen.shape[::-1])
    blur = 4 * job.profile.min_web
    seen, luma = (
        gaussian_filter(np.asarray(plane, float), blur).ravel() for plane in (seen, photo)
    )
    assert np.corrcoef(seen, luma)[0, 1] > 0.92
    assert np.ptp(np.percentile(seen, [2, 98])) > 0.42 * 222


def test_six_hues_of_one_luma_get_different_directions_and_equal_tone(simulate):
    sheets = [simulate(cut(flat(hue), "laser-card", 60)) for hue in range(0, 360, 60)]
    pairs = itertools.combinations(map(direction, sheets), 2)
    assert min(itertools.starmap(degrees_between, pairs)) > 15
    assert np.ptp([sheet.material.area / 60**2 for sheet in sheets]) < 0.03


def test_at_strength_0_colour_does_not_turn_the_hatch(simulate):
    jobs = (cut(flat(hue), "laser-card", 50, overrides={"strength": 0}) for hue in (0, 180))
    assert degrees_between(*(direction(simulate(job)) for job in jobs)) < 2


def test_the_model_decides_direction_and_character(simulate, monkeypatch):
    def hatch(*values):
        def maps(model, picture):
            shape = 4, picture.height // 4, picture.width // 4
            return np.ones(shape, np.float32) * np.float32(values)[:, None, None]

        monkeypatch.setattr(TextureModel, "hatch_maps", maps)
        return simulate(cut(flat(), "laser-card", 60))

    level, upright = hatch(1, 0, 0, 0), hatch(-1, 0, 0, 0)
    assert degrees_between(direction(level), 1) < 2 and degrees_between(direction(upright), -1) < 2
    assert len(hatch(1, 0, 0, 1).loops) > 2 * len(level.loops)
    straight, wavy = (shapely.bounds(sheet.loops[:-1]) for sheet in (level, hatch(1, 0, 1, 0)))
    assert np.median(wavy[:, 3] - wavy[:, 1]) > 2 * np.median(straight[:, 3] - straight[:, 1])


def test_lines_follow_a_firm_edge(simulate):
    y, x = np.mgrid[:200, :200]
    ripples = (128 + 100 * np.sin((x - y) / 7)).astype(np.uint8)
    sheet = simulate(cut(ripples, "laser-card", 80, method="texture"))
    assert degrees_between(direction(sheet), 1j) < 5


@pytest.mark.parametrize("openings", ["light", "dark"])
def test_a_blank_background_is_not_hatched(simulate, openings):
    picture = Image.new("RGB", (300, 200), "white")
    ImageDraw.Draw(picture).ellipse((10, 30, 150, 170), "teal")
    job = cut(picture, "laser-card", 100, method="texture", overrides={"openings": openings})
    sheet, blank = simulate(job), shapely.box(60, 10, 90, 60)
    sheet.assert_cuttable()
    assert len(sheet.loops) > 10
    assert sheet.material.covers(blank) if openings == "dark" else sheet.material.disjoint(blank)


def test_a_small_dark_feature_is_drawn_solid(simulate):
    face = Image.linear_gradient("L").resize((400, 400)).point(lambda level: 90 + level // 2)
    ImageDraw.Draw(face).ellipse((180, 294, 220, 306), 30)
    sheet = simulate(cut(face, "laser-card", 90))
    assert sheet.material.covers(shapely.box(42, 64.4, 48, 65.6))
    assert not sheet.material.covers(shapely.box(42, 70.4, 48, 74))


def test_a_narrow_flat_fill_is_hatched_by_its_colour_and_not_its_edges(simulate):
    bar = Image.new("RGB", (300, 300), "white")
    bar.paste(flat(330).resize((60, 260)), (120, 20))
    alone, as_bar = (
        direction(simulate(cut(image, "laser-card", 80, method="texture", overrides=DARK)))
        for image in (flat(330), bar)
    )
    assert degrees_between(alone, as_bar) < 15


def test_equal_input_gives_an_equal_file_and_the_seed_changes_it():
    first, again, other = (cut(flat(), "laser-card", 70, overrides={"seed": n}) for n in (0, 0, 1))
    assert first.svg == again.svg != other.svg


def test_two_tone_art_is_told_from_all_else(samples, art, tmp_path):
    art["lettering"].save(tmp_path / "lossy.jpg", quality=50)
    yellow_on_blue = Image.composite(
        *(Image.new("RGB", (400, 400), c) for c in ("navy", "gold")), art["rings"]
    )
    for picture in (*art.values(), Image.open(tmp_path / "lossy.jpg"), yellow_on_blue):
        assert is_two_tone(picture.convert("RGB"))
    for name in ("astronaut.jpg", "cat.jpg", "coffee.jpg", "chart.png", "map.png"):
        assert not is_two_tone(Image.open(samples / name).convert("RGB"))
    assert not is_two_tone(Image.linear_gradient("L").convert("RGB"))


def test_the_cutter_exit_learns():
    torch = pytest.importorskip("torch")
    from einkpipe.training.texture.hatch import HatchExit

    torch.manual_seed(0)
    head, features = HatchExit(4), torch.zeros(16, 4, 4, 4)
    optimiser = torch.optim.Adam(head.parameters(), 5e-3)
    planes = torch.rand(16, 3, 1, 1) * 0.4 + torch.tensor([0.3, -0.2, -0.2])[:, None, None]
    losses = []
    for _ in range(40):
        optimiser.zero_grad()
        losses.append(head.loss(features, planes.expand(-1, -1, 16, 16)))
        losses[-1].backward()
        optimiser.step()
    assert losses[-1] < losses[0] / 3
