// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.heapsampler.api.Frame;
import org.heapsampler.api.ProfileScanner;
import org.heapsampler.api.ProfileWriter;
import org.heapsampler.api.SampleType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded histories of a recording, in the shapes that exhaust each of the cut's budgets. */
class CutTest {
  private final Cut cut = new Cut("id");
  private final List<Scrape.Line> recording = new ArrayList<>();
  private final Map<Integer, Frame> frameCache = new HashMap<>();
  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({
    // New stacks a step, their depth, distinct frames, length of a name.
    "6000,  12,     50,  10", // Too many rows.
    " 500, 900,    500,  10", // Too many frames.
    " 400,  10, 100000, 300" // Too many names.
  })
  void scrapesFitKeepTheTotalsAndNeverFall(int stacks, int depth, int frames, int nameLength)
      throws IOException {
    Map<Long, Counts> before = Map.of();
    for (int step = 0; step < 4; step++) {
      for (int i = 0; i < stacks; i++) {
        recording.add(new Scrape.Line(stack(depth, frames, nameLength), Counts.ZERO));
      }
      recording.replaceAll(this::grown);
      Scrape scrape = scrape();
      Map<Long, Counts> now = scrape.baseline().counts();

      assertThat(now.size()).isLessThanOrEqualTo(16_000);
      byte[] encoded = scrape.encode(SampleType.INUSE_SPACE);
      assertThat(new GZIPInputStream(new ByteArrayInputStream(encoded)).readAllBytes().length)
          .isLessThan(4 << 20);
      assertThat(total(scrape.lines())).isEqualTo(total(recording));
      before.forEach(
          (key, old) -> {
            Counts growth = now.getOrDefault(key, Counts.ZERO).minus(old);
            assertThat(Math.min(growth.allocObjects(), growth.allocSpace())).isNotNegative();
          });
      before = now;
    }
    assertThat(byKey(recording).keySet().containsAll(before.keySet())).as("uncut").isFalse();
  }

  @Test
  void aProfileThatFitsIsNotChanged() throws IOException {
    fill(5000);
    assertThat(byKey(scrape().lines())).hasSize(5000).isEqualTo(byKey(recording));
  }

  @Test
  void aLateLeakAndALateHotStackGetRowsOfTheirOwn() throws IOException {
    fill(20_000);
    Scrape.Baseline full = scrape().baseline();
    Counts before = total(recording);
    Stack leak = stack(12, 50, 10);
    Stack hot = stack(12, 50, 10);
    recording.add(new Scrape.Line(leak, new Counts(1, 9000, 1, 9000)));
    recording.add(new Scrape.Line(hot, new Counts(1, 1 << 30, 0, 0)));
    scrape();
    recording.add(new Scrape.Line(hot, new Counts(1, 77, 0, 0)));
    Scrape last = scrape();

    assertThat(byKey(last.lines()))
        .containsEntry(leak.key(), new Counts(0, 0, 1, 9000))
        .containsEntry(hot.key(), new Counts(1, 77, 0, 0));
    assertThat(total(last.since(full).lines())).isEqualTo(total(recording).minus(before));
  }

  private void fill(int stacks) {
    for (int i = 0; i < stacks; i++) {
      recording.add(new Scrape.Line(stack(12, 50, 10), new Counts(2, 20_000, 1, 100)));
    }
  }

  /** Most stacks allocate a little, a few become hot, and live bytes come and go. */
  private Scrape.Line grown(Scrape.Line line) {
    long objects = random.nextInt(300) == 0 ? 100_000 : 1 + random.nextInt(3);
    long live = random.nextInt(3);
    Counts more = new Counts(objects, objects * 64, live, live * 64);
    return new Scrape.Line(line.stack(), line.counts().allocated().plus(more));
  }

  private Stack stack(int depth, int frames, int nameLength) {
    List<Frame> stack = new ArrayList<>();
    while (stack.size() < depth) {
      stack.add(
          frameCache.computeIfAbsent(
              random.nextInt(frames),
              id -> {
                String name = "é".repeat(nameLength / 2) + id;
                return new Frame(name, name + "()V", name + ".java", id, new Random(id).nextLong());
              }));
    }
    return Stack.of(stack);
  }

  private Scrape scrape() throws IOException {
    Collections.shuffle(recording, random);
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    try (ProfileWriter writer = new ProfileWriter(dump, Counts.TYPES, SampleType.INUSE_SPACE)) {
      writer.describe(1, Instant.EPOCH, Duration.ZERO, List.of());
      for (Scrape.Line line : recording) {
        writer.add(line.stack().frames(), line.counts()::value);
      }
    }
    return cut.apply(new Dump.Scanned(new ProfileScanner(dump.toByteArray())));
  }

  private static Counts total(List<Scrape.Line> lines) {
    return lines.stream().map(Scrape.Line::counts).reduce(Counts.ZERO, Counts::plus);
  }

  private static Map<Long, Counts> byKey(List<Scrape.Line> lines) {
    Map<Long, Counts> counts = new HashMap<>();
    lines.forEach(line -> counts.put(line.stack().key(), line.counts()));
    return counts;
  }
}
