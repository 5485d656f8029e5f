// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.heapsampler.analysis.WholeHeapCollection;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileHistory;
import org.heapsampler.api.Recording;

/**
 * The profiles that {@code record} takes on its way, since one profile cannot tell a queue that
 * grows from one that does not, nor show growth outside the heap.
 *
 * <p>The JVM may be serving users. So it collects for them only where that runs beside the program,
 * and only for as long as the cycles are short against the recording.
 */
final class Waypoints {
  private static final int HEAP_PARTS = 4;

  /** A native profile costs no collection. */
  private static final int NATIVE_PARTS = 10;

  /** A shorter recording is not worth more collections. */
  private static final long LEAST_MILLIS = 2000;

  private final Recording recording;
  private final Event kind;
  private final long totalMillis;
  private final List<Profile> profiles = new ArrayList<>();
  private byte[] last = new byte[0];
  private long nextMillis;
  private long collectingMillis;

  Waypoints(Recording recording, Event kind, Duration length) {
    this.kind = kind;
    this.recording = recording;
    this.totalMillis = length.toMillis();
  }

  /** Takes the next one if it is due. */
  void pass(long elapsedMillis) throws IOException {
    if (elapsedMillis < nextMillis || elapsedMillis > totalMillis * 7 / 8) {
      return;
    }
    boolean collects =
        kind == Event.HEAP
            && totalMillis >= LEAST_MILLIS
            && collectingMillis <= totalMillis / 20
            && profiles.stream()
                .anyMatch(
                    profile -> WholeHeapCollection.of(profile) == WholeHeapCollection.CONCURRENT);
    long start = System.nanoTime();
    byte[] dump = recording.dump(DumpOptions.defaults().gc(collects));
    collectingMillis += collects ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) : 0;
    last = dump;
    profiles.add(Profile.read(dump).onlyLive());
    nextMillis += Math.max(totalMillis / (kind == Event.HEAP ? HEAP_PARTS : NATIVE_PARTS), 1);
  }

  /** Returns the content of a file that has this profile, with the waypoints inside it. */
  byte[] leadingTo(byte[] profile) throws IOException {
    return ProfileHistory.add(profile, profiles);
  }

  /** Returns the same for the last waypoint, unless there is only the one from the start. */
  Optional<byte[]> soFar() throws IOException {
    return profiles.size() < 2
        ? Optional.empty()
        : Optional.of(ProfileHistory.add(last, profiles.subList(0, profiles.size() - 1)));
  }
}
