"""LaTeX as MathML, which browsers typeset with no script, font file or network."""

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# As in Pandoc, "from $5 to $10" is not a formula.
_FORMULA = re.compile(r"\$(?=\S)([^$]+?)(?<=\S)\$(?!\d)")
_ACTIVE_ATTRIBUTES = ("href", "style", "class", "id", "src", "xmlns")


def typeset_formula(latex: str) -> Markup:
    """One formula. What the converter cannot read is shown as its source."""
    try:
        formula = convert_to_element(latex)
    except Exception:  # the converter has no common base for its errors
        return Markup('<code class="latex">{}</code>').format(latex)
    for element in formula.iter():
        # The converter leaves entities in its text; serialising escapes whatever they hid.
        element.text = element.text and html.unescape(element.text)
        for attribute in _ACTIVE_ATTRIBUTES:
            element.attrib.pop(attribute, None)
    mathml = Markup(ElementTree.tostring(formula, encoding="unicode"))
    return Markup('<span class="formula">{}</span>').format(mathml)


def typeset_text(text: str) -> Markup:
    """Plain text with formulas between dollar signs."""
    pieces = _FORMULA.split(text)
    return Markup().join(
        typeset_formula(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces)
    )
