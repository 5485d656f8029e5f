// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Stacks equal GetStackTrace's, and counts are exact, however code runs and allocates
 * @requires vm.jvmti & vm.compiler1.enabled & vm.compiler2.enabled & vm.compMode == "Xmixed"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.* heapsampler.jit.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -XX:-OmitStackTraceInFastThrow -XX:CompileCommand=quiet
 *      -XX:CompileCommand=BackgroundCompilation,TestStacks::*,false
 *      -XX:CompileCommand=inline,TestStacks::inlined*
 *      -XX:CompileCommand=dontinline,TestStacks::called*
 *      -XX:CompileCommand=exclude,TestStacks::interpretedDownTo
 *      TestStacks
 * @comment Here a compiled frame stands for more than ten Java frames.
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx256m
 *      -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -XX:MaxInlineLevel=20 -XX:MaxRecursiveInlineLevel=20
 *      TestStacks everyDepthIsRightUpTo1024Frames
 */

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.jit.Jit;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.test.whitebox.code.NMethod;

public class TestStacks {
  private static final int[] LEVELS = {Jit.INTERPRETER, Jit.C1, Jit.C1_PROFILING, Jit.C2};
  private static final Marker ORIGINAL = new Marker();
  private static final Marker[] ORIGINALS = new Marker[3];
  private static final Constructor<?> CONSTRUCTOR = Marker.class.getConstructors()[0];
  private static final MethodHandle HANDLE = handle();

  public static void main(String[] args) throws Exception {
    Oracle.prepare();
    Cases.run(TestStacks.class, args);
  }

  private static MethodHandle handle() {
    try {
      return MethodHandles.lookup().unreflectConstructor(CONSTRUCTOR);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  /** Allocates in every way that there is: 7 markers and 8 arrays of them. */
  static void everyKind(Object[] out, int length) {
    try {
      out[0] = new Marker();
      out[1] = ORIGINAL.clone();
      out[2] = CONSTRUCTOR.newInstance();
      out[3] = (Marker) HANDLE.invokeExact();
      out[4] = Jni.allocObject(Marker.class);
      out[5] = inlinedOuter();
      out[6] = calledLeaf();
      out[7] = new Marker[length];
      out[8] = new Marker[2][length];
      out[9] = ORIGINALS.clone();
      out[10] = Arrays.copyOf(ORIGINALS, length);
      out[11] = Array.newInstance(Marker.class, length);
      out[12] = Jni.newArray(Marker.class, length);
      out[13] = new Marker[100_000];
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  static Object inlinedOuter() {
    return inlinedInner();
  }

  static synchronized Object inlinedInner() {
    return new Marker();
  }

  static Object calledLeaf() {
    return inlinedOuter();
  }

  @Case
  static void everyKindOfAllocationIsSeenAtEveryLevel() {
    int calls = 10;
    Object[] out = new Object[14];
    Runnable work = () -> IntStream.range(0, calls).forEach(length -> everyKind(out, length));
    List<Method> methods = Jit.methods(TestStacks.class, "everyKind", "calledLeaf");
    work.run();
    for (int level : LEVELS) {
      settleAt(level, methods, work);
      Check.equal(7L * calls, Oracle.compare(Marker.class, work).count(), "markers at " + level);
      Check.equal(8L * calls, Oracle.compare(Marker[].class, work).count(), "arrays at " + level);
      Jit.checkLevel(methods, level);
    }
  }

  /** New code may meet a case that it left out, and give way; the next code has that case. */
  private static void settleAt(int level, List<Method> methods, Runnable work) {
    Check.eventually(
        () -> {
          Jit.recompile(methods, level);
          work.run();
          return methods.stream()
              .allMatch(m -> Jit.WHITE_BOX.getMethodCompilationLevel(m) == level);
        },
        "code at level " + level);
  }

  @Case
  static void interpretedAndCompiledFramesMix() {
    List<Method> methods = Jit.methods(Trail.class, "walk", "fork", "zero", "one");
    Random random = new Random(1);
    Trail.walkAll(1);
    for (int round = 0; round < 8; round++) {
      for (Method method : methods) {
        Jit.recompile(List.of(method), LEVELS[random.nextInt(LEVELS.length)]);
      }
      Trail.verify(Oracle.compare(Trail.End[].class, () -> Trail.walkAll(2)));
    }
  }

  static void calledAround(int depth, Runnable step) {
    inlinedAround(depth, step);
    Marker.sink = new Marker();
  }

  static void inlinedAround(int depth, Runnable step) {
    if (depth == 0) {
      step.run();
    } else {
      calledAround(depth - 1, step);
    }
  }

  /** On the way back, each allocation is below frames that still wait for their deoptimization. */
  @Case
  static void deoptimizedFramesAreWalked() {
    List<Method> methods = Jit.methods(TestStacks.class, "calledAround");
    Runnable deoptimize =
        () -> {
          Marker.sink = new Marker();
          Check.atLeast(1, Jit.WHITE_BOX.deoptimizeMethod(methods.getFirst()), "deoptimized");
          Marker.sink = new Marker();
        };
    Runnable warmUp =
        () -> {
          for (Runnable step : List.<Runnable>of(() -> {}, Thread::yield, Thread::onSpinWait)) {
            calledAround(3, step);
          }
        };
    for (int level : new int[] {Jit.C1, Jit.C2}) {
      warmUp.run();
      settleAt(level, methods, warmUp);
      Check.equal(
          13, Oracle.compare(Marker.class, () -> calledAround(10, deoptimize)).count(), "markers");
    }
  }

  static void calledWithRareEscape(boolean escapes) {
    Marker marker = new Marker();
    if (escapes) {
      Marker.sink = marker;
    }
  }

  @Case
  static void anEliminatedObjectCountsWhenDeoptimizationMakesIt() {
    List<Method> methods = Jit.methods(TestStacks.class, "calledWithRareEscape");
    while (Jit.WHITE_BOX.getMethodCompilationLevel(methods.getFirst()) != Jit.C2) {
      for (int i = 0; i < 10_000; i++) {
        calledWithRareEscape(false);
      }
    }
    Runnable work =
        () -> {
          for (int i = 0; i <= 100; i++) {
            calledWithRareEscape(i == 100);
          }
        };
    Check.equal(1, Oracle.compare(Marker.class, work).count(), "markers that were really made");
  }

  @Case
  static void startAndStopLeaveCompiledCodeAlone() {
    List<Method> methods = Jit.methods(TestStacks.class, "calledLeaf");
    settleAt(Jit.C2, methods, TestStacks::calledLeaf);
    int before = NMethod.get(methods.getFirst(), false).compile_id;
    Check.equal(
        1, Environment.sample(0, TestStacks::calledLeaf).of(Marker.class).count(), "markers");
    Check.equal(before, NMethod.get(methods.getFirst(), false).compile_id, "compilation");
  }

  static void longLoop() {
    for (int i = 0; i < 400_000; i++) {
      if (i % 1000 == 0) {
        Marker.sink = inlinedOuter();
      }
    }
  }

  @Case
  static void aLoopThatIsCompiledWhileItRunsIsWalked() {
    Method loop = Jit.methods(TestStacks.class, "longLoop").getFirst();
    // The longer the compilers' queues, the more iterations it takes.
    Check.eventually(
        () -> {
          Check.equal(400, Oracle.compare(Marker.class, TestStacks::longLoop).count(), "markers");
          return Jit.WHITE_BOX.isMethodCompiled(loop, true)
              || Jit.WHITE_BOX.getMethodDecompileCount(loop) > 0;
        },
        "a compilation of the loop");
  }

  static void descend(int depth) {
    if (depth == 0) {
      Marker.sink = new Marker();
    } else {
      descend(depth - 1);
    }
  }

  @Case
  static void everyDepthIsRightUpTo1024Frames() {
    int[] depths = IntStream.concat(IntStream.range(0, 140), IntStream.range(1005, 1030)).toArray();
    Runnable work =
        () -> {
          IntStream.of(depths).forEach(TestStacks::descend);
          descend(3000);
        };
    for (int level : new int[] {Jit.INTERPRETER, Jit.C2}) {
      Jit.recompile(Jit.methods(TestStacks.class, "descend"), level);
      Traces traces = Oracle.compare(Marker.class, work);
      int deepest = traces.list().stream().mapToInt(t -> t.frames().size()).max().orElseThrow();
      Check.equal(1024, deepest, "frames");
    }
  }

  /** Decides at random when to allocate, to call and to return. */
  private static final class Wanderer {
    final Random random;
    int steps = 800;

    Wanderer(int seed) {
      random = new Random(seed);
    }

    boolean calls() {
      if (random.nextInt(4) == 0) {
        Marker.sink = new Marker();
      }
      return --steps > 0 && random.nextInt(100) < 47;
    }
  }

  private static void interpretedDownTo(int floor, Wanderer wanderer) {
    if (floor > 0) {
      interpretedDownTo(floor - 1, wanderer);
    }
    while (wanderer.steps > 0) {
      calledWithSmallFrame(wanderer);
    }
  }

  private static void calledWithSmallFrame(Wanderer wanderer) {
    while (wanderer.calls()) {
      if (wanderer.random.nextBoolean()) {
        calledWithSmallFrame(wanderer);
      } else {
        calledWithLargeFrame(wanderer, new long[] {1, 2, 3, 4});
      }
    }
  }

  private static long calledWithLargeFrame(Wanderer wanderer, long[] values) {
    long first = values[0];
    long second = values[1];
    long third = values[2];
    long fourth = values[3];
    while (wanderer.calls()) {
      calledWithSmallFrame(wanderer);
    }
    return first * second + third * fourth;
  }

  /**
   * A walk reuses what is unchanged since the last one, and frames that have returned leave their
   * words behind. At about 850 interpreted frames it has no room to remember them all.
   */
  @Case
  static void framesThatComeAndGoAreNotTakenForEachOther() {
    List<Method> small = Jit.methods(TestStacks.class, "calledWithSmallFrame");
    List<Method> large = Jit.methods(TestStacks.class, "calledWithLargeFrame");
    int[][] levels = {
      {Jit.INTERPRETER, Jit.INTERPRETER}, {Jit.C1, Jit.INTERPRETER}, {Jit.C2, Jit.C1}
    };
    int seed = 0;
    for (int[] pair : levels) {
      for (int floor : new int[] {1, 835, 1010}) {
        Jit.recompile(small, pair[0]);
        Jit.recompile(large, pair[1]);
        Wanderer wanderer = new Wanderer(++seed);
        Oracle.compare(Marker.class, () -> interpretedDownTo(floor, wanderer));
      }
    }
  }

  static int calledToFail(int kind, int[] array, Object object) {
    try {
      return switch (kind) {
        case 0 -> array[array.length];
        case 1 -> ((String) object).length();
        case 2 -> 1 / (kind - 2);
        case 3 -> new int[-kind].length;
        default -> ((Object[]) Marker.sink).length;
      };
    } catch (RuntimeException e) {
      return -1;
    }
  }

  @Case
  static void exceptionsThatTheJvmMakesHaveTheirPlace() {
    Runnable work =
        () -> {
          Marker.sink = null;
          for (int kind = 0; kind < 5; kind++) {
            Check.equal(-1, calledToFail(kind, new int[1], ORIGINAL), "result");
          }
        };
    for (int level : LEVELS) {
      Jit.recompile(Jit.methods(TestStacks.class, "calledToFail"), level);
      Oracle.compare(NullPointerException.class, work);
    }
  }

  static void calledFromNative() {
    Marker.sink = new Marker();
  }

  @Case
  @SuppressWarnings({"restricted", "ThreadPriorityCheck"})
  static void nativeCallsAndUpcallsAreCrossed() throws ReflectiveOperationException {
    Linker linker = Linker.nativeLinker();
    FunctionDescriptor none = FunctionDescriptor.ofVoid();
    MethodHandle target =
        MethodHandles.lookup()
            .findStatic(TestStacks.class, "calledFromNative", none.toMethodType());
    MethodHandle roundTrip =
        linker.downcallHandle(linker.upcallStub(target, none, Arena.global()), none);
    Runnable upcall =
        () -> {
          try {
            roundTrip.invokeExact();
          } catch (Throwable e) {
            throw new AssertionError(e);
          }
        };
    Runnable nested = () -> Jni.call(() -> calledAround(2, () -> Jni.call(upcall)));
    // After the yield, the frames below the native ones are still frozen.
    Runnable yieldFirst =
        () -> {
          Thread.yield();
          upcall.run();
        };
    Runnable onVirtualThread = () -> Threads.virtual(1, () -> calledAround(20, yieldFirst));
    for (int warmUp : new int[] {1, 20_000}) {
      IntStream.range(0, warmUp).forEach(i -> nested.run());
      Check.equal(4, Oracle.compare(Marker.class, nested).count(), "markers");
      Check.equal(22, Oracle.compare(Marker.class, onVirtualThread).count(), "markers");
    }
  }

  private static void libraryWork(int rounds) {
    for (int i = 0; i < rounds; i++) {
      Marker.sink =
          Pattern.compile("[ ,]+")
              .splitAsStream("%d, %s and %x".formatted(i, BigInteger.TEN.pow(i % 40), i))
              .sorted(Comparator.comparingInt(String::length))
              .collect(
                  Collectors.groupingBy(
                      word -> word + word.length(), TreeMap::new, Collectors.toList()));
    }
  }

  /** The first round also loads, links and initializes classes. */
  @Case
  static void libraryCodeAgreesAsItWarmsUp() {
    for (int round = 0; round < 3; round++) {
      Oracle.compare(TreeMap.class, () -> libraryWork(20));
      libraryWork(round * 8000);
    }
    Oracle.compare(TreeMap.class, () -> libraryWork(20));
  }
}
