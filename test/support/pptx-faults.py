"""Lists what makes PowerPoint offer to repair a file. Set `path` before running it; it sets `faults`."""
import posixpath, re, zipfile
from lxml import etree

ORDERS = {
    "spPr": "xfrm custGeom prstGeom noFill solidFill gradFill ln effectLst",
    "ln": "noFill solidFill gradFill prstDash custDash round miter headEnd tailEnd",
    "pPr": "lnSpc spcBef buClr buFont buNone buAutoNum buChar defRPr",
    "rPr": "nor scr sty noFill solidFill gradFill effectLst highlight latin ea cs hlinkClick",
    "tcPr": "lnL lnR lnT lnB noFill solidFill gradFill",
    "txBody": "bodyPr lstStyle p",
    "cSld": "bg spTree",
}
RANGES = {
    ("rPr", "sz"): (100, 400000), ("ext", "cx"): (0, 2**31), ("ext", "cy"): (0, 2**31), ("gs", "pos"): (0, 100000),
    ("alpha", "val"): (0, 100000), ("spcPts", "val"): (0, 158400), ("pPr", "marL"): (0, 51206400), ("pPr", "lvl"): (0, 8),
    ("lin", "ang"): (0, 21599999), ("ln", "w"): (0, 20116800), ("off", "x"): (-2**31, 2**31), ("off", "y"): (-2**31, 2**31),
    ("pt", "x"): (-2**31, 2**31), ("pt", "y"): (-2**31, 2**31), ("outerShdw", "blurRad"): (0, 2**31),
}
tag = lambda element: etree.QName(element).localname
archive = zipfile.ZipFile(path)
names = archive.namelist()
trees = {name: etree.fromstring(archive.read(name)) for name in names if name.endswith((".xml", ".rels"))}
typed = {item.get("PartName") for item in trees["[Content_Types].xml"]}
faults = [f"{name} has no type" for name in names if f"/{name}" not in typed and not name.endswith((".rels", "].xml"))]

for name, tree in trees.items():
    fault = lambda text: faults.append(f"{name}: {text}")
    folder, base = posixpath.split(name)
    if name.endswith(".rels"):
        for item in tree:
            target = item.get("Target")
            if item.get("TargetMode") == "External":
                if not re.fullmatch(r"(?:[\w\-.~:/?#@!$&'()*+,;=]|%[0-9A-Fa-f]{2})+", target): fault(f"bad URI {target}")
            elif posixpath.normpath(posixpath.join(folder, "..", target)) not in names: fault(f"no part {target}")
        continue
    related = {item.get("Id") for item in trees.get(f"{folder}/_rels/{base}.rels", [])}
    shapes = [e.get("id") for e in tree.iter("{*}cNvPr") if not any(tag(a) == "Choice" for a in e.iterancestors())]
    if len(shapes) != len(set(shapes)): fault("two shapes share an id")
    for element in tree.iter():
        kind, children = tag(element), [tag(child) for child in element]
        order = ORDERS.get(kind, "").split()
        if order and (set(children) - set(order) or children != sorted(children, key=order.index)): fault(f"{kind} holds {children}")
        if kind == "txBody" and "p" not in children: fault("a text has no paragraph")
        if kind == "gsLst" and len(children) < 2: fault("a gradient has one stop")
        if kind == "tr" and len(children) != len(element.getparent().find("{*}tblGrid")): fault("a row does not fill its table")
        if kind in ("stCxn", "endCxn") and element.get("id") not in shapes: fault("a connector joins no shape")
        if kind == "srgbClr" and not re.fullmatch("[0-9A-F]{6}", element.get("val")): fault("a colour is not hexadecimal")
        for key, value in element.attrib.items():
            if "/relationships}" in key and value not in related: fault(f"no relationship {value}")
            low, high = RANGES.get((kind, key), (None, None))
            if value in ("NaN", "undefined", "Infinity") or low is not None and not (re.fullmatch(r"-?\d+", value) and low <= int(value) <= high):
                fault(f"{kind} {key}={value}")
