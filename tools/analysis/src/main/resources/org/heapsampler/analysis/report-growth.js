// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

// A chart over the recording's time. A layer is {colour, label, values}.
function timeChart(title, times, layers, stacked) {
  const [width, height, left, right, top, bottom] = [620, 170, 66, 26, 8, 20];
  let floor = times.map(() => 0);
  const bands = layers.map((layer) => {
    const base = floor;
    const ceiling = layer.values.map((value, i) => base[i] + value);
    if (stacked) floor = ceiling;
    return { ...layer, base, ceiling };
  });
  const highest = Math.max(1024, ...bands.map((band) => Math.max(...band.ceiling)));
  const tick = 2 ** Math.ceil(Math.log2(highest / 5));
  const ticks = Math.ceil(highest / tick);
  const span = Math.max(1, times.at(-1) - times[0]);
  const x = (time) => left + ((width - left - right) * (time - times[0])) / span;
  const y = (value) => height - bottom - ((height - bottom - top) * value) / (tick * ticks);
  const outline = (values) => values.map((value, i) => `${x(times[i])},${y(value)}`);

  const svg = d3.create("svg").attr("class", "chart").attr("viewBox", [0, 0, width, height]);
  svg.attr("role", "img").attr("aria-label", title);
  const label = (text, atX, atY, anchor) =>
    svg.append("text").attr("x", atX).attr("y", atY).attr("text-anchor", anchor).text(text);
  for (let i = 0; i <= ticks; i++) {
    const level = y(i * tick);
    svg.append("line").attr("x1", left).attr("x2", width - right).attr("y1", level).attr("y2", level);
    label(bytes(i * tick), left - 6, level + 4, "end");
  }
  for (let i = 0; i <= 4; i++) {
    const time = times[0] + (span * i) / 4;
    label(duration(time), x(time), height - 4, "middle");
  }
  for (const band of bands) {
    const points = outline(band.ceiling).concat(stacked ? outline(band.base).reverse() : []);
    svg
      .append(stacked ? "polygon" : "polyline")
      .attr("points", points.join(" "))
      .attr(stacked ? "fill" : "stroke", `var(--${band.colour})`)
      .append("title")
      .text(`${band.label}: ${bytes(band.values[0])} to ${bytes(band.values.at(-1))}`);
  }
  const key = element("div", "legend", ...legend(layers.map((l) => [l.colour, l.label])));
  return element("div", "", element("h3", "", title), svg.node(), key);
}

function growthCharts({ sites, points }, title, isNative) {
  const times = points.map((point) => point.duration);
  const layer = (colour, label, value) => ({ colour, label, values: points.map(value) });
  const bySite = sites.map((site, i) =>
    layer(`s${i}`, withoutPackage(site), (point) => point.values[i]),
  );
  const rest = layer("s6", "all others", (p) => p.values.reduce((sum, v) => sum - v, p.total));
  const process = [
    layer("s4", "resident", (point) => Number(point.resident_size) || 0),
    isNative
      ? layer("s1", "of which the Java heap", (point) => Number(point.heap_resident) || 0)
      : layer("s1", "heap used, garbage included", (point) => Number(point.heap_used) || 0),
  ];
  return [
    timeChart(title, times, [...bySite, rest], true),
    timeChart("The process", times, process, false),
  ];
}
