// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.heapsampler.pprof.Gzip;
import org.heapsampler.pprof.PprofException;
import org.heapsampler.pprof.PprofReader;
import org.heapsampler.profile.Schema;

/**
 * A profile: a recording at one moment. It keeps all sample types and labels of its file, also
 * those that a heap profile does not have.
 *
 * @param schema all that it counts
 * @param frames every frame that a row may refer to
 * @param rows the data
 * @param rate the recording's mean bytes between samples or, in another kind of profile, the period
 *     in the unit of the schema's period type
 * @param time the time of day when the profile was taken. The clock may have been set, so order and
 *     compare the profiles of one recording by {@code duration}.
 * @param duration how long after the recording's start it was taken, by a monotonic clock; zero if
 *     unknown
 * @param comments facts about the recording and the JVM, each as {@code key: value}
 * @param earlier the earlier profiles of the recording that the file also holds, oldest first; see
 *     {@link ProfileHistory}
 */
public record Profile(
    Schema schema,
    List<Frame> frames,
    List<Row> rows,
    long rate,
    Instant time,
    Duration duration,
    List<String> comments,
    List<Profile> earlier) {

  /** Makes a profile with unmodifiable copies of the lists. */
  public Profile {
    frames = List.copyOf(frames);
    rows = List.copyOf(rows);
    comments = List.copyOf(comments);
    earlier = List.copyOf(earlier);
  }

  /** Makes a heap profile that holds no earlier ones. */
  public Profile(
      List<SampleType> types,
      List<Frame> frames,
      List<Row> rows,
      long rate,
      Instant time,
      Duration duration,
      List<String> comments) {
    this(SampleType.schemaOf(types, ""), frames, rows, rate, time, duration, comments, List.of());
  }

  /**
   * Reads a pprof profile, gzipped or not.
   *
   * @throws IOException with a message that names the file and the cause; a {@link
   *     ProfileFormatException} if the content is at fault
   */
  public static Profile read(Path file) throws IOException {
    try {
      return RowContext.profileOf(PprofReader.read(file));
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
  }

  /**
   * Reads a pprof profile, gzipped or not.
   *
   * @throws ProfileFormatException if the bytes are not such a profile
   */
  public static Profile read(byte[] bytes) throws IOException {
    try {
      return RowContext.profileOf(PprofReader.read(new ByteArrayInputStream(bytes)));
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
  }

  /**
   * Reads a pprof profile if it takes at most about so much heap, and closes the stream. The heap
   * is counted during the reading, since a gzip file does not reliably state its size.
   *
   * @return nothing if the profile is larger
   * @throws ProfileFormatException if the bytes are not such a profile
   */
  public static Optional<Profile> readWithin(InputStream in, long heapBytes) throws IOException {
    try {
      return PprofReader.readWithin(in, heapBytes).map(RowContext::profileOf);
    } catch (PprofException e) {
      throw new ProfileFormatException(e);
    }
  }

  /** Writes this profile and its earlier ones as a gzipped pprof file, and closes the stream. */
  public void write(OutputStream target) throws IOException {
    try (OutputStream gzip = Gzip.compressing(target)) {
      ProfileWriter.writeMessage(this, gzip);
      ProfileHistory.append(earlier, gzip);
    }
  }

  /**
   * Returns the kind of profile, or nothing for a kind that a later release has added. A profile
   * that states no kind is a heap profile.
   */
  public Optional<Event> event() {
    return Event.withId(comment(Event.KEY).orElse(Event.HEAP.id()));
  }

  /** Returns whether this is a census, whose values are exact and whose stacks are paths. */
  public boolean isCensus() {
    return Event.CENSUS.isStatedIn(comments);
  }

  /** Returns whether this profile is of memory outside the heap. */
  public boolean isNative() {
    return Event.NATIVE.isStatedIn(comments);
  }

  /** Returns whether the profile has this type. Where it has not, the type's values read as 0. */
  public boolean has(SampleType type) {
    return schema.indexOf(type.id()) >= 0;
  }

  /**
   * Returns the known types that it has: eight in a heap profile, four in a native one or one from
   * Go, three in a census.
   */
  public List<SampleType> types() {
    return schema.names().stream()
        .flatMap(name -> SampleType.withId(name).stream())
        .distinct()
        .toList();
  }

  /** Returns the sum of one type over all rows. */
  public long total(SampleType type) {
    long total = 0;
    for (Row row : rows) {
      total += row.value(type);
    }
    return total;
  }

  /** Returns the sum over all rows of the type with this name, such as {@code cpu}. */
  public long totalOf(String type) {
    return rows.stream().mapToLong(row -> row.valueOf(type)).sum();
  }

  /** Returns this profile with only its {@linkplain Row#isLive live} rows. */
  public Profile onlyLive() {
    return filter(Row::isLive);
  }

  /** Returns this profile with only the rows that pass. */
  public Profile filter(Predicate<Row> keep) {
    List<Row> kept = rows.stream().filter(keep).toList();
    return new Profile(schema, frames, kept, rate, time, duration, comments, earlier);
  }

  /** Returns this profile with these earlier ones in place of its own. */
  public Profile withEarlier(List<Profile> profiles) {
    return new Profile(schema, frames, rows, rate, time, duration, comments, profiles);
  }

  /** Returns this profile with one more comment. */
  public Profile withComment(String key, String value) {
    List<String> more = Stream.concat(comments.stream(), Stream.of(key + ": " + value)).toList();
    return new Profile(schema, frames, rows, rate, time, duration, more, earlier);
  }

  /** Returns the values of all comments with this key, in order. */
  public List<String> comments(String key) {
    String prefix = key + ": ";
    return comments.stream()
        .filter(comment -> comment.startsWith(prefix))
        .map(comment -> comment.substring(prefix.length()))
        .toList();
  }

  /** Returns the value of the first comment with this key, such as {@code collector}. */
  public Optional<String> comment(String key) {
    return comments(key).stream().findFirst();
  }

  /** Returns the value of a comment that is a count or a size, such as {@code heap_used}. */
  public OptionalLong numericComment(String key) {
    try {
      return OptionalLong.of(Long.parseLong(comment(key).orElse("")));
    } catch (NumberFormatException absentOrNone) {
      return OptionalLong.empty();
    }
  }

  /** Returns the id that all profiles of one recording share. Go's profiles have none. */
  public Optional<String> recordingId() {
    return comment("recording_id");
  }

  /** Returns whether the sampler reached its memory limit and so followed fewer objects. */
  public boolean memoryLimitReached() {
    return comments("memory_limit_reached").contains("true");
  }

  @Override
  public String toString() {
    return "Profile of " + time + " with " + rows.size() + " rows";
  }
}
