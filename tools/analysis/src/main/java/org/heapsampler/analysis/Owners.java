// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Tells whether the objects that own a field are what is numerous, rather than the things in the
 * field. That decides between {@code Server.sessions} and {@code Session.buffers}.
 */
final class Owners {
  static final int MANY = 8;
  private static final int MANY_SAMPLES = 3;
  private static final int MANY_OBJECTS = 50;

  /** How many objects have a field, and what they hold through it. */
  record Use(long owners, long bytes) {
    static final Use NONE = new Use(0, 0);

    Use plus(Use other) {
      return new Use(owners + other.owners, bytes + other.bytes);
    }
  }

  /** A path, as the number of the path without its last element, and that element. */
  private record Prefix(int parent, String element) {}

  private final Map<String, List<Row>> rowsByPath;
  private final Map<String, Use> now;
  private final List<Map<String, Use>> earlier;
  private final boolean threadsHaveMultiplied;

  /** Takes the recording's earlier profiles, oldest first. */
  Owners(Profile profile, List<Profile> earlier) {
    this.rowsByPath = byPath(profile);
    this.now = uses(rowsByPath);
    this.earlier = earlier.stream().map(each -> uses(byPath(each))).toList();
    long threads = profile.numericComment("java_threads").orElse(0);
    long threadsBefore =
        earlier.isEmpty()
            ? threads
            : earlier.get((earlier.size() - 1) / 2).numericComment("java_threads").orElse(threads);
    this.threadsHaveMultiplied = haveThreadsMultiplied(threadsBefore, threads);
  }

  static boolean haveThreadsMultiplied(long before, long now) {
    return now >= Math.max(1.25 * before, before + 2.0 * MANY);
  }

  private static Map<String, List<Row>> byPath(Profile profile) {
    List<Row> traced = profile.rows().stream().filter(row -> row.path().isPresent()).toList();
    return Rows.groupBy(traced, row -> row.path().orElseThrow());
  }

  private static Map<String, Use> uses(Map<String, List<Row>> rowsByPath) {
    Map<String, Use> uses = new HashMap<>();
    Map<Prefix, Integer> prefixes = new HashMap<>();
    for (List<Row> rows : rowsByPath.values()) {
      HeapPath path = HeapPath.of(rows.get(0));
      long bytes = Rows.sum(rows, REACHABLE_SPACE);
      int parent = -1;
      for (int i = 0; i < path.length(); i++) {
        Integer known =
            prefixes.putIfAbsent(new Prefix(parent, path.elements().get(i)), prefixes.size());
        parent = known == null ? prefixes.size() - 1 : known;
        uses.merge(path.kind(i), new Use(known == null ? ownersAt(path, i) : 0, bytes), Use::plus);
      }
    }
    return uses;
  }

  /** At a thread the search counts local variables, so only a great many mean several threads. */
  private static long ownersAt(HeapPath path, int index) {
    long objects = path.objectsAt(index);
    return path.isThread(index) && objects < MANY_OBJECTS ? 1 : objects;
  }

  private long count(HeapPath path, int field) {
    return now.getOrDefault(path.kind(field), Use.NONE).owners;
  }

  boolean areMany(HeapPath path, int field) {
    // The search counts no object that holds nothing, unless it is a sample.
    boolean isCounted =
        path.isThread(field) || (!path.objects().isEmpty() && path.ownsStructure(field));
    if (!isCounted
        && Rows.sum(rowsAt(path, path.length()), INUSE_OBJECTS) >= MANY_OBJECTS
        && !path.forksBetween(field, path.length())) {
      return !path.isThreadLocal(field);
    }
    // A pool has many threads, and it is still their thread-locals that grow.
    return haveMultiplied(path, field)
        .orElseGet(
            () ->
                (!path.isThreadLocal(field) || threadsHaveMultiplied)
                    && (count(path, field) >= MANY
                        || (!isCounted && samplesShowMany(path, field))));
  }

  /** Looks back to when the field held far less, if an earlier profile shows that. */
  private Optional<Boolean> haveMultiplied(HeapPath path, int field) {
    Use use = now.getOrDefault(path.kind(field), Use.NONE);
    return earlier.stream()
        .map(uses -> uses.getOrDefault(path.kind(field), Use.NONE))
        .flatMap(then -> haveMultiplied(then, use).stream())
        .reduce((older, newer) -> newer);
  }

  /** Returns nothing unless the field holds far more now than it did then. */
  static Optional<Boolean> haveMultiplied(Use then, Use now) {
    return then.owners > 0 && then.bytes <= 0.6 * now.bytes
        ? Optional.of(now.owners >= 1.25 * then.owners && now.owners >= MANY_SAMPLES)
        : Optional.empty();
  }

  /** Looks at what the field refers to, up to the next fork: one owner has just one of each. */
  private boolean samplesShowMany(HeapPath path, int field) {
    for (int end = field + 1; end <= path.length() && !path.isFork(end - 1); end++) {
      if (areMany(rowsAt(path, end))) {
        return true;
      }
    }
    String name = path.elements().get(field);
    return areMany(
        rowsAt(path, field).stream()
            .filter(row -> name.startsWith(Rows.className(row) + "."))
            .toList());
  }

  /** One sample may do: a lone object is unlikely to be sampled with a weight this high. */
  private static boolean areMany(List<Row> rows) {
    return Rows.samples(rows, REACHABLE_SPACE) >= MANY_SAMPLES
        || Rows.sum(rows, INUSE_OBJECTS) >= MANY_OBJECTS;
  }

  private List<Row> rowsAt(HeapPath path, int end) {
    return rowsByPath.getOrDefault(path.textUpTo(end), List.of());
  }
}
