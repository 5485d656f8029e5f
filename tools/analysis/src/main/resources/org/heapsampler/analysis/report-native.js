// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

// Fills the sections on memory outside the heap.

const NATIVE_LABELS = {
  alloc_objects: "Allocations",
  alloc_space: "Allocated",
  inuse_objects: "Blocks not yet freed",
  inuse_space: "Not yet freed",
};

// A row of a native line is a part of the row above it, so it has no bar.
function accountRow(part, whole) {
  const bar = element("td", "share");
  bar.style.setProperty("--share", percent(part.is_line ? 0 : part.value / whole));
  const name = part.is_line
    ? element("td", "code level1", `${bytes(part.value)} at `, briefName("span", "", part.name))
    : element("td", "", part.name);
  return element("tr", "", element("td", "number", part.is_line ? "" : bytes(part.value)), bar, name);
}

function showAccounts(accounts) {
  for (const { pid, headline, parts } of accounts) {
    const whole = parts.reduce((sum, part) => sum + (part.is_line ? 0 : part.value), 0) || 1;
    const rows = parts.map((part) => accountRow(part, whole));
    byId("resident").hidden = false;
    byId("resident").append(
      element("p", "", accounts.length > 1 && pid ? `JVM ${pid}: ${headline}` : headline),
      element("div", "scroll", element("table", "", element("tbody", "", ...rows))),
    );
  }
}

// They stand before those of the heap if the leading suspect is native.
function addNativeSections(leads) {
  const shared = ["growth", "flame", "changes", "sites"];
  const copies = copySections("native-", ", outside the heap", [...shared, "classes"]);
  for (const id of shared) byId(id).querySelector("h2").append(", in the heap");
  (leads ? byId("resident") : document.querySelector("main").lastElementChild).after(...copies);
  byId("native-classes").querySelector("h2").textContent = "Sources";
  byId("native-search").placeholder = "Search methods and sources";
}
