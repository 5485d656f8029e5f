// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary -XX:StartHeapSampling, and the profile that is left however the JVM ends
 * @requires os.family == "linux" & vm.gc == "null"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* App
 * @run driver TestFlag
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.RECENT_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Folder;
import heapsampler.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

public class TestFlag {
  private static final String FLAG = "-XX:StartHeapSampling";
  private static final String FILE = "heap.pb.gz";
  private static final String RECORD = FLAG + "=rate=1k,file=" + FILE;
  private static final int SIGTERM_STATUS = 128 + 15;

  public static void main(String[] args) throws Exception {
    Cases.run(TestFlag.class, args);
  }

  private static Profile checkExitProfile(Folder folder) {
    Check.equal(List.of(FILE), folder.names(), "files");
    Profile profile = folder.profile(FILE);
    Check.equal("exit", profile.comments().text("trigger"), "trigger");
    Check.equal("done", profile.comments().text("collection"), "collection");
    Check.equal(App.KEPT_BYTES, Allocate.rows(profile).sum(REACHABLE_SPACE), "reachable bytes");
    return profile;
  }

  @Case
  static void bareFlagWritesPidAndTimeAtExitAndPrintsNothingElse() {
    Folder folder = Folder.create();
    Child app = Child.java(folder.path(), FLAG, "App");
    Check.equal("ready\n", app.succeeds(), "output");
    String name = String.join(" ", folder.names());
    Check.matches("heap-" + app.process().pid() + "-[-_0-9]+\\.pb\\.gz", name);
    Check.equal(512 * 1024, folder.profile(name).period(), "period");
    Check.equal("default", folder.profile(name).comments().text("recording_name"), "name");
  }

  @Case
  static void withoutTheFlagNothingIsWritten() {
    Folder folder = Folder.create();
    Child.java(folder.path(), "App").succeeds();
    Check.equal(List.of(), folder.names(), "files");
  }

  @Case
  static void colonWorksAsEqualsSignDoes() {
    Folder folder = Folder.create();
    Child.java(folder.path(), FLAG + ":rate=1K,file=" + FILE, "App").succeeds();
    checkExitProfile(folder);
  }

  @Case
  static void flagWorksInAnOptionsFileWithWindowsLineEnds() throws IOException {
    Folder folder = Folder.create();
    Object options = Files.writeString(Folder.create().resolve("options"), RECORD + "\r\n");
    Child.java(folder.path(), "-XX:VMOptionsFile=" + options, "App").succeeds();
    checkExitProfile(folder);
  }

  @Case
  static void environmentVariableActsAsOneMoreFlag() {
    Folder folder = Folder.create();
    List<String> command =
        new ArrayList<>(List.of("env", "HEAPSAMPLER_START=rate=1k,file=" + FILE));
    command.addAll(Child.javaCommand(Child.tool("java"), "App"));
    Check.equal("ready\n", Child.start(folder.path(), command).succeeds(), "output");
    checkExitProfile(folder);
  }

  @Case
  static void namedFlagsAddUpAndTheLastUnnamedWins() {
    Folder folder = Folder.create();
    String named = FLAG + "=name=second,rate=2k,file=new folder/2.pb.gz";
    Child.java(folder.path(), FLAG + "=file=lost.pb.gz", named, RECORD, "App").succeeds();
    Check.equal(List.of(FILE, "new folder"), folder.names(), "files");
    Check.equal(1024, folder.profile(FILE).period(), "period");
    Check.equal(2048, folder.profile("new folder/2.pb.gz").period(), "period");
  }

  @Case
  static void badFlagStopsTheJvmAndNamesTheCause() throws IOException {
    Folder folder = Folder.create();
    Files.createFile(folder.resolve("plain"));
    Map.of(
            FLAG + "=rate=fast",
            "rate",
            FLAG + "=colour=red",
            "colour",
            FLAG + "=file=plain/heap.pb.gz",
            "Not a directory",
            FLAG + "Now",
            "StartHeapSamplingNow",
            "-XX:HeapSamplingMaxMemory=1k",
            "HeapSamplingMaxMemory")
        .forEach(
            (flag, cause) -> {
              String output = Child.java(folder.path(), flag, "App").fails();
              Check.contains(output, cause);
              Check.lacks(output, "ready\n");
            });
    Check.equal(List.of("plain"), folder.names(), "files");
  }

  @Case
  static void profileIsWrittenOnExitHaltAndUncaughtException() {
    Map.of("exit", App.EXIT_STATUS, "halt", App.EXIT_STATUS, "throw", 1)
        .forEach(
            (end, status) -> {
              Folder folder = Folder.create();
              Child.java(folder.path(), RECORD, "App", end).exitsWith(status);
              checkExitProfile(folder);
            });
  }

  @Case
  static void profileIncludesShutdownHooks() {
    Folder folder = Folder.create();
    Child.java(folder.path(), RECORD, "App", "hook").succeeds();
    Profile profile = checkExitProfile(folder);
    Check.equal(1, Allocate.rows(profile).under("shutdownHook").sum(ALLOC_OBJECTS), "arrays");
  }

  @Case
  static void profileIsWrittenOnSigterm() {
    Folder folder = Folder.create();
    try (Child app = Child.java(folder.path(), RECORD, "App", "serve")) {
      app.awaitOutput("ready");
      // Process.destroy would also close the input, and so let main return.
      app.process().toHandle().destroy();
      app.exitsWith(SIGTERM_STATUS);
    }
    checkExitProfile(folder);
  }

  @Case
  static void exitCollectionIgnoresDisableExplicitGc() {
    Folder folder = Folder.create();
    Child.java(folder.path(), "-XX:+DisableExplicitGC", RECORD, "App").succeeds();
    checkExitProfile(folder);
  }

  @Case
  static void exitGcCanBeTurnedOff() {
    Folder folder = Folder.create();
    Child.java(folder.path(), "-Xms128m", "-Xmn64m", RECORD + ",exitgc=false", "App").succeeds();
    Profile profile = folder.profile(FILE);
    Check.equal("not requested", profile.comments().text("collection"), "collection");
    Check.equal(0, profile.comments().number("collections"), "collections");
    Check.equal(App.KEPT_BYTES, Allocate.rows(profile, App.KEPT_SIZE).sum(RECENT_SPACE), "bytes");
  }

  @Case
  static void withIntervalTheExitCollectsOnlyIfAskedTo() {
    Folder folder = Folder.create();
    Child.java(folder.path(), RECORD + ",interval=1h", "App").succeeds();
    Check.equal("exit", folder.profile(FILE).comments().text("trigger"), "trigger");
    Check.equal("not requested", folder.profile(FILE).comments().text("collection"), "collection");
    Child.java(folder.path(), FLAG + "=exitgc,rate=1k,interval=1h,file=" + FILE, "App").succeeds();
    checkExitProfile(folder);
  }

  /** Samples 12 million frames in all, and waits for this many files that have them. */
  public static final class LargeRecording {
    static final int STACKS = 1 << 14;

    public static void main(String[] args) {
      for (int path = 0; path < STACKS; path++) {
        Allocate.garbageAtEndOf(path, 750, 16);
      }
      Folder folder = new Folder(Path.of("."));
      int wanted = folder.profileNames().size() + Integer.parseInt(args[0]);
      Check.eventually(() -> folder.profileNames().size() >= wanted, "a periodic file");
    }
  }

  private static Profile lastOfLargeRecording(String options, int files) {
    Folder folder = Folder.create();
    String flag = FLAG + "=rate=0,file=%t.pb.gz," + options;
    Child.java(folder.path(), flag, LargeRecording.class.getName(), "" + files).succeeds();
    Check.equal(folder.profileNames(), folder.names(), "files");
    return folder.profile(folder.profileNames().getLast());
  }

  @Case
  static void largeRecordingEndsWithItsLastPeriodicFile() {
    Check.equal(
        "interval", lastOfLargeRecording("interval=1s", 1).comments().text("trigger"), "trigger");
  }

  @Case
  static void largeRecordingIsWrittenAtExitIfNothingElseWasOrIfAskedFor() {
    Profile only = lastOfLargeRecording("interval=1h", 0);
    Check.equal(LargeRecording.STACKS, Allocate.rows(only).sum(ALLOC_OBJECTS), "arrays");
    Check.equal(
        "exit",
        lastOfLargeRecording("interval=1s,exitgc", 1).comments().text("trigger"),
        "trigger");
  }

  @Case
  static void delayedRecordingLeavesAnEmptyProfile() {
    Folder folder = Folder.create();
    Child.java(folder.path(), RECORD + ",delay=1h", "App").succeeds();
    Check.that(folder.profile(FILE).rows().isEmpty(), "samples before the delay ended");
  }

  @Case
  static void periodicFilesAreWholeAfterSigkill() {
    Folder folder = Folder.create();
    String flag = FLAG + "=rate=0,interval=10ms,keep=10000,file=app-%p-%t.pb.gz";
    try (Child app = Child.java(folder.path(), flag, "App", "serve")) {
      app.awaitOutput("ready");
      int earlier = folder.profileNames().size();
      Check.eventually(() -> folder.profileNames().size() >= earlier + 5, "files");
    }
    long previous = 0;
    for (String name : folder.profileNames()) {
      long arrays = Allocate.rows(folder.profile(name)).sum(ALLOC_OBJECTS);
      Check.atLeast(previous, arrays, "arrays in " + name);
      previous = arrays;
    }
    Check.equal(2L * App.COUNT, previous, "arrays in the last file");
  }

  @Case
  static void logTellsOfTheStartAndTheFile() {
    Folder folder = Folder.create();
    String output = Child.java(folder.path(), "-Xlog:heapsampler", RECORD, "App").succeeds();
    Check.contains(output, "[heapsampler]", "\"default\"", folder.resolve(FILE).toString());
  }
}
