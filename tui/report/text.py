"""Single values as text that is safe to put on a terminal."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], "�")
_BARS = "▁▂▃▄▅▆▇"  # no full block, or the rows of a table would run together
TYPE_MARKS = {"high": "▲", "medium": "●", "low": "▼"}
STYLES = {
    "high": "spring_green3",
    "medium": "light_goldenrod3",
    "low": "sky_blue3",
    "gas": "dark_orange",
    "water": "dodger_blue1",
    "oil": "medium_purple1",
    "forecast": "green3",
    "shut in": "indian_red1",
    "late": "yellow",
    "planned": "cyan",
    "ended": "dim",
    "not producing": "dim",
}

OTHER_STYLES = (
    "orchid",
    "cyan",
    "yellow3",
    "grey70",
    "light_salmon1",
)  # for lines that have none of their own


def safe(text: str) -> str:
    """Without the control characters that could drive the terminal."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def safe_lines(text: str) -> str:
    return "\n".join(map(safe, text.split("\n")))


def decimals_for(size: float) -> int:
    """Enough for about three significant digits."""
    return 0 if not 0 < size < math.inf else min(6, max(0, 2 - math.floor(math.log10(size))))


def cell(value: Any, decimals: int | None = None) -> str:
    """Numbers keep all their digits: in this industry a suffix M would read as a thousand."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:z,.{decimals_for(abs(value)) if decimals is None else decimals}f}"
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else safe(str(value))


def as_given(value: float) -> str:
    """An attribute, to the seven digits that a coordinate needs."""
    return f"{value:z,.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:z,.7g}"


def marked(kind: str | None, source: str | None = "cluster") -> str:
    """A type with its shape, so that it differs by more than colour; ? for a predicted one."""
    return f"{TYPE_MARKS[kind]} {kind}{'?' if source == 'classifier' else ''}" if kind else ""


def sparkline(values: Sequence[float | None], width: int, top: float | None = None) -> str:
    """Bars from zero, right-aligned. A gap is blank, and zero is `_`."""
    if len(values) > width:
        edges = [len(values) * k // width for k in range(width + 1)]
        parts = (
            [v for v in values[low:high] if v is not None and v == v]
            for low, high in zip(edges, edges[1:], strict=False)
        )
        values = [sum(part) / len(part) if part else None for part in parts]
    top = top or max((v for v in values if v is not None and v == v), default=0) or 1
    bars = [" " if v is None or v != v else _BARS[min(6, int(v / top * 7))] if v else "_" for v in values]
    return "".join(bars).rjust(width)


def bar(share: float | None, width: int = 16) -> str:
    eighths = round((share or 0) * width * 8)
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def with_unit(name: str, unit: str | None, per: str | None = None) -> str:
    """Such as "gas (Mcf per day)", or "gas per day" where the unit is not known."""
    period = f" per {per}" if per else ""
    return f"{name} ({unit}{period})" if unit and unit != "as reported" else name + period


def amount(value: float, unit: str | None, per: str | None = None) -> str:
    """Such as "1,200 Mcf per day"."""
    return " ".join(
        filter(None, [cell(value), None if unit == "as reported" else unit, per and f"per {per}"])
    )
