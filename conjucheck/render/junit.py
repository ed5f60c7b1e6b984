"""A report as JUnit XML. Inconclusive is an error, so that a build does not pass on it."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conjucheck.render import wording
from conjucheck.render.wording import printable
from conjucheck.results import Finding, Result

_TAGS = {"disagrees": "failure", "inconclusive": "error", "skipped": "skipped"}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(result: Result) -> str:
    root = Element("testsuites", name="conjucheck")
    suite = SubElement(root, "testsuite", name=printable(result.title))
    properties = SubElement(suite, "properties")
    for name, value in {"seed": result.seed, **result.settings, **result.versions}.items():
        SubElement(properties, "property", name=printable(name), value=printable(str(value)))
    # The whole comes first: where nothing was checked, no finding fails and yet nothing agrees.
    _case(suite, result.title, "verdict", result.verdict, result.summary, result.command or "")
    seen: Counter[str] = Counter()
    for finding, name in zip(result.findings, wording.names(result), strict=True):
        place = wording.location(finding)
        name = f"{name} ({', '.join(filter(None, [wording.ROUTES[finding.route], place]))})"
        seen[name] += 1
        name += f" #{seen[name]}" * (seen[name] > 1)  # tools merge cases of one name
        case = _case(suite, result.title, name, finding.verdict, finding.message, _body(finding))
        where = {"file": finding.file, "line": finding.line}
        case.attrib |= {key: printable(str(value)) for key, value in where.items() if value}
    for element in (root, suite):
        element.set("tests", str(len(suite.findall("testcase"))))
        element.attrib |= {k: str(len(suite.findall(f"*/{tag}"))) for k, tag in _COUNTS.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, title: str, name: str, verdict: str, message: str, body: str) -> Element:
    case = SubElement(suite, "testcase", classname=printable(title), name=printable(name))
    if verdict in _TAGS:
        SubElement(case, _TAGS[verdict], message=printable(message)).text = printable(body)
    return case


def _body(finding: Finding) -> str:
    replay = finding.counterexample.replay if finding.counterexample else None
    parts = {"Formula": finding.formula, "Blame": finding.blame, "Hint": finding.hint}
    parts |= {"Correction": finding.correction, "Replay": replay}
    return "\n".join([finding.message, *(f"{k}: {v}" for k, v in parts.items() if v)])
