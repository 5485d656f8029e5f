// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Rows as a flame graph sees them: the class or the native source innermost, then the methods,
 * without lines. Names are numbered, and the numbers hold across profiles.
 */
final class Stacks {
  private static final int NO_CLASS = -1;

  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> names = new ArrayList<>();

  /** A view of one row; it copies no frames. */
  static final class Stack {
    private final Row row;
    private final int[] nameOfFrame;
    private final int className;

    private Stack(Row row, int[] nameOfFrame, int className) {
      this.row = row;
      this.nameOfFrame = nameOfFrame;
      this.className = className;
    }

    Row row() {
      return row;
    }

    int depth() {
      return row.depth() + (className == NO_CLASS ? 0 : 1);
    }

    /** Level 0 is the innermost. */
    int nameAt(int level) {
      int frame = className == NO_CLASS ? level : level - 1;
      return frame < 0 ? className : nameOfFrame[row.frameIndex(frame)];
    }

    int compareFromRoot(Stack other) {
      for (int i = depth() - 1, j = other.depth() - 1; i >= 0 && j >= 0; i--, j--) {
        int order = Integer.compare(nameAt(i), other.nameAt(j));
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(depth(), other.depth());
    }
  }

  List<Stack> of(Profile profile) {
    int[] nameOfFrame =
        profile.frames().stream().mapToInt(frame -> number(frame.method())).toArray();
    // A census has the class as its innermost frame already.
    boolean addsClass = !profile.isCensus();
    return profile.rows().stream()
        .map(
            row ->
                new Stack(
                    row,
                    nameOfFrame,
                    row.className()
                        .or(row::source)
                        .filter(unused -> addsClass)
                        .map(this::number)
                        .orElse(NO_CLASS)))
        .toList();
  }

  List<String> names() {
    return names;
  }

  private int number(String name) {
    Integer known = numbers.putIfAbsent(name, names.size());
    if (known != null) {
      return known;
    }
    names.add(name);
    return names.size() - 1;
  }
}
