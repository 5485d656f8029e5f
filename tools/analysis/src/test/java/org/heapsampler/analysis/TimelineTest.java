// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recordings during which the time of day jumps by some seconds, forwards or backwards. */
class TimelineTest {
  private static final long START = 1_000_000;

  /** A leak of 100 KiB a second, which a collection saw at one second and a dump at another. */
  private static ProfileSketch leak(long rate, long collected, long dumped) {
    ProfileSketch sketch = new ProfileSketch("1", rate).lasting(dumped);
    for (long born = 0; born < dumped; born++) {
      sketch.site(1, 100).aged(dumped - born);
      if (born >= collected) {
        sketch.notYetReachable();
      }
    }
    return sketch;
  }

  private static ProfileSketch current(long rate, long second, long jump) {
    return leak(rate, second, second)
        .taken(START + second + jump, "dump")
        .comment("last_whole_heap_collection: " + Instant.ofEpochSecond(START + second + jump))
        .comment("last_whole_heap_collection_millis: " + 1000 * second);
  }

  /** In release 0.1.0 the profile's time misses the jump, and the collection's time has it. */
  private static ProfileSketch released(long collected, long dumped, long jump) {
    return leak(0, collected, dumped)
        .taken(START + dumped, "dump")
        .comment("last_whole_heap_collection: " + Instant.ofEpochSecond(START + collected + jump));
  }

  @ParameterizedTest
  @ValueSource(longs = {-7200, -25, 25, 7200})
  void seriesIsJudgedAsWithoutTheJump(long jump) throws IOException {
    List<Suspect> steady =
        Leaks.of(ProfileSketch.all(current(0, 20, 0), current(0, 40, 0), current(0, 60, 0)))
            .suspects();
    assertThat(steady).singleElement().returns(6000 * 1024L, s -> s.reachable().value());

    List<Profile> current =
        ProfileSketch.all(current(0, 60, jump), current(0, 20, 0), current(0, 40, jump));
    List<Profile> released =
        ProfileSketch.all(released(20, 20, 0), released(40, 40, jump), released(60, 60, jump));
    for (List<Profile> series : List.of(current, released)) {
      assertThat(Leaks.of(series).suspects()).isEqualTo(steady);
      assertThat(Top.of(series, INUSE_SPACE, Grouping.CALLER).total().value())
          .isEqualTo(6000 * 1024);
    }
  }

  @ParameterizedTest
  @CsvSource({"0", "-7200", "-10", "10", "7200"})
  void agesPlaceACollectionLongBeforeTheDump(long jump) throws IOException {
    assertThat(Timeline.collectionMillis(released(30, 60, jump).build().get(0))).hasValue(30_000);
  }

  @Test
  void marginOfAChangeIgnoresTheJump() throws IOException {
    List<Profile> before = current(8192, 20, 0).build();

    assertThat(Diff.of(before, current(8192, 40, 7200).build(), INUSE_SPACE, Grouping.CALLER))
        .isEqualTo(Diff.of(before, current(8192, 40, 0).build(), INUSE_SPACE, Grouping.CALLER));
  }

  @Test
  void profileFromTheDelayComesFirstThoughItsDurationIsLonger() throws IOException {
    List<Profile> series =
        ProfileSketch.all(
            new ProfileSketch("1", 0).lasting(5).comment("sampling_millis: 5000").site(1, 1),
            new ProfileSketch("1", 0).lasting(50).comment("sampling_millis: 0"));

    assertThat(Top.of(series, INUSE_SPACE, Grouping.CALLER).total().value()).isEqualTo(1024);
  }
}
