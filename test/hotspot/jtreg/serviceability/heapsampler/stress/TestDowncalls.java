// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary A stub at the address of a freed one is not taken for it
 * @comment The options free a stub as soon as it is unused, and no class or compiled method with it.
 * @requires vm.gc.Serial
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.Jni
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -Xmx512m -XX:+UseSerialGC -Xnoclassgc
 *      -XX:SoftRefLRUPolicyMSPerMB=0 -Djdk.internal.foreign.DowncallLinker.USE_SPEC=false TestDowncalls
 */

import static heapsampler.SampleType.ALLOC_OBJECTS;

import heapsampler.Check;
import heapsampler.Recording;
import heapsampler.Rows;
import heapsampler.jvmti.Jni;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class TestDowncalls {
  private static final Random RANDOM = new Random(1);

  /** By return address, the arguments of the last stub there. */
  private static final Map<Long, List<MemoryLayout>> ARGUMENTS = new HashMap<>();

  private static int calls;
  private static int reuses;

  /** Each stub has a frame to suit its arguments. */
  private static void callThroughNewStub() throws Throwable {
    List<MemoryLayout> layouts = new ArrayList<>();
    List<Object> arguments = new ArrayList<>();
    // The mix varies the length of the code, so that different frames come to share an address.
    for (int i = RANDOM.nextInt(7, 19); i > 0; i--) {
      int kind = RANDOM.nextInt(3);
      layouts.add(
          List.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT, ValueLayout.JAVA_DOUBLE).get(kind));
      arguments.add(List.<Object>of(1L, 1, 1.0).get(kind));
    }
    MemorySegment function = SymbolLookup.loaderLookup().findOrThrow("allocate_in_downcall");
    FunctionDescriptor type =
        FunctionDescriptor.of(ValueLayout.JAVA_LONG, layouts.toArray(MemoryLayout[]::new));
    long returnAddress =
        (long) Linker.nativeLinker().downcallHandle(function, type).invokeWithArguments(arguments);
    List<MemoryLayout> before = ARGUMENTS.put(returnAddress, layouts);
    reuses += before != null && !before.equals(layouts) ? 1 : 0;
    calls++;
  }

  public static void main(String[] args) throws Throwable {
    Jni.currentEnv(); // loads the library
    try (Recording recording =
        Recording.start("rate=0 onlythread=" + Thread.currentThread().threadId())) {
      while (reuses < 10) {
        Check.atMost(400, calls, "calls without ten addresses reused by another stub");
        callThroughNewStub();
        // The first collection makes the soft references old, and the second lets the cleaner free
        // the stub.
        for (int i = 0; i < 2; i++) {
          System.gc();
          Thread.sleep(2);
        }
      }
      recording.stop();
      System.out.println(calls + " calls");
      Rows arrays =
          recording.peek().rows().ofClass("short[]").under("TestDowncalls.callThroughNewStub");
      Check.atLeast(
          calls,
          arrays.under("TestDowncalls.main").sum(ALLOC_OBJECTS),
          "arrays with their callers");
    }
  }
}
