"""Reads a cut file back and simulates the whole sheet, with none of the product's checks."""

import re
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFont

SAMPLES = Path(__file__).parents[2] / "samples"
SLACK_MM = 0.02


class Simulation:
    def __init__(self, job):
        self.profile, svg = job.profile, job.svg
        scale = job.report.file_width_mm / float(re.search(r'viewBox="0 0 (\S+)', svg)[1])
        paths = " ".join(re.findall(r' d="([^"]+)"', svg))
        self.loops = np.array([self._loop(data, scale) for data in paths.split("Z")[:-1]])
        self.drawn = shapely.build_area(shapely.multilinestrings(self.loops))
        self.material = self.drawn.buffer(-self.profile.kerf / 2, join_style="mitre")

    @staticmethod
    def _loop(data, scale):
        points, t = [], np.linspace(0, 1, 13)[1:, None]
        for command, numbers in re.findall(r"([MLC])([^MLC]+)", data):
            given = np.array(re.findall(r"[\d.]+", numbers), float).reshape(-1, 2) * scale
            if command == "C":
                weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
                given = weights @ np.vstack([points[-1], given])
            points += list(given)
        return shapely.LinearRing(points)

    def pieces(self, neck=0.0):
        """How many pieces there are if everything narrower than `neck` breaks."""
        cores = shapely.get_parts(self.material.buffer(-max(neck - SLACK_MM, 0) / 2))
        return int(np.sum(shapely.area(cores) > max(neck**2 / 20, 0.02)))

    def keeps(self, x, y):
        return bool(shapely.contains_xy(self.material, x, y))

    def assert_cuttable(self):
        web, hole, kerf = self.profile.min_web, self.profile.min_hole, self.profile.kerf
        assert shapely.is_simple(self.loops).all()
        apart = min(web + kerf, hole - kerf) if self.profile.backed else web + kerf
        close = shapely.STRtree(self.loops).query(self.loops, "dwithin", apart - SLACK_MM)
        assert (close[0] == close[1]).all()
        insides = shapely.buffer(shapely.polygons(self.loops), -(hole - kerf - SLACK_MM) / 2)
        assert not shapely.is_empty(insides).any()
        if not self.profile.backed:
            assert self.pieces() == self.pieces(web) == 1
            assert shapely.Polygon(self.loops[-1]).covers(self.drawn)


@pytest.fixture(scope="session")
def simulate():
    return Simulation


@pytest.fixture(scope="session")
def samples():
    return SAMPLES


@pytest.fixture(scope="session")
def art():
    """Black on white, each with islands."""
    lettering = Image.new("L", (640, 240), 255)
    ImageDraw.Draw(lettering).text((20, 0), "AB8Oe", 0, ImageFont.load_default(190))
    rings = Image.new("L", (400, 400), 255)
    for index, radius in enumerate((180, 160, 130, 127, 90, 60, 30)):
        ImageDraw.Draw(rings).circle((200, 200), radius, 255 * (index % 2))
    cells = np.pad(np.random.default_rng(1).random((15, 15)) < 0.45, 1, constant_values=True)
    grid = Image.fromarray(cells.repeat(16, 0).repeat(16, 1)).convert("L")
    return {"lettering": lettering, "rings": rings, "grid": grid}
