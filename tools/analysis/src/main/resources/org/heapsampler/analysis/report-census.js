// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

// Fills the sections on the census. Its figures are exact, so they have no margins.
function holderRows(node, level) {
  const crowds = [
    node.threads && ` (${count(node.threads)} threads)`,
    node.class_loaders && ` (${count(node.class_loaders)} class loaders)`,
  ].filter(Boolean);
  const detail = (text) => element("div", "muted", text);
  const classes = node.classes.map(
    (part) => `${count(part.inuse_objects)} ${withoutPackage(part.name)} (${bytes(part.value + part.native_space)})`,
  );
  const name = element(
    "td",
    `code level${level}`,
    element(level === 0 ? "b" : "span", "", level === 0 ? "" : "→ ", node.name, ...crowds),
    detail(`classes: ${classes.join(", ")}`),
    ...(node.route.length > 0 ? [detail(`reached from: ${node.route.map(withoutPackage).join(" → ")}`)] : []),
  );
  const share = element("td", "number share", percent(node.share));
  share.style.setProperty("--share", percent(node.share));
  const number = (text) => element("td", "number", text);
  const direct = node.native_space ? bytes(node.native_space) : "";
  return [
    element("tr", "", number(bytes(node.value)), share, number(count(node.inuse_objects)), number(direct), name),
    ...node.children.flatMap((child) => holderRows(child, level + 1)),
  ];
}

function holderTree(tree) {
  const heads = ["Bytes", "Share", "Objects", "Direct"].map((title) => element("th", "number muted", title));
  const table = element(
    "table",
    "",
    element("thead", "", element("tr", "", ...heads, element("th", "muted", "Holder"))),
    element("tbody", "", ...tree.holders.flatMap((holder) => holderRows(holder, 0))),
  );
  return [
    element("p", "", `Process ${tree.pid}: ${tree.totals}`),
    element("div", "scroll", table),
    ...tree.notes.map((text) => element("p", "muted", text)),
  ];
}

function showCensus(census, prefix) {
  byId("census").hidden = false;
  byId("census").append(...census.trees.flatMap(holderTree));
  if (census.growth) showGrowth(`${prefix}growth`, census.growth, "Reachable, by holder, over the JVM's uptime");
  const counted = classColumns(TYPE_LABELS, "Class").filter(({ key }) => key in census.classes[0]);
  showTable(`${prefix}classes`, counted, census.classes);
  byId(`${prefix}search`).placeholder = "Search fields and classes";
  const drawFlame = flameGraph(census, prefix);
  const select = typeSelect(`${prefix}type`, census.types);
  select.onchange = () => {
    const type = census.types[select.selectedIndex];
    const columns = rankingColumns(type, "Holder").filter(({ key }) => key !== "margin");
    showTable(`${prefix}holders`, columns, type.holders);
    if (type.change) showChanges(`${prefix}changes`, type, "Holder", type.change.margin === 0);
    drawFlame(select.selectedIndex);
  };
  select.onchange();
}
