// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.cli.programs.Child;
import org.heapsampler.pprof.Pprof;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are not what the command expects, and files from other tools that are. */
class InputTest {
  private static final int MUTATIONS = 400;

  @TempDir Path folder;

  private static byte[] uncompressed() throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(Tool.FORMAT_1))) {
      return in.readAllBytes();
    }
  }

  private Path write(byte[] content) throws IOException {
    return Files.write(folder.resolve("input.pb.gz"), content);
  }

  private static void assertRefused(Result result, Path file, String cause) {
    assertThat(result.expect(1).out()).isEmpty();
    assertThat(result.err())
        .startsWith("heapsampler: " + file + ": ")
        .contains(cause)
        .hasLineCount(1);
  }

  private static void assertRefused(Path file, String cause) {
    assertRefused(Tool.call("top", file), file, cause);
  }

  @Test
  void uncompressedAndPipedProfilesJustWork() throws Exception {
    String expected = Tool.call("top", Tool.FORMAT_1).expect(0).out();

    assertThat(Tool.call("top", write(uncompressed())).out()).isEqualTo(expected);
    Result piped =
        Running.finish(
            Tool.process(
                folder,
                "sh",
                "-c",
                "cat \"$1\" | \"$0\" top /dev/stdin",
                Tool.LAUNCHER,
                Tool.FORMAT_1));
    assertThat(piped.expect(0).out()).isEqualTo(expected);
  }

  @Test
  void missingEmptyAndTextFilesAreNamed() throws IOException {
    assertRefused(folder.resolve("absent"), "no such file");
    assertRefused(folder, "the folder has no profiles");
    assertRefused(write(new byte[0]), "the file is empty");
    assertRefused(write("main;work 12\nmain;idle 3\n".getBytes(UTF_8)), "not a pprof profile");
  }

  @Test
  void fileCutAnywhereIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(Tool.FORMAT_1);
    for (int length = 2;
        length < whole.length;
        length += length < 40 || length > whole.length - 80 ? 1 : 37) {
      assertRefused(write(Arrays.copyOf(whole, length)), "cut short");
    }
  }

  @Test
  void flightRecordingAndHeapDumpAreNamed() throws Exception {
    Running.finish(
            Tool.java(
                folder,
                "-Xmx24m",
                "-XX:StartFlightRecording:filename=real.jfr",
                "-XX:+HeapDumpOnOutOfMemoryError",
                "-XX:HeapDumpPath=real.hprof",
                "-XX:HeapDumpGzipLevel=1",
                Tool.program(Child.class, "overreach")))
        .expect(1);

    assertRefused(folder.resolve("real.jfr"), "Flight Recorder (JFR)");
    assertRefused(folder.resolve("real.hprof"), "heap dump (hprof)");
  }

  @Test
  void goHeapProfileJustWorksAndItsCpuProfileIsNamed() throws Exception {
    Files.writeString(
        folder.resolve("main.go"),
        """
        package main

        import (
            "os"
            "runtime"
            "runtime/pprof"
        )

        var kept [500]*[1024]byte

        func inlined() *[1024]byte { return new([1024]byte) }

        func main() {
            runtime.MemProfileRate = 1
            for i := range kept {
                kept[i] = inlined()
            }
            runtime.GC()
            runtime.GC()
            heap, _ := os.Create("heap.pprof")
            pprof.WriteHeapProfile(heap)
            cpu, _ := os.Create("cpu.pprof")
            pprof.StartCPUProfile(cpu)
            pprof.StopCPUProfile()

            for i := range kept[:400] {
                kept[i] = nil
            }
            runtime.GC()
            runtime.GC()
            later, _ := os.Create("later.pprof")
            pprof.WriteHeapProfile(later)
        }
        """);
    Running.finish(Tool.process(folder, "go", "run", "main.go")).expect(0);
    Path heap = folder.resolve("heap.pprof");

    JsonObject site = Tool.call("top", heap, heap, "--json").entry("main.inlined(main.go:11)");
    assertThat(site.get("value").getAsLong()).isEqualTo(500 * 1024);
    assertThat(Tool.call("convert", heap, "--to", "collapsed").out())
        .contains("main.main;main.inlined 512000\n");
    assertThat(Tool.call("leaks", heap).expect(0).out()).startsWith("Cannot tell");
    assertThat(Tool.call("top", heap, "--type", "peak_space").expect(1).err())
        .contains("has no peak_space");
    Tool.call("report", heap, "--base", heap, "-o", folder.resolve("go.html")).expect(0);
    assertRefused(folder.resolve("cpu.pprof"), "a CPU profile");

    Path snapshots = Files.createDirectory(folder.resolve("snapshots"));
    Files.copy(folder.resolve("later.pprof"), snapshots.resolve("a.pprof"));
    Files.copy(heap, snapshots.resolve("b.pprof"));
    checkOnlyTheLatestCountsUnlessSummed(snapshots, heap);
  }

  /** The first snapshot has 500 KiB at the site, and the latest 100. */
  private void checkOnlyTheLatestCountsUnlessSummed(Path snapshots, Path first) throws IOException {
    Path page = folder.resolve("snapshots.html");
    for (List<String> sum : List.of(List.<String>of(), List.of("--sum"))) {
      long bytes = (sum.isEmpty() ? 100 : 600) * 1024L;
      Result top = Tool.call("top", snapshots, sum, "--json");
      Result diff = Tool.call("diff", first, snapshots, sum, "--json");
      Result convert = Tool.call("convert", snapshots, sum, "--to", "collapsed");
      Tool.call("report", snapshots, sum, "-o", page).expect(0);

      assertThat(top.entry("main.inlined").get("value").getAsLong()).isEqualTo(bytes);
      assertThat(diff.entry("main.inlined").get("after").getAsLong()).isEqualTo(bytes);
      assertThat(convert.out()).contains("main.inlined " + bytes + "\n");
      assertThat(page).content().contains("main.inlined(main.go:11)\",\"value\":" + bytes + ",");
      assertThat(List.of(top.err(), diff.err(), convert.err(), Files.readString(page)))
          .allMatch(text -> text.contains("2 profiles may show the same heap") == sum.isEmpty());
    }
  }

  @Test
  void hugeFileIsRefusedUnread() throws IOException {
    Path file = write(uncompressed());
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(100L << 30);
    }
    assertRefused(file, "too large");
  }

  /** Each unzips to 16 GiB: of zeros, of empty rows, and of long names. */
  @ParameterizedTest
  @CsvSource({"00, 0, damaged", "1200, 0, too large", "32808004, 65536, too large"})
  void zipBombIsRefusedInBoundedMemory(String header, int payload, String cause) throws Exception {
    byte[] start = HexFormat.of().parseHex(header);
    byte[] entry = Arrays.copyOf(start, start.length + payload);
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream gzip = new BufferedOutputStream(new GZIPOutputStream(member))) {
      for (int size = 0; size < 4 << 20; size += entry.length) {
        gzip.write(entry);
      }
    }
    Path file = folder.resolve("bomb.pb.gz");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < 4096; i++) {
        member.writeTo(out);
      }
    }
    assertRefused(
        Running.finish(
            Tool.java(folder, "-XX:+UseSerialGC", "-Xmx1200m", "-jar", Tool.JAR, "top", file)),
        file,
        cause);
  }

  @Test
  void mutatedProfileGivesAnAnswerOrOneLine() throws IOException {
    byte[] original = uncompressed();
    List<Grouping> groupings = List.of(Grouping.values());
    Random random = new Random(1);
    int answered = 0;
    for (int mutant = 0; mutant < MUTATIONS; mutant++) {
      Path file = write(mutate(original, random));
      List<List<Object>> commands =
          List.of(
              List.of("top", file, "--by", groupings.get(mutant / 5 % groupings.size())),
              List.of("leaks", file, Tool.FORMAT_1),
              List.of("diff", Tool.FORMAT_1, file),
              List.of("convert", file, "--to", "collapsed"),
              List.of("report", file, "-o", folder.resolve("out.html")));
      Result result = Tool.call(commands.get(mutant % commands.size()));

      assertThat(result.err()).as("mutant %d", mutant).doesNotContain("internal error", "\tat ");
      if (result.status() == 0) {
        answered++;
      } else {
        assertThat(result.expect(1).err()).as("mutant %d", mutant).hasLineCount(1);
      }
    }
    assertThat(answered)
        .as("mutants that reached the analysis")
        .isBetween(MUTATIONS / 10, MUTATIONS - MUTATIONS / 10);
  }

  /** Half of the mutants are well formed and hold absurd numbers; the others have damaged bytes. */
  private static byte[] mutate(byte[] original, Random random) throws IOException {
    if (random.nextBoolean()) {
      return withAbsurdNumbers(original, random);
    }
    byte[] bytes = original.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(bytes.length - 16);
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        case 1 -> Arrays.fill(bytes, at, at + random.nextInt(12), (byte) 0xff);
        case 2 -> System.arraycopy(original, random.nextInt(bytes.length - 16), bytes, at, 16);
        default -> bytes = Arrays.copyOf(bytes, Math.max(at, 32));
      }
    }
    return bytes;
  }

  private static byte[] withAbsurdNumbers(byte[] original, Random random) throws IOException {
    long[] absurd = {0, 1, -1, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    Supplier<Long> number = () -> absurd[random.nextInt(absurd.length)];
    Pprof.Profile.Builder profile = Pprof.Profile.parseFrom(original).toBuilder();
    for (int edits = 1 + random.nextInt(30); edits > 0; edits--) {
      int index = random.nextInt(profile.getSampleCount());
      Pprof.Sample.Builder sample = profile.getSample(index).toBuilder();
      int label = random.nextInt(sample.getLabelCount());
      switch (random.nextInt(8)) {
        case 0 -> profile.setTimeNanos(number.get());
        case 1 -> profile.setDurationNanos(number.get()).setPeriod(number.get());
        case 2 -> sample.clearLocationId();
        case 3, 4 ->
            sample.setLabel(label, sample.getLabel(label).toBuilder().setNum(number.get()));
        case 5 ->
            sample.setLabel(
                label,
                sample.getLabel(label).toBuilder()
                    .setStr(random.nextInt(profile.getStringTableCount())));
        default -> sample.setValue(random.nextInt(sample.getValueCount()), number.get());
      }
      profile.setSample(index, sample);
    }
    return profile.build().toByteArray();
  }
}
