"""A motion unit written in Python: the head traces a figure of eight. Run this file to see when it passes its points.

To have it in the service, name it in a realizer.toml beside this file:

    [units.figure_eight]
    kind = "figure_eight:FigureEight"
    seconds = 3
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from realizer import Durations, Poses, Realizer


class FigureEight:
    """The head traces a lying figure of eight."""

    def __init__(self, seconds: float = 2.0) -> None:
        self.durations = Durations(preferred=seconds, shortest=0.7 * seconds, longest=2 * seconds)
        self.keys = {"stroke": 0.25, "crossing": 0.5}
        self.parameters = {"width": 0.4}

    def sample(self, times: Any, skeleton: object, values: Mapping[str, Any]) -> Poses:
        """`times` is an array from 0 to 1. Each joint gets a row `x y z w` for each time, of any length."""
        turn = 2 * np.pi * times - np.sin(2 * np.pi * times)  # It begins and ends at rest.
        yaw, pitch = values["width"] * np.sin(turn), values["width"] * np.sin(2 * turn) / 3
        return Poses({"skullbase": np.column_stack([pitch / 2, yaw / 2, np.zeros_like(times), np.ones_like(times)])})


BLOCK = """
<bml xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="dizzy">
  <speech id="say"><text>It all goes round and <sync id="round"/>round.</text></speech>
  <bmlt:procanimation id="head" name="figure_eight"><bmlt:parameter name="width" value="0.5"/></bmlt:procanimation>
  <constraint><synchronize><sync ref="head:crossing"/><sync ref="say:round"/></synchronize></constraint>
</bml>"""

if __name__ == "__main__":
    with Realizer() as realizer:
        realizer.add_motion_unit("figure_eight", FigureEight(seconds=1.6))
        realizer.perform(BLOCK)
        for tick in realizer.run():
            for message in tick.feedback:
                if message.type == "syncPointProgress":
                    print(f"{message.time:.2f} s  {message.id}")
