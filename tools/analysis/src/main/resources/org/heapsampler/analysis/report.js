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

function factsOf({ event, recordings }) {
  const isSampled = event !== "census";
  const [first] = recordings;
  if (recordings.length > 1) return [`${recordings.length} ${isSampled ? "recordings" : "censuses"}, summed`];
  return [
    first.time && `${new Date(first.time).toISOString().slice(0, 19).replace("T", " ")} UTC`,
    isSampled && first.duration && `recorded for ${duration(first.duration)}`,
    !isSampled ? "census" : first.rate ? `one sample per ${bytes(first.rate)}` : "every allocation",
    first.pid && `pid ${first.pid}`,
    event !== "native" && first.collector,
    event !== "native" && first.heap_max && `heap limit ${bytes(Number(first.heap_max))}`,
  ];
}

// A census counts the same objects as a heap profile, so the header shows only one of the two.
function showHeader(data) {
  document.title = `${data.title} · heapsampler`;
  byId("title").textContent = data.title;
  const kinds = [data.types ? data : data.census, data.native].filter(Boolean);
  for (const kind of kinds) {
    const place = kind.event === "native" ? "Outside the heap" : data.native && "In the heap";
    const facts = factsOf(kind).filter(Boolean).join(" · ");
    const totals = element("div", "totals", ...totalsOf(kind));
    byId("summary").append(element("p", "muted", place ? element("b", "", `${place}: `) : "", facts), totals);
  }
  byId("caveats").append(...data.caveats.map(note));
}

function totalsOf({ event, types }) {
  return ["inuse_space", "inuse_objects", "alloc_space", "survived_space", "native_space"]
    .flatMap((name) => types.filter((type) => type.name === name))
    .map((type) => {
      const format = formatOf(type);
      const margin = element("span", "muted", event === "census" ? "" : plusMinus(format)(type.margin));
      return element("div", "total", element("h3", "", type.label), element("b", "", format(type.value)), margin);
    });
}

function birthsChart(births, verb) {
  const most = Math.max(...births);
  const bars = births.map((born) => {
    const bar = element("i");
    bar.style.height = percent(born / most);
    bar.title = bytes(born);
    return bar;
  });
  const ends = [`${verb} at the start`, "at the end"].map((text) => element("span", "", text));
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
  const isNative = suspect.event === "native";
  const advice = (suspect.advice ?? []).map((text) => element("p", "", text));
  const card = element(
    "details",
    "suspect",
    element(
      "summary",
      "",
      element("span", `badge ${suspect.confidence}`, suspect.confidence),
      element("b", "", bytes(suspect.value)),
      ...(isNative
        ? [element("span", "muted", "outside the heap"), element("span", "code muted", `(${suspect.source})`)]
        : [briefName("span", "code muted", suspect.classes[0])]),
      ...(hasLine ? [element("span", "muted", "from"), briefName("span", "code", suspect.name)] : []),
      ...(suspect.holder ? [element("span", "muted", "held by"), briefName("span", "code", suspect.holder)] : []),
    ),
    element(
      "div",
      "columns",
      column("Evidence", ...sentences, ...(hasLine ? birthsChart(suspect.births, isNative ? "allocated" : "born") : [])),
      hasLine ? column("Allocated at", chain(suspect.stack, (frame) => frame === suspect.name), ...details) : "",
      isNative && !suspect.path ? "" : column("Held by", held),
      advice.length > 0 ? column("What to do", ...advice) : "",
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
    { title: type.label, key: "value", format },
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
    `${type.label}: from ${format(before)} to ${format(after)}, ` +
      `${signed(format)(value)}${isExact ? "" : ` ${plusMinus(format)(margin)}`}.` +
      (type.tooFewSamples ? " There are too few samples to tell a change of 10%." : ""),
  );
}

function classColumns(labels, title) {
  return [
    { title: labels.inuse_space, key: "inuse_space", format: bytes },
    { title: labels.inuse_objects, key: "inuse_objects", format: count },
    { title: labels.alloc_space, key: "alloc_space", format: bytes },
    { title: labels.alloc_objects, key: "alloc_objects", format: count },
    { title: "Median age", key: "median_age_millis", format: duration },
    { title: "Oldest", key: "oldest_millis", format: duration },
    { ...NAME, title },
  ];
}

function showGrowth(id, growth, title, isNative) {
  byId(id).hidden = false;
  byId(id).lastElementChild.append(...growthCharts(growth, title, isNative));
}

function typeSelect(id, types) {
  byId(id).append(...types.map(({ name, label }) => new Option(`${label} (${name})`, name)));
  return byId(id);
}

// Returns empty copies of sections, for a further kind of profile.
function copySections(prefix, remark, ids) {
  return ids.map((id) => {
    const copy = byId(id).cloneNode(true);
    for (const node of [copy, ...copy.querySelectorAll("[id]")]) node.id = prefix + node.id;
    copy.querySelector("h2").append(remark);
    return copy;
  });
}

function showReport(data) {
  const heap = data.types && data;
  const { census, native } = data;
  for (const kind of [heap, native, census].filter(Boolean)) {
    const labels = kind === native ? NATIVE_LABELS : TYPE_LABELS;
    for (const type of kind.types) type.label = labels[type.name];
  }
  showHeader(data);
  showLeaks(data.leaks);
  showAccounts(data.leaks.growth);
  // The copies come first, while the sections are still empty.
  if (heap && census) {
    byId("classes").after(...copySections("census-", ", by census", ["growth", "flame", "changes", "holders", "classes"]));
  }
  if (native) addNativeSections(data.leaks.suspects[0]?.event === "native");
  if (heap) showSamples(heap, "", TYPE_LABELS, "Class");
  if (native) showSamples(native, "native-", NATIVE_LABELS, "Source");
  if (census) showCensus(census, heap ? "census-" : "");
  document.querySelector("footer").hidden = !heap && !native;
}

function showSamples(data, prefix, labels, classTitle) {
  if (data.growth) showGrowth(`${prefix}growth`, data.growth, `${labels.inuse_space}, by site`, data.event === "native");
  const held = data.types.find((type) => type.holders);
  if (held) showTable(`${prefix}holders`, rankingColumns(held, "Holder"), held.holders);
  if (data.classes.length > 0) showTable(`${prefix}classes`, classColumns(labels, classTitle), data.classes);

  const drawFlame = flameGraph(data, prefix);
  const select = typeSelect(`${prefix}type`, data.types);
  select.onchange = () => {
    const type = data.types[select.selectedIndex];
    const cut = type.siteCount > type.sites.length ? `, the largest ${type.sites.length} of ${count(type.siteCount)}` : "";
    showTable(`${prefix}sites`, rankingColumns(type, "Site"), type.sites, `By the innermost line of the application${cut}.`);
    if (type.change) showChanges(`${prefix}changes`, type, "Site", false);
    drawFlame(select.selectedIndex);
  };
  const opening = ["inuse_space", "alloc_space"]
    .map((name) => data.types.find((type) => type.name === name))
    .find((type) => type?.value > 0);
  select.value = (opening ?? data.types[0]).name;
  select.onchange();
}

showReport(JSON.parse(byId("data").textContent));
