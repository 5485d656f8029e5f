// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary How a native recording starts, what it refuses, and when it writes
 * @requires os.family == "linux" & vm.gc == "null"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Launch
 * @comment Serial collects the whole heap only when it is full or is asked to.
 * @run main/othervm/native -XX:+UseSerialGC -Xms128m -XX:TieredStopAtLevel=1 TestNativeLifecycle
 */

import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.offheap.Blocks.IMPOSSIBLE;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.Fields;
import heapsampler.Folder;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.SampleType;
import heapsampler.jvmti.Launch;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.UnsafeMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class TestNativeLifecycle {
  private static final String FLAG = "-XX:StartHeapSampling=";
  private static final String ALL_KINDS = FLAG + "event=heap+native+census,file=out.pb.gz";

  /** It replaces the native recording of {@link #ALL_KINDS}, whose heap recording stays quick. */
  private static final String FINE = FLAG + "event=native,rate=64,file=out.native.pb.gz";

  private static final String NATIVE_OOM = "out.native.oom.pb.gz";
  private static final String CENSUS_OOM = "out.census.oom.pb.gz";
  private static final String HEAP_OOM = "out.heap.oom.pb.gz";

  public static void main(String[] args) throws Exception {
    Cases.run(TestNativeLifecycle.class, args);
  }

  private static Child app(Folder folder, String task, String... options) {
    List<String> arguments = new ArrayList<>(Launch.options());
    arguments.add("-XX:TieredStopAtLevel=1");
    arguments.addAll(List.of(options));
    arguments.addAll(List.of(NativeApp.class.getName(), task));
    return Child.java(folder.path(), arguments.toArray(String[]::new));
  }

  /** The blocks are so far above the rate that each is sampled, with weight 1. */
  private static void checkWorkIsShown(Profile profile, String trigger) {
    Check.equal("native", profile.comments().text("event"), "event");
    Check.equal(trigger, profile.comments().text("trigger"), "trigger");
    Rows rows = profile.rows().from("libapp.so").under("NativeApp.work");
    Blocks.checkExact(rows, 2 * NativeApp.COUNT, NativeApp.COUNT, SIZE, "the work");
  }

  private static void checkRefused(Runnable command, String... words) {
    Commands.checkRefused(command, IllegalArgumentException.class, words);
  }

  @Case
  static void kindGivesTheNameTheFileAndTheRate() {
    Commands.start("event=native");
    try (Recording recording = new Recording("native")) {
      Fields status = recording.status();
      Check.equal("native", status.text("event"), "event");
      Check.equal(512 << 10, status.number("rate"), "rate");
      Path file = Path.of(Commands.dump("name=native").strip());
      Check.matches("native-\\d+-[-_\\d]+\\.pb\\.gz", file.getFileName().toString());
    }
  }

  @Case
  static void whatDoesNotApplyIsRefusedByName() {
    for (String key :
        List.of(
            "onlythread=1", "jit", "exitgc", "autogc", "checkpoints", "paths", "pathslimit=1s")) {
      checkRefused(
          () -> Commands.start("event=native " + key), key.split("=", -1)[0], "event=native");
    }
    try (Recording recording = Recording.start("event=native")) {
      for (String key : List.of("gc=true", "paths=true", "pathslimit=1s")) {
        checkRefused(() -> recording.dump(key), key.split("=", -1)[0], "native");
      }
      Check.equal("dump", recording.peek().comments().text("trigger"), "trigger");
    }
    Check.equal(List.of(), Commands.status().names(), "recordings");
  }

  @Case
  static void heapOptionsGoToTheHeapRecordingAlone() {
    Commands.start("event=heap+native rate=1m onlythread=1 file=out.pb.gz");
    try (Recording heap = new Recording("default");
        Recording outside = new Recording("native")) {
      Check.equal("out.heap.pb.gz", heap.status().text("file"), "file");
      Check.equal("out.native.pb.gz", outside.status().text("file"), "file");
      Check.equal(1 << 20, outside.status().number("rate"), "rate");
      Check.equal(1, heap.status().number("only_thread"), "onlythread");
      Check.that(!outside.status().has("only_thread"), "onlythread in the native recording");
    }
  }

  @Case
  static void dumpNeverCollects() {
    try (Recording recording = Recording.start("event=native")) {
      Check.that(!recording.dump().comments().has("last_whole_heap_collection_millis"), "first");
      Check.that(!recording.dump().comments().has("last_whole_heap_collection_millis"), "second");
    }
  }

  @Case
  static void delayAndDurationBoundTheSampling() {
    try (Recording late = Recording.start("late", "event=native rate=0 delay=1h");
        Recording due = Recording.start("due", "event=native rate=0 delay=10ms");
        Recording over = Recording.start("over", "event=native rate=0 duration=10ms")) {
      due.awaitState("running");
      over.awaitState("stopped");
      Blocks.keep(UnsafeMemory.ALLOCATOR, 10, SIZE).close();
      Blocks.checkExact(Blocks.rows(due.dump(), SIZE), 20, 0, SIZE, "the running one");
      Blocks.checkExact(Blocks.rows(late.dump(), SIZE), 0, 0, SIZE, "the waiting one");
      Blocks.checkExact(Blocks.rows(over.dump(), SIZE), 0, 0, SIZE, "the stopped one");
    }
  }

  @Case
  static void exitProfileComesBeforeTheHeapsCollectionAndGoReadsIt() {
    Folder folder = Folder.create();
    // The young generation is so large that nothing else collects the buffer.
    app(folder, "return", ALL_KINDS, FINE, "-XX:+UseSerialGC", "-Xms128m", "-Xmn100m").succeeds();
    Check.equal(List.of("out.heap.pb.gz", "out.native.pb.gz"), folder.profileNames(), "files");
    Profile profile = folder.profile("out.native.pb.gz");
    checkWorkIsShown(profile, "exit");
    Check.that(!profile.comments().has("last_whole_heap_collection_millis"), "a collection");
    Rows buffer = profile.rows().from(UnsafeMemory.SOURCE).under("NativeApp.dropBuffer");
    Blocks.checkExact(buffer, 1, 1, SIZE, "the buffer");

    if (Child.start(folder.path(), List.of("env", "go", "version")).awaitExit() == 0) {
      String pprof = "go tool pprof -top -unit=B -tagfocus=source=libapp.so out.native.pb.gz";
      String top = Child.start(folder.path(), List.of(pprof.split(" "))).succeeds();
      Check.contains(top, "Type: inuse_space", "accounting for " + NativeApp.COUNT * SIZE + "B");
      Check.lacks(top, "symbolization");
    }
  }

  @Case
  static void jcmdStartsItLateAndTheIntervalWrites() throws IOException {
    Folder folder = Folder.create();
    try (Child app =
        app(folder, "serve", FLAG + "event=native,name=early,rate=64,file=exit.pb.gz")) {
      app.awaitOutput("ready");
      app.jcmd("HeapSampler.close", "name=early").succeeds();
      String options = "event=native rate=64 interval=200ms file=late-%t.pb.gz";
      app.jcmd(("HeapSampler.start " + options).split(" ")).succeeds();
      app.process().getOutputStream().write('\n');
      app.process().getOutputStream().flush();
      app.awaitOutput("served");
      checkWorkIsShown(
          Profile.parseDump(app.jcmd("HeapSampler.dump", "name=native", "file=-").succeeds()),
          "dump");
      // The next file may have been begun before the work ended.
      int next = folder.profileNames().size() + 1;
      Check.eventually(() -> folder.profileNames().size() > next, "two more files");
      checkWorkIsShown(folder.profile(folder.profileNames().get(next)), "interval");
      app.process().getOutputStream().close();
      app.succeeds();
    }
  }

  private static List<String> errorFiles(Folder folder) {
    return folder.profileNames().stream().filter(name -> name.contains(".oom.")).toList();
  }

  /** Returns the native profile, after checking what it and the census say of the failure. */
  private static Profile checkExhausted(Folder folder, String what, String culprit) {
    Check.equal(List.of(CENSUS_OOM, NATIVE_OOM), errorFiles(folder), "files");
    for (String name : errorFiles(folder)) {
      Fields comments = folder.profile(name).comments();
      Check.equal("oom", comments.text("trigger"), "trigger");
      Check.equal(what, comments.text("exhausted"), "exhausted");
      Check.equal("main", comments.text("failed_allocation_thread"), "thread");
      Check.contains(comments.all("failed_allocation_at").toString(), culprit);
      Check.that(!comments.has("failed_allocation_class"), "a class");
    }
    Profile profile = folder.profile(NATIVE_OOM);
    checkWorkIsShown(profile, "oom");
    return profile;
  }

  @Case
  static void fullDirectMemoryWritesTheProfileAndACensus() {
    Folder folder = Folder.create();
    app(folder, "buffers", ALL_KINDS, FINE, "-XX:MaxDirectMemorySize=8704k").succeeds();
    Profile profile = checkExhausted(folder, "direct memory", "NativeApp.leakBuffers");
    Fields comments = profile.comments();
    Check.equal(NativeApp.BUFFER_SIZE, comments.number("failed_allocation_bytes"), "bytes");
    Check.contains(comments.text("failed_allocation_message"), "Cannot reserve 1048576 bytes");
    Check.contains(comments.all("failed_allocation_at").getFirst(), "java.nio.Bits.reserveMemory");
    Rows buffers = profile.rows().from(UnsafeMemory.SOURCE).under("NativeApp.leakBuffers");
    Blocks.checkExact(buffers, 8, 8, NativeApp.BUFFER_SIZE, "buffers");
    Rows held = folder.profile(CENSUS_OOM).rows().heldBy("NativeApp.KEPT");
    Check.equal(
        8L * NativeApp.BUFFER_SIZE, held.sum(SampleType.NATIVE_SPACE), "bytes in the census");
    checkWorkIsShown(folder.profile("out.native.pb.gz"), "exit");
  }

  @Case
  static void failureOfUnsafeWritesThemToo() {
    Folder folder = Folder.create();
    app(folder, "unsafe", ALL_KINDS, FINE).succeeds();
    Fields comments = checkExhausted(folder, "direct memory", "UnsafeMemory.allocate").comments();
    Check.equal(IMPOSSIBLE, comments.number("failed_allocation_bytes"), "bytes");
  }

  @Case
  static void fullMetaspaceWritesThemBeforeTheJvmExits() {
    Folder folder = Folder.create();
    app(
            folder,
            "classes",
            ALL_KINDS,
            FINE,
            "-XX:MaxMetaspaceSize=10m",
            "-XX:+ExitOnOutOfMemoryError")
        .exitsWith(3);
    Profile profile = checkExhausted(folder, "metaspace", "NativeApp.leakClasses");
    Check.atLeast(8, profile.comments().number("failed_allocation_bytes"), "bytes");
    Rows classes = profile.rows().from("metaspace").under("NativeApp.leakClasses");
    Check.between(1 << 20, 10 << 20, classes.sum(INUSE_SPACE), "bytes of the classes");
  }

  @Case
  static void fullHeapWritesEveryKind() {
    Folder folder = Folder.create();
    app(folder, "heap", ALL_KINDS, FINE).succeeds();
    Check.equal(List.of(CENSUS_OOM, HEAP_OOM, NATIVE_OOM), errorFiles(folder), "files");
    Profile profile = folder.profile(NATIVE_OOM);
    checkWorkIsShown(profile, "oom");
    Check.that(!profile.comments().has("exhausted"), "exhausted");
  }

  @Case
  static void nettysErrorCountsButNoOtherThatAProgramThrows() {
    Folder folder = Folder.create();
    app(folder, "netty", FLAG + "event=native,rate=64,file=out.pb.gz").succeeds();
    Check.equal(
        List.of("out.oom-2.pb.gz", "out.oom.pb.gz", "out.pb.gz"), folder.profileNames(), "files");
    Fields first = folder.profile("out.oom.pb.gz").comments();
    Check.equal("direct memory", first.text("exhausted"), "exhausted");
    Check.equal(NativeApp.BUFFER_SIZE, first.number("failed_allocation_bytes"), "bytes");
    Check.contains(first.all("failed_allocation_at").getFirst(), "NativeApp.throwAsNettyDoes");
    Fields second = folder.profile("out.oom-2.pb.gz").comments();
    Check.equal("byte[]", second.text("failed_allocation_class"), "class of the heap's error");
  }
}
