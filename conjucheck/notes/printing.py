"""A tree as LaTeX, so that a report can show a formula as it was read."""

import re

from conjucheck.notes.tokens import GREEK
from conjucheck.notes.tree import Node

_SPECIAL = {"E[]": r"\mathbb{E}", "Dcal": r"\mathcal{D}", "Lcal": r"\mathcal{L}"}
_FAMILIES = {"normal": r"\mathcal{N}", "gamma": r"\mathrm{Gam}"}
_GREEK = re.compile("|".join(sorted(GREEK - {"ell"}, key=len, reverse=True)))


def letter(key: str) -> str:
    """A key of the notation tables."""
    text, _, sub = key.partition("_")
    *accents, base = text.split(" ")
    marks = base[len(base.rstrip("'")) :]
    base = base.rstrip("'")
    latex = _SPECIAL.get(base) or (
        f"\\{base}" if base in GREEK else base if len(base) == 1 else f"\\mathrm{{{base}}}"
    )
    for accent in reversed(accents):
        latex = f"\\{accent}{{{latex}}}"
    if sub:
        sub = _GREEK.sub(r"\\\g<0> ", sub).strip()
        word = len(sub) > 1 and sub.isalpha() and not set(sub) <= set("ijnk")
        latex += (
            f"_{{\\mathrm{{{sub}}}}}" if word else f"_{sub}" if len(sub) == 1 else f"_{{{sub}}}"
        )
    return latex + marks


def latex(node: Node) -> str:
    args = [latex(arg) for arg in node.args]
    match node.op:
        case "number":
            return node.text
        case "name":
            return letter(node.key) + (f"^{{({node.index})}}" if node.index else "")
        case "add":
            return " + ".join(args).replace("+ -", "- ")
        case "multiply":
            numbers = [
                r"\cdot " * (index > 0 and arg[0].isdigit()) + arg for index, arg in enumerate(args)
            ]
            return " ".join(numbers)
        case "negate":
            return f"-{args[0]}"
        case "bracket":
            tall = node.has("divide", "sum", "product")
            return rf"\left({args[0]}\right)" if tall else f"({args[0]})"
        case "transpose" | "dagger" | "power":
            top = {"transpose": "T", "dagger": r"\dagger"}.get(node.op) or args[1]
            stacked = node.args[0].op in ("transpose", "dagger", "power") or node.args[0].index
            base = f"{{{args[0]}}}" if stacked else args[0]
            return f"{base}^{top}" if len(top) == 1 else f"{base}^{{{top}}}"
        case "divide":
            return rf"\frac{{{args[0]}}}{{{args[1]}}}"
        case "abs":
            return f"|{args[0]}|"
        case "norm":
            return rf"\|{args[0]}\|" + (f"_{{{node.text}}}" if node.text else "")
        case "function":
            if node.text == "exp" and node.args[0].op == "meaning":
                return args[0]  # a probability, as it was written
            sqrt = node.text == "sqrt"
            return rf"\sqrt{{{args[0]}}}" if sqrt else rf"\operatorname{{{node.text}}} {args[0]}"
        case "call":
            return f"{args[0]}({', '.join(args[1:])})"
        case "gradient" | "optimum":
            sign = r"\nabla" if node.op == "gradient" else rf"\operatorname{{{node.text}}}"
            return sign + (f"_{{{args[1]}}} " if args[1:] else " ") + args[0]
        case "sum" | "product":
            limits = (
                f"_{{{node.text}={args[1]}}}^{{{args[2]}}}" if args[1:] else f"_{{{node.text}}}"
            )
            return rf"\{node.op[:4]}{limits} {args[0]}"
        case "integral":
            return r"\int " + " ".join(args)
        case "dot":
            return rf"\cdot {args[0]}"
        case "meaning":
            return args[0] if args else rf"\mathrm{{{node.text}}}".replace("_", r"\_")
        case "unread":
            return r"\ldots"
        case "list":
            return ", ".join(args)
        case "given":
            inside = r" \mid ".join(filter(None, args))
            return f"{letter(node.text)}({inside})" if node.text else inside
        case _:
            family = _FAMILIES.get(node.text) or letter(node.text)
            subject = rf"{args[0]} \mid " if args[0] else ""
            return f"{family}({subject}{', '.join(args[1:])})"
