// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

// Fills the page from its block of data.

const TYPE_LABELS = {
  alloc_objects: "Allocated objects",
  alloc_space: "Allocated",
  inuse_objects: "Objects in use",
  inuse_space: "In use",
  reachable_space: "Reachable",
  recent_space: "Recent, fate unknown",
  survived_space: "Survived a collection",
  peak_space: "At the peak",
  native_space: "In direct buffers",
};
const NAME = { title: "Site", key: "name" };
const muted = () => "muted";
const note = (text) => element("p", "note", text);

function showHeader(data) {
  document.title = `${data.title} · heapsampler`;
  byId("title").textContent = data.title;
  const isSampled = data.types !== undefined;
  const { recordings, types } = isSampled ? data : data.census;
  const [first] = recordings;
  const facts =
    recordings.length > 1
      ? [`${recordings.length} ${isSampled ? "recordings" : "censuses"}, summed`]
      : [
          first.time && `${new Date(first.time).toISOString().slice(0, 19).replace("T", " ")} UTC`,
          isSampled && first.duration && `recorded for ${duration(first.duration)}`,
          !isSampled ? "census" : first.rate ? `one sample per ${bytes(first.rate)}` : "every allocation",
          first.pid && `pid ${first.pid}`,
          first.collector,
          first.heap_max && `heap limit ${bytes(Number(first.heap_max))}`,
        ];
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
  for (const name of ["inuse_space", "inuse_objects", "alloc_space", "survived_space", "native_space"]) {
    const type = types.find((candidate) => candidate.name === name);
    if (!type) continue;
    const format = formatOf(type);
    const margin = element("span", "muted", isSampled ? plusMinus(format)(type.margin) : "");
    const heading = element("h3", "", TYPE_LABELS[name]);
    byId("totals").append(element("div", "total", heading, element("b", "", format(type.value)), margin));
  }
  byId("caveats").append(...data.caveats.map(note));
}

function birthsChart(births) {
  const most = Math.max(...births);
  const bars = births.map((born) => {
    const bar = element("i");
    bar.style.height = percent(born / most);
    bar.title = bytes(born);
    return bar;
  });
  const ends = ["born at the start", "at the end"].map((text) => element("span", "", text));
  return [element("div", "births", ...bars), element("div", "axis muted", ...ends)];
}

function suspectCard(suspect, rank) {
  const column = (title, ...content) => element("div", "", element("h3", "", title), ...content);
  const chain = (links, isCulprit) =>
    element(
      "ol",
      "code",
      ...links.map((link) =>
        link.startsWith("...") ? element("li", "", link) : briefName("li", isCulprit(link) ? "culprit" : "", link),
      ),
    );
  const sentences = suspect.evidence.map((text) =>
    element("p", "", `${text[0].toUpperCase()}${text.slice(1)}.`),
  );
  const holder = suspect.holder?.replace(/ \[(soft reference|finalizer)\]$/, "");
  const held = suspect.path
    ? chain(suspect.path, (link) => link === holder || link === `[thread-local ${holder}]`)
    : element("p", "muted", "Record with --paths to see what keeps them alive.");
  const details = [
    ...(suspect.callees ? [`Inside ${suspect.callees}`] : []),
    ...suspect.sites.slice(1).map((site) => `Also ${bytes(site.value)} at ${site.name}`),
  ].map((text) => element("p", "muted", text));
  const hasLine = suspect.sites.length > 0;
  const card = element(
    "details",
    "suspect",
    element(
      "summary",
      "",
      element("span", `badge ${suspect.confidence}`, suspect.confidence),
      element("b", "", bytes(suspect.value)),
      briefName("span", "code muted", suspect.classes[0]),
      ...(hasLine ? [element("span", "muted", "from"), briefName("span", "code", suspect.name)] : []),
      ...(suspect.holder ? [element("span", "muted", "held by"), briefName("span", "code", suspect.holder)] : []),
    ),
    element(
      "div",
      "columns",
      column("Evidence", ...sentences, ...(hasLine ? birthsChart(suspect.births) : [])),
      hasLine ? column("Allocated at", chain(suspect.stack, (frame) => frame === suspect.name), ...details) : "",
      column("Held by", held),
    ),
  );
  card.open = rank === 0;
  return card;
}

function showLeaks({ suspects, count: found, notes, acquittal }) {
  const section = byId("leaks");
  section.append(...suspects.map(suspectCard));
  if (found > suspects.length) {
    section.append(element("p", "muted", `And ${found - suspects.length} more.`));
  }
  if (acquittal) section.append(element("p", "", acquittal));
  section.append(...notes.map(note));
}

function showTable(id, columns, rows, caption) {
  const section = byId(id);
  section.hidden = false;
  section.lastElementChild.replaceChildren(sortableTable(columns, rows));
  if (caption) section.querySelector("p").textContent = caption;
}

function rankingColumns(type, title) {
  const format = formatOf(type);
  return [
    { title: TYPE_LABELS[type.name], key: "value", format },
    { title: "Margin", key: "margin", format: plusMinus(format), style: muted },
    { title: "Share", key: "share", format: percent, style: () => "share" },
    { ...NAME, title },
    { title: "Mostly", key: "detail", style: muted },
  ];
}

function showChanges(id, type, title, isExact) {
  const format = type.change.benchmark ? perOperation(type) : formatOf(type);
  const verdict = (row) => (!row.significant ? "noise" : row.value > 0 ? "grew" : "shrank");
  const style = (row) => (row.significant ? verdict(row) : "muted");
  const { before, after, value, margin } = type.change;
  showTable(
    id,
    [
      { title: "Change", key: "value", format: signed(format), style },
      ...(isExact ? [] : [{ title: "Margin", key: "margin", format: plusMinus(format), style: muted }]),
      { title: "Before", key: "before", format },
      { title: "After", key: "after", format },
      { ...NAME, title },
      { title: "Verdict", key: "verdict", style },
    ],
    type.changes.map((row) => ({ ...row, verdict: verdict(row) })),
    `${TYPE_LABELS[type.name]}: from ${format(before)} to ${format(after)}, ` +
      `${signed(format)(value)}${isExact ? "" : ` ${plusMinus(format)(margin)}`}.` +
      (type.tooFewSamples ? " There are too few samples to tell a change of 10%." : ""),
  );
}

const CLASS_COLUMNS = [
  { title: "In use", key: "inuse_space", format: bytes },
  { title: "Objects in use", key: "inuse_objects", format: count },
  { title: "Allocated", key: "alloc_space", format: bytes },
  { title: "Allocated objects", key: "alloc_objects", format: count },
  { title: "Median age", key: "median_age_millis", format: duration },
  { title: "Oldest", key: "oldest_millis", format: duration },
  { ...NAME, title: "Class" },
];

function showGrowth(id, growth, title) {
  byId(id).hidden = false;
  byId(id).lastElementChild.append(...growthCharts(growth, title));
}

function typeSelect(id, types) {
  byId(id).append(...types.map(({ name }) => new Option(`${TYPE_LABELS[name]} (${name})`, name)));
  return byId(id);
}

function showReport(data) {
  showHeader(data);
  showLeaks(data.leaks);
  if (data.census) showCensus(data.census, data.types ? "census-" : "");
  if (data.types) {
    showSamples(data);
  } else {
    byId("sites").hidden = true;
    document.querySelector("footer").hidden = true;
  }
}

function showSamples(data) {
  if (data.growth) showGrowth("growth", data.growth, "In use, by site");
  const held = data.types.find((type) => type.holders);
  if (held) showTable("holders", rankingColumns(held, "Holder"), held.holders);
  showTable("classes", CLASS_COLUMNS, data.classes);

  const drawFlame = flameGraph(data);
  const select = typeSelect("type", data.types);
  select.onchange = () => {
    const type = data.types[select.selectedIndex];
    const cut = type.siteCount > type.sites.length ? `, the largest ${type.sites.length} of ${count(type.siteCount)}` : "";
    showTable("sites", rankingColumns(type, "Site"), type.sites, `By the innermost line outside the JDK${cut}.`);
    if (type.change) showChanges("changes", type, "Site", false);
    drawFlame(select.selectedIndex);
  };
  const opening = ["inuse_space", "alloc_space"]
    .map((name) => data.types.find((type) => type.name === name))
    .find((type) => type?.value > 0);
  select.value = (opening ?? data.types[0]).name;
  select.onchange();
}

showReport(JSON.parse(byId("data").textContent));
