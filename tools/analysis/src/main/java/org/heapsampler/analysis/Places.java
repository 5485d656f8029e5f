// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Picks the frame that stands for each row of one profile. It works on frame indices, so that each
 * frame is examined once however many stacks have it.
 */
final class Places {
  /** The higher of two frames wins, and of equals the inner one. */
  private static final byte MARKER = 0;

  private static final byte METHOD = 1;
  private static final byte OUTSIDE_JDK = 2;
  private static final byte APPLICATION = 3;

  private final List<Frame> frames;
  private final byte[] ranks;
  private final byte best;

  private Places(Profile profile, byte best, Predicate<String> isApplication) {
    this.frames = profile.frames();
    this.ranks = new byte[frames.size()];
    this.best = best;
    for (int i = 0; i < ranks.length; i++) {
      String method = frames.get(i).method();
      byte rank =
          isApplication.test(method) ? APPLICATION : Names.isJdk(method) ? METHOD : OUTSIDE_JDK;
      ranks[i] = frames.get(i).isMarker() ? MARKER : rank < best ? rank : best;
    }
  }

  /** The innermost method. A marker is picked only if the stack has nothing else. */
  static Places innermost(Profile profile) {
    return new Places(profile, METHOD, method -> false);
  }

  /** The innermost frame outside the JDK, if there is one. */
  static Places callers(Profile profile) {
    return new Places(profile, OUTSIDE_JDK, method -> false);
  }

  /** The application's innermost frame, or else the caller. */
  static Places of(Profile profile, Application application) {
    return new Places(profile, APPLICATION, application::has);
  }

  /** Returns where the frame is in the row's stack; 0 is innermost. */
  int level(Row row) {
    int choice = 0;
    for (int level = 1; level < row.depth() && ranks[row.frameIndex(choice)] < best; level++) {
      if (ranks[row.frameIndex(level)] > ranks[row.frameIndex(choice)]) {
        choice = level;
      }
    }
    return choice;
  }

  Function<Row, String> namer(Function<Frame, String> name) {
    String[] names = new String[frames.size()];
    return row -> {
      int index = row.frameIndex(level(row));
      if (names[index] == null) {
        names[index] = name.apply(frames.get(index));
      }
      return names[index];
    };
  }
}
