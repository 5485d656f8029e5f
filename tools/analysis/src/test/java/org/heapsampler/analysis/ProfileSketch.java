// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.heapsampler.pprof.Pprof;

/** Builds small profiles, for cases that a real JVM cannot be made to produce on demand. */
final class ProfileSketch {
  private final Pprof.Profile.Builder profile = Pprof.Profile.newBuilder().addStringTable("");
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<List<?>, Integer> locations = new HashMap<>();
  private final long rate;

  ProfileSketch(String recordingId, long rate) {
    this(rate);
    comment("recording_id: " + recordingId);
  }

  /** A profile that names no recording, as those of other tools do not. */
  ProfileSketch(long rate) {
    this.rate = rate;
    profile.setPeriod(rate);
    for (SampleType type : List.of(INUSE_OBJECTS, INUSE_SPACE, REACHABLE_SPACE, ALLOC_SPACE)) {
      profile.addSampleType(Pprof.ValueType.newBuilder().setType(string(type.id())));
    }
  }

  ProfileSketch taken(long second, String trigger) {
    profile.setTimeNanos(second * 1_000_000_000);
    return comment("trigger: " + trigger);
  }

  ProfileSketch lasting(long seconds) {
    profile.setDurationNanos(seconds * 1_000_000_000);
    return this;
  }

  /** Gives the last row an age. */
  ProfileSketch aged(long seconds) {
    return agedMillis(1000 * seconds);
  }

  ProfileSketch agedMillis(long millis) {
    lastRow().addLabel(label("age").setNum(millis));
    return this;
  }

  /** Gives the last row the numbers of objects along its path. */
  ProfileSketch counted(String objects) {
    lastRow().addLabel(label("path_objects").setStr(string(objects)));
    return this;
  }

  /** Makes the last row's objects younger than the last whole-heap collection. */
  ProfileSketch notYetReachable() {
    lastRow().setValue(2, 0);
    return this;
  }

  /** Replaces the last row's stack, innermost frame first. */
  ProfileSketch stack(String... methods) {
    lastRow().clearLocationId();
    for (String method : methods) {
      lastRow().addLocationId(location(method, "", 0));
    }
    return this;
  }

  private Pprof.Sample.Builder lastRow() {
    return profile.getSampleBuilder(profile.getSampleCount() - 1);
  }

  ProfileSketch comment(String comment) {
    profile.addComment(string(comment));
    return this;
  }

  /** Adds live objects of 1 KiB, allocated at a line of {@code App.work}. */
  ProfileSketch site(int line, long objects) {
    return row(line, objects, "byte[]");
  }

  ProfileSketch held(String path, String className, long objects) {
    row(1, objects, className).lastRow().addLabel(label("path").setStr(string(path)));
    return comment("paths: complete");
  }

  private int location(String method, String file, int line) {
    int id = profile.getLocationCount() + 1;
    Integer known = locations.putIfAbsent(List.of(method, file, line), id);
    if (known != null) {
      return known;
    }
    profile
        .addFunction(
            Pprof.Function.newBuilder().setId(id).setName(string(method)).setFilename(string(file)))
        .addLocation(
            Pprof.Location.newBuilder()
                .setId(id)
                .addLine(Pprof.Line.newBuilder().setFunctionId(id).setLine(line)));
    return id;
  }

  private ProfileSketch row(int line, long objects, String className) {
    int id = location("App.work", "App.java", line);
    profile.addSample(
        Pprof.Sample.newBuilder()
            .addLocationId(id)
            .addAllValue(List.of(objects, 1024 * objects, 1024 * objects, 1024 * objects))
            .addLabel(label("bytes").setNum(1024))
            .addLabel(label("rate").setNum(rate))
            .addLabel(label("class").setStr(string(className))));
    return this;
  }

  List<Profile> build() throws IOException {
    return List.of(Profile.read(profile.build().toByteArray()));
  }

  static List<Profile> all(ProfileSketch... sketches) throws IOException {
    List<Profile> profiles = new ArrayList<>();
    for (ProfileSketch sketch : sketches) {
      profiles.addAll(sketch.build());
    }
    return profiles;
  }

  private Pprof.Label.Builder label(String key) {
    return Pprof.Label.newBuilder().setKey(string(key));
  }

  private int string(String text) {
    return strings.computeIfAbsent(
        text, unused -> profile.addStringTable(text).getStringTableCount() - 1);
  }
}
