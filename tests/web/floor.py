"""What in a script or a style sheet is newer than Chromium 76, by MDN's compatibility data."""

import json
import re
import subprocess
from collections import defaultdict
from functools import cache

from tests.web.browser import NODE_MODULES

FLOOR = 76
_LIST_NAMES = """
const names = new Set();
const tree = require("acorn").parse(require("fs").readFileSync(0, "utf8"), {
  ecmaVersion: 2019, sourceType: "module",
});
JSON.stringify(tree, (key, node) => {
  if (node && node.type === "MemberExpression" && !node.computed) names.add(node.property.name);
  if (node && node.callee && node.callee.type === "Identifier") names.add(node.callee.name);
  return node;
});
console.log(JSON.stringify([...names]));
"""


@cache
def _data():
    return json.loads((NODE_MODULES / "@mdn/browser-compat-data/data.json").read_text("utf-8"))


def _is_too_new(feature):
    support = feature["__compat"]["support"]["chrome"]
    for each in support if isinstance(support, list) else [support]:
        is_plain = not {"prefix", "alternative_name", "flags"} & each.keys()
        version = str(each["version_added"]).removeprefix("≤")
        if is_plain and version.isdigit() and int(version) <= FLOOR:
            return False
    return True


def _features(group):
    return {name: each for name, each in group.items() if name != "__compat" and "__compat" in each}


@cache
def _new_names():
    """A name is new only if it is so on every object that has it."""
    verdicts = defaultdict(list)
    owners = _features(_data()["api"]) | _features(_data()["javascript"]["builtins"])
    for owner_name, owner in owners.items():
        for name, feature in [(owner_name, owner), *_features(owner).items()]:
            verdicts[name.removesuffix("_static")].append(_is_too_new(feature))
    return {name for name, each in verdicts.items() if all(each)}


def in_script(text):
    parser = ["node", "--eval", _LIST_NAMES]
    done = subprocess.run(
        parser, input=text, capture_output=True, text=True, cwd=NODE_MODULES.parent
    )
    if done.returncode:
        return {re.search(r"\w*Error.*", done.stderr)[0]}
    return _new_names() & set(json.loads(done.stdout))


def in_style_sheet(text):
    css, found = _data()["css"], set()
    text = re.sub(r"(?s)/\*.*?\*/", "", text)

    def check(group, names):
        found.update(name for name in names if name in group and _is_too_new(group[name]))

    check(css["at-rules"], re.findall(r"@([\w-]+)", text))
    for selector, block in re.findall(r"([^{}]*)\{([^{}]*)\}", text):
        check(css["selectors"], re.findall(r":([a-z-]+)", selector))
        declared = dict(re.findall(r"([\w-]+)\s*:\s*([^;]+)", block))
        check(css["properties"], declared)
        for name, value in declared.items():
            check(_features(css["properties"].get(name, {})), re.findall(r"[a-z-]+", value))
            check(_features(css["types"]), re.findall(r"([a-z-]+)\(", value))
            found.update(re.findall(r"\d(cq\w+|[dsl]v[wh]|r?lh)\b", value))
        if "gap" in declared and "flex" in declared.get("display", ""):
            found.add("gap in a flex box")
    return found
