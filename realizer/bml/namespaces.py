"""The XML namespaces of BML and its extensions."""

CORE = "http://www.bml-initiative.org/bml/bml-1.0"
EXT = "http://www.bml-initiative.org/bml/coreextensions-1.0"
BMLT = "http://hmi.ewi.utwente.nl/bmlt"
BMLA = "http://www.asap-project.org/bmla"
MURML = "http://www.techfak.uni-bielefeld.de/ags/soa/murml"
MURML_ROOT = "murml-description"
OURS = "urn:bml-realizer:1"
XML = "http://www.w3.org/XML/1998/namespace"
LANGUAGE = f"{{{XML}}}lang"
"""The key of `xml:lang` among attributes."""

PREFIXES = {"ext": EXT, "bmlt": BMLT, "bmla": BMLA, "murml": MURML, "realizer": OURS}
_PREFIX_OF = {uri: prefix for prefix, uri in PREFIXES.items()} | {XML: "xml"}


def prefixed(namespace: str, name: str) -> str:
    """A name as we write it, whatever prefix the author chose: `gaze`, `ext:faceFacs`, `{other}thing`."""
    if namespace in (CORE, ""):
        return name
    return f"{_PREFIX_OF[namespace]}:{name}" if namespace in _PREFIX_OF else f"{{{namespace}}}{name}"


def prefixed_attribute(key: str) -> str:
    """`prefixed` for an attribute's key, `{namespace}name`."""
    namespace, _, name = key.removeprefix("{").rpartition("}")
    return prefixed(namespace, name)


def expanded(name: str) -> str:
    """The `{namespace}name` of an element that `prefixed` named."""
    prefix, _, local = name.rpartition(":")
    return f"{{{PREFIXES.get(prefix, CORE)}}}{local}"
