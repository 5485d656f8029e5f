// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Frame;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.heapsampler.api.Row;
import org.jspecify.annotations.Nullable;

/**
 * One run of a block under a recording that takes every allocation.
 *
 * <p>Starting and stopping the recording allocates too. The stacks tell the two apart: going
 * outwards, the first frame of this class is {@link #runBlock} for the block's objects, and another
 * method for ours. That holds also for another test's measurement, on its own thread.
 */
final class Measurement {
  private static final String OWN_METHODS = Measurement.class.getName() + ".";
  private static final String RUN_BLOCK = OWN_METHODS + "runBlock";
  private static final String NAME_PREFIX = "junit-";
  private static final int MAX_RECORDINGS = 8;
  private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(2);
  private static final Duration PATIENCE_WHEN_NESTED = Duration.ofSeconds(10);

  private final HeapSampler sampler;
  private final Tally.Kind kind;
  private final @Nullable Predicate<String> otherThreads;
  private final long threadId = Thread.currentThread().getId();

  Measurement(HeapSampler sampler, Tally.Kind kind, @Nullable Predicate<String> otherThreads) {
    this.sampler = sampler;
    this.kind = kind;
    this.otherThreads = otherThreads;
  }

  <E extends Throwable> Tally of(Block<E> block) throws E {
    try (Recording recording = start()) {
      runBlock(block);
      recording.stop();
      if (kind == Tally.Kind.ALLOCATED) {
        return tally(recording, DumpOptions.defaults().gc(false));
      }
      // A second collection frees what a Cleaner or a reference queue held on to for the first.
      Tally first = tally(recording, DumpOptions.defaults());
      return first.isKnownToBeEmpty()
          ? first
          : tally(recording, DumpOptions.defaults().paths(true));
    }
  }

  private static <E extends Throwable> void runBlock(Block<E> block) throws E {
    block.run();
  }

  /** With more tests in parallel than the JVM has recordings, the rest wait their turn. */
  private Recording start() {
    String ownPrefix = NAME_PREFIX + threadId + "-";
    RecordingOptions everything =
        RecordingOptions.defaults()
            .name(ownPrefix + Long.toHexString(ThreadLocalRandom.current().nextLong()))
            .rate(0)
            // A thread that makes a method hot creates all string constants of its class for C2.
            .with("jit", "false");
    RecordingOptions options =
        otherThreads == null ? everything.onlyThread(threadId) : everything.threads(true);
    long began = System.nanoTime();
    while (true) {
      try {
        return sampler.start(options);
      } catch (HeapSamplerException e) {
        if (e.reason() != HeapSamplerException.Reason.WRONG_STATE
            || Thread.currentThread().isInterrupted()
            || !roomWillCome(ownPrefix, Duration.ofNanos(System.nanoTime() - began))) {
          throw e;
        }
        LockSupport.parkNanos(WAIT_FOR_ROOM.toNanos());
      }
    }
  }

  /** Tests that each hold a recording and want another could wait for each other for ever. */
  private boolean roomWillCome(String ownPrefix, Duration waited) {
    List<String> names = sampler.status().recordings().stream().map(RecordingStatus::name).toList();
    if (names.size() < MAX_RECORDINGS) {
      return true;
    }
    boolean isNested = names.stream().anyMatch(name -> name.startsWith(ownPrefix));
    return (!isNested || waited.compareTo(PATIENCE_WHEN_NESTED) < 0)
        && names.stream()
            .anyMatch(name -> name.startsWith(NAME_PREFIX) && !name.startsWith(ownPrefix));
  }

  private Tally tally(Recording recording, DumpOptions options) {
    Profile profile = recording.profile(options);
    return new Tally(kind, profile.filter(row -> isOfCountedThread(row) && !isOverhead(row)));
  }

  /** A thread that the sampler had no memory to name may be one that counts. */
  private boolean isOfCountedThread(Row row) {
    String name = row.thread().orElse(Exactness.UNNAMED);
    return otherThreads == null
        || row.threadId().orElse(threadId) == threadId
        || name.equals(Exactness.UNNAMED)
        || otherThreads.test(name);
  }

  private static boolean isOverhead(Row row) {
    for (Frame frame : row.stack()) {
      if (frame.method().startsWith(OWN_METHODS)) {
        return !frame.method().equals(RUN_BLOCK);
      }
    }
    return false;
  }
}
