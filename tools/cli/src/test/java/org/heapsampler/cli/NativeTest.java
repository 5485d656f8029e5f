// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdCompressCtx;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.cli.programs.Child;
import org.heapsampler.cli.programs.NativeShapes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The commands on native memory. At these rates every large block is sampled, and each leak has
 * hundreds of samples. The map of buffers has about 25 in the heap, and needs one.
 */
class NativeTest {
  private static final String SHAPES = NativeShapes.class.getName();
  private static final long LEAKED = (long) NativeShapes.TICKS * NativeShapes.BLOCK;
  private static final Map<String, String> SOURCE_BY_LEAK =
      Map.of(
          "inflate",
          "libz",
          "deflate",
          "libz",
          "fillArena",
          "Unsafe",
          "connect",
          "Unsafe",
          "generate",
          "metaspace",
          "compress",
          "libzstd-jni");

  @TempDir static Path home;
  private static Path series;
  private static Path first;
  private static Path last;
  private static String summary;
  @TempDir Path folder;

  @BeforeAll
  static void runShapes() throws Exception {
    series = home.resolve("series.pb.gz");
    Running.until(
        "a run that the machine does not stall",
        () -> {
          Result run =
              run(
                      home,
                      List.of(
                          "--rate",
                          "4k",
                          "--event",
                          "native",
                          "--save-every",
                          "300ms",
                          "-o",
                          series),
                      List.of())
                  .expect(0);
          summary = run.err();
          // A stall between the last tick and the exit would look like a leak that has stopped.
          long exit = Profile.read(series).numericComment("uptime_millis").orElseThrow();
          return exit - Long.parseLong(run.out().strip()) < NativeShapes.MILLIS / 10;
        });
    Profile profile = Profile.read(series);
    first = write(profile.earlier().get(0), "first.pb.gz");
    last = write(profile.withEarlier(List.of()), "last.pb.gz");
  }

  private static Result run(
      Path folder, List<Object> options, List<String> jvmOptions, String... args) throws Exception {
    Path zstd =
        Path.of(ZstdCompressCtx.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Running.finish(
        Tool.launcher(
            folder,
            "run",
            options,
            "--",
            "java",
            "-Xmn200m",
            "-XX:TieredStopAtLevel=1",
            jvmOptions,
            "-cp",
            Tool.CLASS_PATH + ":" + zstd,
            SHAPES,
            args));
  }

  private static Path write(Profile profile, String name) throws IOException {
    try (OutputStream out = Files.newOutputStream(home.resolve(name))) {
      profile.write(out);
    }
    return home.resolve(name);
  }

  private static String text(JsonObject entry, String key) {
    return entry.get(key).getAsString();
  }

  private static long number(JsonObject entry, String key) {
    return entry.get(key).getAsLong();
  }

  @Test
  void eachLeakIsOneSuspectAndNothingElseIs() {
    for (Path file : List.of(series, last)) {
      Result leaks = Tool.call("leaks", file, "--json");

      assertThat(leaks.json()).as(leaks.out()).hasSameSizeAs(SOURCE_BY_LEAK.keySet());
      SOURCE_BY_LEAK.forEach(
          (method, source) ->
              assertThat(text(leaks.entry("." + method + "("), "source")).startsWith(source));
      assertThat(number(leaks.entry("fillArena"), "value")).isEqualTo(LEAKED);
      assertThat(text(leaks.entry("fillArena"), "confidence")).isEqualTo("likely");
    }
  }

  @Test
  void verdictAccountsForResidentMemoryAndNamesItsLimits() {
    JsonObject growth =
        Tool.call("leaks", series, "--json").json().get(0).getAsJsonObject("resident_growth");
    List<Long> parts =
        Stream.of("heap", "native", "code", "unexplained").map(key -> number(growth, key)).toList();

    assertThat(parts).allMatch(bytes -> bytes >= 0);
    assertThat(parts.stream().mapToLong(bytes -> bytes).sum())
        .isEqualTo(number(growth, "after") - number(growth, "before"));
    assertThat(number(growth, "native")).isBetween(2 * LEAKED, number(growth, "unfreed"));
    assertThat(summary)
        .contains(
            "in the Java heap",
            "at native lines",
            "unexplained",
            "A native leak of under",
            "mmap",
            "allocators linked into a library")
        .containsPattern("NativeShapes.fillPool\\S+ is no suspect");
  }

  @Test
  void topDiffAndConvertReadIt() {
    assertThat(Tool.call("top", series).expect(0).out())
        .containsPattern("25.0 MiB .*Shapes.fillPool\\S+ +Unsafe via DirectByteBuffer");
    assertThat(Tool.call("top", series, Tool.FORMAT_1, "--by", "source", "--json").json())
        .map(Result::name)
        .contains("Unsafe", "metaspace");
    assertThat(Tool.call("diff", first, last).expect(0).out())
        .containsPattern("grew +\\S+Shapes.fillArena");
    assertThat(Tool.call("convert", series, "--to", "collapsed").expect(0).out())
        .containsPattern("Shapes.fillArena;\\S+;Unsafe " + LEAKED + "\n");
  }

  @Test
  void kindsAreNotMixedUp() {
    assertThat(Tool.call("diff", Tool.FORMAT_1, series).expect(1).err())
        .contains("only with another native");
    assertThat(Tool.call("top", series, "--by", "holder").expect(1).err())
        .contains("knows no holders");
    assertThat(Tool.call("top", Tool.FORMAT_1, "--by", "source").expect(1).err())
        .contains("--event native");
    assertThat(Tool.call("top", series, Tool.FORMAT_1).out())
        .isEqualTo(Tool.call("top", Tool.FORMAT_1).out());
  }

  @Test
  void directBuffersInAMapAreOneSuspectWithLineHolderAndFailure() throws Exception {
    Result run =
        run(
                folder,
                List.of(
                    "--rate",
                    "1k",
                    "--event",
                    "heap,native,census",
                    "--paths",
                    "--paths-limit",
                    "1h",
                    "-o",
                    "out.pb.gz"),
                List.of("-XX:MaxDirectMemorySize=40m"),
                "connect")
            .expect(1);
    Result leaks = Tool.call("leaks", folder, "--json");

    assertThat(Tool.fileNames(folder))
        .contains("out.heap.pb.gz", "out.native.pb.gz", "out.native.oom.pb.gz")
        .allMatch(name -> name.startsWith("out."));
    assertThat(run.err())
        .contains("ran out of direct memory while allocating 256 KiB at " + SHAPES + ".connect(");
    JsonObject suspect = leaks.entry("Shapes.connect");
    assertThat(text(suspect, "source")).isEqualTo("Unsafe");
    assertThat(text(suspect, "holder")).isEqualTo(SHAPES + ".connections");
  }

  @Test
  void classesThatFillMetaspaceAreNamed() throws Exception {
    Result run =
        run(
                folder,
                List.of("--rate", "16k", "--event", "native"),
                List.of("-XX:MaxMetaspaceSize=8m"),
                "generate")
            .expect(1);

    assertThat(run.err()).contains("ran out of metaspace");
    assertThat(text(Tool.call("leaks", folder, "--json").entry(".generate("), "source"))
        .isEqualTo("metaspace");
  }

  @Test
  void recordWritesEachKindAndKeepsWhatItHasOfAJvmThatIsKilled() throws Exception {
    Path cut = home.resolve("cut.pb.gz");
    try (Running target = new Running(Tool.java(folder, Tool.program(Child.class, "serve")))) {
      target.awaitOutput("ready");
      try (Running record =
          new Running(
              Tool.launcher(
                  folder, "record", target.pid(), "--event", "native", "--for", "8s", "-o", cut))) {
        Running.finish(
                Tool.launcher(
                    folder,
                    "record",
                    target.pid(),
                    "--event",
                    "heap,native",
                    "--for",
                    "300ms",
                    "-o",
                    "out.pb.gz"))
            .expect(0);
        record.awaitOutput("(?s)native samples.*native samples");
        Running.signal("KILL", target.pid());
        // Only a stall of seconds lets the recording end by itself, and then it writes too.
        record.await().expect(0);
      }
    }

    assertThat(Tool.fileNames(folder)).containsExactly("out.heap.pb.gz", "out.native.pb.gz");
    assertThat(Profile.read(folder.resolve("out.native.pb.gz")).isNative()).isTrue();
    assertThat(Profile.read(cut).earlier()).isNotEmpty().allMatch(Profile::isNative);
  }
}
