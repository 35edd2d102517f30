"""What a material allows, as distances between the lines in the file."""

from dataclasses import dataclass, replace

from einkpipe.profiles.cutter import CutterProfile


@dataclass(frozen=True)
class Limits:
    """In mm. The beam is centred on a line, so strips are a kerf wider and holes a kerf smaller."""

    web: float
    hole: float
    bridge: float
    sturdy: float
    span: float
    kerf: float  # 0 when the cutter's software compensates
    backed: bool
    tolerance: float  # how far a written curve may stray from the repaired outline

    @classmethod
    def of(cls, profile: CutterProfile) -> "Limits":
        kerf = profile.kerf if profile.compensate_kerf else 0.0
        return cls(
            web=profile.min_web + kerf,
            hole=profile.min_hole - kerf,
            bridge=profile.bridge_width + kerf,
            sturdy=max(profile.sturdy_web or 2 * profile.min_web, profile.min_web) + kerf,
            span=profile.longest_span,
            kerf=kerf,
            backed=profile.backed,
            tolerance=min(0.025 * profile.min_web, 0.05 * profile.min_hole, 0.04),
        )

    @property
    def margin(self) -> float:
        """What fitting curves to both sides of a strip, and rounding them, can take from it."""
        return 2.2 * self.tolerance

    @property
    def gap(self) -> float:
        """The narrowest waste between two pieces on a backing."""
        return min(self.web, self.hole)

    @property
    def piece(self) -> float:
        """The smallest island. On a backing it must be large enough to stay put in weeding."""
        return max(self.web, self.hole) if self.backed else self.web

    def with_margin(self, times: float = 1) -> "Limits":
        """The limits to repair to, so that the fitted curves still keep the real ones."""
        margin = times * self.margin
        return replace(
            self,
            web=self.web + margin,
            hole=self.hole + margin,
            bridge=self.bridge + margin,
            sturdy=self.sturdy + margin,
            span=self.span - 4 * margin,
        )
