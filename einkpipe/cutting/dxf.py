"""The smallest DXF that keeps its scale: R12 closed polylines in mm, y up.

Silhouette Studio misreads the tables and splines of fuller writers.
"""

import numpy as np

from einkpipe.cutting.piece import FLATTENING_MM, Piece
from einkpipe.cutting.rings import as_pairs

_HEADER = (
    "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n4\n9\n$MEASUREMENT\n70\n1\n"
    "0\nENDSEC\n0\nSECTION\n2\nENTITIES\n"
)
_OPEN = "0\nPOLYLINE\n8\nCUT\n62\n1\n66\n1\n10\n0.0\n20\n0.0\n30\n0.0\n70\n1\n"  # red and closed
_VERTEX = "0\nVERTEX\n8\nCUT\n10\n%.3f\n20\n%.3f\n"
_CLOSE = "0\nSEQEND\n8\nCUT\n"
_FOOTER = "0\nENDSEC\n0\nEOF\n"


def to_dxf(piece: Piece) -> str:
    rings = piece.curves.flattened(FLATTENING_MM)
    upright = np.maximum(as_pairs(rings.points.conj() + 1j * piece.page[1]), 0)
    entities = "".join(_OPEN + _VERTEX * count + _CLOSE for count in rings.counts.tolist())
    return _HEADER + entities % tuple(upright.ravel().tolist()) + _FOOTER
