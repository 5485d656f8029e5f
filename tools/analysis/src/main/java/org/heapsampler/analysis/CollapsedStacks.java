// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/** Writes folded stacks, the input of most flame graph tools: {@code outer;inner;class value}. */
public final class CollapsedStacks {
  private CollapsedStacks() {}

  /** Writes one line for each distinct stack of methods and class. */
  public static void write(List<Profile> profiles, SampleType type, Writer out) throws IOException {
    Stacks stacks = new Stacks();
    List<Stacks.Stack> sorted = new ArrayList<>();
    for (Profile profile : Recordings.summableOf(profiles, type)) {
      sorted.addAll(stacks.of(profile.filter(row -> row.value(type) != 0)));
    }
    sorted.sort(Stacks.Stack::compareFromRoot);
    // A separator within a name would forge a frame or a line.
    List<String> names =
        stacks.names().stream().map(name -> name.replaceAll("[;\\p{Cc}]", "_")).toList();

    long sum = 0;
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < sorted.size(); i++) {
      Stacks.Stack stack = sorted.get(i);
      sum += stack.row().value(type);
      if (i + 1 == sorted.size() || stack.compareFromRoot(sorted.get(i + 1)) != 0) {
        line.setLength(0);
        for (int level = stack.depth() - 1; level >= 0; level--) {
          line.append(names.get(stack.nameAt(level))).append(level == 0 ? ' ' : ';');
        }
        out.append(line.append(sum).append('\n'));
        sum = 0;
      }
    }
  }
}
