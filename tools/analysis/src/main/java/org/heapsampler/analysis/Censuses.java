// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.util.Optional;
import org.heapsampler.api.Profile;

/** What the header of a census says, and which censuses belong together. */
public final class Censuses {
  private static final String TAKEN_FOR = "taken_for_recording";

  private Censuses() {}

  /** Returns the census, marked as taken at one end of the recording that has this profile. */
  public static Profile takenFor(Profile census, Profile profile) {
    return census.withComment(TAKEN_FOR, profile.recordingId().orElse(""));
  }

  /** Returns whether {@link #takenFor} has marked the census for this profile's recording. */
  public static boolean wasTakenFor(Profile census, Profile profile) {
    return census.isCensus()
        && areOfOneJvm(census, profile)
        && census.comment(TAKEN_FOR).equals(profile.recordingId());
  }

  /** Returns whether both profiles are known to be of the same run of one JVM. */
  public static boolean areOfOneJvm(Profile one, Profile other) {
    return jvmId(one).isPresent() && jvmId(one).equals(jvmId(other));
  }

  static Optional<String> jvmId(Profile profile) {
    return profile.comment("jvm_id");
  }

  /** Returns the one clock that all profiles of a JVM share. */
  static long uptimeMillis(Profile profile) {
    return profile.numericComment("uptime_millis").orElse(0);
  }

  static boolean isComplete(Profile census) {
    return census.comments("paths").contains("complete");
  }

  /** Returns the part of the used heap that the census did not count. */
  static long uncountedBytes(Profile census) {
    return Math.max(0, census.numericComment("heap_used").orElse(0) - census.total(INUSE_SPACE));
  }

  /** Returns what a census that a limit ended lacks, and how to lift the limit. */
  static Optional<String> shortfall(Profile census) {
    if (isComplete(census)) {
      return Optional.empty();
    }
    boolean isTime = census.comment("paths").orElse("").contains("time");
    return Optional.of(
        "The census is incomplete: its %s limit ended it, so up to %s of the heap is missing and any holder may be larger.%s %s"
            .formatted(
                isTime ? "time" : "memory",
                Units.bytes(uncountedBytes(census)),
                census.comment("paths_missing").map(" Missing: %s."::formatted).orElse(""),
                isTime
                    ? "A higher --paths-limit (the JVM's pathslimit) lifts the limit."
                    : "A higher -XX:HeapSamplingMaxMemory lifts the limit."));
  }
}
