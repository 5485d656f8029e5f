// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The sampler, JFR, the stock allocation event and a debugger work at the same time
 * @requires vm.jvmti & vm.hasJFR
 * @modules jdk.jdi jdk.jfr
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native/timeout=300 --enable-native-access=ALL-UNNAMED -Xmx128m TestBesideOtherTools
 */

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.Location;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.StepRequest;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Estimate;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Launch;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Threads;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

public class TestBesideOtherTools {
  public static void main(String[] args) throws Exception {
    Oracle.prepare();
    Cases.run(TestBesideOtherTools.class, args);
  }

  /** Both lower the end of the same TLAB, and neither may move the other's next sample. */
  @Case
  static void theStockEventKeepsItsOwnRate() {
    int count = 3_000_000;
    long size = Stock.sizeOf(new Marker());
    int[] events = new int[1];
    Runnable work =
        () -> events[0] = Oracle.countEvents(2000, Marker.class, () -> Marker.waste(count));
    Traces traces = Environment.sample(1500, work).of(Marker.class);
    Estimate.ofObjects(count, size, 1500).check(traces.weight(), "markers");
    Estimate.ofSuccesses(count, Estimate.probability(size, 2000)).check(events[0], "stock events");
  }

  /** Unthrottled, JFR reports every new TLAB, and threads that only walk trails use up many. */
  @Case
  static void flightRecorderStillSeesAllocations() {
    RunCases.inChild(
        List.of(
            "-XX:StartFlightRecording:settings=profile,path-to-gc-roots=true,filename=beside.jfr,"
                + "jdk.ObjectAllocationSample#throttle=off"),
        List.of(BasicCases.class));
    Check.that(
        FlightFile.hasTrail(Path.of("beside.jfr"), "jdk.ObjectAllocationSample"),
        "no allocation on a trail");
  }

  static final class Debuggee {
    static void pause() {
      Marker.sink = new Marker();
    }

    static void calledByDebugger() {
      Trail.walkAll(1);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
      Oracle.prepare();
      Runnable work =
          () -> {
            Trail.walk(1, Debuggee::pause);
            Threads.virtual(1, () -> Trail.walk(2, Debuggee::pause));
          };
      Traces ends = Trail.verify(Oracle.compare(Trail.End[].class, work));
      Check.equal(2 + 2 * Trail.CODES, ends.count(), "ends, with those of the debugger's calls");
      Cases.run(BasicCases.class);
    }
  }

  /** At each breakpoint the debugger allocates, calls a method, and steps out over the trail. */
  @Case
  static void aDebuggerStopsCallsAndSteps() throws Exception {
    LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    String classPath = System.getProperty("java.class.path");
    arguments
        .get("options")
        .setValue(String.join(" ", Launch.options()) + " -cp \"" + classPath + "\"");
    arguments.get("main").setValue(Debuggee.class.getName());
    VirtualMachine vm = connector.launch(arguments);
    Process process = vm.process();
    try {
      Thread.ofPlatform()
          .daemon()
          .start(() -> process.inputReader().lines().forEach(System.out::println));
      Thread.ofPlatform()
          .daemon()
          .start(() -> process.errorReader().lines().forEach(System.out::println));
      ClassPrepareRequest prepare = vm.eventRequestManager().createClassPrepareRequest();
      prepare.addClassFilter(Debuggee.class.getName());
      prepare.enable();
      int steps = 0;
      for (boolean connected = true; connected; ) {
        EventSet events = vm.eventQueue().remove();
        for (Event event : events) {
          switch (event) {
            case ClassPrepareEvent prepared -> breakAtPause(prepared.referenceType());
            case BreakpointEvent breakpoint -> callAndStep(breakpoint);
            case StepEvent step -> {
              steps++;
              if (step.location().method().name().equals("walk")) {
                vm.eventRequestManager().deleteEventRequest(step.request());
              }
            }
            case VMDisconnectEvent _ -> connected = false;
            default -> {}
          }
        }
        if (connected) {
          events.resume();
        }
      }
      Check.equal(0, process.waitFor(), "exit status of the debuggee");
      Check.atLeast(20, steps, "steps");
    } finally {
      process.destroyForcibly();
    }
  }

  private static void breakAtPause(ReferenceType debuggee) {
    Location pause = debuggee.methodsByName("pause").getFirst().location();
    debuggee.virtualMachine().eventRequestManager().createBreakpointRequest(pause).enable();
  }

  private static void callAndStep(BreakpointEvent event) throws Exception {
    VirtualMachine vm = event.virtualMachine();
    ClassType debuggee = (ClassType) event.location().declaringType();
    vm.mirrorOf("a string that the debugger's own thread allocates");
    debuggee.invokeMethod(
        event.thread(),
        debuggee.methodsByName("calledByDebugger").getFirst(),
        List.of(),
        ClassType.INVOKE_SINGLE_THREADED);
    vm.eventRequestManager()
        .createStepRequest(event.thread(), StepRequest.STEP_MIN, StepRequest.STEP_OVER)
        .enable();
  }
}
