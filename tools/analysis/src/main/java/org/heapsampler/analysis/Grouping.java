// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * The ways to sort rows into named groups. Those that go by the stack pass over markers such as
 * {@code [folded]}, which stands for frames that were left out and may be anywhere in a stack.
 */
public enum Grouping {
  /** The method that allocated. */
  METHOD,
  /** The line that allocated. */
  LINE,
  /** The class of the objects. */
  CLASS,
  /** What allocated native memory: {@code Unsafe}, {@code metaspace} or a library. */
  SOURCE,
  /** The package of the {@link #CALLER}. */
  PACKAGE,
  /** The innermost line outside the JDK, or the innermost line if all are inside. */
  CALLER,
  /** The innermost line of the {@link Application}, or the {@link #CALLER} if a stack has none. */
  APP,
  /** The name of the thread that allocated. */
  THREAD,
  /** The field that keeps the objects alive. */
  HOLDER;

  /** Returns the rows that have a value of this type, by the name of their group. */
  Map<String, List<Row>> group(List<Profile> profiles, SampleType type) {
    Map<String, List<Row>> groups = new HashMap<>();
    // Censuses that are summed must agree on the names of their holders.
    Optional<Function<Row, String>> shared =
        this == HOLDER && profiles.stream().anyMatch(Profile::isCensus)
            ? Optional.of(new CensusHolders(profiles).namer())
            : Optional.empty();
    for (Profile profile : profiles) {
      Function<Row, String> namer = shared.orElseGet(() -> namer(profile));
      for (Row row : profile.rows()) {
        if (row.value(type) != 0) {
          groups.computeIfAbsent(namer.apply(row), unused -> new ArrayList<>()).add(row);
        }
      }
    }
    return groups;
  }

  /** Returns what names the group of each of this profile's rows. */
  Function<Row, String> namer(Profile profile) {
    return switch (this) {
      case METHOD -> Places.innermost(profile).namer(Frame::method);
      case LINE -> Places.innermost(profile).namer(Frame::toString);
      case CLASS -> Rows::className;
      case SOURCE -> Rows::source;
      case PACKAGE -> Places.callers(profile).namer(Grouping::packageOf);
      case CALLER -> Places.callers(profile).namer(Frame::toString);
      case APP -> Places.of(profile, Application.of(profile)).namer(Frame::toString);
      case THREAD -> row -> row.thread().orElse("[unknown thread]");
      case HOLDER -> new Holders(profile, Application.of(profile), List.of())::holderOf;
    };
  }

  /** Throws if the profiles were recorded without the label that this grouping needs. */
  void requireLabel(List<Profile> profiles) {
    boolean isNative = profiles.stream().anyMatch(Profile::isNative);
    if (isNative && this == HOLDER) {
      throw new MissingDataException(
          "a native profile knows no holders; record with --event heap,native --paths, and give `leaks` both files");
    }
    if (this == SOURCE && !isNative) {
      throw new MissingDataException("only native memory has a source; record with --event native");
    }
    if (this != HOLDER && this != CLASS && profiles.stream().anyMatch(Profile::isCensus)) {
      throw new MissingDataException(
          "a census does not know where or by which thread objects were allocated, so it cannot be grouped by %s; use --by holder or --by class"
              .formatted(this));
    }
    if (this == THREAD && lacks(profiles, row -> row.thread().isPresent())) {
      throw new MissingDataException(
          "the profile names no threads; record with --threads, or the option threads=true");
    }
    if (this == HOLDER && profiles.stream().noneMatch(Holders::hasPaths)) {
      throw new MissingDataException(
          "the profile has no paths from the roots; record with --paths, or dump with paths=true");
    }
  }

  private static boolean lacks(List<Profile> profiles, Predicate<Row> label) {
    return profiles.stream().flatMap(profile -> profile.rows().stream()).noneMatch(label);
  }

  private static String packageOf(Frame frame) {
    return frame.isMarker() ? frame.method() : Names.packageOf(frame.method());
  }

  boolean namesLines() {
    return this == LINE || this == CALLER || this == APP;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
