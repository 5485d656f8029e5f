// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.io.IOException;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;

class HeapsTest {
  private static ProfileSketch recording(String id, int pid, long second, long kibibytes) {
    return new ProfileSketch(id, 0).comment("pid: " + pid).taken(second, "dump").site(1, kibibytes);
  }

  private static long kibibytes(List<Profile> profiles) {
    return Top.of(profiles, INUSE_SPACE, Grouping.CALLER).total().value() / 1024;
  }

  private static List<Profile> separate(List<Profile> profiles) {
    return profiles.stream().map(Heaps::separate).toList();
  }

  @Test
  void recordingsOfOneProcessAreAddedOnlyOnRequest() throws IOException {
    List<Profile> profiles =
        ProfileSketch.all(
            recording("a", 7, 2, 1), recording("b", 7, 1, 10), recording("c", 8, 1, 100));

    assertThat(kibibytes(profiles)).isEqualTo(101);
    assertThat(Heaps.notes(profiles))
        .singleElement()
        .asString()
        .contains("2 recordings of process 7");
    assertThat(kibibytes(separate(profiles))).isEqualTo(111);
    assertThat(Heaps.notes(separate(profiles))).isEmpty();
  }

  @Test
  void profileThatNamesNoProcessMayBeOfAny() throws IOException {
    List<Profile> profiles =
        ProfileSketch.all(
            recording("a", 7, 2, 1), new ProfileSketch(0).taken(1, "dump").site(1, 10));

    assertThat(kibibytes(profiles)).isEqualTo(1);
    assertThat(kibibytes(separate(profiles))).isEqualTo(11);
  }

  @Test
  void momentsOfOneRecordingAreNeverAdded() throws IOException {
    List<Profile> profiles = ProfileSketch.all(recording("a", 7, 1, 1), recording("a", 7, 2, 10));

    assertThat(kibibytes(separate(profiles))).isEqualTo(10);
    assertThat(Heaps.notes(profiles)).isEmpty();
  }
}
