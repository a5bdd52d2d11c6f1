"""The request schemas say what `vocabulary.py` says. A namespace that bml.xsd imports is picked up by itself."""

import pytest
from lxml import etree

from realizer import Realizer
from realizer.base.files import data_folder
from realizer.bml.namespaces import OURS, XML, prefixed
from realizer.bml.vocabulary import BEHAVIORS, BLOCK, PARTS
from realizer.body.face import SHAPES
from realizer.body.joints import JOINTS, STAND_INS

FORMS = {"bml": BLOCK, **BEHAVIORS, **PARTS}
STRUCTURE = {"required", "constraint", "description", "text", "sync"}
"""Elements that the parser reads with no entry in the vocabulary."""


def schema(name):
    return etree.parse(data_folder("bml_schemas") / name).getroot()


CORE = schema("bml.xsd")
DECLARED = {
    (etree.QName(node).localname, prefixed(root.get("targetNamespace"), node.get("name"))): node
    for root in (CORE, *(schema(link.get("schemaLocation")) for link in CORE.findall("{*}import")))
    for node in root.findall("*[@name]")
}


def named_by(node, attribute="ref"):
    prefix, _, name = node.get(attribute).rpartition(":")
    return prefixed((node.nsmap | {"xml": XML}).get(prefix, ""), name)


def attributes_in(node):
    found = {}
    for group in node.findall("{*}attributeGroup"):
        found |= attributes_in(DECLARED["attributeGroup", named_by(group)])
    for use in node.findall("{*}attribute"):
        name = use.get("name") or named_by(use)
        found[name] = use if use.get("name") else DECLARED["attribute", name]
    return found


def type_of(attribute):
    return DECLARED.get(("simpleType", named_by(attribute, "type")), attribute) if attribute.get("type") else attribute


def facets(node, name, under="{*}restriction"):
    restrictions = [*node.findall(under), *node.findall("{*}simpleType/" + under)]
    return [facet.get("value") for restriction in restrictions for facet in restriction.iter("{*}" + name)]


def test_both_have_the_same_elements():
    assert {name for kind, name in DECLARED if kind == "element"} == {*FORMS, *STRUCTURE}
    listed = {kind for kind in BEHAVIORS if not kind.startswith("realizer:")}  # Ours are let in by their namespace.
    assert {named_by(node) for node in DECLARED["group", "item"].iter("{*}element")} == {*listed, "constraint"}
    assert [dict(node.attrib) for node in DECLARED["group", "item"].iter("{*}any")] == [{"namespace": OURS}]


@pytest.mark.parametrize("kind", [*BEHAVIORS, *PARTS])
def test_both_allow_the_same_children(kind):
    children = {named_by(node) for node in DECLARED["element", kind].iterfind(".//{*}element")}
    assert children == {*FORMS[kind].children, *(["description"] if kind in BEHAVIORS else [])}


@pytest.mark.parametrize("kind", FORMS)
def test_both_have_the_same_attributes_and_sync_points(kind):
    form, declared = FORMS[kind], attributes_in(DECLARED["element", kind].find("{*}complexType"))
    assert set(declared) == {*form.attributes, *form.points, *(["id"] if kind in BEHAVIORS else [])}
    assert tuple(name for name, node in declared.items() if node.get("type") == "bml:reference") == form.points
    for name, attribute in form.attributes.items():
        node, simple = declared[name], type_of(declared[name])
        default = node.get("default")
        assert (node.get("use") == "required") == attribute.required, name
        assert (float(default) if default and attribute.range else default) == attribute.default, name
        assert tuple(facets(simple, "enumeration")) == attribute.choices, name
        bounds = facets(simple, "minInclusive") + facets(simple, "maxInclusive")
        assert tuple(map(float, bounds)) == (attribute.range or ()), name
        assert (simple.find("*[@base='xs:integer']") is not None) == attribute.whole, name


@pytest.mark.parametrize("kind", FORMS)
def test_every_element_is_documented(kind):
    assert DECLARED["element", kind].findtext("{*}annotation/{*}documentation")


def test_the_shipped_lexemes_are_suggested():
    def suggested(*types):
        return {v for name in types for v in facets(DECLARED["simpleType", name], "enumeration", under="{*}union")}

    shipped = {kind: {entry["name"] for entry in entries} for kind, entries in Realizer().lexicon().items()}
    assert suggested("gestureLexeme") == shipped["gestures"]
    assert suggested("headLexeme") == shipped["heads"]
    assert suggested("faceLexeme") == shipped["faces"]
    assert suggested("stance", "poseLexeme") == shipped["postures"]


@pytest.mark.parametrize(("name", "values"), [("joint", [*JOINTS, *STAND_INS]), ("shape", SHAPES)])
def test_motion_units_may_name_what_the_body_has(name, values):
    assert set(facets(schema("motion_unit.xsd").find(f"*[@name='{name}']"), "enumeration")) == set(values)
