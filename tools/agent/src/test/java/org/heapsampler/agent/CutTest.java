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
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileWriter;
import org.heapsampler.api.SampleType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded histories of a recording, in the shapes that exhaust each of the cut's budgets. */
class CutTest {
  /** So small that the tables of most of these profiles go to disk. */
  private static final int CACHE_BYTES = 8 << 10;

  private record Line(List<Frame> stack, Counts counts) {}

  private final Cut cut = new Cut("id", 1);
  private final List<Line> recording = new ArrayList<>();
  private final Map<Integer, Frame> frameCache = new HashMap<>();
  private final Random random = new Random(1);
  private final List<DiskTables> opened = new ArrayList<>();
  private Instant timeOfDay = Instant.EPOCH;
  private Duration elapsed = Duration.ZERO;

  @AfterEach
  void closeTables() throws IOException {
    for (DiskTables tables : opened) {
      tables.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    // New stacks a step, their depth, distinct frames, length of a name.
    "6000,  12,     50,  10", // Too many rows.
    " 500, 900,    500,  10", // Too many frames.
    " 400,  40,  30000,   0", // Too many locations.
    " 400,  10, 100000, 300" // Too many names.
  })
  void scrapesFitKeepTheTotalsAndNeverFall(int stacks, int depth, int frames, int nameLength)
      throws IOException {
    Map<List<Frame>, Counts> before = Map.of();
    for (int step = 0; step < 4; step++) {
      for (int i = 0; i < stacks; i++) {
        recording.add(new Line(stack(depth, frames, nameLength), Counts.ZERO));
      }
      recording.replaceAll(this::grown);
      byte[] encoded = encode(scrape());
      List<Line> served = read(encoded);
      Map<List<Frame>, Counts> now = byStack(served);

      assertThat(now).hasSameSizeAs(served).hasSizeLessThanOrEqualTo(16_000);
      assertThat(new GZIPInputStream(new ByteArrayInputStream(encoded)).readAllBytes().length)
          .isLessThan(2 << 20);
      assertThat(total(served)).isEqualTo(total(recording));
      before.forEach(
          (stack, old) -> {
            Counts growth = now.getOrDefault(stack, Counts.ZERO).minus(old);
            assertThat(Math.min(growth.allocObjects(), growth.allocSpace())).isNotNegative();
          });
      before = now;
    }
    assertThat(byStack(recording).keySet().containsAll(before.keySet())).as("uncut").isFalse();
  }

  @Test
  void aProfileThatFitsIsNotChanged() throws IOException {
    fill(5000);
    assertThat(served(scrape())).hasSize(5000).isEqualTo(byStack(recording));
  }

  @Test
  void namesComeBackFromDiskUnchanged() throws IOException {
    for (int i = 0; i < 100; i++) {
      recording.add(new Line(stack(20, 100_000, 60), new Counts(1, 1, 1, 1)));
    }
    assertThat(served(scrape())).isEqualTo(byStack(recording));
  }

  @Test
  void aLateLeakAndALateHotStackGetRowsOfTheirOwn() throws IOException {
    fill(20_000);
    Scrape.Baseline full = scrape().baseline();
    Counts before = total(recording);
    List<Frame> leak = stack(12, 50, 10);
    List<Frame> hot = stack(12, 50, 10);
    recording.add(new Line(leak, new Counts(1, 9000, 1, 9000)));
    recording.add(new Line(hot, new Counts(1, 1 << 30, 0, 0)));
    scrape();
    recording.add(new Line(hot, new Counts(1, 77, 0, 0)));
    Scrape last = scrape();

    assertThat(served(last))
        .containsEntry(leak, new Counts(0, 0, 1, 9000))
        .containsEntry(hot, new Counts(1, 77, 0, 0));
    assertThat(total(read(encode(last.subtract(full))))).isEqualTo(total(recording).minus(before));
  }

  @Test
  void aStackOfOverAThousandFramesLosesItsOutermostOnes() throws IOException {
    List<Frame> deep = stack(1024, 50, 10);
    Counts one = new Counts(1, 10, 1, 10);
    for (int depth : new int[] {1000, 1001, 1024}) {
      recording.add(new Line(deep.subList(0, depth), one));
    }
    List<Frame> truncated = new ArrayList<>(deep.subList(0, 999));
    truncated.add(new Frame("[truncated]", "", "", 0, 2));

    assertThat(served(scrape()))
        .isEqualTo(Map.of(deep.subList(0, 1000), one, truncated, one.plus(one)));
  }

  @ParameterizedTest
  @ValueSource(ints = {-3, 3})
  void aWindowKeepsItsLengthWhenTheClockIsSet(int hours) throws IOException {
    fill(1);
    timeOfDay = Instant.parse("2020-01-01T12:00:00Z");
    elapsed = Duration.ofSeconds(5);
    Scrape.Baseline start = scrape().baseline();
    timeOfDay = timeOfDay.plus(Duration.ofHours(hours));
    elapsed = Duration.ofSeconds(35);
    Profile window = Profile.read(encode(scrape().subtract(start)));

    assertThat(window.duration()).hasSeconds(30);
    assertThat(window.time()).isEqualTo(timeOfDay);
  }

  private void fill(int stacks) {
    for (int i = 0; i < stacks; i++) {
      recording.add(new Line(stack(12, 50, 10), new Counts(2, 20_000, 1, 100)));
    }
  }

  /** Most stacks allocate a little, a few become hot, and live bytes come and go. */
  private Line grown(Line line) {
    long objects = random.nextInt(300) == 0 ? 100_000 : 1 + random.nextInt(3);
    long live = random.nextInt(3);
    Counts more = new Counts(objects, objects * 64, live, live * 64);
    return new Line(line.stack(), line.counts().allocated().plus(more));
  }

  /** With names of no length, all frames are lines of one method. */
  private List<Frame> stack(int depth, int frames, int nameLength) {
    List<Frame> stack = new ArrayList<>();
    while (stack.size() < depth) {
      stack.add(
          frameCache.computeIfAbsent(
              random.nextInt(frames),
              id -> {
                String name = nameLength == 0 ? "m" : "é".repeat(nameLength / 2) + id;
                return new Frame(name, name + "()V", name + ".java", id, new Random(id).nextLong());
              }));
    }
    return stack;
  }

  private Scrape scrape() throws IOException {
    Collections.shuffle(recording, random);
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    try (ProfileWriter writer = new ProfileWriter(dump, Counts.TYPES, SampleType.INUSE_SPACE)) {
      writer.describe(1, timeOfDay, elapsed, List.of());
      for (Line line : recording) {
        writer.add(line.stack(), line.counts()::value);
      }
    }
    DiskTables tables = new DiskTables(CACHE_BYTES);
    opened.add(tables);
    return cut.apply(new Dump(() -> new ByteArrayInputStream(dump.toByteArray()), tables));
  }

  private static byte[] encode(Scrape scrape) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    scrape.encode(SampleType.INUSE_SPACE, bytes);
    return bytes.toByteArray();
  }

  private static List<Line> read(byte[] encoded) throws IOException {
    return Profile.read(encoded).rows().stream()
        .map(row -> new Line(row.stack(), Counts.of(row::value)))
        .toList();
  }

  private static Map<List<Frame>, Counts> served(Scrape scrape) throws IOException {
    return byStack(read(encode(scrape)));
  }

  private static Counts total(List<Line> lines) {
    return lines.stream().map(Line::counts).reduce(Counts.ZERO, Counts::plus);
  }

  private static Map<List<Frame>, Counts> byStack(List<Line> lines) {
    Map<List<Frame>, Counts> counts = new HashMap<>();
    lines.forEach(line -> counts.put(line.stack(), line.counts()));
    return counts;
  }
}
