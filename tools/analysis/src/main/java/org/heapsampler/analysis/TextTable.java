// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;

/** Columns of numbers, aligned right, and then a name, which may be of any length. */
public final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  /** Starts a table with these headings. */
  public TextTable(String... headings) {
    add(headings);
  }

  /** Adds a row, with a cell for each heading. */
  public void add(String... cells) {
    rows.add(List.of(cells));
  }

  /** Returns the headings, and then the rows. */
  public List<String> lines() {
    int[] widths = new int[rows.get(0).size() - 1];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(" ".repeat(widths[i] - row.get(i).length())).append(row.get(i)).append("  ");
      }
      lines.add(line.append(row.get(widths.length)).toString());
    }
    return lines;
  }
}
