// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The first heap OutOfMemoryError leaves a profile, whatever the JVM does next
 * @requires os.family == "linux" & vm.gc == "null"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* Exhaust
 * @run driver TestOutOfMemory
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;
import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Fields;
import heapsampler.Folder;
import heapsampler.Profile;
import java.util.List;

public class TestOutOfMemory {
  private static final String RECORD = "-XX:StartHeapSampling=rate=1k,file=heap.pb.gz";
  private static final String OOM_FILE = "heap.oom.pb.gz";
  private static final String CENSUS = "-XX:StartHeapSampling=event=census,file=census.pb.gz";
  private static final String CENSUS_FILE = "census.oom.pb.gz";
  private static final int HEAP_MB = 32;

  public static void main(String[] args) throws Exception {
    Cases.run(TestOutOfMemory.class, args);
  }

  private static Child exhaust(Folder folder, String flag, String way) {
    String heap = "-Xmx" + HEAP_MB + "m";
    return Child.java(
        folder.path(), heap, "-XX:-CreateCoredumpOnCrash", flag, RECORD, CENSUS, "Exhaust", way);
  }

  private static void checkLeakIsShown(Folder folder) {
    Profile profile = folder.profile(OOM_FILE);
    Fields comments = profile.comments();
    Check.equal("oom", comments.text("trigger"), "trigger");
    Check.equal("byte[]", comments.text("failed_allocation_class"), "class");
    Check.equal(Exhaust.LEAK_SIZE, comments.number("failed_allocation_bytes"), "bytes");
    Check.matches("leaker-\\d", comments.text("failed_allocation_thread"));
    List<String> stack = comments.all("failed_allocation_at");
    Check.matches("heapsampler\\.Allocate\\.array\\(Allocate\\.java:\\d+\\)", stack.get(0));
    Check.contains(stack.get(1), "Exhaust.leakForever");
    long leaked = Allocate.rows(profile).sum(REACHABLE_SPACE);
    Check.between((HEAP_MB / 2) << 20, HEAP_MB << 20, leaked, "leaked bytes");

    Profile census = folder.profile(CENSUS_FILE);
    Check.equal("oom", census.comments().text("trigger"), "trigger");
    Check.equal("complete", census.comments().text("paths"), "paths");
    Check.equal("byte[]", census.comments().text("failed_allocation_class"), "class");
    long held = census.rows().heldBy("Exhaust.leak").sum(INUSE_SPACE);
    Check.between((HEAP_MB / 2) << 20, HEAP_MB << 20, held, "bytes in the census");
  }

  @Case
  static void programThatSurvivesAlsoLeavesItsExitProfile() {
    Folder folder = Folder.create();
    Check.contains(
        exhaust(folder, "-XX:-ExitOnOutOfMemoryError", "threads").succeeds(), "survived");
    Check.equal(List.of(CENSUS_FILE, OOM_FILE, "heap.pb.gz"), folder.names(), "files");
    checkLeakIsShown(folder);
    Check.equal(0, Allocate.rows(folder.profile("heap.pb.gz")).sum(REACHABLE_SPACE), "at exit");
  }

  @Case
  static void profileIsWrittenBeforeExitOnOutOfMemoryError() {
    Folder folder = Folder.create();
    exhaust(folder, "-XX:+ExitOnOutOfMemoryError", "threads").exitsWith(3);
    checkLeakIsShown(folder);
  }

  @Case
  static void profileIsWrittenBeforeCrashOnOutOfMemoryError() {
    Folder folder = Folder.create();
    Child child = exhaust(folder, "-XX:+CrashOnOutOfMemoryError", "threads");
    child.awaitExit();
    Check.contains(child.output(), "Aborting due to java.lang.OutOfMemoryError");
    checkLeakIsShown(folder);
  }

  @Case
  static void profileIsWrittenBesideAHeapDump() {
    Folder folder = Folder.create();
    String output = exhaust(folder, "-XX:+HeapDumpOnOutOfMemoryError", "threads").succeeds();
    Check.contains(output, "Heap dump file created");
    checkLeakIsShown(folder);
  }

  @Case
  static void onlyTheFirstFailureIsWrittenAndItIsNoSample() {
    Folder folder = Folder.create();
    exhaust(folder, "-XX:-ExitOnOutOfMemoryError", "twice").succeeds();
    Fields comments = folder.profile(OOM_FILE).comments();
    Check.equal(Exhaust.HUGE_SIZE, comments.number("failed_allocation_bytes"), "bytes");
    Check.contains(comments.all("failed_allocation_at").toString(), "Exhaust.first");
    Check.equal(0, Allocate.rows(folder.profile("heap.pb.gz")).sum(ALLOC_OBJECTS), "arrays");
  }

  @Case
  static void recordingThatIsNotSamplingWritesItsProfileToo() {
    Folder folder = Folder.create();
    Child.java(folder.path(), "-Xmx32m", RECORD + ",delay=1h", "Exhaust", "twice").succeeds();
    Check.equal("oom", folder.profile(OOM_FILE).comments().text("trigger"), "trigger");
  }

  @Case
  static void fullMetaspaceLeavesACensusOfTheClassLoaders() {
    Folder folder = Folder.create();
    String[] options = {
      "-XX:MaxMetaspaceSize=12m", "-XX:+ExitOnOutOfMemoryError", CENSUS, "Exhaust", "classes"
    };
    Child.java(folder.path(), options).exitsWith(3);
    Profile census = folder.profile(CENSUS_FILE);
    Check.equal("metaspace", census.comments().text("exhausted"), "exhausted");
    long loaders =
        census.rows().heldBy("Exhaust.leak").ofClass("heapsampler.Loader").sum(INUSE_OBJECTS);
    Check.atLeast(100, loaders, "class loaders");
  }

  @Case
  static void censusNeedsNoRoomOnTheHeap() {
    Folder folder = Folder.create();
    try (Child child = Child.java(folder.path(), "-XX:+UseG1GC", "-Xmx16m", "Exhaust", "stay")) {
      child.awaitOutput("full");
      // The first command also starts the thread that answers it.
      Profile census = Profile.parseDump(child.jcmd("HeapSampler.census", "file=-").succeeds());
      Check.atLeast(8 << 20, census.rows().heldBy("Exhaust.chain").sum(INUSE_SPACE), "bytes");
    }
  }

  @Case
  static void impossibleArrayLengthIsNoHeapFailure() {
    Folder folder = Folder.create();
    exhaust(folder, "-XX:-ExitOnOutOfMemoryError", "length").succeeds();
    Check.equal(List.of("heap.pb.gz"), folder.names(), "files");
  }
}
