// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

// Formats and elements. Strings are only ever appended as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function threeDigits(value) {
  const size = Math.abs(value);
  return value.toFixed(size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

function bytes(value) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5; unit++) value /= 1024;
  if (unit === 0) return `${Math.round(value)} B`;
  return `${threeDigits(value)} ${["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][unit - 1]}`;
}

function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  const seconds = millis / 1000;
  if (seconds < 120) return `${threeDigits(seconds)} s`;
  if (seconds < 7200) return `${threeDigits(seconds / 60)} min`;
  return seconds < 172800 ? `${threeDigits(seconds / 3600)} h` : `${threeDigits(seconds / 86400)} d`;
}

const count = (value) => value.toLocaleString("en-US");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const formatOf = (type) => (type.bytes ? bytes : count);
const perOperation = (type) => (value) => {
  if (Math.abs(value) >= 999.5) return `${formatOf(type)(Math.round(value))}/op`;
  const number = Math.abs(value) >= 1 ? threeDigits(value) : Number(value.toPrecision(3));
  return `${number}${type.bytes ? " B" : ""}/op`;
};
const signed = (format) => (value) => (value > 0 ? "+" : "") + format(value);
const plusMinus = (format) => (value) => `± ${format(value)}`;

const withoutPackage = (name) => name.replace(/^([a-z_]\w*\.)+(?=[A-Z])/, "");

// Shows a name without its package, and the whole of it under the pointer.
function briefName(tag, className, name) {
  const node = element(tag, className, withoutPackage(name));
  node.title = name;
  return node;
}

function legend(entries) {
  return entries.map(([colour, label]) => {
    const swatch = element("i");
    swatch.style.background = `var(--${colour})`;
    return element("span", "", swatch, label);
  });
}

// A column is {title, key, format, style}; one with a format holds numbers.
function sortableTable(columns, rows) {
  const body = element("tbody");
  const cell = (column, row) => {
    const value = row[column.key];
    const text = value === undefined ? "" : column.format ? column.format(value) : value;
    const classes = [column.format ? "number" : "code", column.style?.(row) ?? ""];
    const node = element("td", classes.join(" "), text);
    if (column.key === "share") node.style.setProperty("--share", percent(value));
    return node;
  };
  const fill = (sorted) =>
    body.replaceChildren(
      ...sorted.map((row) => element("tr", "", ...columns.map((column) => cell(column, row)))),
    );
  const heads = columns.map((column) => {
    const head = element("th", column.format ? "number" : "", element("button", "", column.title));
    head.onclick = () => {
      const descending = head.ariaSort ? head.ariaSort === "ascending" : Boolean(column.format);
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.ariaSort = descending ? "descending" : "ascending";
      const order = column.format
        ? (a, b) => (a[column.key] ?? -1) - (b[column.key] ?? -1)
        : (a, b) => a[column.key].localeCompare(b[column.key]);
      fill([...rows].sort((a, b) => (descending ? order(b, a) : order(a, b))));
    };
    return head;
  });
  fill(rows);
  const header = element("thead", "", element("tr", "", ...heads));
  return element("div", "scroll", element("table", "", header, body));
}
