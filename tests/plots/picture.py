"""Reads an SVG picture back into the units of its data, by way of its tick labels."""

import re
from xml.etree import ElementTree

NAMESPACE = "{http://www.w3.org/2000/svg}"
NAMED_TICKS = {"False": "0", "True": "1"}


def number(label):
    return float(NAMED_TICKS.get(label, label).rstrip("%").replace(",", ""))


class Chart:
    def __init__(self, group):
        self.group = group
        self.title = self.texts("title")[0]
        self.legend = self.texts("legend")
        self.notes = " | ".join(self.texts("note"))

    def elements(self, kind):
        return [element for element in self.group if element.get("class") == kind]

    def texts(self, kind):
        return [element.text for element in self.elements(kind)]

    def value_at(self, axis, pixel):
        (a, first), *_, (b, last) = (
            (float(tick.get(axis)), number(tick.text)) for tick in self.elements(f"{axis}-tick")
        )
        share = (float(pixel) - a) / (b - a)
        return first * (1 - share) + last * share

    def resolution(self, axis):
        """Coordinates are rounded to a tenth of a pixel, those of the ticks too."""
        return abs(self.value_at(axis, 100.3) - self.value_at(axis, 100))

    def shapes(self, kind):
        return [
            [
                (self.value_at("x", x), self.value_at("y", y))
                for x, y in re.findall(r"[ML]([^,]+),([^ML]+)", element.get("d"))
            ]
            for element in self.elements(kind)
        ]

    def bars(self):
        """Each bar's left and right edge, and its height in per cent."""
        (corners,) = self.shapes("bars")
        return [
            (x, right, y) for (x, y), (right, _) in zip(corners[1::4], corners[2::4], strict=True)
        ]


def read_charts(path):
    return [Chart(group) for group in ElementTree.parse(path).getroot().iter(NAMESPACE + "g")]


def read_text(path):
    return list(ElementTree.parse(path).getroot().itertext())
