// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary autogc asks for concurrent cycles only, and only when memory is unexamined
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseG1GC -Xms256m -XX:MetaspaceSize=128m -Xlog:gc:gc.log TestAutoGc
 */

/*
 * @test id=Z
 * @summary autogc asks for concurrent cycles only, and only when memory is unexamined
 * @requires vm.gc.Z
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseZGC -Xms256m -XX:MetaspaceSize=128m -Xlog:gc:gc.log TestAutoGc
 */

/*
 * @test id=Shenandoah
 * @summary autogc asks for concurrent cycles only, and only when memory is unexamined
 * @requires vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseShenandoahGC -Xms256m -XX:MetaspaceSize=128m -Xlog:gc:gc.log TestAutoGc
 */

/*
 * @test id=Parallel
 * @summary autogc asks for concurrent cycles only, and only when memory is unexamined
 * @requires vm.gc.Parallel
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseParallelGC -Xms256m -XX:MetaspaceSize=128m -Xlog:gc:gc.log TestAutoGc
 */

import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Folder;
import heapsampler.Recording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

public class TestAutoGc {
  private static final int SIZE = 64 * 1024;
  private static final int COUNT = 100;

  /** It looks twice a second, and these many files take at least three times as long. */
  private static final int FILES = 16;

  static Object kept;

  public static void main(String[] args) throws Exception {
    Cases.run(TestAutoGc.class, args);
  }

  private static long requestedCollections() {
    try (Stream<String> lines = Files.lines(Path.of("gc.log"))) {
      return lines.filter(line -> line.contains("(Heap Sampler)")).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Recording start(Folder folder, String options) {
    return Recording.start(
        "rate=1k interval=100ms keep=10000 " + options + " file=" + folder.resolve("%t.pb.gz"));
  }

  private static void checkNoCollection(String options, Runnable work) {
    Folder folder = Folder.create();
    long before = requestedCollections();
    try (Recording _ = start(folder, options)) {
      work.run();
      int files = folder.profileNames().size() + FILES;
      Check.eventually(() -> folder.profileNames().size() >= files, "more files");
      Check.equal(before, requestedCollections(), "lines of the log with our cause");
    }
  }

  private static void keep() {
    kept = Allocate.arrays(COUNT, SIZE);
  }

  @Case
  static void askingCanBeTurnedOff() {
    checkNoCollection("autogc=false", TestAutoGc::keep);
  }

  @Case
  static void nothingUnexaminedNeedsNoCollection() {
    checkNoCollection("onlythread=999999999", TestAutoGc::keep);
  }

  @Case
  static void withIntervalAFileComesToShowWhatIsReachable() throws IOException {
    if (ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+UseParallelGC")) {
      checkNoCollection("autogc=true", TestAutoGc::keep);
      return;
    }
    Folder folder = Folder.create();
    try (Recording _ = start(folder, "")) {
      keep();
      Check.eventually(
          () ->
              requestedCollections() > 0
                  && folder.profileNames().stream()
                      .skip(Math.max(0, folder.profileNames().size() - 1))
                      .anyMatch(
                          name ->
                              Allocate.rows(folder.profile(name), SIZE).sum(REACHABLE_SPACE)
                                  > COUNT / 2 * SIZE),
          "a file after a cycle");
    }
    Check.lacks(Files.readString(Path.of("gc.log")), "Pause Full");
  }
}
