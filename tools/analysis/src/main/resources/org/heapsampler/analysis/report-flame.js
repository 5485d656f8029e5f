// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

// The flame graph. Returns a function that draws it for the sample type with a given index.
// The ids of its elements begin with the prefix.
function flameGraph(data, prefix = "") {
  const part = (id) => byId(prefix + id);
  const { names, jdk, baseFactor } = data.flame;
  const classNames = new Set(data.flame.classes ?? data.classes.map((summary) => summary.name));
  const isCensus = data.event === "census";
  const leaf = { heap: "allocated class", native: "source", census: "class" }[data.event];
  const compared = data.types[0].change !== undefined;
  const lowerNames = names.map((name) => name.toLowerCase());
  let column, chart, root, widestChange;
  let term = "";

  const isClass = (name) => classNames.has(name) || (data.event === "heap" && /\[\]$|(^|\.)[A-Z][^.]*$/.test(name));
  // Narrow frames would show nothing but the package.
  const shortName = (name) =>
    name.startsWith("[") || (data.event === "native" && isClass(name))
      ? name
      : name.split(".").slice(isClass(name) || name.endsWith("[]") ? -1 : -2).join(".");
  const matches = (frame) => term !== "" && lowerNames[frame.index].includes(term);

  function tree() {
    const frames = [];
    widestChange = 1;
    for (const node of part("invert").checked ? data.flame.inverted : data.flame.upright) {
      const [parent, index] = node;
      const value = Math.max(0, node[2 + column]);
      const change = value - Math.round(baseFactor * (node[2 + data.types.length + column] ?? 0));
      const frame = { index, name: shortName(names[index]), value, change, children: [] };
      frames.push(frame);
      if (parent >= 0 && value > 0) {
        frames[parent].children.push(frame);
        widestChange = Math.max(widestChange, Math.abs(change));
      }
    }
    return frames[0];
  }

  function colour({ data: frame }) {
    const name = names[frame.index];
    if (matches(frame)) return "var(--match)";
    if (compared) {
      const strength = Math.min(100, 100 * Math.sqrt(Math.abs(frame.change) / widestChange));
      return `color-mix(in srgb, var(--${frame.change > 0 ? "up" : "down"}) ${strength}%, var(--same))`;
    }
    if (isClass(name)) return "var(--class)";
    const platform = frame === root || name.startsWith("[") || jdk.some((p) => name.startsWith(p));
    if (platform) return "var(--jdk)";
    // The methods of one class share a shade.
    const owner = [...name.slice(0, name.lastIndexOf("."))];
    const shade = owner.reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 101, 0);
    return `color-mix(in srgb, var(--app) ${shade}%, var(--app2))`;
  }

  function describe({ data: frame }) {
    const format = formatOf(data.types[column]);
    const change = compared ? `, ${signed(format)(frame.change)}` : "";
    return `${names[frame.index]}: ${format(frame.value)} (${percent(frame.value / root.value)})${change}`;
  }

  function search() {
    term = part("search").value.trim().toLowerCase();
    let matched = 0;
    for (const pending = [...root.children]; pending.length > 0; ) {
      const frame = pending.pop();
      if (matches(frame)) matched += frame.value;
      else pending.push(...frame.children);
    }
    const amount = formatOf(data.types[column])(matched);
    part("matches").textContent =
      term && root.value ? `${amount} (${percent(matched / root.value)}) matched` : "";
  }

  function draw() {
    const graph = part("graph");
    root = tree();
    search();
    graph.replaceChildren();
    chart = undefined;
    if (root.value === 0) {
      graph.append(element("p", "muted", isCensus ? "There is none." : "Nothing of this type was sampled."));
      return;
    }
    chart = flamegraph()
      .width(graph.clientWidth)
      .cellHeight(19)
      .inverted(true)
      .minFrameSize(3)
      .transitionDuration(0)
      .resetHeightOnZoom(true)
      .sort((a, b) => b.data.value - a.data.value)
      .setColorMapper(colour)
      .setLabelHandler(describe)
      .setDetailsHandler((text) => {
        part("hovered").textContent = text ?? "";
      });
    d3.select(graph).datum(root).call(chart);
  }

  part("flame").hidden = false;
  part("flame-legend").append(
    ...legend(
      compared
        ? [["up", "grew"], ["down", "shrank"]]
        : [["app", isCensus ? "field" : "application"], ["jdk", "JDK"], ["class", leaf]],
    ),
  );
  part("invert").onchange = draw;
  part("reset").onclick = () => chart?.resetZoom();
  part("search").oninput = () => {
    search();
    d3.select(part("graph")).selectAll("g").select("rect").attr("fill", colour);
  };
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) draw();
    width = innerWidth;
  });
  return (typeIndex) => {
    column = typeIndex;
    draw();
  };
}
