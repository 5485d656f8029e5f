// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The JVMTI functions work in Agent_OnLoad, in the live phase and in VMDeath, and nowhere else
 * @requires vm.jvmti & vm.gc.G1 & vm.gc.Parallel & vm.gc.Serial & vm.gc.Z & vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native TestPhases
 */

import static heapsampler.jvmti.JvmtiException.ILLEGAL_ARGUMENT;
import static heapsampler.jvmti.JvmtiException.MUST_POSSESS_CAPABILITY;
import static heapsampler.jvmti.JvmtiException.NONE;
import static heapsampler.jvmti.JvmtiException.NOT_AVAILABLE;
import static heapsampler.jvmti.JvmtiException.NULL_POINTER;
import static heapsampler.jvmti.JvmtiException.WRONG_PHASE;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Fields;
import heapsampler.GcChoice;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Launch;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Traces;
import heapsampler.jvmti.Trail;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

public class TestPhases {
  private static final int KEPT = 300;
  private static final List<String> READERS =
      List.of(
          "GetLiveTraces",
          "GetGarbageTraces",
          "GetFrequentGarbageTraces",
          "GetHeapSamplingStats",
          "ReleaseTraces");

  public static void main(String[] args) throws Exception {
    Cases.run(TestPhases.class, args);
  }

  /** Prints how many markers each of the agents named by the arguments has seen. */
  static final class Program {
    public static void main(String[] agents) {
      Object[] kept = Marker.keep(KEPT);
      Marker.waste(KEPT);
      Marker.sink = kept;
      System.gc();
      for (String index : agents) {
        Environment environment = Environment.ofAgent(Integer.parseInt(index));
        environment.stop();
        Traces live = environment.live();
        Traces early = live.where(trace -> trace.methodNames().contains("initPhase1"));
        System.out.println("agent" + index + " markers: " + live.of(Marker.class).count());
        System.out.println("agent" + index + " early: " + early.count());
      }
    }
  }

  /** Runs the program with one agent for each list of steps. */
  private static Fields run(List<String> options, List<String> agents, String... agentsToRead) {
    List<String> arguments = new ArrayList<>(options);
    agents.forEach(steps -> arguments.add("-agentlib:HeapSamplerPhases=" + steps));
    arguments.add(Program.class.getName());
    arguments.addAll(List.of(agentsToRead));
    return new Fields(Launch.succeeds(arguments).lines().toList());
  }

  @Case
  static void eachPhaseGivesItsAnswer() {
    Fields output = run(List.of(), List.of("probe"));
    Check.equal(MUST_POSSESS_CAPABILITY, output.number("agent0 without capability"), "start");
    Check.equal(NONE, output.number("agent0 AddCapabilities"), "AddCapabilities");
    List<String> functions = new ArrayList<>(READERS);
    functions.addAll(List.of("StartHeapSampling", "StopHeapSampling"));
    for (String phase : List.of("onload", "init", "death")) {
      for (String function : functions) {
        checkAnswer(NONE, output, phase + " " + function);
      }
      checkAnswer(ILLEGAL_ARGUMENT, output, phase + " negative rate");
      checkAnswer(NULL_POINTER, output, phase + " null result");
      checkAnswer(phase.equals("onload") ? WRONG_PHASE : NONE, output, phase + " GetHeapProfile");
    }
    for (String count : List.of("live", "garbage", "frequent", "samples", "collected")) {
      checkAnswer(0, output, "onload " + count);
    }
    functions.add("GetHeapProfile");
    for (String phase : List.of("primordial", "start", "dead")) {
      for (String function : functions) {
        checkAnswer(WRONG_PHASE, output, phase + " " + function);
      }
    }
    checkAnswer(NONE, output, "dead DisposeEnvironment");
  }

  @Case
  static void whatAgentsDoOnLoadTakesEffect() {
    List<String> agents =
        new ArrayList<>(
            List.of("start,dispose", "start,relinquish", "start", "start,stop", "start,restart"));
    agents.addAll(Collections.nCopies(6, "start,stop"));
    Fields output = run(List.of(), agents, "2", "3", "4", "10");
    for (int agent = 0; agent < 10; agent++) {
      checkAnswer(NONE, output, "agent" + agent + " start");
    }
    checkAnswer(NOT_AVAILABLE, output, "agent10 start");
    checkAnswer(KEPT, output, "agent2 markers");
    Check.atLeast(1, output.number("agent2 early"), "samples of the JVM's own start");
    checkAnswer(0, output, "agent3 markers");
    Check.atMost(2, output.number("agent4 markers"), "markers at a rate of 2 GB");
    checkAnswer(0, output, "agent10 markers");
  }

  @Case
  static void resultsCanBeReadInVmDeathOnEveryCollector() {
    for (GcChoice collector : GcChoice.freeing()) {
      Fields output = run(collector.options(), List.of("start,report"));
      for (String function : READERS) {
        checkAnswer(NONE, output, "report " + function);
      }
      checkAnswer(NONE, output, "report GetHeapProfile");
      checkAnswer(200, output, "report garbage");
      checkAnswer(200, output, "report frequent");
      Check.atLeast(KEPT, output.number("report live"), "live samples");
      Check.atLeast(KEPT, output.number("report collected"), "collected samples");
      Check.atLeast(1, output.number("report profile"), "bytes of the profile");
      // A concurrent cycle may collect samples between the calls.
      Check.between(
          output.number("report collected before"),
          output.number("report collected"),
          output.number("report samples") - output.number("report live"),
          "samples that are not live");
    }
  }

  /** Ends while daemon threads are in the middle of every function. */
  static final class BusyProgram {
    public static void main(String[] args) {
      AtomicInteger rounds = new AtomicInteger();
      Runnable round =
          () -> {
            try (Environment environment = Environment.of(0, () -> Trail.walkAll(3))) {
              environment.all();
              environment.getProfile(true, true);
              rounds.incrementAndGet();
            }
          };
      for (int i = 0; i < 4; i++) {
        Thread.ofPlatform()
            .daemon()
            .start(() -> Stream.generate(() -> round).forEach(Runnable::run));
      }
      Check.eventually(() -> rounds.get() > 10, "rounds");
    }
  }

  @Case
  static void theJvmEndsWhileTheFunctionsAreInUse() {
    for (GcChoice collector : List.of(GcChoice.G1, GcChoice.Z)) {
      List<String> arguments = new ArrayList<>(collector.options());
      arguments.add(BusyProgram.class.getName());
      Launch.succeeds(arguments);
    }
  }

  private static void checkAnswer(long expected, Fields output, String key) {
    Check.equal(expected, output.number(key), key);
  }
}
