"""A circuit as a schematic, for KiCad and as a picture. Pins with the same label are joined."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from hardware import svg
from hardware.boards.circuits import Circuit, Component, Kind

_GRID = 2.54
_BODY, _PIN, _COLUMN, _TOP, _BOTTOM = 6 * _GRID, 2 * _GRID, 19 * _GRID, 10 * _GRID, 54 * _GRID
_FONT = "(font (size 1.27 1.27))"


class Symbol(NamedTuple):
    """A box whose pins are all on its left. `x` and `y` are where pin 1 ends, and y runs down."""

    component: Component
    x: float
    y: float

    @property
    def title(self) -> str:
        return f"{self.component.reference} {self.component.purpose}".strip()


def symbol_id(component: Component) -> str:
    """What ties a symbol to its footprint on the board."""
    return str(uuid5(NAMESPACE_OID, component.reference))


def _symbols(circuit: Circuit) -> Iterator[Symbol]:
    x, y = 12 * _GRID, _TOP
    for component in circuit.components:
        height = len(component.nets) * _GRID
        if y + height > _BOTTOM:
            x, y = x + _COLUMN, _TOP
        yield Symbol(component, round(x, 2), round(y, 2))
        y += height + 4 * _GRID


def _pin_name(kind: Kind, index: int) -> str:
    return kind.pin_names[index] if kind.pin_names else ""


def _drawn(kind: Kind, pins: int) -> str:
    """In a library, y runs up."""
    body = f"(start {_PIN} {_GRID / 2}) (end {_PIN + _BODY:.2f} {-(pins - 0.5) * _GRID:.2f})"
    style = "(stroke (width 0.254) (type default) (color 0 0 0 0)) (fill (type background))"
    lines = [
        f'(symbol "shutbox:{kind.part_number}" (in_bom yes) (on_board yes)',
        f'(symbol "{kind.part_number}_1_1" (rectangle {body} {style})',
        *(
            f"(pin passive line (at 0 {-index * _GRID:.2f} 0) (length {_PIN})"
            f' (name "{_pin_name(kind, index) or "~"}" (effects {_FONT}))'
            f' (number "{index + 1}" (effects {_FONT})))'
            for index in range(pins)
        ),
    ]
    return "\n".join(lines) + "))"


def _placed(symbol: Symbol) -> Iterator[str]:
    component, x, y = symbol
    kind = component.kind
    yield f'(symbol (lib_id "shutbox:{kind.part_number}") (at {x} {y} 0) (unit 1)'
    yield f"(in_bom yes) (on_board yes) (uuid {symbol_id(component)})"
    fields = {"Reference": component.reference, "Value": kind.value, "Footprint": kind.footprint}
    for number, (name, value) in enumerate(fields.items()):
        place = f"(at {x + _PIN:.2f} {y - (2 - number) * 2.3:.2f} 0)"
        effects = f"(effects {_FONT} (justify left){' hide' if name == 'Footprint' else ''})"
        yield f'(property "{name}" "{value}" (id {number}) {place} {effects})'
    yield ")"
    for index, net in enumerate(component.nets):
        end = f"{x} {y + index * _GRID:.2f}"
        label = f'"{net}" (shape passive) (at {end} 180) (effects {_FONT} (justify right))'
        yield f"(global_label {label})" if net else f"(no_connect (at {end}))"


def for_kicad(circuit: Circuit) -> str:
    kinds = {each.kind: len(each.nets) for each in circuit.components}
    lines = [
        '(kicad_sch (version 20211123) (generator shutbox) (paper "A4")',
        f'(title_block (title "shutbox {circuit.name}"))',
        "(lib_symbols",
        *(_drawn(kind, pins) for kind, pins in kinds.items()),
        ")",
        *(line for symbol in _symbols(circuit) for line in _placed(symbol)),
        '(sheet_instances (path "/" (page "1")))',
        "(symbol_instances",
        *(
            f'(path "/{symbol_id(each)}" (reference "{each.reference}") (unit 1)'
            f' (value "{each.kind.value}") (footprint "{each.kind.footprint}"))'
            for each in circuit.components
        ),
        "))\n",
    ]
    return "\n".join(lines)


def picture(circuit: Circuit) -> str:
    def text(words: object, x: float, y: float, **style: str) -> str:
        return svg.element("text", words, x=round(x, 2), y=round(y, 2), font_size=1.9, **style)

    line = {"stroke": "#8a1c1c", "stroke_width": 0.2}
    symbols = list(_symbols(circuit))
    shapes = [svg.element("rect", width="100%", height="100%", fill="white")]
    shapes.append(text(f"shutbox {circuit.name}. Pins with the same label are joined.", 18, 10))
    for symbol in symbols:
        component, x, y = symbol
        body = f"M{x + _PIN:.2f} {y - _GRID / 2:.2f}h{_BODY}v{len(component.nets) * _GRID:.2f}"
        shapes += [
            svg.element("path", d=f"{body}h{-_BODY}z", fill="#fff8d6", **line),
            text(symbol.title, x + _PIN, y - 4.6, font_weight="bold"),
            text(component.kind.value, x + _PIN, y - 2.2),
        ]
        for index, net in enumerate(component.nets):
            level, colour = y + index * _GRID, "#0b5394" if net else "#999"
            shapes += [
                svg.element("path", d=f"M{x} {level:.2f}h{_PIN}", **line),
                text(index + 1, x + _PIN / 2, level - 0.3, text_anchor="middle"),
                text(_pin_name(component.kind, index), x + _PIN + 1, level + 0.7),
                text(net or "not used", x - 1, level + 0.7, text_anchor="end", fill=colour),
            ]
    return svg.document(round(symbols[-1].x + _COLUMN - 14), _BOTTOM + 4, shapes)
