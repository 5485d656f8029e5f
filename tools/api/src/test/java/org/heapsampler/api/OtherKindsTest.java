// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.heapsampler.pprof.Pprof;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;
import org.junit.jupiter.api.Test;

/** Profiles with other types and labels than a heap's. The generated code makes and checks them. */
class OtherKindsTest {
  private static final List<String> STRINGS =
      List.of("", "cpu", "nanoseconds", "alloc_space", "bytes", "tenant", "a", "b", "wait");

  private static Pprof.ValueType type(String name, String unit) {
    return Pprof.ValueType.newBuilder()
        .setType(STRINGS.indexOf(name))
        .setUnit(STRINGS.indexOf(unit))
        .build();
  }

  private static Pprof.Label.Builder label(String key) {
    return Pprof.Label.newBuilder().setKey(STRINGS.indexOf(key));
  }

  private static Pprof.Profile.Builder cpuProfile() {
    return Pprof.Profile.newBuilder()
        .addAllStringTable(STRINGS)
        .addSampleType(type("cpu", "nanoseconds"))
        .setPeriodType(type("cpu", "nanoseconds"))
        .setPeriod(1000)
        .addSample(
            Pprof.Sample.newBuilder()
                .addValue(70)
                .addLabel(label("tenant").setStr(STRINGS.indexOf("a")))
                .addLabel(label("wait").setNum(-5).setNumUnit(STRINGS.indexOf("nanoseconds")))
                .addLabel(label("tenant").setStr(STRINGS.indexOf("b"))));
  }

  private static Profile read(Pprof.Profile.Builder message) throws IOException {
    return Profile.read(message.build().toByteArray());
  }

  private static byte[] copied(Profile profile, Schema schema) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ProfileWriter writer = new ProfileWriter(out, schema)) {
      writer.add(profile.rows().get(0));
    }
    return out.toByteArray();
  }

  @Test
  void aCpuProfileIsReadByName() throws IOException {
    Profile profile = read(cpuProfile());

    assertThat(profile.types()).isEmpty();
    assertThat(profile.schema().types()).containsExactly(new ValueType("cpu", "nanoseconds"));
    assertThat(profile.totalOf("cpu")).isEqualTo(70);
    assertThat(profile.totalOf("wall")).isZero();
    assertThat(profile.total(SampleType.ALLOC_SPACE)).isZero();
    Row row = profile.rows().get(0);
    assertThat(row.labels("tenant"))
        .containsExactly(new Label.Text("tenant", "a"), new Label.Text("tenant", "b"));
    assertThat(row.labels("wait")).containsExactly(new Label.Numeric("wait", -5, "nanoseconds"));
  }

  @Test
  void aCopiedRowHasTheSameLabelsForAnotherReader() throws IOException {
    Profile profile = read(cpuProfile());
    Pprof.Profile copy =
        Pprof.Profile.parseFrom(
            new GZIPInputStream(new ByteArrayInputStream(copied(profile, profile.schema()))));

    assertThat(copy.getSample(0).getValueList()).containsExactly(70L);
    assertThat(copy.getSample(0).getLabelList())
        .map(
            label ->
                String.join(
                    "/",
                    copy.getStringTable((int) label.getKey()),
                    copy.getStringTable((int) label.getStr()),
                    Long.toString(label.getNum()),
                    copy.getStringTable((int) label.getNumUnit())))
        .containsExactly("tenant/a/0/", "wait//-5/nanoseconds", "tenant/b/0/");
  }

  @Test
  void aRowOfAllocationsKeepsItsValuesAndRateInAnotherProfile() throws IOException {
    Pprof.Profile.Builder message = cpuProfile().addSampleType(type("alloc_space", "bytes"));
    message.getSampleBuilder(0).addValue(4096);
    Schema other =
        new Schema(
            Stream.of("alloc_space", "wall", "cpu").map(name -> new ValueType(name, "")).toList(),
            "",
            new ValueType("", ""));

    Row row = Profile.read(copied(read(message), other)).rows().get(0);

    assertThat(other.names()).map(row::valueOf).containsExactly(4096L, 0L, 70L);
    assertThat(row.rate()).isEqualTo(1000);
    assertThat(row.labels("tenant")).hasSize(2);
  }

  @Test
  void aLabelWithAMissingStringIsRefusedAtOnce() {
    int missing = STRINGS.size();
    for (Pprof.Label.Builder label :
        List.of(
            label("wait").setKey(missing),
            label("wait").setStr(missing),
            label("wait").setNumUnit(missing))) {
      Pprof.Profile.Builder message = cpuProfile();
      message.getSampleBuilder(0).addLabel(label);
      assertThatThrownBy(() -> read(message))
          .isInstanceOf(ProfileFormatException.class)
          .hasMessageContaining("a name is missing");
    }
  }

  @Test
  void aRowWithTooFewValuesIsNotWritten() throws IOException {
    Schema schema = read(cpuProfile()).schema();
    try (ProfileWriter writer = new ProfileWriter(OutputStream.nullOutputStream(), schema)) {
      assertThatThrownBy(() -> writer.add(List.of(), new long[0], List.of()))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("[cpu]");
    }
  }
}
