// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary When the wall clock is set, times of day follow it, and ages and order do not
 * @requires os.family == "linux"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm/native TestClockStep
 */

import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.Folder;
import heapsampler.Profile;
import heapsampler.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

public class TestClockStep {
  private static final long HOUR = Duration.ofHours(1).toSeconds();
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss-SSS'.pb.gz'").withZone(ZoneOffset.UTC);

  static Object kept;

  private static native void step(long seconds);

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      System.load(args[0]);
      Cases.run(TestClockStep.class);
      return;
    }
    String library =
        Path.of(System.getProperty("test.nativepath"), "libHeapSamplerClock.so").toString();
    // The loader would split a path with spaces, so it is left to search for the name.
    List<String> command = new ArrayList<>(List.of("env", "LD_PRELOAD=libHeapSamplerClock.so"));
    command.addAll(
        Child.javaCommand(
            Child.tool("java"), "--enable-native-access=ALL-UNNAMED", "TestClockStep", library));
    System.out.println(Child.start(Path.of("."), command).succeeds());
  }

  private static void checkSince(Instant before, Instant time, String what) {
    Check.between(before.toEpochMilli(), System.currentTimeMillis(), time.toEpochMilli(), what);
  }

  @Case
  static void timesOfDayAreTrueAndDurationsGoOn() {
    Folder folder = Folder.create();
    long startNanos = System.nanoTime();
    try (Recording recording = Recording.of("rate=0", () -> kept = Allocate.array(256))) {
      long lastMillis = 0;
      for (long seconds : List.of(5 * HOUR, -8 * HOUR)) {
        step(seconds);
        Instant before = Instant.now();
        Path file = Path.of(Commands.dump("name=test file=" + folder.resolve("%t.pb.gz")).strip());
        Profile profile = Profile.read(file);
        checkSince(
            before, Instant.from(NAME.parse(file.getFileName().toString())), "time in the name");
        checkSince(before, Instant.EPOCH.plusNanos(profile.timeNanos()), "time");
        checkSince(
            before,
            Instant.parse(profile.comments().text("last_whole_heap_collection")),
            "collection");

        long millis = Duration.ofNanos(profile.durationNanos()).toMillis();
        Check.between(
            lastMillis,
            Duration.ofNanos(System.nanoTime() - startNanos).toMillis(),
            millis,
            "duration");
        Check.between(
            lastMillis,
            millis,
            profile.comments().number("last_whole_heap_collection_millis"),
            "collection");
        Check.atMost(
            millis, Allocate.rows(profile).having(REACHABLE_SPACE).only().number("age"), "age");
        lastMillis = millis;
      }
      Check.equal("stopped", recording.status().text("state"), "state");
    }
  }

  @Case
  static void nameThatComesRoundAgainReplacesNoFile() throws IOException {
    Folder folder = Folder.create();
    try (Recording _ = Recording.start("file=" + folder.resolve("%t.pb.gz"))) {
      Instant first = Instant.now();
      int taken = 3000;
      for (int i = 0; i < taken; i++) {
        Files.createFile(folder.resolve(NAME.format(first.minusSeconds(HOUR).plusMillis(i))));
      }
      step(-HOUR - Duration.between(first, Instant.now()).toSeconds());
      Commands.dump("name=test gc=false");
      Check.equal(taken + 1, folder.profileNames().size(), "files");
    }
  }

  @Case
  static void keepHoldsOnToTheFirstAndTheNewestFile() {
    Folder folder = Folder.create();
    try (Recording _ = Recording.start("interval=10ms keep=2 file=" + folder.resolve("%t.pb.gz"))) {
      Check.eventually(() -> !folder.profileNames().isEmpty(), "the first file");
      step(-HOUR);
      String halfAnHourAhead = NAME.format(Instant.now().plusSeconds(HOUR / 2));
      Check.eventually(
          () -> {
            List<String> names = folder.profileNames();
            return names.size() == 2
                && names.getFirst().compareTo(halfAnHourAhead) < 0
                && names.getLast().compareTo(halfAnHourAhead) > 0;
          },
          "a file from before the step and one from after it");
    }
  }
}
