"""MPEG-4's face parameters as ARKit shapes. Only roughly: FAPs move points of the skin, and shapes muscles."""

from collections.abc import Mapping

Gains = Mapping[str, float]

FAP_NUMBERS = range(1, 69)


def _sided(left: int, raised: Gains, lowered: Gains) -> dict[int, tuple[Gains, Gains]]:
    """The FAP of the right side follows that of the left. `{}` in a shape's name is the side."""

    def on(gains: Gains, side: str) -> Gains:
        return {shape.format(side): gain for shape, gain in gains.items()}

    return {left + n: (on(raised, side), on(lowered, side)) for n, side in enumerate(("Left", "Right"))}


def _both(shape: str, gain: float) -> Gains:
    return {f"{shape}Left": gain, f"{shape}Right": gain}


_INNER_LIPS: dict[int, tuple[Gains, Gains]] = {
    4: ({"mouthRollUpper": 1}, _both("mouthUpperUp", 2)),
    5: ({"mouthShrugLower": 1}, _both("mouthLowerDown", 1)),
    **_sided(6, {"mouthStretch{}": 3}, {"mouthPucker": 1.5}),
    **_sided(8, {"mouthPress{}": 1}, {"mouthUpperUp{}": 2}),
    **_sided(10, {"mouthPress{}": 1}, {"mouthLowerDown{}": 1}),
    **_sided(12, {"mouthSmile{}": 2}, {"mouthFrown{}": 2}),
}

FAP_SHAPES: Mapping[int, tuple[Gains, Gains]] = {
    3: ({"jawOpen": 1}, {}),
    **_INNER_LIPS,
    14: ({"jawForward": 2}, {}),
    15: ({"jawRight": 3}, {"jawLeft": 3}),
    16: ({"mouthFunnel": 1.5}, {"mouthRollLower": 3}),
    17: ({"mouthFunnel": 1.5}, {"mouthRollUpper": 3}),
    **_sided(19, {"eyeBlink{}": 1}, {"eyeWide{}": 4}),
    **_sided(21, {"eyeSquint{}": 3}, {}),
    **_sided(31, {"browInnerUp": 2}, {"browDown{}": 3}),
    **_sided(33, {"browInnerUp": 0.5, "browOuterUp{}": 1.5}, {"browDown{}": 2}),
    **_sided(35, {"browOuterUp{}": 3}, {"browDown{}": 1}),
    **_sided(37, {"browDown{}": 4}, {}),
    **_sided(39, {"cheekPuff": 1.5}, {}),
    **_sided(41, {"cheekSquint{}": 5}, {}),
    44: ({"tongueOut": 1}, {}),
    **{number + 47: gains for number, gains in _INNER_LIPS.items()},
    **_sided(61, {"noseSneer{}": 5}, {}),
}
"""For each FAP that a shape can show: the weights at a value of 1024, and those at -1024."""
