// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.Row;

/**
 * Native memory that is freed once a garbage collection finds its owner dead. Until then the memory
 * of dead owners piles up just as a leak does.
 */
enum Cleanup {
  DIRECT_BUFFER("buffers"),
  ZIP_STREAM("Inflaters or Deflaters"),
  CLASS_LOADER("class loaders");

  /** So many collections are taken to be spread over the recording. */
  private static final int MANY_COLLECTIONS = 8;

  private final String owners;

  Cleanup(String owners) {
    this.owners = owners;
  }

  static Optional<Cleanup> of(Pile pile) {
    return Arrays.stream(values())
        .filter(each -> pile.end().profile().isNative() && pile.isMostly(each::frees))
        .findFirst();
  }

  private boolean frees(Row row) {
    return switch (this) {
      case DIRECT_BUFFER -> isMadeBy(row, "java.nio.DirectByteBuffer.<init>");
      case ZIP_STREAM -> isMadeBy(row, "java.util.zip.Inflater.", "java.util.zip.Deflater.");
      case CLASS_LOADER -> Exhaustion.METASPACE.has(row);
    };
  }

  private static boolean isMadeBy(Row row, String... methods) {
    return !Exhaustion.METASPACE.has(row)
        && row.stack().stream()
            .anyMatch(frame -> Names.startsWithAny(frame.method(), List.of(methods)));
  }

  /** Returns what is left of a finding on any pile, in view of the collections that have run. */
  static Optional<Finding> review(Pile pile, Finding finding) {
    Cleanup cleanup = of(pile).orElse(null);
    if (cleanup == null || cleanup.hasOutlivedCollections(pile)) {
      return Optional.of(finding);
    }
    if (cleanup.isGarbage(pile)) {
      return Optional.empty();
    }
    // The JVM collects when direct memory or metaspace runs short, but zlib's memory has no limit.
    return Optional.of(
        cleanup == ZIP_STREAM
            ? finding
            : finding.with(
                false,
                "but most of the %s have met no collection that could free them"
                    .formatted(cleanup.owners)));
  }

  /** Returns whether the last collection freed nearly all that the pile had then. */
  boolean isGarbage(Pile pile) {
    long millis = lastCollectionMillis(pile);
    double atPaceSince = (double) pile.bytes() * millis / Math.max(pile.end().millis() - millis, 1);
    long freed = Rows.sum(pile.latest(), ALLOC_SPACE) - Rows.sum(pile.latest(), INUSE_SPACE);
    // Far more is freed where the program frees most of it itself, and forgets the rest.
    boolean hadPiledUp =
        Math.max(pile.mostDied(), freed < 3 * atPaceSince ? freed : 0) > pile.bytes() / 20;
    return hadPiledUp && Rows.sum(bornBefore(pile, millis), INUSE_SPACE) < atPaceSince / 4;
  }

  private boolean hasOutlivedCollections(Pile pile) {
    long millis = lastCollectionMillis(pile);
    return millis == 0
        ? this != CLASS_LOADER && collections(pile.end()) >= MANY_COLLECTIONS
        : hasMuchFromBefore(pile, millis);
  }

  private static boolean hasMuchFromBefore(Pile pile, long millis) {
    return Rows.sum(bornBefore(pile, millis), INUSE_SPACE) >= pile.bytes() / 4;
  }

  private static List<Row> bornBefore(Pile pile, long millis) {
    return pile.alive().stream().filter(row -> pile.end().birthMillis(row) < millis).toList();
  }

  /**
   * Returns a moment that the last collection did not precede; 0 if none is known. Only a
   * whole-heap collection unloads classes.
   */
  private long lastCollectionMillis(Pile pile) {
    long latest = wholeHeapMillis(pile);
    for (Pile.Level level : pile.earlier()) {
      if (this != CLASS_LOADER && collections(level.checkpoint()) < collections(pile.end())) {
        latest = Math.max(latest, level.millis());
      }
    }
    return latest;
  }

  private static long wholeHeapMillis(Pile pile) {
    return Timeline.collectionMillis(pile.end().profile()).orElse(0);
  }

  private static long collections(Checkpoint checkpoint) {
    return checkpoint.profile().numericComment("collections").orElse(0);
  }

  /** Returns what whoever has to fix the pile should know, in whole sentences. */
  Optional<String> advice(Pile pile) {
    if (this == ZIP_STREAM) {
      return Optional.of(
          "Call end() on each Inflater and Deflater, or close the stream that made it. Until then its memory waits for a garbage collection, and does nothing to bring one about.");
    }
    return hasMuchFromBefore(pile, wholeHeapMillis(pile)) ? Optional.empty() : Optional.of(doubt());
  }

  private String doubt() {
    return "Dead %s keep their memory until they are collected, and no whole-heap collection has examined most of these. Record with --event heap,native, which asks for some."
        .formatted(owners);
  }

  /** Returns the advice that is left once it is known that something holds the owners. */
  static List<String> withoutDoubts(List<String> advice) {
    List<String> doubts = Arrays.stream(values()).map(Cleanup::doubt).toList();
    return advice.stream().filter(sentence -> !doubts.contains(sentence)).toList();
  }
}
