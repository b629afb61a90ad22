from dataclasses import dataclass


@dataclass
class Label:
    code: str
    copies: int = 1


def render_label(label: Label, paper: str = "A6") -> bytes:
    return f"{label.code} {paper}".encode()
