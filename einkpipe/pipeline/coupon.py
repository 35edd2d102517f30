"""Material to test piece."""

from collections.abc import Mapping

from einkpipe.cutting.coupon import make_coupon
from einkpipe.cutting.job import CutJob
from einkpipe.cutting.layout import Layout, check_bed
from einkpipe.cutting.report import report_on
from einkpipe.files import StrPath
from einkpipe.pipeline.cut import load_setup
from einkpipe.profiles.loading import ProfileSource


def coupon(
    profile: ProfileSource,
    output: StrPath | None = None,
    *,
    machine: ProfileSource | None = None,
    preview: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> CutJob:
    """A piece that measures kerf, minimum web and minimum hole. The report says how to read it.

    It goes below the material's limits on purpose, so parts of it are meant to fail.
    """
    cutter, target, inputs = load_setup(profile, machine, overrides)
    piece, instructions = make_coupon(cutter)
    check_bed(Layout(piece.width, piece.height, 0), cutter, target)
    as_drawn = cutter.model_copy(update={"kerf": 0.0, "mirror": False, "operation": "cut"})
    report = report_on(piece, as_drawn, target, "a test coupon", instructions)
    job = CutJob(report, piece, as_drawn, target, inputs=inputs)
    job.save(output, preview=preview)
    return job
