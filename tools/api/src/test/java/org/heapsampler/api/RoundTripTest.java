// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random profiles, of types and labels that the codec has and has not heard of, stay the same. */
class RoundTripTest {
  private static final List<String> TYPES =
      List.of("alloc_space", "inuse_objects", "inuse_space", "cpu", "samples", "native_space", "é");
  private static final List<String> KEYS =
      List.of("class", "bytes", "rate", "age", "thread", "source", "state", "tenant", "");
  private static final List<String> TEXTS =
      List.of("", "bytes", "count", "nanoseconds", "/cart", "byte[]", "日本 😀");
  private static final List<Long> NUMBERS = List.of(0L, 1L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);

  private record Content(List<Frame> stack, List<Long> values, List<Label> labels) {}

  private record Original(Schema schema, long period, List<Content> rows) {}

  static IntStream seeds() {
    return IntStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyReaderGivesBackWhatWasWritten(int seed) throws IOException {
    Original original = original(new Random(seed));
    byte[] bytes = written(original);

    Profile profile = Profile.read(bytes);
    assertSame(profile, profile.rows(), original);

    ProfileScanner scanner = new ProfileScanner(bytes);
    List<Row> scanned = new ArrayList<>();
    scanner.forEachRow(scanned::add);
    assertSame(scanner.header(), scanned, original);

    Tables tables = new Tables();
    ProfileStream stream = new ProfileStream(() -> new ByteArrayInputStream(bytes), tables);
    List<Content> streamed = new ArrayList<>();
    stream.forEachLabelledRow(
        (ids, values, labels) ->
            streamed.add(
                new Content(
                    Arrays.stream(ids).mapToObj(tables::frame).toList(),
                    Arrays.stream(values).boxed().toList(),
                    labels)));
    assertThat(stream.header().schema()).isEqualTo(original.schema());
    assertThat(streamed).isEqualTo(original.rows());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aProfileAndItsEarlierOnesSurviveWriting(int seed) throws IOException {
    Random random = new Random(seed);
    Original latest = original(random);
    Original earlier = original(random);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Profile.read(written(latest)).withEarlier(List.of(Profile.read(written(earlier)))).write(out);

    Profile again = Profile.read(out.toByteArray());
    assertSame(again, again.rows(), latest);
    assertThat(again.earlier())
        .singleElement()
        .satisfies(inner -> assertSame(inner, inner.rows(), earlier));
  }

  private static void assertSame(Profile header, List<Row> rows, Original original) {
    assertThat(header.schema()).isEqualTo(original.schema());
    assertThat(header.rate()).isEqualTo(original.period());
    assertThat(header.comments()).containsExactly("event: any");
    List<String> names = header.schema().names();
    assertThat(rows)
        .map(
            row ->
                new Content(row.stack(), names.stream().map(row::valueOf).toList(), row.labels()))
        .isEqualTo(original.rows());
  }

  private static byte[] written(Original original) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ProfileWriter writer = new ProfileWriter(out, original.schema())) {
      for (Content row : original.rows()) {
        writer.add(row.stack(), row.values().stream().mapToLong(n -> n).toArray(), row.labels());
      }
      writer.describe(original.period(), Instant.EPOCH, Duration.ZERO, List.of("event: any"));
    }
    return out.toByteArray();
  }

  private static Original original(Random random) {
    List<String> names = new ArrayList<>(TYPES);
    Collections.shuffle(names, random);
    List<ValueType> types =
        names.stream()
            .limit(random.nextInt(1, names.size() + 1))
            .map(name -> new ValueType(name, pick(TEXTS, random)))
            .toList();
    Schema schema =
        new Schema(
            types,
            random.nextBoolean() ? "" : pick(types, random).name(),
            new ValueType(pick(TEXTS, random), pick(TEXTS, random)));
    // The large ones have more lists of keys than the reader shares among rows.
    int count = random.nextInt(30) == 0 ? 3000 : random.nextInt(20);
    List<Content> rows =
        Stream.generate(
                () ->
                    new Content(
                        Stream.generate(() -> frame(random)).limit(random.nextInt(1, 5)).toList(),
                        Stream.generate(() -> number(random)).limit(types.size()).toList(),
                        Stream.generate(() -> label(random)).limit(random.nextInt(7)).toList()))
            .limit(count)
            .toList();
    return new Original(schema, random.nextInt(1 << 24), rows);
  }

  private static Frame frame(Random random) {
    String method = "a.B.m" + random.nextInt(4);
    return new Frame(method, method + "()V", "a/B.java", random.nextInt(3), random.nextInt(3));
  }

  private static Label label(Random random) {
    return random.nextBoolean()
        ? new Label.Text(pick(KEYS, random), pick(TEXTS, random))
        : new Label.Numeric(pick(KEYS, random), number(random), pick(TEXTS, random));
  }

  private static long number(Random random) {
    return random.nextBoolean() ? pick(NUMBERS, random) : random.nextLong();
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static final class Tables implements ProfileStream.Tables {
    private record Location(long address, long function, int line) {}

    private final List<String> strings = new ArrayList<>();
    private final Map<Long, List<Long>> functions = new HashMap<>();
    private final Map<Long, Location> locations = new HashMap<>();

    @Override
    public List<String> strings() {
      return strings;
    }

    @Override
    public void addFunction(long id, long name, long systemName, long file) {
      functions.put(id, List.of(name, systemName, file));
    }

    @Override
    public void addLocation(long id, long address, long functionId, int line) {
      locations.put(id, new Location(address, functionId, line));
    }

    Frame frame(long id) {
      Location at = locations.get(id);
      List<String> names =
          functions.get(at.function()).stream().map(i -> strings.get(i.intValue())).toList();
      return new Frame(names.get(0), names.get(1), names.get(2), at.line(), at.address());
    }
  }
}
