// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;

class BenchmarkTest {
  private int recordings;

  private ProfileSketch run(String name, long operations, long rate) {
    return new ProfileSketch("recording " + recordings++, rate)
        .comment("benchmark: " + name)
        .comment("operations: " + operations);
  }

  private static Diff diff(List<Profile> before, List<Profile> after) {
    return Diff.of(before, after, ALLOC_SPACE, Grouping.CALLER);
  }

  @Test
  void fasterRunThatAllocatesLessForEachOperationShrank() throws IOException {
    Diff diff =
        diff(
            run("a", 30, 0).site(1, 4 * 30).site(2, 30).build(),
            run("a", 100, 0).site(1, 100).site(2, 100).build());

    assertThat(diff.entries())
        .map(entry -> diff.format(ALLOC_SPACE, entry.change()))
        .containsExactly("-3.00 KiB/op", "0 B/op");
  }

  @Test
  void runsOfOneBenchmarkArePooled() throws IOException {
    Diff diff =
        diff(
            ProfileSketch.all(run("a", 10, 0).site(1, 10), run("a", 30, 0).site(1, 70)),
            run("a", 5, 0).site(1, 10).build());

    assertThat(diff.format(ALLOC_SPACE, diff.total().before())).isEqualTo("2.00 KiB/op");
    assertThat(diff.total().change()).isZero();
  }

  /** The short run misses most of the sites, and has one sample of a few. */
  @Test
  void runsOfVeryDifferentLengthsRaiseNoFalseAlarms() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    int alarms = 0;
    for (int comparison = 0; comparison < 50; comparison++) {
      Diff diff = diff(sampled(4, random), sampled(400, random));
      alarms += diff.entries().stream().anyMatch(Diff.Entry::significant) ? 1 : 0;
    }
    assertThat(alarms).isLessThanOrEqualTo(2);
  }

  private List<Profile> sampled(long operations, SplittableRandom random) throws IOException {
    double chance = -Math.expm1(-1024.0 / 8192);
    ProfileSketch sketch = run("a", operations, 8192);
    for (int line = 1; line <= 50; line++) {
      long samples = random.doubles(operations).filter(draw -> draw < chance).count();
      sketch.site(line, Math.round(samples / chance));
    }
    return sketch.build();
  }

  @Test
  void benchmarksArePairedByName() throws IOException {
    Pairing pairing =
        Pairing.of(
            ProfileSketch.all(run("a", 1, 0), run("b", 2, 0)),
            ProfileSketch.all(run("c", 3, 0), run("b", 4, 0)));

    assertThat(pairing.pairs())
        .map(pair -> diff(pair.before(), pair.after()).operations().orElseThrow())
        .containsExactly(new Operations("b", 2, 4));
    assertThat(String.join(" ", pairing.notes())).contains("a ran only before", "c ran only after");
  }

  @Test
  void whatCannotBeComparedIsRefused() throws IOException {
    List<Profile> one = run("a", 1, 0).build();
    List<Profile> others = ProfileSketch.all(run("b", 1, 0), run("c", 1, 0));
    List<Profile> mixed = ProfileSketch.all(run("a", 1, 0), new ProfileSketch("plain", 0));

    assertThatThrownBy(() -> diff(one, mixed.subList(1, 2)))
        .hasMessageContaining("only JMH profiles");
    assertThatThrownBy(() -> Top.of(mixed, ALLOC_SPACE, Grouping.CALLER))
        .hasMessageContaining("only JMH profiles");
    assertThatThrownBy(() -> diff(one, run("a", 0, 0).build()))
        .hasMessageContaining("no operations");
    assertThatThrownBy(() -> diff(one, others)).hasMessageContaining("several JMH benchmarks");
    assertThatThrownBy(() -> Pairing.of(one, others))
        .hasMessageContaining("no benchmark in common");
  }
}
